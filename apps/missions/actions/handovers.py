"""Work follows the charters to their new holder, and never waits for someone who has left."""

from typing import Any

from django.db.models import Q

from apps.core.actions.people import remove_person, set_roles
from apps.core.models import Principal
from apps.core.writes.actions import after
from apps.missions import progress
from apps.missions.models import Claim, Mission, Project, Task
from apps.missions.models.undertakings import ENDED, OPEN_TASK
from apps.org.actions.board import cast_vote
from apps.org.actions.staffing import pause_agent
from apps.org.restructure import Handover, on_handover


@on_handover
def hand_over_work(handover: Handover) -> None:
    _move_tasks(handover.old, handover.new, handover.roles)
    model: Any
    for model in (Mission, Project):
        right = f"steer_{model._meta.model_name}"
        if handover.new and handover.new.has_perm(right) and not handover.old.has_perm(right):
            model.objects.filter(owner=handover.old).exclude(
                status__in=("PROPOSED", *ENDED)
            ).update(owner=handover.new)


@after(remove_person)
def free_their_tasks(person: Principal) -> None:
    _move_tasks(person, None, None)


@after(pause_agent, cast_vote, set_roles, remove_person)
def release_the_suspended(_: object) -> None:
    """A vote, or a smaller board's recount, can suspend an agent too. Its tasks stay assigned."""
    idle = Claim.objects.filter(outcome="", created_by__is_active=False)
    for task in Task.objects.filter(pk__in=idle.values("task")).order_by("id"):
        if idle.filter(task=progress.lock_work(task)).exists():
            progress.requeue(task)


def _move_tasks(old: Principal, new: Principal | None, roles: Any) -> None:
    theirs = Q(assignee=old) | Q(claims__created_by=old, claims__outcome="")
    tasks = Task.objects.filter(theirs, status__in=OPEN_TASK).distinct().order_by("id")
    for task in tasks if roles is None else tasks.filter(charter__in=roles):
        if progress.lock_work(task).claims.filter(created_by=old, outcome="").exists():
            progress.requeue(task)
        if task.assignee == old and task.status in OPEN_TASK:
            progress.assign(task, new)
