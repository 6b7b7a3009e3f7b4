from typing import Any, NamedTuple

from django.db import models
from django.db.models import F, Q
from django.db.models.expressions import RawSQL

from apps.core.database.lookup import prepared
from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    unique,
    written_with,
)
from apps.core.models import Part, Principal, Record
from apps.core.models.fields import Markdown, choices
from apps.org.models.shared import Budgeted
from apps.org.models.structure import Department

PHASES = ("CONVENE", "BRIEF", "FORECAST", "OPENING", "EXCHANGE", "CHALLENGE", "SYNTHESIS", "DECIDE")
Phase = choices("Phase", " ".join(PHASES))
SITTING = ("IN_SESSION", "SYNTHESISING")


def _place(row: str) -> str:
    return f"(array_position(ARRAY{list(PHASES)}, {row}.phase), {row}.round)"


class Tally(NamedTuple):
    eligible: int
    votes_for: int
    votes_against: int
    outcome: str | None


class Meeting(Budgeted):
    """A board meeting is one round of voting, and its proposer is whoever caused that round.
    Every other type goes through the phases under its chair."""

    Type = choices(
        "Type",
        "KICKOFF STANDUP BRAINSTORM RESEARCH_REVIEW DEBATE STRATEGY_COMMITTEE RISK_COMMITTEE "
        "INCIDENT_REVIEW RETROSPECTIVE BOARD ALL_HANDS",
    )
    Status = choices("Status", "SCHEDULED IN_SESSION SYNTHESISING CLOSED ABANDONED")

    type = models.TextField(choices=Type)
    subject = models.TextField()
    trigger = models.TextField("prompted by", blank=True)
    about = models.ForeignKey(Record, models.PROTECT, null=True, related_name="meetings")
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    desk = models.ForeignKey("Desk", models.PROTECT, null=True, related_name="+")
    chair = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="+")
    proposer = models.ForeignKey(
        Principal, models.PROTECT, null=True, related_name="+", db_index=False
    )
    withdrawn_because = Markdown(blank=True, db_default="")
    agenda = Markdown(blank=True)
    question = models.TextField("question to forecast", blank=True)
    question_due = models.DateTimeField("answer known by", null=True)
    came_true = models.BooleanField(null=True)
    status = models.TextField(choices=Status, default=Status.SCHEDULED)
    phase = models.TextField(choices=Phase, default=Phase.CONVENE)
    round = models.PositiveIntegerField(default=1)
    rounds = models.PositiveIntegerField("rounds of exchange", default=1)
    phase_minutes = models.PositiveIntegerField("minutes for each phase", default=60)
    phase_ends_at = models.DateTimeField("phase ends", null=True)
    started_at = models.DateTimeField("started", null=True)
    ended_at = models.DateTimeField("ended", null=True)

    prefix, title_sql = "MTG", "subject"

    class Meta:
        indexes = [models.Index("status", name="meetings_by_status")]
        constraints = [
            check(
                "rounds_are_capped", Q(round__lte=F("rounds")), "The exchange has had its rounds."
            ),
            check(
                "board_has_a_proposal_and_others_a_chair",
                Q(type="BOARD", chair=None, about__isnull=False)
                | ~Q(type="BOARD") & ~Q(chair=None),
                "A board meeting is about a proposal. Any other has a chair.",
            ),
        ]
        triggers = [
            Derive(
                "times",
                on=UPDATE,
                started_at="coalesce(OLD.started_at, "
                "CASE WHEN NEW.status = 'IN_SESSION' THEN NEW.updated_at END)",
                ended_at="coalesce(OLD.ended_at, "
                "CASE WHEN NEW.status IN ('CLOSED', 'ABANDONED') THEN NEW.updated_at END)",
            ),
            Lifecycle(
                "status",
                "SCHEDULED",
                {
                    "SCHEDULED": "IN_SESSION ABANDONED",
                    "IN_SESSION": "SYNTHESISING ABANDONED",
                    "SYNTHESISING": "CLOSED ABANDONED",
                },
            ),
            Rule(
                "meeting_starts_at_its_beginning",
                require="""(NEW.phase, NEW.round) = ('CONVENE', 1)
                    AND num_nonnulls(NEW.came_true, NEW.started_at, NEW.ended_at) = 0""",
                code="ILLEGAL_FIRST_STATE",
                message="Every meeting starts by being convened.",
            ),
            Rule(
                "runtime_convenes_the_board",
                require="(NEW.type = 'BOARD') = (mc_kind(NEW.created_by_id) = 'SOFTWARE')",
                code="OUT_OF_SCOPE",
                message="The runtime convenes the board when something is proposed.",
            ),
            Rule(
                "vote_names_its_proposer",
                require="(NEW.type = 'BOARD') = (NEW.proposer_id IS NOT NULL) AND NEW.withdrawn_because = ''",
                code="INVALID_VALUE",
                message="A board meeting, and no other, starts with a proposer who stands by it.",
            ),
            Rule(
                "phases_go_forward",
                on=UPDATE,
                require=f"{_place('NEW')} >= {_place('OLD')}",
                code="ILLEGAL_TRANSITION",
                message="A meeting never goes back to an earlier phase.",
            ),
            Rule(
                "closed_meeting_was_held",
                on=UPDATE,
                only_if="NEW.status = 'CLOSED'",
                require="""EXISTS (SELECT FROM org_decision WHERE meeting_id = NEW.id)
                    OR EXISTS (SELECT FROM org_turn WHERE meeting_id = NEW.id)""",
                code="NOT_HELD",
                message="A meeting closes once someone has spoken or decided. Otherwise it is abandoned.",
            ),
            Rule(
                "question_is_settled_afterwards_by_a_bystander",
                on=UPDATE,
                only_if="NEW.came_true IS DISTINCT FROM OLD.came_true",
                require="""NEW.question <> '' AND NEW.ended_at IS NOT NULL
                    AND (mc_kind(NEW.updated_by_id) = 'HUMAN' OR NOT EXISTS (
                        SELECT FROM org_meetingforecast
                        WHERE meeting_id = NEW.id AND created_by_id = NEW.updated_by_id))""",
                code="CANNOT_SETTLE",
                message="A question is settled after its meeting, and not by an agent that forecast it.",
            ),
        ]

    def tally(self) -> Tally:
        return Tally(*prepared("SELECT * FROM mc_tally(%s::bigint)", [self.pk])[0])

    def awaited(self) -> models.QuerySet[Principal]:
        """Who has yet to vote, or to do their part in this phase."""
        if self.status not in SITTING:
            return Principal.objects.none()
        function = "mc_voters" if self.type == self.Type.BOARD else "mc_awaited"
        due = Principal.objects.filter(pk__in=RawSQL(f"SELECT {function}(%s)", [self.pk]))
        return due.exclude(pk__in=self.votes.values("created_by")).order_by("name")

    @property
    def place(self) -> str:
        """The phase, with its round where there can be several."""
        phase = self.get_phase_display()
        return f"{phase}, round {self.round}" if self.phase == "EXCHANGE" else phase

    def standing(self) -> dict[str, Any]:
        # A vote means the same after the decision, since what was proposed cannot change.
        return {} if self.type == self.Type.BOARD else {**super().standing(), "phase": self.place}

    def waits_for(self) -> str:
        if self.status == self.Status.SCHEDULED:
            return f"its start at {self.phase_ends_at:%Y-%m-%d %H:%M} UTC"
        if not (names := ", ".join(map(str, self.awaited()))):
            return ""
        if self.type == self.Type.BOARD:
            return f"the vote of {names}"
        return f"{names} in the {self.phase.lower()} phase, until {self.phase_ends_at:%H:%M} UTC"

    def progress_mark(self) -> str:
        return f"{self.waits_for()} {self.round} {self.turns.count()}"


