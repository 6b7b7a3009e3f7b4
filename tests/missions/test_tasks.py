from functools import partial

from django.utils import timezone

from apps.audit import verification
from apps.core.actions.people import remove_person
from apps.core.jobs import keep_time
from apps.core.refusals import Invalid
from apps.missions.actions.claims import (
    block_task,
    claim_task,
    complete_task,
    fail_task,
    renew_lease,
)
from apps.missions.actions.tasks import cancel_task, unblock_task
from apps.missions.models import Claim, Task
from apps.missions.spend import spend_of
from tests.missions.pages import sent
from tests.support.cast import active_mission, draft, fresh, refused, task, turn_back, waiting, who
from tests.support.sql import together

EIGHT = ["quant", "strat", "critic", "valid", "risk", "pm", "trade", "intel"]


def test_eight_claimants_on_two_hundred_tasks_make_two_hundred_claims(sql):
    templates = [task(mission=active_mission()), task()]
    with sql.as_("ops"):
        for number in range(198):
            sql.copy(templates[number % 2])

    def claim_all(name):
        claimant, claimed = who(name), []
        try:
            while True:
                claimed.append(claim_task(claimant).pk)
        except Invalid:
            return claimed

    won = together([partial(claim_all, name) for name in EIGHT])
    assert sorted(pk for claimed in won for pk in claimed) == sorted(
        Task.objects.values_list("pk", flat=True)
    )
    assert Claim.objects.count() == Task.objects.filter(status="CLAIMED").count() == 200
    assert sum(map(bool, won)) > 1
    assert verification.run().faults == []


def test_one_claimant_wins_a_named_task(sql):
    work = task()
    outcomes = together([partial(claim_task, who(name), task=work) for name in EIGHT])
    assert sorted(getattr(each, "code", "") for each in outcomes) == ["", *["NOT_CLAIMABLE"] * 7]
    with sql.refused("ceo", "claim_is_on_a_task_that_is_free"):
        sql.copy(Claim.objects.get())


def test_the_most_urgent_task_that_is_mine_comes_first(db):
    task(priority="URGENT", assignee="risk")
    task(priority="URGENT", charter="Risk Manager")
    low, high = task(priority="LOW"), task(priority="HIGH", charter="Data Scientist")
    assert [claim_task(who("quant")) for _ in range(2)] == [high, low]
    with refused("NOT_CLAIMABLE"):
        claim_task(who("quant"), task="TSK-0001")
    with refused("NOT_CLAIMABLE"):
        claim_task(who("viewer"), task=task())


def test_a_late_result_is_refused_before_and_after_the_lease_is_swept(owner, sql):
    work = claim_task(who("quant"), task=task())
    assert renew_lease(who("quant"), task=work).status == "IN_PROGRESS"
    with sql.refused("runtime", "late_result_is_refused"):
        sql.update(work.claims.get(), outcome="EXPIRED")
    turn_back(owner, work.claims.get(), expires_at=timezone.now())
    with sql.refused("quant", "late_result_is_refused"):
        sql.update(work.claims.get(), outcome="DONE")
    for too_late in (complete_task, renew_lease):
        with refused("LEASE_EXPIRED"):
            too_late(who("quant"), task=work)
    claim_task(who("strat"), task=work)
    with refused("LEASE_EXPIRED"):
        complete_task(who("quant"), task=work)
    assert complete_task(who("strat"), task=work).status == "DONE"


def test_three_expired_leases_fail_a_task(owner):
    work = task()
    for status in ("QUEUED", "QUEUED", "FAILED"):
        turn_back(
            owner, claim_task(who("quant"), task=work).open_claim(), expires_at=timezone.now()
        )
        keep_time()
        assert fresh(work).status == status


def test_a_failed_task_stays_failed(sql):
    work = fail_task(who("quant"), task=claim_task(who("quant"), task=task()), reason="No data")
    with refused("NOT_CLAIMABLE"):
        claim_task(who("quant"), task=work)
    with refused("WRONG_STATE"):
        complete_task(who("quant"), task=work)
    with sql.refused("quant", "claim_is_on_a_task_that_is_free"):
        sql.copy(work.claims.get(), outcome="")
    with sql.refused("runtime", "task_lifecycle"):
        sql.update(work, status="QUEUED")
    assert who("ops").notices.get().text == "Failed: Work"


def test_a_status_cannot_be_written_without_its_claim(sql):
    work = claim_task(who("quant"), task=task())
    with sql.refused("quant", "advance_task"):
        sql.update(work, status="DONE")
    for status in ("DONE", "QUEUED"):
        with sql.refused("runtime", "task_follows_its_claim"):
            sql.update(work, status=status)
    with sql.refused("strat", "settle_claim"):
        sql.update(work.claims.get(), outcome="DONE")
    with sql.refused("quant", "lease_is_bounded"):
        sql.update(work.claims.get(), expires_at="2999-01-01")


