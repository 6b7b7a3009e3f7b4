from typing import Annotated, Any, Literal

from pydantic import Field

from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import when
from apps.core.writes.inputs import Flag, Input, Line, Prose
from apps.org import flow
from apps.org.actions.inputs import AT_WORK
from apps.org.actions.meetings import CHAIR
from apps.org.models import ActionItem, Decision, Meeting
from apps.org.models.meetings import SITTING


class Deciding(Input):
    subject: Line
    outcome: Literal["APPROVED", "REJECTED"] = "APPROVED"
    rationale: Prose
    action_items: Annotated[list[Line], Field(max_length=20)] = []
    """One to a line, each with its owner, like: QUANT: test it on oil. Each becomes a task."""

    required_in_forms = "outcome"


class DecideInMeeting(Deciding):
    meeting: Meeting
    subject: Line | None = None  # type: ignore[assignment]
    """The meeting's own, if none is given."""
    close: Annotated[Flag, Field(title="Close the meeting")] = True

    @classmethod
    def current(cls, meeting: Meeting) -> dict[str, Any]:
        return {"subject": meeting.subject}


@action(
    "Decide",
    needs=CHAIR,
    on="meeting",
    requires=[
        when(
            lambda _, meeting: meeting.status in SITTING,
            "It has not started. Move on, to start it now.",
        )
    ],
)
def decide_in_meeting(actor: Principal, data: DecideInMeeting) -> Decision:
    """Decide, as chair. This ends the discussion, and whoever last stood on the other side is
    stored as dissenting, in their own words."""
    meeting = data.meeting
    if meeting.phase != "DECIDE":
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
        if not text.strip():
            problem = f"Start “{line[:40]}” with its owner's name and a colon, then say what to do."
            raise Invalid({"action_items": problem})
        owner = _owner(actor, name.strip())
        ActionItem.objects.create(decision=decision, owner=owner, text=text.strip())
    return decision


def _owner(actor: Principal, name: str) -> Principal:
    """By username or ref, which are unique, or else by the name that pages show."""
    colleagues = Principal.objects.filter(AT_WORK.condition).order_by("id")
    known = Principal.find(actor, name)
    found = list((known and colleagues.filter(pk=known.pk)) or colleagues.filter(name__iexact=name))
    if len(found) == 1:
        return found[0]
    problem = f"No active agent or person is called “{name[:40]}”. Start with a name and a colon."
    if found:
        usernames = " or ".join(each.username for each in found)
        problem = f"Several people are called “{name}”. Write {usernames} instead."
    raise Invalid({"action_items": problem})
