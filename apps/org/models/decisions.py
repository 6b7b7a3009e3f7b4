from typing import Any

from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.utils.safestring import SafeString

from apps.core.database.rules import Derive, Rule, check, unique, written_with
from apps.core.models import Entity, Part, Principal
from apps.core.models.fields import Markdown, choices
from apps.core.reads.cells import prose
from apps.org.models.meetings import Meeting
from apps.org.models.turns import LOCK_MEETING, Turn

UNDECIDED = "NOT EXISTS (SELECT FROM org_decision WHERE meeting_id = NEW.meeting_id)"


class Vote(Part):
    """For a day after the decision a member can still put theirs on record. It changes nothing."""

    class Choice(models.TextChoices):
        FOR = "FOR", "Approve"
        AGAINST = "AGAINST", "Reject"
        SEND_BACK = "SEND_BACK", "Send back"

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="votes")
    choice = models.TextField("vote", choices=Choice)
    reason = Markdown()
    late = models.BooleanField("cast after the decision", db_default=False)

    part_of = "meeting"

    class Meta:
        constraints = [unique("one_vote_each", "meeting created_by", "You have voted already.")]
        triggers = [
            Derive("lateness", first=LOCK_MEETING, late=f"NOT {UNDECIDED}"),
            Rule(
                "vote_is_in_time",
                require="""SELECT type = 'BOARD' AND withdrawn_because = ''
                        AND (status = 'IN_SESSION' OR status = 'CLOSED'
                            AND ended_at > NEW.created_at - interval '24 hours')
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="ALREADY_DECIDED",
                message="This is not before the board. To change a decision, make a new proposal.",
            ),
            Rule(
                "late_dissent_is_kept",
                at_commit=True,
                only_if="NEW.late AND NEW.choice <> 'FOR'",
                require="""EXISTS (SELECT FROM org_dissent s JOIN org_decision d ON d.id = s.decision_id
                    WHERE (d.meeting_id, s.member_id) = (NEW.meeting_id, NEW.created_by_id))""",
                code="DISSENT_MISSING",
                message="A vote against that comes after the decision is stored with it as dissent.",
            ),
            Rule(
                "voter_is_not_the_proposer",
                require="NEW.created_by_id IN (SELECT mc_voters(NEW.meeting_id))",
                code="OWN_PROPOSAL",
                message="Nobody votes on their own proposal unless they are the whole board.",
            ),
        ]


class Decision(Entity):
    """The board's, counted by the runtime; a meeting's, made by its chair; or one manager's."""

    Outcome = choices("Outcome", "APPROVED REJECTED SENT_BACK")

    meeting = models.ForeignKey(Meeting, models.PROTECT, null=True, related_name="decisions")
    subject = models.TextField()
    outcome = models.TextField(choices=Outcome)
    rationale = Markdown(blank=True)
    eligible = models.PositiveIntegerField("members eligible", null=True)
    votes_for = models.PositiveIntegerField(null=True)
    votes_against = models.PositiveIntegerField(null=True)

    prefix, title_sql = "DEC", "subject"
    more_statuses = "FAILED"

    class Meta:
        constraints = [
            check(
                "decision_is_counted_or_reasoned",
                Q(eligible__isnull=False)
                | Q(votes_for=None, votes_against=None)
                & ~Q(rationale="")
                & ~Q(outcome="SENT_BACK"),
                "A decision gives its rationale. Only the board counts votes, or sends back.",
            )
        ]
        triggers = [
            Rule(
                "decision_follows_the_votes",
                first=LOCK_MEETING,
                only_if="""NEW.eligible IS NOT NULL OR mc_kind(NEW.created_by_id) = 'SOFTWARE'
                    OR (SELECT type FROM org_meeting WHERE id = NEW.meeting_id) = 'BOARD'""",
                require=f"""SELECT mc_kind(NEW.created_by_id) = 'SOFTWARE' AND {UNDECIDED}
                        AND m.ended_at IS NULL AND m.withdrawn_because = ''
                        AND (t.eligible, t.votes_for, t.votes_against, t.outcome)
                            = (NEW.eligible, NEW.votes_for, NEW.votes_against, NEW.outcome)
                    FROM org_meeting m, mc_tally(m.id) t WHERE m.id = NEW.meeting_id""",
                code="NOT_DECIDED",
                message="A board decision takes a majority of the members who may vote.",
            ),
            Rule(
                "decision_is_the_chairs_or_a_managers",
                first=LOCK_MEETING,
                only_if="NEW.eligible IS NULL",
                require="""CASE WHEN NEW.meeting_id IS NULL THEN mc_holds(NEW.created_by_id, 'make_decision')
                    ELSE (SELECT (chair_id, phase, status) = (NEW.created_by_id, 'DECIDE', 'SYNTHESISING')
                        FROM org_meeting WHERE id = NEW.meeting_id) END""",
                code="OUT_OF_SCOPE",
                message="A meeting's decision is its chair's, in its last phase. "
                "Outside a meeting, a manager decides.",
            ),
            Rule(
                "dissent_is_kept",
                at_commit=True,
                require="""NOT EXISTS (SELECT member FROM mc_positions(NEW.id) WHERE dissents
                    EXCEPT SELECT member_id FROM org_dissent WHERE decision_id = NEW.id)""",
                code="DISSENT_MISSING",
                message="Everyone who stood against it must be stored with the decision as dissent.",
            ),
        ]

    @classmethod
    def status_expression(cls) -> Any:
        """An approval that could not be carried out put nothing in force."""
        failed = When(change__status="FAILED", then=Value("FAILED"))
        return Case(failed, default=F("outcome"), output_field=models.TextField())


class Dissent(Part):
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="dissents")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    reason = Markdown()
    turn = models.ForeignKey(Turn, models.PROTECT, null=True, related_name="+")

    part_of = "decision"

    class Meta:
        verbose_name_plural = "dissent"
        constraints = [unique("one_dissent_each", "decision member", "That is stored already.")]
        triggers = [
            Rule(
                "dissent_is_in_the_members_words",
                require="""EXISTS (SELECT FROM mc_positions(NEW.decision_id) p WHERE p.dissents
                    AND (p.member, p.reason, p.turn) IS NOT DISTINCT FROM
                        (NEW.member_id, NEW.reason, NEW.turn_id))""",
                code="NOT_AS_VOTED",
                message="Dissent repeats a member's own vote or last stance, word for word.",
            )
        ]

    def show_reason(self) -> SafeString:
        return self.turn.show_body() if self.turn else prose(self.reason)


class ActionItem(Part):
    decision = models.ForeignKey(Decision, models.PROTECT, related_name="action_items")
    owner = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    text = models.TextField()

    part_of = "decision"

    class Meta:
        verbose_name = "action item"
        triggers = [
            written_with("decision", "org_decision"),
            Rule(
                "owner_can_act",
                require="mc_is_at_work(NEW.owner_id)",
                code="WRONG_KIND",
                message="An action item's owner is an active agent or person.",
            ),
        ]
