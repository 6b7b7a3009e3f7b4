import csv
from datetime import timedelta
from decimal import Decimal
from functools import partial

import pytest
from django.utils import timezone

from apps.core.acting import software_writes
from apps.core.writes.actions import ACTIONS
from apps.missions.actions.claims import claim_task, complete_task
from apps.missions.actions.undertakings import create_project
from apps.missions.models import Claim
from apps.missions.progress import sweep
from apps.missions.spend import of_the_company, spend_of
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import take_turn
from apps.org.actions.staffing import set_daily_budget
from company.client import Problem
from tests.missions.pages import sent
from tests.missions.test_rules import active_project
from tests.missions.test_steering import steer
from tests.missions.test_tasks import EIGHT
from tests.support.cast import (
    active_mission,
    carried,
    fresh,
    held,
    meeting,
    refused,
    task,
    turn_back,
    waiting,
    who,
)
from tests.support.forms import forms_in, submit
from tests.support.sql import racing, together


def spend(work, by="quant", **cost):
    return complete_task(who(by), task=claim_task(who(by), task=work), **cost)


@pytest.mark.parametrize("unit", ["money", "tokens"])
def test_concurrent_reservations_never_pass_a_budget(db, unit):
    mission = active_mission(**{f"budget_{unit}": 10})
    tasks = [task(mission=mission, **{f"budget_{unit}": 3}) for _ in EIGHT]
    outcomes = together(
        [partial(claim_task, who(n), task=t) for n, t in zip(EIGHT, tasks, strict=True)]
    )
    assert sorted(getattr(each, "code", "") for each in outcomes) == [""] * 3 + ["OVER_BUDGET"] * 5
    assert getattr(spend_of(mission), unit).reserved == 9
    assert mission.tasks.filter(status="QUEUED").count() == 5


def test_raw_claims_race_for_the_last_of_an_agents_day(connect):
    set_daily_budget(who("board"), agent="QUANT", budget_money=5)
    one, two, first, second = task(), task(), connect(), connect()

    def claim(sql, work):
        expires = timezone.now() + timedelta(hours=1)
        sql.insert(
            "missions_claim",
            task_id=work,
            reserved_money=3,
            expires_at=expires,
            outcome="",
            note="",
        )

    def rival():
        with second.as_("quant"):
            claim(second, two)

    with racing(first, "quant", rival) as outcome:
        claim(first, one)
    assert outcome[0].diag.constraint_name == "claim_reserves_within_budget"


def test_settling_gives_back_what_was_not_spent(db):
    mission = active_mission(budget_money=10)
    spend(task(mission=mission, budget_money=8), money="1.25")
    assert (spend_of(mission).money.charged, spend_of(mission).money.reserved) == (
        Decimal("1.25"),
        0,
    )
    assert claim_task(who("quant"), task=task(mission=mission, budget_money=8)).status == "CLAIMED"


def test_an_unreported_cost_is_unknown_and_counts_at_its_reservation(browse):
    mission = active_mission(budget_money=10)
    spend(task(mission=mission, budget_money=8))
    money = spend_of(mission).money
    assert (Claim.objects.get().money, money.reported, money.charged, money.unreported) == (
        None,
        0,
        8,
        1,
    )
    assert "An unknown amount" in browse("viewer").get(mission.get_absolute_url()).text

    dear = claim_task(who("quant"), task=task(mission=mission, budget_money=3))
    assert (dear.status, fresh(mission).status) == ("REFUSED_BUDGET", "ACTIVE")


def test_an_overrun_is_shown_and_exhausts_the_mission(browse):
    mission = active_mission(budget_money=10)
    part = create_project(who("ops"), mission=mission, name="P", deliverables="D")
    held("KICKOFF", part)
    ACTIONS["start_project"](who("ops"), project=part)
    first, second = (task(project=part, budget_money=4) for _ in range(2))
    third = task(mission=mission, blockers=[second])
    spend(first, money=12)
    assert (spend_of(first).money.overrun, spend_of(mission).money.overrun) == (8, 2)
    assert [fresh(each).status for each in (mission, part, second, third)] == [
        "BUDGET_EXHAUSTED",
        "BUDGET_EXHAUSTED",
        "REFUSED_BUDGET",
        "CANCELLED",
    ]
    assert "by $2.00" in browse("viewer").get(mission.get_absolute_url()).text


