from django.db import models
from django.db.models import Q
from django.utils.safestring import SafeString

from apps.core.database.rules import Rule, check, unique, written_with
from apps.core.models import Entity, Part, Principal
from apps.core.models.fields import Markdown, choices
from apps.core.reads.cells import prose
from apps.org.models.meetings import Meeting
from apps.org.models.turns import LOCK_MEETING, Turn

UNDECIDED = "NOT EXISTS (SELECT FROM org_decision WHERE meeting_id = NEW.meeting_id)"


class Vote(Part):
    class Choice(models.TextChoices):
        FOR = "FOR", "Approve"
        AGAINST = "AGAINST", "Reject"
        SEND_BACK = "SEND_BACK", "Send back"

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
                require=f"""SELECT (type, status) = ('BOARD', 'IN_SESSION') AND {UNDECIDED}
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="ALREADY_DECIDED",
                message="This is not before the board. To change a decision, make a new proposal.",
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
                        AND m.ended_at IS NULL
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
        triggers = [written_with("decision", "org_decision")]
