"""A policy really stops an action, and a checkpoint really waits."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.audit.actions.reports import escalate
from apps.core.models import Refusal
from apps.missions.actions.claims import claim_task
from apps.missions.actions.execution import change_execution_policy, set_execution_policy
from apps.org.actions.policies import (
    activate_policy,
    chartered_actions,
    decide_checkpoint,
    override_policy,
    retire_policy,
    suspend_policy,
    write_policy,
)
from apps.org.models import AgentPolicy, Checkpoint
from apps.research.actions.data import upload_prices
from apps.research.models import Hypothesis
from company.client import Problem
from tests.org.pages import form_of, offered, sent
from tests.support.cast import active_mission, draft, fresh, refused, task, waiting, who
from tests.support.credentials import problem
from tests.support.sql import together

CLAIM = {"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}
DAY = timedelta(days=1)


def policy(kind="DENY", by="board", **terms):
    terms = {"description": "No claims today", "action": "propose_hypothesis", **terms}
    return write_policy(who(by), kind=kind, **terms)


def held():
    with refused("HELD_AT_CHECKPOINT", "CHK-"):
        draft()
    return Checkpoint.objects.latest("id")


def decide(checkpoint, outcome="APPROVED"):
    return decide_checkpoint(who("board"), checkpoint=checkpoint, outcome=outcome, assessed="Read")


def test_a_denial_names_its_policy_and_ends_with_it(api):
    denial, quant = policy(agent="quant"), api("quant")
    with pytest.raises(Problem, match=denial.ref) as caught:
        quant.act("propose_hypothesis", **CLAIM)
    assert caught.value.code == "DENIED_BY_POLICY"
    assert Refusal.objects.get().rule == denial.ref
    assert [each["ref"] for each in quant.me()["policies"]] == [denial.ref]
    draft("eng-r")
    suspend_policy(who("board"), policy=denial, reason="Enough")
    assert quant.act("propose_hypothesis", **CLAIM)
    assert quant.me()["policies"] == []


def test_a_departments_policy_binds_its_members_alone(db):
    policy(department="Quantitative Research", action="escalate")
    with refused("DENIED_BY_POLICY"):
        escalate(who("quant"), message="Help")
    assert escalate(who("risk"), message="Help")


def test_a_policy_binds_only_between_its_dates(clock, browse, api):
    now = timezone.now()
    denial = policy(effective_from=now + DAY, effective_until=now + 2 * DAY, agent="quant")

    def reads(status):
        viewer = browse("viewer")
        for path in (
            denial.get_absolute_url(),
            "/governance/",
            f"/list/agentpolicy/?status={status}",
        ):
            assert f'data-status="{status}">{status.title()}<' in viewer.get(path).text
        assert api("quant").record(denial.ref)["effective_status"] == status

    reads("SCHEDULED")
    draft()
    clock.advance(DAY)
    reads("ACTIVE")
    with refused("DENIED_BY_POLICY"):
        draft()
    clock.advance(DAY)
    reads("EXPIRED")
    draft()


def test_the_table_of_policies_says_whom_each_binds(browse):
    policy(supersedes=policy(agent="quant"))
    policy(department="Executive")
    table = browse("viewer").get("/governance/").text.partition("<tbody>")[2]
    for words in (">QUANT<", ">Everyone<", ">Executive<", ">Superseded<", ">Propose a hypothesis<"):
        assert words in table


def test_a_policys_action_is_chosen_by_its_label(browse):
    board, labels = browse("board"), chartered_actions()
    assert len(set(labels.values())) == len(labels) and "cast_vote" not in labels
    assert "propose_hypothesis" in form_of(board, "write_policy").controls["action"].options
    assert "Hypothesis: Propose a hypothesis" in board.get("/do/write_policy/").text
    sent(board, "write_policy", description="No", kind="DENY", action="propose_hypothesis")
    sent(board, "write_policy", description="Go slowly", applies_when="Data is thin")
    assert "Data is thin" in board.get(AgentPolicy.objects.latest("id").get_absolute_url()).text
    with refused("DENIED_BY_POLICY"):
        draft()
    with refused("INVALID_INPUT", "There is no action “dance”"):
        policy(action="dance")


def test_an_override_is_short_ends_and_needs_a_policy_that_binds(clock, sql):
    denial = policy(overridable_by="lead-r")
    terms = {"policy_id": denial, "agent_id": who("quant"), "reason": "So"}
    with sql.refused("lead-r", "override_is_short"):
        sql.insert("org_policyoverride", until=timezone.now() + 31 * DAY, **terms)
    override_policy(who("lead-r"), policy=denial, agent="quant", reason="Urgent", hours=2)
    draft()
    clock.advance(timedelta(hours=3))
    with refused("DENIED_BY_POLICY"):
        draft()
    retire_policy(who("board"), policy=denial, reason="Enough")
    assert "override_policy" not in offered("lead-r", denial)
    with sql.refused("lead-r", "override_is_of_a_policy_that_binds"):
        sql.insert("org_policyoverride", until=timezone.now(), **terms)


@pytest.mark.parametrize("end", ["retired", "expired", "a mission's, retired"])
def test_a_checkpoint_lapses_with_its_policy(clock, sql, end):
    if end == "a mission's, retired":
        limits, checkpoint = bound(checkpoints=["propose_hypothesis"]), held()
        change_execution_policy(who("board"), policy=limits, status="RETIRED", reason="Trusted")
    else:
        required, checkpoint = policy("REQUIRE", effective_until=timezone.now() + DAY), held()
        if end == "retired":
            retire_policy(who("board"), policy=required, reason="Enough")
    clock.advance(DAY if end == "expired" else timedelta(minutes=1))
    clock.advance(timedelta(minutes=1))
    assert (checkpoint.effective_status, checkpoint.waits_for()) == ("LAPSED", "")
    assert (checkpoint.ref, "decide_checkpoint") not in waiting("board")
    with refused("WRONG_STATE", "no longer holds"):
        decide(checkpoint)
    with sql.refused("board", "brief_is_on_a_request_still_held"):
        sql.insert(
            "org_checkpointbrief", checkpoint_id=checkpoint, outcome="APPROVED", assessed="a"
        )
    assert "Send it again" in who("quant").notices.get(about=checkpoint.pk).text
    draft()


def test_a_successor_ends_a_policy_until_it_is_retired(db):
    successor = policy("PREFER", action=None, supersedes=policy())
    draft()
    retire_policy(who("board"), policy=successor, reason="Too lax")
    with refused("DENIED_BY_POLICY"):
        draft()


def test_allowing_neither_beats_a_denial_nor_widens_a_charter(db):
    policy("ALLOW")
    with refused("OUT_OF_SCOPE"):
        draft("risk")
    policy()
    with refused("DENIED_BY_POLICY"):
        draft()


def test_an_agents_policy_waits_for_the_board(db):
    written = policy(by="gov")
    draft()
    assert (written.ref, "activate_policy") in waiting("board")
    activate_policy(who("board"), policy=written)
    with refused("DENIED_BY_POLICY"):
        draft()


def test_no_policy_stops_the_board_from_ending_it(db):
    assert retire_policy(who("board"), policy=policy(action="retire_policy"), reason="Silly")


def test_only_whom_it_names_overrides_it_and_for_someone_else(db, sql):
    denial = policy(overridable_by="lead-r")
    terms = {"policy_id": denial, "until": timezone.now() + DAY, "reason": "So"}
    for by, agent in (("critic", "quant"), ("lead-r", "lead-r")):
        with sql.refused(by, "override_is_by_whom_it_names"):
            sql.insert("org_policyoverride", agent_id=who(agent), **terms)
    override_policy(who("lead-r"), policy=denial, agent="quant", reason="Urgent")
    draft()
    with refused("DENIED_BY_POLICY", "can override it"):
        draft("eng-r")


def test_an_undecided_checkpoint_lets_nothing_past(db, sql):
    policy("REQUIRE")
    checkpoint = held()
    assert held() == checkpoint
    assert not Hypothesis.objects.exists()
    assert (checkpoint.ref, "decide_checkpoint") in waiting("board")
    with sql.refused("runtime", "checkpoint_follows_its_brief"):
        sql.update(checkpoint, status="APPROVED")
    with refused("OUT_OF_SCOPE"):
        decide_checkpoint(who("quant"), checkpoint=checkpoint, outcome="APPROVED", assessed="Mine")


def test_an_approval_passes_exactly_that_request_once(db):
    policy("REQUIRE")
    checkpoint = decide(held())
    brief = fresh(checkpoint).brief
    assert (brief.created_by, brief.input_digest) == (who("board"), checkpoint.input_digest)
    with refused("HELD_AT_CHECKPOINT"):
        draft(claim="Something else")
    outcomes = together([draft, draft])
    assert sorted(type(each).__name__ for each in outcomes) == ["Hypothesis", "Refused"]
    assert fresh(checkpoint).status == "USED"


def test_a_rejection_stands(db):
    policy("REQUIRE")
    decide(held(), "REJECTED")
    with refused("CHECKPOINT_REJECTED", "Read"):
        draft()


def test_a_held_request_passes_when_resent_under_its_idempotency_key(api):
    policy("REQUIRE")
    quant = api("quant")
    with problem(409, "HELD_AT_CHECKPOINT"):
        quant.act("propose_hypothesis", idempotency_key="one", **CLAIM)
    decide(Checkpoint.objects.get())
    quant.act("propose_hypothesis", idempotency_key="one", **CLAIM)
    assert Hypothesis.objects.count() == 1


def bound(**terms):
    mission = active_mission()
    claim_task(who("quant"), task=task(mission=mission, assignee="quant"))
    terms = {"permitted_actions": ["send_message"], "fallback": "Ask me", **terms}
    return set_execution_policy(
        who("board"), mission=mission, title="Careful", confidence="LOW", **terms
    )


def test_a_missions_policy_binds_whoever_holds_its_task(api):
    limits = bound()
    with refused("DENIED_BY_POLICY", "permits only send_message. Its fallback: Ask me"):
        draft()
    assert escalate(who("quant"), message="I am stuck")
    assert [each["ref"] for each in api("quant").me()["execution_policies"]] == [limits.ref]
    draft("eng-r")
    change_execution_policy(who("board"), policy=limits, status="RETIRED", reason="Trusted")
    draft()


def test_a_missions_policy_can_pause_and_keeps_to_its_agents(db):
    limits = bound(permitted_actions=["propose_hypothesis"], assigned=["quant"])
    with refused("DENIED_BY_POLICY", "assigns only"):
        claim_task(who("eng-r"), task=task(mission=limits.mission, assignee="eng-r"))
    draft()
    change_execution_policy(who("board"), policy=limits, status="PAUSED", reason="Wait")
    with refused("DENIED_BY_POLICY", "is paused"):
        draft()


def test_a_brief_records_the_missions_criteria(db):
    bound(checkpoints=["propose_hypothesis"], quality_criteria=["Has a reason"])
    assert fresh(decide(held())).brief.criteria == ["Has a reason"]
    draft()


def test_only_guidance_applies_under_a_condition(sql):
    policy = write_policy(who("board"), description="Go slowly", applies_when="Data is thin")
    assert fresh(policy).applies_when == "Data is thin"
    with sql.refused("board", "only_guidance_has_a_condition"):
        sql.copy(policy, status="PROVISIONAL", kind="DENY", action="submit_design")


def test_policies_conflict_only_where_both_bind_someone(api, browse):
    def write(kind, **terms):
        return write_policy(
            who("board"), description="So", kind=kind, **{"action": "replicate", **terms}
        )

    allowed = write("ALLOW", department="Quantitative Research")
    write("DENY", agent="risk")
    write("DENY", action="submit_design")
    denied = write("DENY", agent="quant")
    assert api("quant").record(allowed.ref)["conflicts_with"] == [denied.ref]
    viewer = browse("viewer")
    for page in ("/governance/", denied.get_absolute_url()):
        assert viewer.get(page).text.count("(deny) prevails over") == 1
    suspend_policy(who("board"), policy=denied, reason="Enough")
    assert "in conflict" not in viewer.get("/governance/").text


def test_a_checkpoint_keeps_no_prices_of_a_file_sent_as_text(db):
    policy("REQUIRE", action="upload_prices")
    file = {"name": "euro.csv", "text": "date,close\n2020-01-01,123.456\n"}
    with refused("HELD_AT_CHECKPOINT"):
        upload_prices(who("intel"), desk="FX", files=[file])
    checkpoint = Checkpoint.objects.get()
    assert "euro.csv" in str(checkpoint.input) and "123.456" not in str(checkpoint.input)
    decide(checkpoint)
    assert upload_prices(who("intel"), desk="FX", files=[file]).files.get().name == "euro.csv"
