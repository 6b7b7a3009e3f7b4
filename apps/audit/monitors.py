"""Each monitor yields all that it sees. What is new raises an alert, and what has gone closes one."""

from collections.abc import Callable, Iterator
from datetime import timedelta
from functools import wraps
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Count, Q
from django.db.models.functions import TruncHour
from django.utils import timezone
from procrastinate.contrib.django.models import ProcrastinateJob

from apps.audit import verification
from apps.audit.models import Alert, AuditRecord
from apps.core.acting import software_writes
from apps.core.jobs import each_minute
from apps.core.models import Refusal
from apps.missions.models import Mission, Project
from apps.missions.spend import spend_of
from apps.org.models import Meeting
from apps.portfolio.models import Allocation, Halt

STALE_AFTER, STUCK_AFTER = timedelta(days=7), timedelta(hours=1)
REFUSALS_AN_HOUR = 20
# Failures and refusals are over once this long has passed without more.
QUIET_FOR = timedelta(days=1)


class Seen(NamedTuple):
    occasion: str
    subject_id: int | None
    message: str


Monitor = Callable[[], Iterator[Seen]]
MONITORS: list[Callable[[], None]] = []


def monitor(source: str, severity: str, advice: str) -> Callable[[Monitor], Monitor]:
    def register(look: Monitor) -> Monitor:
        @wraps(look)
        def keep_alerts_true() -> None:
            seen = {each.occasion: each for each in look()}
            standing = Alert.objects.filter(source=source).exclude(status=Alert.Status.CLOSED)
            raised = set(standing.values_list("occasion", flat=True))
            if ended := raised - seen.keys():
                with software_writes("close_alert"):
                    standing.filter(occasion__in=ended).update(status=Alert.Status.CLOSED)
            for occasion in sorted(seen.keys() - raised):
                with software_writes("raise_alert"):
                    Alert.objects.create(
                        source=source,
                        severity=severity,
                        recommended_action=advice,
                        **seen[occasion]._asdict(),
                    )

        MONITORS.append(each_minute(keep_alerts_true))
        return look

    return register


def look_at_everything() -> None:
    for keep_alerts_true in MONITORS:
        keep_alerts_true()


@monitor(
    "VERIFICATION",
    "CRITICAL",
    "Stop the agents, take a backup as evidence, and run `verify` with an anchor that you kept.",
)
def failed_verification() -> Iterator[Seen]:
    if (last := verification.last()) and last.fault_count:
        occasion = sha256(repr(last.faults).encode()).hexdigest()
        yield Seen(occasion, None, f"The record does not verify. {last.faults[0]}")


@monitor("DRAWDOWN", "CRITICAL", "Find the cause of the loss before anyone clears the halt.")
def tripped_drawdowns() -> Iterator[Seen]:
    for halt in Halt.objects.filter(cleared_at=None, created_by__kind="SOFTWARE"):
        yield Seen(halt.ref, halt.pk, f"{halt.portfolio.name} is halted. {halt.reason}")


@monitor("BUDGET", "WARNING", "Hold its retrospective, and propose new work if more is worth it.")
def exhausted_budgets() -> Iterator[Seen]:
    """A project that only ended with its mission is covered by the mission's alert."""
    looked_back = Meeting.objects.filter(type="RETROSPECTIVE", status="CLOSED").exclude(about=None)
    for model in (Mission, Project):
        exhausted = model.objects.filter(status="BUDGET_EXHAUSTED")
        for work in exhausted.exclude(pk__in=looked_back.values("about")):
            if spent := [gauge.shown for gauge in spend_of(work) if gauge.is_spent]:
                sums = " and ".join(f"{each['charged']} of {each['budget']}" for each in spent)
                yield Seen(work.ref, work.pk, f"{work.ref} has spent its budget: {sums}")


@monitor("STALE_DATA", "WARNING", "Import newer prices under its name, or end its allocations.")
def stale_prices() -> Iterator[Seen]:
    forward = Allocation.objects.exclude(portfolio__mode="BACKTEST")
    standing = forward.order_by("portfolio", "version", "-id").distinct("portfolio", "version")
    used = {
        each.version.dataset
        for each in standing.select_related("version__dataset")
        if each.weight_in_force
    }
    for dataset in {each.latest_version() for each in used}:
        if dataset.last < timezone.now() - STALE_AFTER:
            message = f"A book trades {dataset.name}, whose prices end on {dataset.last:%Y-%m-%d}"
            yield Seen(dataset.ref, dataset.pk, message)


@monitor("JOBS", "WARNING", "Read the worker's log. Start another worker if the queue is long.")
def stuck_jobs() -> Iterator[Seen]:
    now = timezone.now()
    jobs = ProcrastinateJob.objects
    overdue = Q(scheduled_at=None) | Q(scheduled_at__lt=now - STUCK_AFTER)
    waiting = jobs.filter(overdue, status="todo", procrastinateevent__at__lt=now - STUCK_AFTER)
    failed = jobs.filter(
        status="failed",
        procrastinateevent__type="failed",
        procrastinateevent__at__gt=now - QUIET_FOR,
    )
    for found, words in ((waiting, "have waited for over an hour"), (failed, "have failed")):
        for name in found.values_list("task_name", flat=True).distinct():
            yield Seen(f"{name} {words}", None, f"Jobs of the kind {name} {words}")


@monitor("REFUSALS", "WARNING", "Read its refusals. Mend its instructions, or suspend it.")
def repeated_refusals() -> Iterator[Seen]:
    recent = Refusal.objects.filter(
        created_at__gt=timezone.now() - QUIET_FOR, principal__is_active=True
    )
    hours = recent.values_list("principal", "principal__name", TruncHour("created_at"))
    for pk, name, *_ in hours.annotate(n=Count("id")).filter(n__gte=REFUSALS_AN_HOUR):
        yield Seen(str(pk), pk, f"{name} was refused {REFUSALS_AN_HOUR} times or more in an hour")


@monitor("OVERDUE", "WARNING", "Ask its respondent for the answer.")
def overdue_responses() -> Iterator[Seen]:
    for late in AuditRecord.objects.filter(status="OPEN", due_at__lt=timezone.now()):
        subject = None if late.target.audience_id else late.pk
        yield Seen(late.ref, subject, f"{late.ref} has not been answered in time")
