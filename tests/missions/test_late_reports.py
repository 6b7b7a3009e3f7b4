"""Work that was done is never refused its report."""

from contextlib import closing
from datetime import timedelta

import pytest
from django.db import connection

from apps.core.writes.actions import ACTIONS
from apps.missions.actions.claims import claim_task, complete_task, renew_lease, report_cost
from apps.missions.actions.execution import change_execution_policy, set_execution_policy
from apps.missions.actions.tasks import cancel_task
from apps.missions.spend import spend_of
from apps.org.actions.staffing import pause_agent, resume_agent
from tests.missions.pages import sent
from tests.missions.test_steering import steer
from tests.support.cast import active_mission, carried, draft, fresh, refused, task, waiting, who
from tests.support.sql import racing


def claimed(by="quant", budget=50, **changes):
    mission = active_mission(budget_money=budget)
    return claim_task(who(by), task=task(mission=mission, budget_money=40, **changes))


def cancelled(**changes):
    return cancel_task(who("ops"), task=claimed(**changes), reason="Overtaken")


@pytest.mark.parametrize("name", ["complete_task", "fail_task", "block_task"])
def test_a_cancelled_tasks_claimant_is_told_and_pays_only_what_it_reports(api, name):
    work, quant = cancelled(), api("quant")
    assert {step["action"] for step in quant.me()["inbox"]} == {"acknowledge", "report_cost"}
    assert f"{work.ref} was cancelled" in who("quant").notices.get().text
    words = {} if name == "complete_task" else {"reason": "Stopped"}
    assert quant.act(name, task=work.ref, money=3, **words)["status"] == "CANCELLED"
    money = spend_of(work.mission).money
    assert (money.charged, money.reserved, money.unreported) == (3, 0, 0)
    assert [step["action"] for step in quant.me()["inbox"]] == ["acknowledge"]
    with refused("ALREADY_WRITTEN"):
        complete_task(who("quant"), task=work, money=0)


def test_the_page_says_what_came_of_a_late_report(browse):
    work = claimed("viewer", assignee="viewer")
    steer("cancel", work.mission, reason="Overtaken")
    page = sent(browse("viewer"), "complete_task", {"money": "3"}, task=work)
    assert "keeps your report and cost" in page and spend_of(work.mission).money.charged == 3


def test_a_cost_that_is_still_to_be_reported_holds_work_back_and_ends_none(db):
    work = cancelled(budget=40)
    following = task(mission=work.mission, budget_money=10)
    with refused("OVER_BUDGET"):
        claim_task(who("strat"), task=following)
    with refused("INVALID_INPUT", "Give its cost"):
        report_cost(who("quant"), claim=work.claims.get())
    report_cost(who("quant"), claim=work.claims.get(), money=3)
    assert claim_task(who("strat"), task=following).status == "CLAIMED"


def test_a_late_overrun_exhausts_the_mission(db):
    work = cancelled()
    task(mission=work.mission, budget_money=1)
    complete_task(who("quant"), task=work, money=60)
    assert fresh(work.mission).status == "BUDGET_EXHAUSTED"


def test_a_lease_runs_out_by_the_clock_and_its_work_is_still_reported(clock):
    work = claimed(budget=100)
    clock.advance(timedelta(minutes=59))
    renew_lease(who("quant"), task=work, minutes=30)
    clock.advance(timedelta(minutes=29))
    assert fresh(work).status == "IN_PROGRESS"
    clock.advance(timedelta(minutes=2))
    late = work.claims.get()
    assert (fresh(work).status, late.outcome) == ("QUEUED", "EXPIRED")
    assert spend_of(work.mission).money.charged == 40
    with refused("LEASE_EXPIRED"):
        renew_lease(who("quant"), task=work)

    claim_task(who("strat"), task=work)
    made = draft()
    assert complete_task(who("quant"), task=work, result=made, money=3).status == "CLAIMED"
    assert (fresh(late).result_id, fresh(work).result) == (made.pk, None)
    assert who("ops").notices.get().about_id == late.pk
    assert complete_task(who("strat"), task=work, money=5).status == "DONE"
    assert spend_of(work.mission).money.charged == 8


def test_a_paused_policy_still_takes_finished_work(db):
    work = claimed()
    terms = {"title": "Careful", "confidence": "LOW", "permitted_actions": ["send_message"]}
    policy = set_execution_policy(who("board"), mission=work.mission, **terms)
    change_execution_policy(who("board"), policy=policy, status="PAUSED", reason="Wait")
    with refused("INVALID_INPUT", "paused already"):
        change_execution_policy(who("board"), policy=policy, status="PAUSED", reason="Again")
    assert complete_task(who("quant"), task=work, money=3).status == "DONE"


@pytest.mark.parametrize("by_vote", [False, True])
def test_a_suspended_agents_lease_is_released_and_the_board_accounts_for_it(browse, by_vote):
    work = claimed()
    if by_vote:
        carried(ACTIONS["propose_suspension"], agent="QUANT")
    else:
        pause_agent(who("board"), agent="QUANT", reason="Looping")
    claim = work.claims.get()
    assert (fresh(work).status, claim.outcome) == ("QUEUED", "RELEASED")
    assert spend_of(work.mission).money.reserved == 0
    assert (claim.ref, "report_cost") in waiting("board")
    sent(browse("board"), "report_cost", {"money": "2"}, claim=claim)
    assert claim_task(who("strat"), task=work).status == "CLAIMED"


def test_raw_sql_reports_late_only_once_and_for_oneself(sql):
    claim = cancelled().claims.get()
    for other in ("strat", "board"):
        with sql.refused(other, "late_report_is_the_claimants"):
            sql.update(claim, money=0)
    pause_agent(who("board"), agent="QUANT", reason="Looping")
    with sql.refused("ceo", "late_report_is_the_claimants"):
        sql.update(claim, money=0)
    resume_agent(who("board"), agent="QUANT", reason="Mended")
    with sql.refused("quant", "settle_claim"):
        sql.update(claim, outcome="DONE")
    with sql.as_("quant"):
        sql.update(claim, money=9)
    with sql.refused("quant", "late_report_is_made_once"):
        sql.update(claim, money=1)


def test_a_report_that_races_the_cancellation_is_kept(connect):
    work, first = claimed(), connect()

    def report():
        with closing(connection):
            complete_task(who("quant"), task=work, money=3)

    with racing(first, "runtime", report) as outcome:
        first("SELECT mc_lock_work(%s, NULL)", work)
        first.update(work.open_claim(), outcome="RELEASED")
        first.update(work, status="CANCELLED")
    assert (outcome, spend_of(work.mission).money.charged) == ([None], 3)
