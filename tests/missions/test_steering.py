import pytest

from apps.core.writes.actions import ACTIONS
from apps.missions.actions.claims import claim_task, complete_task
from apps.missions.actions.undertakings import create_project, propose_mission, revise_mission
from apps.org.actions.board import cast_vote
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import close_meeting
from tests.missions.pages import sent
from tests.support.cast import (
    active_mission,
    carried,
    fresh,
    held,
    invite,
    meeting,
    planned_mission,
    proposed_mission,
    refused,
    task,
    waiting,
    who,
)
from tests.support.sql import racing


def steer(verb, work, by="ceo", **more):
    noun = work._meta.model_name
    return ACTIONS[f"{verb}_{noun}"](who(by), **{noun: work}, **more)


def project(mission=None, **changes):
    return create_project(
        who("ops"), mission=mission or active_mission(), name="P", deliverables="D", **changes
    )


@pytest.mark.parametrize("planned", [planned_mission, project])
def test_it_meets_at_the_start_and_at_the_end(sql, planned):
    work, other = planned(), planned()

    def not_enough(kind):
        abandoned = close_meeting(who("ops"), meeting=meeting(type=kind, about=work))
        return [
            None,
            held("STANDUP", work),
            held(kind, other),
            meeting(type=kind, about=work),
            abandoned,
        ]

    for sitting in not_enough("KICKOFF"):
        with sql.refused("ceo", "active_after_a_kickoff"):
            sql.update(work, status="ACTIVE", kickoff_id=sitting)
    with refused("NO_KICKOFF"):
        steer("start", work)
    kickoff = held("KICKOFF", work)
    assert steer("start", work).kickoff == kickoff

    held("KICKOFF", other)
    steer("review", steer("start", other))
    steer("review", work)
    for sitting in [*not_enough("RETROSPECTIVE"), kickoff]:
        with sql.refused("ceo", "closed_after_a_retrospective"):
            sql.update(work, status="CLOSED", retrospective_id=sitting)
    held("RETROSPECTIVE", work)
    assert steer("close", work).status == "CLOSED"


def test_the_board_decides_and_the_terms_hold_still_meanwhile(sql):
    mission = proposed_mission(budget_money=100)
    with sql.refused("ceo", "mission_begins_by_board_decision"):
        sql.update(mission, status="PLANNING")
    with sql.refused("ceo", "proposal_is_fixed_before_the_board"):
        sql.update(mission, budget_money=1000)

    cast_vote(who("board"), meeting=mission.board_meeting(), choice="SEND_BACK", reason="Cheaper")
    assert (mission.ref, "revise_mission") in waiting("ceo")
    revise_mission(
        who("ceo"),
        mission=mission,
        objective="Learn",
        scope="Less",
        rationale="Why",
        budget_money=50,
    )
    mission = cast_vote(who("board"), meeting=mission.board_meeting(), choice="FOR", reason="Yes")
    assert (mission.status, mission.budget_money) == ("PLANNING", 50)
    with sql.refused("ceo", "revise_mission"):
        sql.update(mission, budget_money=1000)
    assert steer("budget", mission, by="board", budget_money=60).budget_money == 60


def test_a_rejected_mission_is_cancelled(db):
    mission = proposed_mission()
    assert (
        cast_vote(
            who("board"), meeting=mission.board_meeting(), choice="AGAINST", reason="No"
        ).status
        == "CANCELLED"
    )


def test_each_state_waits_in_its_owners_inbox(db):
    def steps():
        return [action for ref, action in waiting("ceo") if ref == mission.ref]

    mission = planned_mission()
    assert steps() == ["convene_meeting"]
    kickoff = meeting(type="KICKOFF", about=mission)
    assert steps() == []
    decide_in_meeting(who("ops"), meeting=kickoff, outcome="REJECTED", rationale="Not yet")
    assert steps() == ["convene_meeting"]
    held("KICKOFF", mission)
    assert steps() == ["start_mission"]
    steer("start", mission)
    work = task(mission=mission)
    assert steps() == []
    complete_task(who("quant"), task=claim_task(who("quant"), task=work))
    assert steps() == ["review_mission"]
    steer("review", mission)
    assert steps() == ["convene_meeting"]
    held("RETROSPECTIVE", mission)
    assert steps() == ["close_mission"]


def test_only_those_who_may_steer_do_or_own(sql):
    mission = active_mission()
    with refused("OUT_OF_SCOPE"):
        steer("pause", mission, by="lead-r", reason="Tired")
    with refused("WRONG_OWNER"):
        project(mission, owner="quant")
    with sql.refused("ceo", "exhausted_means_spent"):
        sql.update(mission, status="BUDGET_EXHAUSTED")
    with sql.refused("runtime", "exhausted_means_spent"):
        sql.update(mission, status="BUDGET_EXHAUSTED")


