"""The runtime moves a desk to ACTIVE whenever it can be."""

from apps.core.acting import acting_as
from apps.org.models import Desk


def open_ready_desks() -> None:
    for desk in Desk.objects.filter(status=Desk.Status.OPENING).order_by("id"):
        plan = desk.lock().plan
        if desk.status == Desk.Status.OPENING and plan and all(met for _, met in plan.readiness()):
            desk.update(status=Desk.Status.ACTIVE)


def wake(desk: Desk) -> None:
    """New research wakes a dormant desk. The database checks that it is still ready."""
    if desk.status == Desk.Status.DORMANT and desk.lock().status == Desk.Status.DORMANT:
        with acting_as("runtime"):
            desk.update(status=Desk.Status.ACTIVE)