def test_a_mission_that_spends_its_last_cent_on_its_last_task_can_close(db):
    mission = active_mission(budget_money=10)
    spend(task(mission=mission, budget_money=10), money=10)
    assert ACTIONS["review_mission"](who("ceo"), mission=mission).status == "REVIEWING"


def test_zero_means_zero_and_unset_means_unlimited(db):
    assert spend(task(mission=active_mission(), budget_money=10**8), money=10**8).status == "DONE"
    nothing = active_mission(budget_money=0)
    assert spend(task(mission=nothing, budget_money=0), money=0).status == "DONE"
    assert (
        claim_task(who("quant"), task=task(mission=nothing), reserve_money=0).status
        == "REFUSED_BUDGET"
    )
    assert fresh(nothing).status == "BUDGET_EXHAUSTED"


def test_a_task_with_no_allowance_needs_a_stated_reservation(db):
    work = task(mission=active_mission(budget_money=10))
    with refused("INVALID_INPUT", "say what to reserve"):
        claim_task(who("quant"), task=work)
    with refused("OVER_BUDGET"):
        claim_task(who("quant"), task=work, reserve_money=11)
    assert claim_task(who("quant"), task=work, reserve_money=2).open_claim().reserved_money == 2


def test_a_claim_cannot_reserve_less_than_the_allowance(sql):
    claim = claim_task(who("quant"), task=task(budget_money=5)).open_claim()
    with sql.refused("quant", "claim_reserves_within_budget"):
        sql.copy(claim, task_id=task(budget_money=5), reserved_money=1)


def test_an_agents_budget_is_for_a_day_and_leaves_the_task_to_others(owner):
    set_daily_budget(who("board"), agent="QUANT", budget_tokens=100)
    spend(task(budget_tokens=50), tokens=100)
    work = task(budget_tokens=50)
    with refused("OVER_BUDGET"):
        claim_task(who("quant"), task=work)
    assert fresh(work).status == "QUEUED"
    turn_back(owner, Claim.objects.get(), created_at=timezone.now() - timedelta(days=1))
    assert claim_task(who("quant"), task=work).status == "CLAIMED"


def test_a_meeting_stops_its_agents_when_it_is_spent_and_charges_its_mission(db):
    mission = active_mission(budget_money=10)
    sitting = meeting(about=mission, participants=["quant", "critic", "viewer"], budget_money=1)
    take_turn(who("quant"), meeting=sitting, body="At length", money="1.5")
    with refused("OVER_BUDGET"):
        take_turn(who("critic"), meeting=sitting, body="Briefly")
    take_turn(who("viewer"), meeting=sitting, body="People cost nothing")
    decide_in_meeting(who("ops"), meeting=sitting, rationale="Enough")
    assert (spend_of(mission).money.reported, spend_of(sitting).money.overrun) == (1.5, 0.5)


def test_only_a_manager_meets_at_a_missions_expense(db):
    mission = active_mission(budget_money=100)
    for outsider in ("quant", "viewer"):
        with refused("OUT_OF_SCOPE"):
            meeting(outsider, about=mission)
    assert meeting("quant", evidence=[mission]).about is None


def test_a_new_task_does_not_start_from_the_missions_budget(browse):
    active_mission(budget_money=123)
    forms = ("create_task", "create_project", "budget_mission")
    pages = [browse("board").get(f"/do/{name}/?mission=MSN-0001").text for name in forms]
    assert ['value="123' in page for page in pages] == [False, False, True]


def test_a_task_that_does_not_fit_the_day_does_not_hold_up_the_queue(db):
    set_daily_budget(who("board"), agent="QUANT", budget_money=5)
    task(budget_money=8)
    small = task(budget_money=1)
    assert claim_task(who("quant")) == small
    with refused("OVER_BUDGET"):
        claim_task(who("quant"))


def test_a_handed_over_task_waits_for_a_larger_budget(sql):
    mission = active_mission(budget_money=10)
    work = claim_task(who("quant"), task=task(mission=mission, assignee="quant", budget_money=6))
    carried(ACTIONS["propose_fusion"], agent="QUANT", into="STRAT")
    with refused("OVER_BUDGET"):
        claim_task(who("strat"), task=work)
    with sql.refused("strat", "claim_reserves_within_budget"):
        sql.copy(work.claims.get(), outcome="", reserved_money=0)
    ACTIONS["budget_mission"](who("board"), mission=mission, budget_money=12)
    assert claim_task(who("strat"), task=work).status == "CLAIMED"


