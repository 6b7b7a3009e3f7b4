"""A meeting about a mission's work spends that mission's budget."""

from datetime import timedelta

import pytest

from apps.missions.actions.claims import claim_task
from apps.missions.actions.meetings import report_unheard_turn
from apps.missions.models import Task
from apps.missions.spend import of_the_company, spend_of
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import take_turn
from apps.org.models import Agent
from company.client import Problem
from tests.missions.test_rules import active_project
from tests.missions.test_steering import steer
from tests.support.cast import active_mission, fresh, meeting, refused, task, waiting, who
from tests.support.sql import racing

SEATED = ["quant", "critic", "viewer"]


def exhausted():
    mission = active_mission(budget_money=10)
    sitting = meeting(about=mission, participants=SEATED)
    return fresh(mission), sitting, take_turn(who("quant"), meeting=sitting, body="All", money=15)


@pytest.mark.parametrize("about", [lambda m: m, active_project, lambda m: task(mission=m)])
def test_the_turn_that_spends_a_missions_budget_is_its_last(api, browse, about):
    mission = active_mission(budget_money=10)
    sitting = meeting(about=about(mission), participants=SEATED)
    api("quant").act("take_turn", meeting=sitting.ref, body="At length", money=15)
    assert (fresh(mission).status, spend_of(mission).money.overrun) == ("BUDGET_EXHAUSTED", 5)

    critic = api("critic")
    assert "take_turn" not in critic.record(sitting.ref)["actions"] and waiting("critic") == []
    with pytest.raises(Problem, match="Nothing is left to pay for a turn"):
        critic.act("take_turn", meeting=sitting.ref, body="At length", money=15)
    assert "Nothing is left to pay" in browse("viewer").get(sitting.get_absolute_url()).text
    with refused("OVER_BUDGET"):
        take_turn(who("viewer"), meeting=sitting, body="With help", money=15)
    take_turn(who("viewer"), meeting=sitting, body="By myself")
    assert decide_in_meeting(who("ops"), meeting=sitting, rationale="Enough")


def test_a_projects_budget_stops_its_meeting_and_leaves_its_mission(db):
    part = active_project(active_mission(budget_tokens=1000), budget_tokens=10)
    sitting = meeting(about=part, participants=SEATED)
    take_turn(who("quant"), meeting=sitting, body="At length", tokens=10)
    assert (fresh(part).status, fresh(part.mission).status) == ("BUDGET_EXHAUSTED", "ACTIVE")
    with refused("OVER_BUDGET"):
        take_turn(who("critic"), meeting=sitting, body="Briefly")
    decide_in_meeting(who("ops"), meeting=sitting, rationale="So", action_items=["QUANT: tidy up"])
    assert (Task.objects.get().mission, Task.objects.get().project) == (part.mission, None)


def test_an_exhausted_mission_holds_only_a_retrospective_and_gets_no_more_work(sql):
    mission, sitting, turn = exhausted()
    with refused("WRONG_STATE", "pays for no more meetings"):
        meeting(about=mission)
    with sql.refused("ops", "meeting_is_about_live_work"):
        sql.copy(fresh(meeting(starts_at="2100-01-01T00:00:00Z")), about_id=mission)
    looking_back = meeting(type="RETROSPECTIVE", about=mission, participants=SEATED)
    with sql.refused("critic", "turn_is_within_budget"):
        sql.copy(turn, meeting_id=looking_back, money=None)
    for each in (sitting, looking_back):
        with refused("WRONG_STATE", "takes no work"):
            decide_in_meeting(who("ops"), meeting=each, rationale="So", action_items=["QUANT: go"])
    decision = decide_in_meeting(who("ops"), meeting=sitting, rationale="So", close=False)
    with sql.refused("ops", "action_item_joins_its_mission"):
        item = {"decision_id": sql.copy(decision), "owner_id": who("quant"), "text": "Go"}
        sql.insert("org_actionitem", **item)
    assert not Task.objects.exists()


def test_what_follows_from_a_finished_missions_retrospective_stands_alone(db):
    sitting = meeting(type="RETROSPECTIVE", about=steer("review", active_mission()))
    decide_in_meeting(who("ops"), meeting=sitting, rationale="So", action_items=["KNOW: write it"])
    assert Task.objects.get().mission is None


def test_a_tasks_claimant_may_meet_about_it_and_no_other_outsider(db):
    work = claim_task(who("quant"), task=task(mission=active_mission()))
    with refused("OUT_OF_SCOPE"):
        meeting("eng-r", about=work)
    assert meeting("quant", about=work)


def test_a_meeting_about_an_agent_does_not_spend_its_day(db):
    agent = Agent.objects.get(name="RISK")
    take_turn(who("quant"), meeting=meeting(about=agent, participants=SEATED), body="So", money=5)
    assert spend_of(agent).money.charged == 0


def test_turns_in_two_meetings_race_for_the_last_of_a_budget(connect):
    mission, first, second = active_mission(budget_money=10), connect(), connect()
    one, other = (meeting(about=mission, participants=SEATED) for _ in range(2))
    turn = take_turn(who("viewer"), meeting=one, body="So")

    def rival():
        with second.as_("critic"):
            second.copy(turn, meeting_id=other, money=15)

    with racing(first, "quant", rival) as outcome:
        first.copy(turn, money=15)
    assert outcome[0].diag.constraint_name == "turn_is_within_budget"


def test_a_turn_that_a_budget_stopped_is_still_paid_for(api, sql):
    mission, sitting, _ = exhausted()
    critic, cost = api("critic"), {"meeting_id": sitting, "money": 1}
    with sql.refused("critic", "cost_is_stated"):
        sql.insert("missions_meetingcost", meeting_id=sitting)
    critic.act("report_unheard_turn", meeting=sitting.ref, money=4)
    assert spend_of(mission).money.charged == of_the_company()["whole"].money == 19
    assert "report_unheard_turn" not in critic.record(sitting.ref)["actions"]
    for heard in ("critic", "quant", "viewer"):
        with sql.refused(heard, "cost_is_of_an_unheard_turn"):
            sql.insert("missions_meetingcost", **cost)


def test_a_turn_that_missed_its_phase_is_still_paid_for(clock):
    mission = active_mission(budget_money=10)
    sitting = meeting(about=mission, participants=SEATED)
    with refused("NOT_ABSENT"):
        report_unheard_turn(who("quant"), meeting=sitting, money=12)
    clock.advance(timedelta(minutes=61))
    report_unheard_turn(who("quant"), meeting=sitting, money=12)
    assert fresh(mission).status == "BUDGET_EXHAUSTED"
