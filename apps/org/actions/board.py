"""The board votes; the runtime counts, records the decision and carries it out."""

from collections.abc import Callable
from typing import Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.actions.people import remove_person, set_roles
from apps.core.models import Entity, Principal
from apps.core.writes.actions import action, after
from apps.core.writes.inputs import Input, Prose
from apps.org import flow
from apps.org.models import Decision, Meeting, Vote

Consequence = Callable[[Any, Decision], None]
_consequences: dict[type[Entity], Consequence] = {}


def once_decided(model: type[Entity]) -> Callable[[Consequence], Consequence]:
    """Register what the runtime does with the board's decision on this kind of proposal."""
    return lambda consequence: _consequences.setdefault(model, consequence)


def convene_board(proposal: Entity, subject: str) -> Meeting:
    with acting_as("runtime"):
        meeting = Meeting.objects.create(type="BOARD", subject=subject, about=proposal.record)
        return meeting.update(status=Meeting.Status.IN_SESSION, phase="DECIDE")


def proposal_before(meeting: Meeting) -> Any:
    assert meeting.about, "A board meeting is about a proposal."
    return meeting.about.entity()


class CastVote(Input):
    meeting: Meeting
    choice: Vote.Choice = Field(title="Your vote")
    reason: Prose
    """Kept with the decision, and shown to the proposer. Anything but approval is stored as dissent."""


def _may_vote(actor: Principal, meeting: Meeting) -> bool:
    return meeting.type == Meeting.Type.BOARD and meeting.awaited().filter(pk=actor.pk).exists()


@action("Vote", needs="org.Vote:add", on="meeting", offered=_may_vote)
def cast_vote(actor: Principal, data: CastVote) -> Entity:
    """Vote on what is before the board. A majority approves and a tie does not."""
    Vote.objects.create(meeting=data.meeting, choice=data.choice, reason=data.reason)
    with acting_as("runtime"):
        _decide_if_settled(data.meeting)
    return proposal_before(data.meeting)


@after(set_roles, remove_person)
def recount(_: Any) -> None:
    """A smaller board may make a majority of the votes already cast."""
    for meeting in Meeting.objects.filter(type="BOARD", status="IN_SESSION").order_by("id"):
        _decide_if_settled(meeting)


def _decide_if_settled(meeting: Meeting) -> None:
    if meeting.lock().status != Meeting.Status.IN_SESSION or not (tally := meeting.tally()).outcome:
        return
    decision = Decision.objects.create(meeting=meeting, subject=meeting.subject, **tally._asdict())
    flow.keep_dissent(decision)
    flow.end(meeting)
    proposal = proposal_before(meeting)
    _consequences[type(proposal)](proposal, decision)
    if not meeting.votes.filter(created_by=proposal.created_by_id).exists():
        notify(
            proposal.created_by_id, proposal, f"{decision.get_outcome_display()}: {meeting.subject}"
        )
