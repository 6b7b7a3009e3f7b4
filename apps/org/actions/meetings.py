from typing import Annotated, Any

from django.db.models import F
from django.utils import timezone
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.people import remove_person
from apps.core.models import Citation, Principal, Record
from apps.core.reads import figures
from apps.core.refusals import Refused
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import may_change, passes, when
from apps.core.writes.forms import Answers, Options, Percent
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Count, Flag, Input, Line, Moment, Number, Prose, Records
from apps.core.writes.staleness import STALE
from apps.org import flow
from apps.org.actions.inputs import Budget, Claims, Colleagues, Cost
from apps.org.models import Department, Desk, Meeting, MeetingForecast, Participant, Turn
from apps.org.models.meetings import SITTING, Phase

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


class ChooseMeeting(Input):
    meeting: Meeting


def _in_it(actor: Principal, meeting: Meeting) -> dict[str, Any]:
    return {"meeting_id": meeting.pk}


class AnswerInvitation(ChooseMeeting):
    attending: Annotated[
        Flag, Answers("I will be there", "Do not wait for me"), Field(title="Your answer")
    ]


@action(
    "Answer the invitation",
    needs="org.Participant:answer_for",
    on="meeting",
    requires=[
        when(
            lambda actor, meeting: meeting.participants.filter(member=actor).exists(),
            "You are not invited to this meeting.",
            "OUT_OF_SCOPE",
        ),
        passes(
            Participant,
            "invitation_is_answered_beforehand",
            adding=lambda actor, meeting: {
                "meeting_id": meeting.pk,
                "member_id": actor.pk,
                "attending": True,
            },
        ),
    ],
)
def answer_invitation(actor: Principal, data: AnswerInvitation) -> Meeting:
    """Say whether you will be at a scheduled meeting. If not, no phase waits for you, though you
    may still speak."""
    data.meeting.participants.filter(member=actor).update(attending=data.attending)
    return data.meeting


class AsLastRead(Input):
    """Gives a program the guard that a form has: it does not act on a phase that it has not seen."""

    expected_phase: Annotated[Phase | None, Field(title="Only in the phase")] = None
    """It is refused if the meeting is in any other."""
    expected_round: Annotated[Count | None, Field(ge=1, le=10, title="Only in the round")] = None

    folded = "expected_phase expected_round"

    def check_place(self, meeting: Meeting) -> None:
        if self.expected_phase not in (None, meeting.phase) or self.expected_round not in (
            None,
            meeting.round,
        ):
            said = f"{meeting.ref} is now in {meeting.place}. Read it again before you act."
            raise Refused(STALE, "meeting_is_where_expected", said)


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


class TakeTurn(AsLastRead, Cost, Speech):
    folded = f"evidence claims addressed_to money tokens {AsLastRead.folded}"

    @classmethod
    def current(cls, meeting: Meeting) -> dict[str, Any]:
        usual = {"BRIEF": "EVIDENCE", "EXCHANGE": "ARGUMENT", "CHALLENGE": "OBJECTION"}
        return {"kind": {**usual, "SYNTHESIS": "SYNTHESIS"}.get(meeting.phase, "POSITION")}


def _has_not_spoken(actor: Principal, meeting: Meeting) -> bool:
    return not meeting.turns.filter(
        created_by=actor, phase=meeting.phase, round=meeting.round
    ).exists()


@action(
    "Speak",
    needs="org.Turn:add",
    on="meeting",
    requires=[
        passes(Turn, "turn_is_in_order", adding=_in_it),
        when(
            _has_not_spoken,
            "You have had your turn. Wait for the next phase or round.",
            "ALREADY_EXISTS",
            "one_turn_a_round",
        ),
    ],
    stays=True,
)
def take_turn(actor: Principal, data: TakeTurn) -> Turn:
    """Have your one say in this phase or round of a meeting. It can never be edited."""
    data.check_place(data.meeting)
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
    probability: Annotated[Number, Percent(), Field(ge=0, le=1)]
    """The chance that the answer to the meeting's question is yes."""


@action(
    "Forecast",
    needs="org.MeetingForecast:add",
    on="meeting",
    requires=[
        passes(MeetingForecast, "forecast_is_made_in_its_phase", adding=_in_it),
        when(
            lambda actor, meeting: not meeting.forecasts.filter(created_by=actor).exists(),
            "You have forecast this already.",
            "ALREADY_EXISTS",
            "one_forecast_a_meeting",
        ),
    ],
    stays=True,
)
def forecast_in_meeting(actor: Principal, data: ForecastInMeeting) -> MeetingForecast:
    """Answer the meeting's question with a probability. The others see it once all are in."""
    forecast = MeetingForecast.objects.create(meeting=data.meeting, probability=data.probability)
    flow.move_on_if_all_are_in(data.meeting)
    return forecast


class AdvanceMeeting(AsLastRead, ChooseMeeting):
    pass


@action(
    "Move on",
    needs=CHAIR,
    on="meeting",
    requires=[
        when(
            lambda _, meeting: meeting.phase != "DECIDE",
            "This is the last phase. Decide, or close without deciding.",
        )
    ],
)
def advance_meeting(actor: Principal, data: AdvanceMeeting) -> Meeting:
    """Go to the next phase now. Whoever has not been heard is recorded as cut short."""
    data.check_place(data.meeting)
    flow.move_on(data.meeting)
    return data.meeting


@after(remove_person)
def go_on_without_them(person: Principal) -> None:
    flow.go_on_without(person)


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
    came_true: Annotated[Flag, Field(title="The answer was")]
    """Every forecast is scored against it, for good."""


@action(
    "Settle the question",
    needs="org.Meeting:settle",
    on="meeting",
    requires=[
        may_change(
            "question_is_settled_afterwards_by_a_bystander", to=lambda *_: {"came_true": True}
        )
    ],
)
def settle_question(actor: Principal, data: SettleQuestion) -> Meeting:
    """Say how the meeting's question turned out. Software then scores each forecast."""
    data.meeting.update(came_true=data.came_true)
    error = F("probability") - int(data.came_true)
    with acting_as("runtime"):
        data.meeting.forecasts.update(brier=error * error)
    return data.meeting