def test_the_result_is_of_the_expected_type(db):
    work = claim_task(who("quant"), task=task(expects="hypothesis"))
    for wrong in (None, "DAT-0001"):
        with refused("WRONG_KIND"):
            complete_task(who("quant"), task=work, result=wrong)
    assert complete_task(who("quant"), task=work, result=draft()).result.ref == "HYP-0001"


def test_blockers_hold_a_task_until_all_are_done(db):
    first, second = task(), task()
    last = task(blockers=[first, second], assignee="risk")
    for blocker, status in [(first, "BLOCKED"), (second, "QUEUED")]:
        with refused("NOT_CLAIMABLE"):
            claim_task(who("risk"), task=last)
        complete_task(who("quant"), task=claim_task(who("quant"), task=blocker))
        assert fresh(last).status == status
    assert waiting("risk") == [(last.ref, "claim_task")]


def test_a_blocked_task_keeps_its_cost_and_waits_for_its_author(db):
    work = claim_task(who("quant"), task=task(assignee="quant", budget_money=5))
    with refused("WRONG_STATE"):
        unblock_task(who("ops"), task=work, answer="Go on")
    assert block_task(who("quant"), task=work, reason="No prices", money=2).status == "BLOCKED"
    money = spend_of(work).money
    assert (money.charged, money.reserved) == (2, 0) and "unblock it" in fresh(work).waits_for()
    assert (work.ref, "unblock_task") in waiting("ops") and not waiting("ceo")
    with refused("NOT_CLAIMABLE"):
        claim_task(who("quant"), task=work)
    with refused("NOT_CLAIMED"):
        complete_task(who("quant"), task=work)
    with refused("OUT_OF_SCOPE"):
        unblock_task(who("quant"), task=work, answer="Go on")
    unblock_task(who("ops"), task=work, answer="They are imported")
    assert who("quant").notices.get().text == "Unblocked: Work"
    assert complete_task(who("quant"), task=claim_task(who("quant"))).status == "DONE"


def test_a_task_blocked_on_another_is_freed_by_it(db):
    first, work = task(), claim_task(who("quant"), task=task())
    with refused("INVALID_VALUE", "only for earlier ones"):
        block_task(who("quant"), task=work, reason="Stuck", blockers=[task()])
    block_task(who("quant"), task=work, reason="Stuck", blockers=[first])
    assert (work.ref, "unblock_task") not in waiting("ops")
    with refused("WRONG_STATE", "waits for other tasks"):
        unblock_task(who("ops"), task=work, answer="Go on")
    complete_task(who("strat"), task=claim_task(who("strat"), task=first))
    claim_task(who("quant"), task=work)
    with refused("INVALID_INPUT", "done already"):
        block_task(who("quant"), task=work, reason="Stuck", blockers=[first])


def test_what_waits_for_a_dead_task_is_cancelled(db):
    first = task()
    third = task(blockers=[task(blockers=[first])])
    cancel_task(who("ops"), task=first, reason="Unwanted")
    assert (fresh(third).status, "TSK-0002" in fresh(third).reason) == ("CANCELLED", True)
    with refused("INVALID_INPUT", "ended without"):
        task(blockers=[first])


def test_two_last_blockers_finishing_at_once_free_the_task(db):
    for _ in range(5):
        blockers = [claim_task(who(name), task=task()) for name in EIGHT[:2]]
        last = task(blockers=blockers, assignee="ceo")
        together(
            [partial(complete_task, who(n), task=b) for n, b in zip(EIGHT, blockers, strict=False)]
        )
        assert fresh(last).status == "QUEUED"


def test_a_removed_persons_task_goes_back_to_everyone(db):
    work = claim_task(who("viewer"), task=task(assignee="viewer"))
    remove_person(who("board"), person="viewer")
    assert claim_task(who("quant")) == work


def test_a_task_is_blocked_and_unblocked_from_its_page(browse):
    first, work = task(), task(assignee="viewer")
    viewer, board = browse("viewer"), browse("board")
    sent(viewer, "claim_task", task=work)
    page = sent(viewer, "block_task", {"reason": "No licence", "money": "2"}, task=work)
    assert 'data-status="BLOCKED"' in page and "No licence" in page and "to unblock it" in page
    assert work.ref in viewer.get("/list/task/?status=BLOCKED").text
    sent(board, "unblock_task", {"answer": "Bought"}, task=work)
    sent(viewer, "claim_task", task=work)
    page = sent(viewer, "block_task", {"reason": "Later", "blockers": [first.ref]}, task=work)
    assert f"Waiting for {first.ref} to be done" in page
    assert "unblock_task" not in board.get(work.get_absolute_url()).text


def test_a_task_is_blocked_and_unblocked_by_api(api):
    quant, ops, work = api("quant"), api("ops"), task().ref
    quant.act("claim_task", task=work)
    assert quant.act("block_task", task=work, reason="No prices")["status"] == "BLOCKED"
    assert "claim_task" not in quant.record(work)["actions"]
    assert [step["action"] for step in ops.me()["inbox"]] == ["unblock_task"]
    assert ops.act("unblock_task", task=work, answer="Imported")["status"] == "QUEUED"
    assert quant.act("claim_task")["ref"] == work
