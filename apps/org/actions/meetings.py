from typing import Annotated, Any

from django.db.models import F
from django.utils import timezone
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.models import Citation, Principal, Record
from apps.core.reads import figures
from apps.core.writes.actions import action
from apps.core.writes.forms import Options
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Count, Flag, Input, Line, Moment, Number, Prose, Records
from apps.org import flow
from apps.org.actions.inputs import Budget, Claims, Colleagues, Cost
from apps.org.models import Department, Desk, Meeting, MeetingForecast, Participant, Turn
from apps.org.models.meetings import SITTING

CHAIR = "org.Meeting:chair"
MeetingType = Annotated[
    str, Options(lambda: {t: n for t, n in Meeting.Type.choices if t != "BOARD"})
]


class Convening(Input):
    type: MeetingType
    subject: Line
    """Put as a proposition, since each speaker's stance is for or against it."""
    participants: Colleagues = []
    """Besides you, who chair it."""
    about: Record | None = None
    """A kickoff or retrospective counts for the mission or project that it is about."""
    agenda: Prose | None = None
    evidence: Annotated[Records, Field(title="Evidence pack")] = []
    question: Annotated[Line | None, Field(title="Question to forecast")] = None
    """A yes-or-no question, which participants forecast in private before anyone speaks."""
    question_due: Annotated[Moment | None, Field(title="Answer known by")] = None
    rounds: Annotated[Count, Field(ge=1, le=10, title="Rounds of exchange")] = 1
    phase_minutes: Annotated[Count, Field(ge=1, le=10_080, title="Minutes for each phase")] = 60
    starts_at: Annotated[Moment | None, Field(title="Starts")] = None
    """Now, if none is given."""
    observers: Colleagues = []
    department: Department | None = None
    desk: Desk | None = None
    trigger: Annotated[Line | None, Field(title="Prompted by")] = None


class ConveneMeeting(Budget, Convening):
    folded = (
        "evidence question question_due rounds phase_minutes starts_at observers department desk "
        "trigger budget_money budget_tokens"
    )


@action("Convene a meeting", needs="org.Meeting:add")
def convene_meeting(actor: Principal, data: ConveneMeeting) -> Meeting:
    """Call a meeting that you chair. Each phase moves on when everyone has had their say, or
    when its time is up."""
    lists = {"participants", "observers", "evidence", "starts_at"}
    facts = data.given(but=lists)
    meeting = Meeting.objects.create(chair=actor, phase_ends_at=data.starts_at, **facts)
    Citation.add(meeting, data.evidence)
    speakers = dict.fromkeys([actor, *data.participants], False)
    seats = {**dict.fromkeys(data.observers, True), **speakers}
    Participant.objects.bulk_create(
        Participant(meeting=meeting, member=member, observer=observes)
        for member, observes in seats.items()
    )
    for speaker in speakers:
        grant("participant", speaker, meeting)
    if data.starts_at is None or data.starts_at <= timezone.now():
        flow.move_on(meeting)
    return meeting


class Speech(Input):
    meeting: Meeting
    body: Annotated[Prose, Field(title="What you say")]
    """Write a figure as its result's ref in double brackets, like [[RES-0042]]. A typed number
    that none of your evidence contains is marked as unsourced."""
    kind: Turn.Kind = Turn.Kind.POSITION
    stance: Turn.Stance | None = None
    """On the meeting's subject. If your last stance loses, it is kept as dissent."""
    evidence: Records = []
    claims: Claims = []
    addressed_to: Colleagues = []


class TakeTurn(Cost, Speech):
    folded = "evidence claims addressed_to money tokens"

    @classmethod
    def current(cls, meeting: Meeting) -> dict[str, Any]:
        usual = {"BRIEF": "EVIDENCE", "EXCHANGE": "ARGUMENT", "CHALLENGE": "OBJECTION"}
        return {"kind": {**usual, "SYNTHESIS": "SYNTHESIS"}.get(meeting.phase, "POSITION")}