def test_a_pause_stops_new_claims_only(db):
    mission = active_mission()
    running, queued = claim_task(who("quant"), task=task(mission=mission)), task(mission=mission)
    steer("pause", mission, reason="Think")
    with refused("NOT_CLAIMABLE"):
        claim_task(who("strat"), task=queued)
    complete_task(who("quant"), task=running)
    steer("start", mission)
    assert claim_task(who("strat"), task=queued).status == "CLAIMED"


def test_open_work_blocks_review_and_is_ended_by_cancelling(db):
    part = project()
    held("KICKOFF", part)
    steer("start", part)
    work = claim_task(who("quant"), task=task(project=part))
    for undertaking in (part, part.mission):
        with refused("WORK_IS_OPEN"):
            steer("review", undertaking)
    steer("cancel", part.mission, reason="Overtaken")
    assert {fresh(each).status for each in (work, part, part.mission)} == {"CANCELLED"}
    with refused("WRONG_STATE"):
        task(mission=part.mission)


def test_a_task_racing_the_review_is_refused(connect):
    mission, template, first, late = active_mission(), task(), connect(), connect()

    def add_task():
        with late.as_("ops"):
            late.copy(template, mission_id=mission)

    with racing(first, "ceo", add_task) as outcome:
        first.update(mission, status="REVIEWING")
    assert outcome[0].diag.constraint_name == "task_joins_live_work"


def test_a_rejected_kickoff_and_an_early_retrospective_do_not_count(db):
    mission = planned_mission()
    kickoff = meeting(type="KICKOFF", about=mission)
    decide_in_meeting(who("ops"), meeting=kickoff, outcome="REJECTED", rationale="Not ready")
    with refused("NO_KICKOFF"):
        ACTIONS["start_mission"](who("ceo"), mission=mission)
    with refused("WORK_IS_OPEN"):
        meeting(type="RETROSPECTIVE", about=mission)


def test_a_proposal_outlives_its_proposer(db):
    mission = proposed_mission()
    carried(ACTIONS["propose_fusion"], agent="CEO", into="OPS")
    cast_vote(who("board"), meeting=mission.board_meeting(), choice="SEND_BACK", reason="Vague")
    assert (mission.ref, "revise_mission") in waiting("ops")
    ACTIONS["revise_mission"](
        who("ops"), mission=mission, objective="Less", scope="Some", rationale="Why"
    )
    cast_vote(who("board"), meeting=mission.board_meeting(), choice="FOR", reason="Yes")
    assert fresh(mission).owner.is_active


def test_raw_sql_cannot_meet_about_work_out_of_turn(sql):
    mission, later = active_mission(), meeting(starts_at="2100-01-01T00:00:00Z")
    with sql.refused("quant", "managers_meet_about_work"):
        sql.copy(fresh(later), about_id=mission, chair_id=who("quant"))
    with sql.refused("ops", "retrospective_looks_back"):
        sql.copy(fresh(later), about_id=mission, type="RETROSPECTIVE")


def test_whoever_revises_a_mission_is_its_proposer(browse):
    invite("second", "board")
    aim = {"objective": "Learn", "scope": "All", "rationale": "Why", "desks": ["EQUITIES"]}
    mission = propose_mission(who("board"), budget_money=10, priority="URGENT", **aim)
    cast_vote(who("second"), meeting=mission.board_meeting(), choice="SEND_BACK", reason="Small")
    assert 'value="10"' in browse("second").get(f"/do/revise_mission/?mission={mission.ref}").text
    sent(browse("second"), "revise_mission", {"budget_money": "99999"}, mission=mission)

    ballot = browse("board").get("/board/").text
    assert all(each in ballot for each in ("$99,999.00", "Urgent", "Equities desk", "Second"))
    with refused("OWN_PROPOSAL"):
        cast_vote(who("second"), meeting=mission.board_meeting(), choice="FOR", reason="Mine")
    cast_vote(who("board"), meeting=mission.board_meeting(), choice="SEND_BACK", reason="Dear")
    step = (mission.ref, "revise_mission")
    assert step in waiting("second") and step not in waiting("board")
    assert fresh(mission).waits_for() == "Second to revise or cancel it"


def test_a_missions_permitted_actions_are_ticked_and_not_typed(browse):
    mission = active_mission()
    typed = {"title": "Careful", "confidence": "LOW", "checkpoints": ["submit_design"]}
    assert "required" in sent(browse("board"), "set_execution_policy", typed, mission=mission)
    typed["permitted_actions"] = ["propose_hypothesis", "send_message"]
    sent(browse("board"), "set_execution_policy", typed, mission=mission)
    assert mission.execution_policies.get().permitted_actions == typed["permitted_actions"]
