from datetime import timedelta
from typing import Annotated, Any

from django.db import transaction
from django.db.models import BooleanField, Case, QuerySet, When
from django.db.models.expressions import RawSQL
from django.utils import timezone
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.database.lookup import prepared
from apps.core.models import Principal, Record
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action
from apps.core.writes.inputs import Count, Dollars, Input, Prose, Tokens
from apps.missions import progress
from apps.missions.actions.tasks import Blockers
from apps.missions.models import Claim, Task, Undertaking
from apps.missions.models.tasks import LEASE_ENDED, LONGEST_LEASE_MINUTES
from apps.org.actions.inputs import Cost
from apps.org.models.shared import Priority

SETTLE = "missions.Claim:settle"
LOOKED_AHEAD = 20
Minutes = Annotated[Count, Field(ge=1, le=LONGEST_LEASE_MINUTES, title="Minutes of lease")]


def claimable(claimant: Principal) -> QuerySet[Task]:
    mine = RawSQL("mc_may_claim(missions_task, %s)", [claimant.pk], BooleanField())
    return Task.objects.filter(mine, status=Task.Status.QUEUED)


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
    offered=lambda actor, task: claimable(actor).filter(pk=task.pk).exists(),
)
def claim_task(actor: Principal, data: ClaimTask) -> Task:
    """Take a lease on a task and reserve its allowance. Read the status that comes back: if its
    mission or project cannot afford it, that is REFUSED_BUDGET, and there is nothing to do."""
    task = progress.lock_work(data.task, actor.pk) if data.task else _lock_next(actor, data)
    progress.expire_if_due(task)
    money, tokens = data.reservation(task)
    lacks = _shortfalls(task, actor, money, tokens) if claimable(actor).filter(pk=task.pk) else []
    if "UNSTATED" in (lack for _, lack in lacks):
        raise Invalid(
            {"reserve_money": "A budget applies, so say what to reserve in money and tokens."}
        )
    if lacks and (work := _cannot_afford(task, actor)):
        progress.finish(
            task, "REFUSED_BUDGET", f"What is left of {work.ref}'s budget cannot cover it."
        )
        progress.exhaust_what_is_spent(task)
        return task
    Claim.objects.create(
        task=task, expires_at=_in(data.minutes), reserved_money=money, reserved_tokens=tokens
    )
    progress.join_channel(task.mission_id, actor)
    with acting_as("runtime"):
        return task.update(status=Task.Status.CLAIMED)


def _cannot_afford(task: Task, claimant: Principal) -> Undertaking | None:
    """The mission or project whose budget ends this task for good, if there is one."""
    # A lease that the company took away stays charged. The task then waits for a larger budget.
    if task.claims.filter(outcome="RELEASED").exists():
        return None
    # An amount that the claimant chose is no reason to end the task, unless nothing is left.
    lacks = _shortfalls(task, claimant, task.budget_money, task.budget_tokens)
    above = filter(None, (task.mission, task.project))
    return next((work for work in above if (work.pk, "SPENT") in lacks), None)


def _lock_next(claimant: Principal, data: ClaimTask) -> Task:
    urgency = Case(*(When(priority=name, then=rank) for rank, name in enumerate(Priority.values)))
    queue = claimable(claimant).order_by(urgency.desc(), "due_at", "id")
    while tasks := list(queue[:LOOKED_AHEAD]):
        fitting = (t for t in tasks if not _shortfalls(t, claimant, *data.reservation(t)))
        task = next(fitting, tasks[0])
        attempt = transaction.savepoint_create()
        if progress.lock_work(task, claimant.pk).status == Task.Status.QUEUED:
            return task
        transaction.savepoint_rollback(attempt)  # A rival won it. This lets go of its locks.
    raise Invalid({"task": "No task is waiting for you."})


def _shortfalls(task: Task, claimant: Principal, money: Any, tokens: Any) -> list[tuple[int, str]]:
    return prepared(
        "SELECT * FROM mc_shortfalls(%s::bigint, %s::bigint, %s::numeric, %s::bigint)",
        [task.pk, claimant.pk, money, tokens],
    )


def _in(minutes: int) -> Any:
    return timezone.now() + timedelta(minutes=minutes)


def _holds_lease(actor: Principal, task: Task) -> bool:
    return task.claims.filter(created_by=actor, outcome="", expires_at__gt=timezone.now()).exists()


def _my_claim(actor: Principal, task: Task) -> Claim:
    claim = progress.lock_work(task, actor.pk).claims.filter(created_by=actor).order_by("id").last()
    if claim is None:
        raise Refused("NOT_CLAIMED", "settle_claim", "Claim this task first.")
    if claim.outcome in ("EXPIRED", "RELEASED"):
        raise Refused("LEASE_EXPIRED", "late_result_is_refused", LEASE_ENDED)
    if claim.outcome == "BLOCKED":
        raise Refused("NOT_CLAIMED", "settle_claim", "You gave this task back. Claim it again.")
    return claim


class ChooseTask(Input):
    task: Task


class RenewLease(ChooseTask):
    minutes: Minutes = 60


@action("Renew the lease", needs=SETTLE, on="task", offered=_holds_lease)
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


@action("Complete", needs=SETTLE, on="task", offered=_holds_lease)
def complete_task(actor: Principal, data: CompleteTask) -> Task:
    """Hand in your task before its lease expires, with what it cost."""
    return _settle(actor, data.task, data, outcome="DONE", note=data.note or "", result=data.result)


class Failure(ChooseTask):
    reason: Prose


class FailTask(Cost, Failure):
    pass


@action("Report failure", needs=SETTLE, on="task", offered=_holds_lease)
def fail_task(actor: Principal, data: FailTask) -> Task:
    """Say that you could not do your task, and what it cost. A failed task stays failed."""
    return _settle(actor, data.task, data, outcome="FAILED", note=data.reason)


class Obstacle(Failure):
    blockers: Blockers = []
    """Earlier tasks that must be done first. With none, it waits for someone to unblock it."""


class BlockTask(Cost, Obstacle):
    pass


@action("Block", needs=SETTLE, on="task", offered=_holds_lease)
def block_task(actor: Principal, data: BlockTask) -> Task:
    """Give your task back because something stands in its way, with what it has cost so far.
    It can be claimed again once it is unblocked."""
    task = data.task
    _my_claim(actor, task).update(
        money=data.money, tokens=data.tokens, outcome="BLOCKED", note=data.reason
    )
    if data.blockers and not progress.wait_for(task, data.blockers):
        raise Invalid({"blockers": "That is done already, so there is nothing to wait for."})
    with acting_as("runtime"):
        task.update(status=Task.Status.BLOCKED, reason=f"{actor}: {data.reason}")
    progress.cancel_if_exhausted(task)
    progress.exhaust_what_is_spent(task)
    return task


def _settle(actor: Principal, task: Task, cost: Cost, **ending: Any) -> Task:
    claim = _my_claim(actor, task).update(money=cost.money, tokens=cost.tokens, **ending)
    progress.finish(task, claim.outcome, claim.note)
    progress.exhaust_what_is_spent(task)
    return task
