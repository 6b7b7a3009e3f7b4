"""What the runtime does for the organisation when its time has come."""

from datetime import timedelta

from django.db.models import Exists, OuterRef
from django.utils import timezone
from procrastinate.contrib.django import app

from apps.core.acting import software_writes
from apps.core.actions.notices import notify
from apps.core.jobs import PATIENTLY, each_minute
from apps.core.models import Notice, Principal
from apps.org import flow
from apps.org.actions.board import open_votes, recount
from apps.org.metrics import METRICS, Window
from apps.org.models import Agent, Channel, Checkpoint, Meeting, OrgChange


@app.task(name="generalize", retry=PATIENTLY, lock="generalize")
def generalize(agent: int) -> None:
    from apps.org import generalizer

    generalizer.generalize(Principal.objects.get(pk=agent))


@each_minute
def move_overdue_meetings_on() -> None:
    overdue = Meeting.objects.filter(ended_at=None, phase_ends_at__lte=timezone.now())
    for meeting in overdue.order_by("id"):
        with software_writes("end_phase"):
            if (deadline := meeting.lock().phase_ends_at) and deadline <= timezone.now():
                flow.move_on(meeting)


@each_minute
def decide_settled_votes() -> None:
    """Who may vote can change without a vote being cast, as in an upgrade."""
    if any(meeting.tally().outcome for meeting in open_votes()):
        with software_writes("count_votes"):
            recount(None)


@each_minute
def release_lapsed_checkpoints() -> None:
    """Whoever was held is waiting for a notice, and no decision will bring one."""
    untold = Checkpoint.undecided("LAPSED").exclude(
        Exists(Notice.objects.filter(about=OuterRef("pk")))
    )
    for checkpoint in untold.order_by("id"):
        with software_writes("release_checkpoint"):
            said = f"{checkpoint.policy.ref} no longer holds your request. Send it again."
            notify(checkpoint.requester_id, checkpoint, said)


@each_minute
def measure_changes() -> None:
    due = OrgChange.objects.filter(status="APPLIED", measure_after__lte=timezone.now())
    for change in due.order_by("id"):
        with software_writes("measure_change"):
            if change.lock().status == "APPLIED":
                _measure(change)


def _measure(change: OrgChange) -> None:
    """A change to agents is measured on them, old and new together. Any other, on the company."""
    assert change.applied_at and change.measure_after
    agents = [change.agent, change.successor, Agent.objects.filter(hired_by=change).first()]
    leaves_a_gap = change.kind in ("HIRE", "SUSPEND", "REINSTATE", "RETIRE")
    who = None if leaves_a_gap else [agent.principal_id for agent in agents if agent] or None
    measure, at = METRICS[change.metric].measure, change.applied_at
    before = measure(Window(at - (change.measure_after - at), at, who))
    change.update(
        status="MEASURED", before=before, after=measure(Window(at, change.measure_after, who))
    )
    notify(change.created_by_id, change, f"{change.lock().get_verdict_display()}: {change.title}")


@each_minute
def hide_old_messages() -> None:
    for channel in Channel.objects.filter(retention_days__isnull=False):
        before = timezone.now() - timedelta(days=channel.retention_days or 0)
        with software_writes("hide_messages"):
            channel.messages.filter(hidden_at=None, created_at__lte=before).update(
                hidden_at=timezone.now()
            )