def test_a_lease_that_outlives_its_missions_budget_leaves_nothing_waiting(owner):
    mission = active_mission(budget_money=10)
    slow = claim_task(who("strat"), task=task(mission=mission, budget_money=1))
    costly, _ = task(mission=mission, budget_money=1), task(mission=mission, budget_money=1)
    spend(costly, money=10)
    turn_back(owner, slow.claims.get(), expires_at=timezone.now())
    with software_writes("test", "job"):
        sweep(slow)
    assert (fresh(mission).status, fresh(slow).status) == ("BUDGET_EXHAUSTED", "CANCELLED")


def test_the_company_counts_a_persons_tokens_as_the_meeting_does(db):
    sitting = meeting(participants=["viewer"])
    take_turn(who("viewer"), meeting=sitting, body="With help", tokens=500)
    assert of_the_company()["meetings"].tokens == spend_of(sitting).tokens.reported == 500


def test_a_claim_that_the_budget_refuses_says_so(browse):
    dear = task(mission=active_mission(budget_money=10), budget_money=11, assignee="viewer")
    page = sent(browse("viewer"), "claim_task", task=dear)
    assert "The claim was refused, and the task has ended" in page and "recorded" not in page


def test_an_amount_that_is_not_reserved_is_not_dropped_in_silence(browse):
    work = task(budget_money=5, assignee="viewer")
    page = sent(browse("viewer"), "claim_task", {"reserve_money": "1"}, task=work)
    assert "not your amount" in page and work.open_claim().reserved_money == 5


def test_no_claim_is_offered_while_others_hold_the_whole_budget(api):
    mission = active_mission(budget_money=10)
    claim_task(who("strat"), task=task(mission=mission, budget_money=10))
    for work in (task(mission=mission, budget_money=1), task(mission=mission)):
        read = api("quant").record(work.ref)
        assert "claim_task" not in read["actions"] and "to report their cost" in read["waits_for"]
        with refused("OVER_BUDGET"):
            claim_task(who("quant"), task=work, reserve_money=0)
    assert waiting("quant") == []


@pytest.mark.parametrize("ending", ["CLOSED", "BUDGET_EXHAUSTED"])
def test_an_overrun_cannot_be_erased_once_the_work_has_ended(api, browse, sql, ending):
    mission, board = active_mission(budget_money=10), browse("board")
    part = active_project(mission, budget_money=10)
    path = f"/do/budget_mission/?mission={mission.ref}"
    (left_open,) = (each for each in forms_in(board.get(path).text) if "mission" in each.controls)
    if ending == "BUDGET_EXHAUSTED":
        task(mission=mission, budget_money=1)
    spend(task(project=part, budget_money=5), money=12)
    for work in (part, mission) if ending == "CLOSED" else ():
        held("RETROSPECTIVE", steer("review", work))
        steer("close", work)
    assert submit(board, path, left_open, budget_money="99").status_code == 409
    for work, rule in ((mission, "revise_mission"), (part, "budget_project")):
        noun = work._meta.model_name
        with pytest.raises(Problem, match="only while its status is PLANNING or ACTIVE"):
            api("board").act(f"budget_{noun}", **{noun: work.ref}, budget_money=99)
        with sql.refused("board", rule):
            sql.update(work, budget_money=99)
        assert (fresh(work).status, spend_of(fresh(work)).money.overrun) == (ending, 2)


def test_the_chart_tells_its_series_apart_and_gives_their_figures(browse):
    mission = active_mission(budget_money=10)
    spend(task(mission=mission, budget_money=2), money="1.5")
    spend(task(mission=mission, budget_money=3))
    claim_task(who("quant"), task=task(mission=mission, budget_money=4))
    room = browse("viewer").get("/missions/")
    assert len({bar["marker"]["color"] for bar in room.context["chart"]["data"][:3]}) == 3
    assert 'href="/missions/spend/"' in room.text
    (row,) = csv.DictReader(browse("viewer").get("/missions/spend/").getvalue().decode().split())
    figures = [float(row[f"{n}_money"]) for n in ("budget", "reported", "assumed", "reserved")]
    assert (row["mission"], figures) == (mission.ref, [10, 1.5, 3, 4])
