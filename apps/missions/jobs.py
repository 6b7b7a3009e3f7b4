from django.utils import timezone

from apps.core.acting import software_writes
from apps.core.jobs import each_minute
from apps.missions import progress
from apps.missions.models import Task


@each_minute
def expire_leases() -> None:
    overdue = Task.objects.filter(
        status__in=("CLAIMED", "IN_PROGRESS"),
        claims__outcome="",
        claims__expires_at__lte=timezone.now(),
    )
    for task in overdue.order_by("id"):
        with software_writes("expire_lease"):
            progress.sweep(task)
