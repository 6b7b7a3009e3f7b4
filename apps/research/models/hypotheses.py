from django.db import models
from django.db.models import Q

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    unique,
)
from apps.core.models import Entity
from apps.core.models.fields import Markdown, choices
from apps.core.writes.grants import grantees
from apps.missions.models import Project
from apps.org.models import Desk

ENDINGS = "CONFIRMED REFUTED INCONCLUSIVE"
UNDER_WAY = ("SCREENED", "REGISTERED", "DESIGNED", "RUNNING", "ANALYZED")
DEAD = ("REFUTED", "INCONCLUSIVE", "SHELVED")


class Hypothesis(Entity):
    State = choices("State", f"DRAFT {' '.join(UNDER_WAY)} {ENDINGS} SHELVED")
    Derivation = choices(
        "Derivation",
        "ROOT SPECIALISATION GENERALISATION REFUTATION_RESPONSE MERGE ABLATION "
        "FOLLOW_UP_FROM_FAILURE",
    )

    desk = models.ForeignKey(Desk, models.PROTECT, related_name="hypotheses")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="hypotheses")
    claim = models.TextField()
    rationale = Markdown()
    minimum_effect = models.FloatField(default=0.5)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    derivation = models.TextField(choices=Derivation, default=Derivation.ROOT)
    family = models.ForeignKey("self", models.PROTECT, db_default=0, related_name="+")
    state = models.TextField(choices=State, default=State.DRAFT)
    verdict = models.OneToOneField("Verdict", models.PROTECT, null=True, related_name="+")
    shelved_reason = Markdown("shelved because", blank=True)

    prefix, title_sql = "HYP", "claim"

    class Meta:
        verbose_name_plural = "hypotheses"
        indexes = [models.Index("state", "id", name="hypotheses_by_state")]
        constraints = [
            check("effect_is_worth_having", Q(minimum_effect__gt=0), "The minimum is above zero."),
            check(
                "derivation_names_a_parent",
                Q(parent=None, derivation="ROOT") | Q(parent__isnull=False) & ~Q(derivation="ROOT"),
                "A derived hypothesis names its parent and how it was derived. A root has neither.",
            ),
            check(
                "shelving_has_a_reason",
                ~Q(state="SHELVED", shelved_reason=""),
                "Say why it is shelved.",
            ),
        ]
        triggers = [
            Derive(
                "family",
                family_id="""coalesce(
                    (SELECT family_id FROM research_hypothesis WHERE id = NEW.parent_id), NEW.id)""",
            ),
            Lifecycle(
                "state",
                "DRAFT",
                {
                    "DRAFT": "SCREENED SHELVED",
                    "SCREENED": "REGISTERED",
                    "REGISTERED": "DESIGNED",
                    "DESIGNED": "RUNNING",
                    "RUNNING": "ANALYZED",
                    "ANALYZED": ENDINGS,
                },
            ),
            Rule(
                "research_needs_an_open_desk",
                first=lock_row("org_desk", "NEW.desk_id", "SHARE"),
                require="SELECT status = 'ACTIVE' FROM org_desk WHERE id = NEW.desk_id",
                code="DESK_NOT_ACTIVE",
                message="Research happens on an active desk. The board opens one.",
            ),
            Rule(
                "registered_claim_is_fixed",
                on=UPDATE,
                only_if="NEW.claim <> OLD.claim OR NEW.state = 'SHELVED'",
                require="NOT EXISTS (SELECT FROM research_registration WHERE hypothesis_id = NEW.id)",
                code="ALREADY_REGISTERED",
                message="A registered claim stands. Propose a child hypothesis instead.",
            ),
            Rule(
                "state_follows_the_work",
                on=UPDATE,
                only_if="NEW.state IN ('REGISTERED', 'ANALYZED')",
                require="""EXISTS (SELECT FROM research_registration r
                    WHERE r.hypothesis_id = NEW.id AND (NEW.state = 'REGISTERED'
                        OR EXISTS (SELECT FROM research_run WHERE registration_id = r.id)))""",
                code="NOT_REGISTERED",
                message="A hypothesis is registered by a locked design, and analysed after a run.",
            ),
            Rule(
                "state_follows_the_first_verdict",
                on=INSERT | UPDATE,
                only_if="NEW.verdict_id IS NOT NULL "
                "OR NEW.state IN ('CONFIRMED', 'REFUTED', 'INCONCLUSIVE')",
                require="""SELECT v.outcome = NEW.state AND r.attempt = 1
                    FROM research_verdict v JOIN research_registration r ON r.id = v.registration_id
                    WHERE v.id = NEW.verdict_id AND r.hypothesis_id = NEW.id""",
                code="NO_SUCH_VERDICT",
                message="A hypothesis ends as the verdict on its first design says.",
            ),
        ]

    def waits_for(self) -> str:
        if self.state == self.State.DRAFT:
            return f"{grantees('author', self).first()} to submit a design"
        latest = self.registrations.order_by("id").last()
        return latest.waits_for() if latest else ""


class Forecast(Entity):
    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="forecasts")
    probability = models.FloatField("chance of confirmation")
    reason = Markdown(blank=True)

    prefix, title_sql = "FCT", "round(probability * 100) || '% chance of confirmation'"

    class Meta:
        constraints = [
            check(
                "forecast_is_a_probability",
                Q(probability__range=(0, 1)),
                "A probability lies between 0 and 1.",
            ),
            unique("one_forecast_each", "hypothesis created_by", "You have forecast this already."),
        ]
        triggers = [
            Rule(
                "forecast_precedes_any_run",
                first=lock_row("research_hypothesis", "NEW.hypothesis_id"),
                require="""NOT EXISTS (SELECT FROM research_run run
                    JOIN research_registration r ON r.id = run.registration_id
                    WHERE r.hypothesis_id = NEW.hypothesis_id)""",
                code="FORECAST_AFTER_RUN",
                message="This hypothesis has been run. A forecast counts only before any run.",
            )
        ]

    def show_probability(self) -> str:
        return f"{self.probability:.0%}"
