from typing import NamedTuple

from django.db import connection, models
from django.db.models.expressions import RawSQL

from apps.core.database.rules import (
    UPDATE,
    Lifecycle,
    Rule,
    lock_row,
    points_at,
    unique,
    written_with,
)
from apps.core.models import Entity, Part, Principal, Record
from apps.core.models.fields import Markdown, choices

LOCK_MEETING = lock_row("org_meeting", "NEW.meeting_id")
IN_SESSION = "SELECT status = 'IN_SESSION' FROM org_meeting WHERE id = NEW.meeting_id"


class Tally(NamedTuple):
    eligible: int
    votes_for: int
    votes_against: int
    outcome: str | None


class Meeting(Entity):
    Type = choices("Type", "BOARD")
    Status = choices("Status", "IN_SESSION CLOSED")

    type = models.TextField(choices=Type)
    subject = models.TextField()
    about = models.ForeignKey(Record, models.PROTECT, related_name="meetings")
    status = models.TextField(choices=Status, default=Status.IN_SESSION)

    prefix, title_sql = "MTG", "subject"

    class Meta:
        triggers = [
            Lifecycle("status", "IN_SESSION", {"IN_SESSION": "CLOSED"}),
            points_at("about", "org.orgchange"),
            Rule(
                "board_closes_with_a_decision",
                on=UPDATE,
                only_if="NEW.status = 'CLOSED'",
                require="EXISTS (SELECT FROM org_decision WHERE meeting_id = NEW.id)",
                code="NOT_DECIDED",
                message="A board meeting closes once its vote is decided.",
            ),
        ]

    def tally(self) -> Tally:
        with connection.cursor() as cursor:
            cursor.execute("SELECT * FROM mc_tally(%s)", [self.pk])
            return Tally(*cursor.fetchone())

    def yet_to_vote(self) -> models.QuerySet[Principal]:
        if self.status != self.Status.IN_SESSION:
            return Principal.objects.none()
        voters = Principal.objects.filter(pk__in=RawSQL("SELECT mc_voters(%s)", [self.pk]))
        return voters.exclude(pk__in=self.votes.values("created_by")).order_by("name")

    def waits_for(self) -> str:
        names = ", ".join(map(str, self.yet_to_vote()))
        return f"the vote of {names}" if names else ""


class Vote(Part):
    Choice = choices("Choice", "FOR AGAINST")

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="votes")
    choice = models.TextField("vote", choices=Choice)
    reason = Markdown()

    part_of = "meeting"

    class Meta:
        constraints = [unique("one_vote_each", "meeting created_by", "You have voted already.")]
        triggers = [
            Rule(
                "vote_comes_before_the_decision",
                first=LOCK_MEETING,
                require=f"""({IN_SESSION})
                    AND NOT EXISTS (SELECT FROM org_decision WHERE meeting_id = NEW.meeting_id)""",
                code="ALREADY_DECIDED",
                message="This has been decided. To change it, make a new proposal.",
            ),
            Rule(
                "voter_is_not_the_proposer",
                require="NEW.created_by_id IN (SELECT mc_voters(NEW.meeting_id))",
                code="OWN_PROPOSAL",
                message="Nobody votes on their own proposal unless they are the whole board.",
            ),
        ]


class Decision(Entity):
    Outcome = choices("Outcome", "APPROVED REJECTED")

    meeting = models.OneToOneField(Meeting, models.PROTECT, related_name="decision")
    subject = models.TextField()
    outcome = models.TextField(choices=Outcome)
    eligible = models.PositiveIntegerField("members eligible")
    votes_for = models.PositiveIntegerField()
    votes_against = models.PositiveIntegerField()

    prefix, title_sql = "DEC", "subject"

    class Meta:
        triggers = [
            Rule(
                "decision_follows_the_votes",
                first=LOCK_MEETING,
                require=f"""({IN_SESSION}) AND (
                    SELECT (t.eligible, t.votes_for, t.votes_against, t.outcome)
                        = (NEW.eligible, NEW.votes_for, NEW.votes_against, NEW.outcome)
                    FROM mc_tally(NEW.meeting_id) t)""",
                code="NOT_DECIDED",
                message="A board decision takes a majority of the members who may vote.",
            ),
            Rule(
                "dissent_is_kept",
                at_commit=True,
                require="""NOT EXISTS (
                    SELECT FROM org_vote v WHERE v.meeting_id = NEW.meeting_id
                    AND v.choice = 'AGAINST' AND NOT EXISTS (SELECT FROM org_dissent d
                        WHERE d.decision_id = NEW.id AND d.member_id = v.created_by_id))""",
                code="DISSENT_MISSING",
                message="Every vote against must be stored with the decision as dissent.",
            ),
        ]


class Dissent(Part):
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="dissents")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    reason = Markdown()

    part_of = "decision"

    class Meta:
        verbose_name_plural = "dissent"
        constraints = [unique("one_dissent_each", "decision member", "That is stored already.")]
        triggers = [
            written_with("decision", "org_decision"),
            Rule(
                "dissent_is_in_the_voters_words",
                require="""EXISTS (SELECT FROM org_vote v JOIN org_decision d USING (meeting_id)
                    WHERE d.id = NEW.decision_id AND v.created_by_id = NEW.member_id
                    AND v.choice = 'AGAINST' AND v.reason = NEW.reason)""",
                code="NOT_AS_VOTED",
                message="Dissent repeats a member's own vote against, word for word.",
            ),
        ]
