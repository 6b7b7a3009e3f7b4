from typing import Annotated, Any, Literal

from pydantic import Field

from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.inputs import Flag, Input, Line, Prose
from apps.org import flow
from apps.org.actions.meetings import CHAIR
from apps.org.models import ActionItem, Decision, Meeting
from apps.org.models.meetings import SITTING


class Deciding(Input):
    subject: Line
    outcome: Literal["APPROVED", "REJECTED"] = "APPROVED"
    rationale: Prose
    action_items: Annotated[list[Line], Field(max_length=20)] = []
    """One to a line, each with its owner, like: QUANT: test it on oil. Each becomes a task."""


class DecideInMeeting(Deciding):
    meeting: Meeting
    subject: Line | None = None  # type: ignore[assignment]
    """The meeting's own, if none is given."""
    close: Annotated[Flag, Field(title="Close the meeting")] = True

    @classmethod
    def current(cls, meeting: Meeting) -> dict[str, Any]:
        return {"subject": meeting.subject}


@action("Decide", needs=CHAIR, on="meeting", offered=lambda _, meeting: meeting.status in SITTING)
def decide_in_meeting(actor: Principal, data: DecideInMeeting) -> Decision:
    """Decide, as chair. This ends the discussion, and whoever last stood on the other side is
    stored as dissenting, in their own words."""
    meeting = data.meeting.lock()
    if meeting.status in SITTING and meeting.phase != "DECIDE":
        flow.move_on(meeting, to_the_end=True)
    decision = _decide(actor, data, meeting)
    flow.keep_dissent(decision)
    if data.close:
        flow.end(meeting)
    return decision


@action("Record a decision", needs="org.Decision:make")
def decide_alone(actor: Principal, data: Deciding) -> Decision:
    """Record a decision that you made as a manager, without a meeting."""
    return _decide(actor, data, None)


def _decide(actor: Principal, data: Deciding, meeting: Meeting | None) -> Decision:
    subject = data.subject or (meeting.subject if meeting else "")
    decision = Decision.objects.create(
        meeting=meeting, subject=subject, outcome=data.outcome, rationale=data.rationale
    )
    for line in data.action_items:
        name, _, text = line.partition(":")
        owner = Principal.find(actor, name)
        if not (owner and text.strip()) or owner.kind == "SOFTWARE" or not owner.is_active:
            problem = f"Start “{line[:40]}” with an active agent's name or a username, and a colon."
            raise Invalid({"action_items": problem})
        ActionItem.objects.create(decision=decision, owner=owner, text=text.strip())
    return decision
