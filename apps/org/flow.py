"""The runtime's part in a meeting: moving its phases on, and keeping what was left unsaid."""

from datetime import timedelta

from django.utils import timezone

from apps.core.acting import acting_as
from apps.core.database.lookup import prepared
from apps.core.models import Citation, Principal
from apps.org.models import Absence, Decision, Dissent, Meeting
from apps.org.models.meetings import PHASES, SITTING


def move_on(meeting: Meeting, *, to_the_end: bool = False) -> None:
    """Leave this phase, recording who was absent, for the next one that has someone to hear."""
    with acting_as("runtime"):
        _mark_absent(meeting)
        if meeting.phase == "DECIDE":
            return end(meeting)
        _enter(meeting, *(("DECIDE", meeting.round) if to_the_end else _following(meeting)))
        while meeting.phase != "DECIDE" and not _has_business(meeting):
            _enter(meeting, *_following(meeting))
        if not meeting.awaited().exists():  # Its chair is away, so nobody can decide.
            end(meeting)


def move_on_if_all_are_in(meeting: Meeting) -> None:
    if not meeting.lock().awaited().exists():
        move_on(meeting)


def go_on_without(absent: Principal) -> None:
    """Someone can no longer take part, so no meeting waits for them."""
    seated = Meeting.objects.filter(status__in=SITTING, participants__member=absent)
    for meeting in seated.order_by("id"):
        if meeting.lock().status in SITTING:
            move_on_if_all_are_in(meeting)


def end(meeting: Meeting) -> None:
    """A meeting in which nobody spoke or decided was not held."""
    with acting_as("runtime"):
        if meeting.turns.exists() or meeting.decisions.exists():
            meeting.update(status=Meeting.Status.SYNTHESISING)
            meeting.update(status=Meeting.Status.CLOSED, phase_ends_at=None)
        else:
            meeting.update(status=Meeting.Status.ABANDONED, phase_ends_at=None)
        _reveal_forecasts(meeting)


def positions(decision: Decision) -> list[tuple[int, bool, str, int | None]]:
    return prepared("SELECT * FROM mc_positions(%s::bigint) ORDER BY member", [decision.pk])


def keep_dissent(decision: Decision) -> None:
    with acting_as("runtime"):
        Dissent.objects.bulk_create(
            Dissent(decision=decision, member_id=member, reason=reason, turn_id=turn)
            for member, dissents, reason, turn in positions(decision)
            if dissents
        )


def _following(meeting: Meeting) -> tuple[str, int]:
    if meeting.phase == "EXCHANGE" and meeting.round < meeting.rounds:
        return "EXCHANGE", meeting.round + 1
    return PHASES[PHASES.index(meeting.phase) + 1], meeting.round


def _has_business(meeting: Meeting) -> bool:
    if meeting.phase == "BRIEF" and not Citation.objects.filter(source=meeting.pk).exists():
        return False  # With no evidence pack, the agenda is the brief.
    return bool(meeting.phase != "FORECAST" or meeting.question) and meeting.awaited().exists()


def _enter(meeting: Meeting, phase: str, round_number: int) -> None:
    if meeting.status == Meeting.Status.SCHEDULED:
        meeting.update(status=Meeting.Status.IN_SESSION)
    meeting.update(
        status="SYNTHESISING" if phase in ("SYNTHESIS", "DECIDE") else "IN_SESSION",
        phase=phase,
        round=round_number,
        phase_ends_at=timezone.now() + timedelta(minutes=meeting.phase_minutes),
    )
    if phase != "FORECAST":
        _reveal_forecasts(meeting)


def _reveal_forecasts(meeting: Meeting) -> None:
    meeting.forecasts.filter(revealed=False).update(revealed=True)


def _mark_absent(meeting: Meeting) -> None:
    early = bool(meeting.phase_ends_at and meeting.phase_ends_at > timezone.now())
    Absence.objects.bulk_create(
        Absence(
            meeting=meeting,
            member=member,
            phase=meeting.phase,
            round=meeting.round,
            cut_short=early,
        )
        for member in meeting.awaited()
        if not (early and member == meeting.chair)
    )
