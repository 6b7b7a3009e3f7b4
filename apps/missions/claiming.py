"""Which tasks someone can claim, and whether the budgets above them allow it."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.db.models import BooleanField, Case, QuerySet, When
from django.db.models.expressions import RawSQL

from apps.core.database.lookup import prepared
from apps.core.models import Principal
from apps.core.refusals import Invalid, Refused
from apps.core.writes.conditions import passes
from apps.missions import progress
from apps.missions.models import Claim, Task, Undertaking
from apps.org.models.shared import Priority

LOOKED_AHEAD = 20


def claimable(claimant: Principal) -> QuerySet[Task]:
    mine = RawSQL("mc_may_claim(missions_task, %s)", [claimant.pk], BooleanField())
    return Task.objects.filter(mine, status=Task.Status.QUEUED)


def _least_claim(_: Principal, task: Task) -> dict[str, Any]:
    return {
        "task_id": task.pk,
        "reserved_money": task.budget_money or 0,
        "reserved_tokens": task.budget_tokens or 0,
    }


is_free = passes(Claim, "claim_is_on_a_task_that_is_free", adding=_least_claim)
_fits = passes(Claim, "claim_reserves_within_budget", adding=_least_claim)


def fits_or_never_will(actor: Principal, task: Task) -> Refused | None:
    """A claim on a task that can never be paid for is accepted, since it ends that task."""
    refusal = _fits(actor, task)
    return None if refusal and cannot_afford(task, actor) else refusal


def shortfalls(task: Task, claimant: Principal, money: Any, tokens: Any) -> list[tuple[int, str]]:
    return prepared(
        "SELECT * FROM mc_shortfalls(%s::bigint, %s::bigint, %s::numeric, %s::bigint)",
        [task.pk, claimant.pk, money, tokens],
    )


def cannot_afford(task: Task, claimant: Principal) -> Undertaking | None:
    """The mission or project whose budget ends this task for good, if there is one."""
    # An amount that the claimant chose is no reason to end the task, unless nothing is left.
    lacks = shortfalls(task, claimant, task.budget_money, task.budget_tokens)
    above = filter(None, (task.mission, task.project))
    return next((work for work in above if (work.pk, "SPENT") in lacks), None)


def lock_next(claimant: Principal, reservation: Callable[[Task], tuple[Any, Any]]) -> Task:
    urgency = Case(*(When(priority=name, then=rank) for rank, name in enumerate(Priority.values)))
    queue = claimable(claimant).order_by(urgency.desc(), "due_at", "id")
    while tasks := list(queue[:LOOKED_AHEAD]):
        fitting = (t for t in tasks if not shortfalls(t, claimant, *reservation(t)))
        hopeless = (t for t in tasks if cannot_afford(t, claimant))
        task = next(fitting, None) or next(hopeless, tasks[0])
        attempt = transaction.savepoint_create()
        if progress.lock_work(task, claimant.pk).status == Task.Status.QUEUED:
            return task
        transaction.savepoint_rollback(attempt)  # A rival won it. This lets go of its locks.
    raise Invalid({"task": "No task is waiting for you."})
