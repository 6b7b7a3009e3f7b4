"""The rules of missions, projects, tasks and workflows, against raw SQL."""

from apps.core.actions.people import remove_person
from apps.missions.actions.claims import block_task, claim_task
from apps.missions.actions.execution import set_execution_policy
from apps.missions.actions.tasks import cancel_task
from apps.missions.actions.workflows import define_workflow, start_workflow
from apps.research.models import Dataset
from tests.missions.test_steering import project, steer
from tests.support.cast import (
    active_mission,
    draft,
    fresh,
    held,
    planned_mission,
    proposed_mission,
    task,
    who,
)


def active_project(mission=None, **changes):
    part = project(mission, **changes)
    held("KICKOFF", part)
    return steer("start", part)


def test_blockers_and_stages_cannot_be_added_afterwards(sql):
    first, second = task(), task()
    blocker = {"task_id": second, "blocker_id": first}
    with sql.refused("ops", "blocker_is_named_in_time"):
        sql.insert("missions_blocker", **blocker)
    with sql.as_("ops"):
        sql.insert("missions_blocker", **{**blocker, "task_id": sql.copy(second)})

    workflow = define_workflow(who("ops"), name="Flow", stages=["1, Draft, QUANT, hypothesis"])
    stage = workflow.stages.get()
    with sql.refused("ops", "written_with_its_workflow"):
        sql.copy(stage, name="Afterthought")
    with sql.as_("ops"):
        sql.copy(stage, workflow_id=sql.copy(workflow, name="Another"))


def test_only_its_claimant_blocks_a_task_and_it_then_waits_for_its_blockers(sql):
    first, second = task(), task()
    work = claim_task(who("quant"), task=task())
    blocker = {"task_id": work, "blocker_id": first}
    with sql.refused("runtime", "task_follows_its_claim"):
        sql.update(work, status="BLOCKED")
    with sql.refused("quant", "blocker_is_named_in_time"):
        sql.insert("missions_blocker", **blocker)
    with sql.refused("quant", "blocker_is_named_in_time"):
        sql.update(work.open_claim(), outcome="BLOCKED", note="Stuck")
        sql.become("strat")
        sql.insert("missions_blocker", **blocker)
    block_task(who("quant"), task=work, reason="Stuck", blockers=[second])
    with sql.refused("quant", "blocker_is_named_in_time"):
        sql.insert("missions_blocker", **blocker)
    with sql.refused("runtime", "task_waits_for_its_blockers"):
        sql.update(work, status="QUEUED")


def test_a_claim_is_done_only_with_the_expected_type_of_result(sql):
    claim = claim_task(who("quant"), task=task(expects="hypothesis")).open_claim()
    for wrong in (None, Dataset.objects.first()):
        with sql.refused("quant", "result_is_what_was_expected"):
            sql.update(claim, outcome="DONE", result_id=wrong)
    hypothesis = draft()
    with sql.as_("quant"):
        sql.update(claim, outcome="DONE", result_id=hypothesis)


def test_work_is_owned_only_by_someone_who_may_steer_it(sql):
    mission = planned_mission()
    part = project(mission)
    # A department's head may steer a project, and not a mission.
    for work, unfit, fit in [(mission, "lead-r", "board"), (part, "quant", "lead-r")]:
        with sql.refused("runtime", "owner_can_steer"):
            sql.update(work, owner_id=who(unfit))
        with sql.as_("runtime"):
            sql.update(work, owner_id=who(fit))
    for work in (proposed_mission(), part):
        with sql.refused("ceo", "owner_can_steer"):
            sql.copy(work, owner_id=who("quant"))


def test_work_is_neither_reviewed_nor_cancelled_while_any_of_it_is_open(sql):
    def cannot_end(work):
        with sql.refused("ceo", "ends_with_no_work_open"):
            sql.update(work, status="REVIEWING")
        with sql.refused("ceo", "ends_with_no_work_open"):
            sql.update(work, status="PAUSED")
            sql.update(work, status="CANCELLED")

    mission = active_mission()
    queued = task(mission=mission)
    cannot_end(mission)
    cancel_task(who("ops"), task=queued, reason="Unwanted")

    part = active_project(mission)
    cannot_end(mission)
    queued = task(project=part)
    cannot_end(part)
    cancel_task(who("ops"), task=queued, reason="Unwanted")
    with sql.as_("ceo"):
        sql.update(part, status="PAUSED")
        sql.update(part, status="CANCELLED")
        sql.update(mission, status="REVIEWING")


def test_only_the_runtime_exhausts_a_project_and_only_once_it_is_spent(sql):
    part = active_project(budget_money=10)
    with sql.refused("runtime", "exhausted_means_spent"):
        sql.update(part, status="BUDGET_EXHAUSTED")
    steer("budget", part, budget_money=0)
    with sql.refused("ops", "exhausted_means_spent"):
        sql.update(part, status="BUDGET_EXHAUSTED")
    with sql.as_("runtime"):
        sql.update(part, status="BUDGET_EXHAUSTED")


def test_a_project_joins_a_live_mission_and_runs_in_an_active_one(sql):
    mission = planned_mission()
    part = project(mission)
    for dead in (proposed_mission(), steer("review", active_mission())):
        with sql.refused("ops", "project_joins_a_live_mission"):
            sql.copy(part, mission_id=dead)

    kickoff = held("KICKOFF", part)
    with sql.refused("ops", "project_runs_in_an_active_mission"):
        sql.update(part, status="ACTIVE", kickoff_id=kickoff)
    held("KICKOFF", mission)
    steer("start", mission)
    with sql.as_("ops"):
        sql.copy(part)
        sql.update(part, status="ACTIVE", kickoff_id=kickoff)
    steer("pause", fresh(part), reason="Think")
    steer("pause", fresh(mission), reason="Think")
    with sql.refused("ops", "project_runs_in_an_active_mission"):
        sql.update(part, status="ACTIVE")


def test_a_workflow_takes_only_work(sql):
    workflow = define_workflow(who("ops"), name="Flow", stages=["1, Draft, QUANT, hypothesis"])
    taken = start_workflow(who("ops"), workflow=workflow, work=task())
    with sql.refused("runtime", "work_has_allowed_kind"):
        sql.copy(taken, status="PENDING", work_id=Dataset.objects.first())


def test_tasks_and_stages_go_to_those_who_can_work(sql):
    work = task(assignee="quant")
    workflow = define_workflow(who("ops"), name="Flow", stages=["1, Draft, QUANT, hypothesis"])
    remove_person(who("board"), person="viewer")
    for unfit in map(who, ("engine", "viewer")):
        with sql.refused("ops", "assignee_can_work"):
            sql.copy(work, assignee_id=unfit)
        with sql.refused("runtime", "assignee_can_work"):
            sql.update(work, assignee_id=unfit)
        with sql.refused("ops", "stage_owner_can_work"):
            another = sql.copy(workflow, name="Another")
            sql.copy(workflow.stages.get(), workflow_id=another, owner_id=unfit)


def test_a_live_mission_has_one_execution_policy(sql):
    terms = {"title": "Careful", "confidence": "LOW", "permitted_actions": ["send_message"]}
    policy = set_execution_policy(who("board"), mission=planned_mission(), **terms)
    ended = steer("cancel", planned_mission(), reason="Unwanted")
    for mission, rule in (
        (policy.mission, "one_policy_a_mission"),
        (ended, "policy_governs_live_work"),
    ):
        assert not set_execution_policy.is_offered(who("board"), mission)
        with sql.refused("board", rule):
            sql.copy(policy, mission_id=mission)
