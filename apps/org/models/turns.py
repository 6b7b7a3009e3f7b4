from django.db import models
from django.db.models import Q
from django.utils.safestring import SafeString

from apps.core.database.rules import INSERT, UPDATE, Derive, Rule, check, lock_row, unique
from apps.core.models import Entity
from apps.core.models.fields import Markdown, Money, choices
from apps.core.reads.cells import percent
from apps.core.reads.figures import marked
from apps.org.models.meetings import SITTING, Meeting, Phase

LOCK_MEETING = lock_row("org_meeting", "NEW.meeting_id")
IN_MEETING = "(SELECT ref FROM org_meeting m WHERE m.id = meeting_id)"


class Turn(Entity):
    Kind = choices(
        "Kind", "POSITION ARGUMENT QUESTION ANSWER EVIDENCE OBJECTION CONCESSION PROPOSAL SYNTHESIS"
    )
    Stance = choices("Stance", "SUPPORTS OPPOSES ABSTAINS UNCERTAIN")

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="turns")
    phase = models.TextField(choices=Phase, db_default="CONVENE")
    round = models.PositiveIntegerField(db_default=0)
    kind = models.TextField(choices=Kind)
    body = Markdown()
    claims = models.JSONField(default=list)
    unsourced = models.JSONField("unsourced numbers", default=list)
    stance = models.TextField(choices=Stance, blank=True)
    changed_mind_from = models.TextField(choices=Stance, blank=True, db_default="")
    money = Money("cost", null=True)
    tokens = models.PositiveBigIntegerField(null=True)

    # Not the body, which is shown only with its unsourced numbers marked.
    prefix, title_sql = "TRN", f"initcap(kind) || ' in ' || {IN_MEETING}"

    class Meta:
        constraints = [
            unique(
                "one_turn_a_round",
                "meeting created_by phase round",
                "You have had your turn. Wait for the next phase or round.",
            )
        ]
        triggers = [
            Derive(
                "place",
                first=LOCK_MEETING,
                phase="(SELECT phase FROM org_meeting WHERE id = NEW.meeting_id)",
                round="(SELECT round FROM org_meeting WHERE id = NEW.meeting_id)",
                changed_mind_from="""coalesce((SELECT nullif(stance, NEW.stance) FROM org_turn
                    WHERE meeting_id = NEW.meeting_id AND created_by_id = NEW.created_by_id
                    AND stance <> '' AND NEW.stance <> '' ORDER BY id DESC LIMIT 1), '')""",
            ),
            Rule(
                "turn_is_in_order",
                require=f"""SELECT status IN {SITTING} AND (phase IN ('OPENING', 'EXCHANGE', 'CHALLENGE')
                        OR phase IN ('BRIEF', 'SYNTHESIS') AND chair_id = NEW.created_by_id)
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="OUT_OF_TURN",
                message="Participants speak in the opening, exchange and challenge. "
                "The brief and the synthesis are the chair's.",
            ),
        ]

    def show_body(self) -> SafeString:
        return marked(self.body, self.unsourced)

    def snippet_text(self) -> str:
        return "" if self.unsourced else self.body

    def show_claims(self) -> SafeString:
        return marked("\n".join(f"- {claim}" for claim in self.claims), self.unsourced)


class MeetingForecast(Entity):
    """Private to its author until the forecast phase is over."""

    meeting = models.ForeignKey(Meeting, models.PROTECT, related_name="forecasts")
    probability = models.FloatField()
    revealed = models.BooleanField(default=False)
    brier = models.FloatField("Brier score", null=True)

    prefix, title_sql = "MFC", f"'Forecast in ' || {IN_MEETING}"
    audience_sql = "CASE WHEN NOT revealed THEN created_by_id END"

    class Meta:
        verbose_name = "meeting forecast"
        constraints = [
            check(
                "meeting_forecast_is_a_probability",
                Q(probability__range=(0, 1)),
                "A probability lies between 0 and 1.",
            ),
            unique(
                "one_forecast_a_meeting", "meeting created_by", "You have forecast this already."
            ),
        ]
        triggers = [
            Rule(
                "forecast_is_made_in_its_phase",
                first=LOCK_MEETING,
                require="""SELECT (status, phase) = ('IN_SESSION', 'FORECAST')
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="OUT_OF_TURN",
                message="Forecasts are made in the forecast phase, before anyone speaks.",
            ),
            Rule(
                "forecast_is_revealed_and_scored_truly",
                on=INSERT | UPDATE,
                require="""SELECT (NOT NEW.revealed OR phase <> 'FORECAST' OR ended_at IS NOT NULL)
                        AND NEW.brier IS NOT DISTINCT FROM
                            (NEW.probability - came_true::int) * (NEW.probability - came_true::int)
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="NOT_AS_MEASURED",
                message="A forecast is revealed after its phase, and scored against what happened.",
            ),
        ]

    def show_probability(self) -> str:
        return percent(self.probability)
