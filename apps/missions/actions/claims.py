"""Take a task, and give it back. Work that was done is never refused its report."""

from datetime import datetime, timedelta
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.models import Principal, Record
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import may_change
from apps.core.writes.inputs import Count, Dollars, Input, Prose, Tokens
from apps.missions import claiming, progress
from apps.missions.actions.tasks import Blockers
from apps.missions.models import Claim, Task
from apps.missions.models.tasks import CUT_SHORT, LEASE_ENDED, LONGEST_LEASE_MINUTES
from apps.org.actions.inputs import Cost

LEASE_EXPIRED = ("LEASE_EXPIRED", "late_result_is_refused", LEASE_ENDED)
_IN_TIME = may_change("late_result_is_refused", to=lambda *_: {})
_MAY_REPORT_LATE = may_change(
    "late_report_is_the_claimants", "late_report_is_made_once", to=lambda *_: {}
)
Minutes = Annotated[Count, Field(ge=1, le=LONGEST_LEASE_MINUTES, title="Minutes of lease")]


class ClaimTask(Input):
    task: Task | None = None
    """If none is named, the most urgent one that is meant for you and fits your budgets."""
    minutes: Minutes = 60
    reserve_money: Annotated[Dollars | None, Field(title="Dollars to reserve")] = None
    """Needed only where a budget applies and the task has no allowance of its own."""
    reserve_tokens: Annotated[Tokens | None, Field(title="Tokens to reserve")] = None

    def reservation(self, task: Task) -> tuple[Any, Any]:
        return (
            self.reserve_money if task.budget_money is None else task.budget_money,
            self.reserve_tokens if task.budget_tokens is None else task.budget_tokens,
        )


@action(
    "Claim",
    needs="missions.Claim:add",
    on="task",
    requires=[claiming.is_free, claiming.fits_or_never_will],
    lock=lambda actor, task: progress.sweep(task, actor.pk),
)
def claim_task(actor: Principal, data: ClaimTask) -> Outcome:
    """Take a lease on a task and reserve its allowance. Read the status that comes back: if its
    mission or project cannot afford it, that is REFUSED_BUDGET, and there is nothing to do."""
    task = data.task or claiming.lock_next(actor, data.reservation)
    money, tokens = data.reservation(task)
    lacks = claiming.shortfalls(task, actor, money, tokens)
    if lacks and (work := claiming.cannot_afford(task, actor)):
        reason = f"What is left of {work.ref}'s budget cannot cover it."
        progress.finish(task, "REFUSED_BUDGET", reason)
        progress.exhaust_what_is_spent(task)
        return Outcome(task, warning=f"The claim was refused, and the task has ended. {reason}")
    if "UNSTATED" in (lack for _, lack in lacks):
        raise Invalid(
            {"reserve_money": "A budget applies, so say what to reserve in money and tokens."}
        )
    Claim.objects.create(
        task=task, expires_at=_in(data.minutes), reserved_money=money, reserved_tokens=tokens
    )
    progress.join_channel(task.mission_id, actor)
    with acting_as("runtime"):
        task.update(status=Task.Status.CLAIMED)
    if data.reserve_money in (None, money) and data.reserve_tokens in (None, tokens):
        return Outcome(task)
    return Outcome(task, warning="Claimed. It reserved the task's own allowance, not your amount.")


def _in(minutes: int) -> datetime:
    return timezone.now() + timedelta(minutes=minutes)


def _my_claim(actor: Principal, task: Task) -> Any:
    return task.claims.filter(created_by=actor).order_by("id").last()


def _owes_a_report(actor: Principal, task: Task) -> Refused | None:
    claim = _my_claim(actor, task)
    if claim is None:
        return Refused("NOT_CLAIMED", "settle_claim", "Claim this task first.")
    if claim.outcome in CUT_SHORT:
        return _MAY_REPORT_LATE(actor, claim)
    if claim.outcome == "BLOCKED":
        return Refused("NOT_CLAIMED", "settle_claim", "You gave this task back. Claim it again.")
    if claim.outcome:
        return Refused("WRONG_STATE", "settle_claim", "You have reported on this task already.")
    return None


def _lease_runs(actor: Principal, task: Task) -> Refused | None:
    claim = _my_claim(actor, task)
    return Refused(*LEASE_EXPIRED) if claim.outcome else _IN_TIME(actor, claim)