class Participant(Part):
    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="participants")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="seats")
    role = models.TextField("role at the time", db_default="")
    observer = models.BooleanField(default=False)
    attending = models.BooleanField(null=True)

    part_of = "meeting"
    when_empty = {"attending": "has not said"}

    class Meta:
        constraints = [unique("seated_once", "meeting member", "They have a seat already.")]
        triggers = [
            Derive(
                "role",
                role="""coalesce((SELECT string_agg(
                        coalesce(r.name, initcap(split_part(g.name, ':', 2))), ', ' ORDER BY r.id, g.name)
                    FROM core_membership m JOIN auth_group g ON g.id = m.group_id
                    LEFT JOIN org_role r ON r.group_id = g.id
                    WHERE m.principal_id = NEW.member_id), 'None')""",
            ),
            written_with("meeting", "org_meeting"),
            Rule(
                "participant_can_take_part",
                require="mc_is_at_work(NEW.member_id)",
                code="WRONG_KIND",
                message="Those who take part are active agents and people.",
            ),
            Rule(
                "invitation_is_answered_beforehand",
                on=INSERT | UPDATE,
                only_if="NEW.attending IS DISTINCT FROM OLD.attending",
                first=lock_row("org_meeting", "NEW.meeting_id"),
                require="""SELECT status = 'SCHEDULED' AND chair_id <> NEW.member_id
                        AND NEW.member_id = NEW.updated_by_id
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="WRONG_STATE",
                message="Those whom the chair has invited answer for themselves, before it starts.",
            ),
        ]


class Absence(Part):
    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="absences")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    phase = models.TextField(choices=Phase)
    round = models.PositiveIntegerField()
    cut_short = models.BooleanField("the chair moved on early")

    part_of = "meeting"

    class Meta:
        triggers = [
            Rule(
                "only_the_awaited_are_absent",
                require="""SELECT NEW.member_id IN (SELECT mc_awaited(id))
                    AND (NEW.phase, NEW.round) = (phase, round) FROM org_meeting WHERE id = NEW.meeting_id""",
                code="NOT_ABSENT",
                message="Only someone whom the phase is waiting for can be absent from it.",
            )
        ]
