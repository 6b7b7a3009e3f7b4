"""The board votes; the runtime counts, records the decision and applies it."""

from collections.abc import Callable
from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.actions.people import remove_person, set_roles
from apps.core.models import Principal
from apps.core.writes.actions import action, after
from apps.core.writes.inputs import Input, Prose
from apps.org.models import Decision, Dissent, Meeting, OrgChange, Vote

# How the runtime carries out each kind of approved change.
APPLY: dict[str, Callable[[OrgChange], None]] = {}


def convene_board(change: OrgChange) -> None:
    with acting_as("runtime"):
        meeting = Meeting.objects.create(
            type=Meeting.Type.BOARD, subject=change.title, about=change.record
        )
        change.update(meeting=meeting)


class CastVote(Input):
    meeting: Meeting
    choice: Annotated[Vote.Choice, Field(title="Your vote")]
    reason: Prose
    """Kept with the decision. A vote against is stored as dissent."""


@action(
    "Vote",
    needs="org.Vote:add",
    on="meeting",
    offered=lambda actor, meeting: meeting.yet_to_vote().filter(pk=actor.pk).exists(),
)
def cast_vote(actor: Principal, data: CastVote) -> OrgChange:
    """Vote on what is before the board. A majority approves and a tie rejects."""
    Vote.objects.create(meeting=data.meeting, choice=data.choice, reason=data.reason)
    with acting_as("runtime"):
        _decide_if_settled(data.meeting)
    return data.meeting.change


@after(set_roles, remove_person)
def recount(_: Any) -> None:
    """A smaller board may make a majority of the votes already cast."""
    for meeting in Meeting.objects.filter(status=Meeting.Status.IN_SESSION).order_by("id"):
        _decide_if_settled(meeting)


def _decide_if_settled(meeting: Meeting) -> None:
    if meeting.lock().status != Meeting.Status.IN_SESSION or not (tally := meeting.tally()).outcome:
        return
    decision = Decision.objects.create(meeting=meeting, subject=meeting.subject, **tally._asdict())
    Dissent.objects.bulk_create(
        Dissent(decision=decision, member_id=vote.created_by_id, reason=vote.reason)
        for vote in meeting.votes.filter(choice=Vote.Choice.AGAINST)
    )
    meeting.update(status=Meeting.Status.CLOSED)
    change = meeting.change.update(status=decision.outcome, decision=decision)
    if change.status == OrgChange.Status.APPROVED:
        APPLY[change.kind](change)
        change.update(status=OrgChange.Status.APPLIED, applied_at=timezone.now())
    if not meeting.votes.filter(created_by=change.created_by_id).exists():
        notify(change.created_by_id, change, f"{decision.get_outcome_display()}: {change.title}")