def _of_the_claimant(label: str, *more: Any) -> Any:
    return action(
        label,
        needs="missions.Claim:settle",
        on="task",
        requires=[_owes_a_report, *more],
        lock=lambda actor, task: progress.lock_work(task, actor.pk),
    )


class ChooseTask(Input):
    task: Task


class RenewLease(ChooseTask):
    minutes: Minutes = 60


@_of_the_claimant("Renew the lease", _lease_runs)
def renew_lease(actor: Principal, data: RenewLease) -> Task:
    """Say that your task is in progress, and keep it for this many minutes from now."""
    _my_claim(actor, data.task).update(expires_at=_in(data.minutes))
    with acting_as("runtime"):
        return data.task.update(status=Task.Status.IN_PROGRESS)


class Result(ChooseTask):
    result: Record | None = None
    """The record that you made, such as a hypothesis or a stored file."""
    note: Prose | None = None


class CompleteTask(Cost, Result):
    pass


@_of_the_claimant("Complete")
def complete_task(actor: Principal, data: CompleteTask) -> Outcome:
    """Hand in your task, with what it cost. Read the status that comes back: if your lease had
    ended, your report is kept with your claim, and the task is not DONE by it."""
    return _settle(actor, data, "DONE", note=data.note or "", result=data.result)


class Failure(ChooseTask):
    reason: Prose


class FailTask(Cost, Failure):
    pass


@_of_the_claimant("Report failure")
def fail_task(actor: Principal, data: FailTask) -> Outcome:
    """Say that you could not do your task, and what it cost. A failed task stays failed."""
    return _settle(actor, data, "FAILED", note=data.reason)


class Obstacle(Failure):
    blockers: Blockers = []
    """Earlier tasks that must be done first. With none, it waits for someone to unblock it."""


class BlockTask(Cost, Obstacle):
    pass


@_of_the_claimant("Block")
def block_task(actor: Principal, data: BlockTask) -> Outcome:
    """Give your task back because something stands in its way, with what it has cost so far.
    It can be claimed again once it is unblocked."""
    return _settle(actor, data, "BLOCKED", note=data.reason)


def _settle(actor: Principal, data: Any, outcome: str, **report: Any) -> Outcome:
    task, report = data.task, {"money": data.money, "tokens": data.tokens, **report}
    progress.expire_if_due(task)
    claim = _my_claim(actor, task)
    if claim.outcome:
        return _report_late(claim, task, report)
    claim.update(outcome=outcome, **report)
    if outcome == "BLOCKED":
        _block(task, data.blockers, f"{actor}: {claim.note}")
    else:
        progress.finish(task, outcome, claim.note)
    progress.exhaust_what_is_spent(task)
    return Outcome(task)


def _block(task: Task, blockers: list[Task], reason: str) -> None:
    if blockers and not progress.wait_for(task, blockers):
        raise Invalid({"blockers": "That is done already, so there is nothing to wait for."})
    with acting_as("runtime"):
        task.update(status=Task.Status.BLOCKED, reason=reason)
    progress.cancel_if_exhausted(task)


def _report_late(claim: Claim, task: Task, report: dict[str, Any]) -> Outcome:
    if claim.update(**report).is_unreported:  # It said nothing, so it can only mean “done”.
        raise Refused(*LEASE_EXPIRED)
    if claim.result and task.created_by.kind != "SOFTWARE":
        notify(task.created_by_id, claim, f"A result came after its lease: {task.subject}")
    progress.exhaust_what_is_spent(task)
    kept = (
        f"Your lease had ended, so the task is as it was. {claim.ref} keeps your report and cost."
    )
    return Outcome(task, warning=kept)


class LateReport(Input):
    claim: Claim
    note: Prose | None = None


class ReportCost(Cost, LateReport):
    pass


def _lock_claim(_: Principal, claim: Claim) -> None:
    progress.lock_work(claim.task, claim.created_by_id)
    claim.lock()


@action(
    "Report its cost",
    needs="missions.Claim:report",
    on="claim",
    requires=[_MAY_REPORT_LATE],
    lock=_lock_claim,
)
def report_cost(actor: Principal, data: ReportCost) -> Claim:
    """Say what a lease cost that expired or was taken away. That replaces its reservation."""
    claim = data.claim.update(money=data.money, tokens=data.tokens, note=data.note or "")
    if claim.is_unreported:
        raise Invalid({"money": "Give its cost, or a note that says why you cannot."})
    progress.exhaust_what_is_spent(claim.task)
    return claim