def _may_speak(actor: Principal, meeting: Meeting) -> bool:
    floor = [
        "OPENING",
        "EXCHANGE",
        "CHALLENGE",
        *(["BRIEF", "SYNTHESIS"] * (actor == meeting.chair)),
    ]
    spoken = meeting.turns.filter(created_by=actor, phase=meeting.phase, round=meeting.round)
    return meeting.status in SITTING and meeting.phase in floor and not spoken.exists()


@action("Speak", needs="org.Turn:add", on="meeting", offered=_may_speak)
def take_turn(actor: Principal, data: TakeTurn) -> Turn:
    """Have your one say in this phase or round of a meeting. It can never be edited."""
    said = "\n\n".join([data.body, *data.claims])
    cited = [*data.evidence, *figures.referenced(said, actor, "body")]
    turn = Turn.objects.create(
        **data.model_dump(
            include={"kind", "body", "claims", "stance", "money", "tokens"}, exclude_none=True
        ),
        meeting=data.meeting,
        unsourced=figures.unsourced(said, cited),
    )
    Citation.add(turn, cited)
    Citation.add(turn, data.addressed_to, "addressee")
    flow.move_on_if_all_are_in(data.meeting)
    return turn


class ForecastInMeeting(Input):
    meeting: Meeting
    probability: Annotated[Number, Field(ge=0, le=1)]
    """The chance, from 0 to 1, that the answer to the meeting's question is yes."""


def _may_forecast(actor: Principal, meeting: Meeting) -> bool:
    due = (meeting.status, meeting.phase) == ("IN_SESSION", "FORECAST")
    return due and not meeting.forecasts.filter(created_by=actor).exists()


@action("Forecast", needs="org.MeetingForecast:add", on="meeting", offered=_may_forecast)
def forecast_in_meeting(actor: Principal, data: ForecastInMeeting) -> MeetingForecast:
    """Answer the meeting's question with a probability. The others see it once all are in."""
    forecast = MeetingForecast.objects.create(meeting=data.meeting, probability=data.probability)
    flow.move_on_if_all_are_in(data.meeting)
    return forecast


class ChooseMeeting(Input):
    meeting: Meeting


@action("Move on", needs=CHAIR, on="meeting", offered=lambda _, meeting: meeting.phase != "DECIDE")
def advance_meeting(actor: Principal, data: ChooseMeeting) -> Meeting:
    """Go to the next phase now. Whoever has not been heard is recorded as cut short."""
    if not data.meeting.lock().ended_at:
        flow.move_on(data.meeting)
    return data.meeting


@action("Close without deciding", needs=CHAIR, on="meeting")
def close_meeting(actor: Principal, data: ChooseMeeting) -> Meeting:
    """End your meeting. If nobody has spoken or decided, it is abandoned rather than held."""
    if data.meeting.lock().status in SITTING and data.meeting.phase != "DECIDE":
        flow.move_on(data.meeting, to_the_end=True)
    if not data.meeting.ended_at:
        flow.end(data.meeting)
    return data.meeting


class SettleQuestion(Input):
    meeting: Meeting
    came_true: Annotated[Flag, Field(title="The answer was yes")]


def _may_settle(actor: Principal, meeting: Meeting) -> bool:
    stake = actor.kind == "AGENT" and meeting.forecasts.filter(created_by=actor).exists()
    return bool(meeting.question and meeting.ended_at) and not stake


@action("Settle the question", needs="org.Meeting:settle", on="meeting", offered=_may_settle)
def settle_question(actor: Principal, data: SettleQuestion) -> Meeting:
    """Say how the meeting's question turned out. Software then scores each forecast."""
    data.meeting.update(came_true=data.came_true)
    error = F("probability") - int(data.came_true)
    with acting_as("runtime"):
        data.meeting.forecasts.update(brier=error * error)
    return data.meeting
