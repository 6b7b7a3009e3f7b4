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
    points_at,
    unique,
)
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown, choices
from apps.core.writes.grants import grantees
from apps.missions.models import Project
from apps.org.models import Desk

ENDINGS = "CONFIRMED REFUTED INCONCLUSIVE"
UNDER_WAY = ("SCREENED", "REGISTERED", "DESIGNED", "RUNNING", "ANALYZED")
UNTESTED = ("SHELVED", "REVISED", "ABANDONED_BUDGET")
DEAD = ("REFUTED", "INCONCLUSIVE", *UNTESTED)
FROM_FAILURE = ("FOLLOW_UP_FROM_FAILURE", "REFUTATION_RESPONSE")


class Hypothesis(Entity):
    State = choices("State", f"DRAFT {' '.join(UNDER_WAY)} {ENDINGS} {' '.join(UNTESTED)}")
    # The verdict shows at once, and review goes on beside it.
    Review = choices("Review", "UNREVIEWED CHALLENGED REPLICATED REVIEWED")
    Derivation = choices(
        "Derivation",
        "ROOT SPECIALISATION GENERALISATION REFUTATION_RESPONSE MERGE ABLATION "
        "FOLLOW_UP_FROM_FAILURE",
    )

    desk = models.ForeignKey(Desk, models.PROTECT, related_name="hypotheses")
    project = models.ForeignKey(Project, models.PROTECT, null=True, related_name="hypotheses")
    version = models.ForeignKey(
        Record, models.PROTECT, null=True, related_name="+", verbose_name="strategy version"
    )
    claim = models.TextField()
    rationale = Markdown()
    minimum_effect = models.FloatField(default=0.5)
    expected_variability = models.FloatField(null=True)
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="children")
    derivation = models.TextField(choices=Derivation, default=Derivation.ROOT)
    family = models.ForeignKey("self", models.PROTECT, db_default=0, related_name="+")
    state = models.TextField(choices=State, default=State.DRAFT)
    review = models.TextField(choices=Review, blank=True)
    verdict = models.OneToOneField("Verdict", models.PROTECT, null=True, related_name="+")
    shelved_reason = Markdown("shelved because", blank=True)

    prefix, title_sql = "HYP", "claim"

    class Meta:
        verbose_name_plural = "hypotheses"
        indexes = [models.Index("state", "id", name="hypotheses_by_state")]
        constraints = [
            check("effect_is_worth_having", Q(minimum_effect__gt=0), "The minimum is above zero."),
            unique("version_is_tested_once", "version desk", "It has been tested on that desk."),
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
                    "DRAFT": f"SCREENED {' '.join(UNTESTED)}",
                    "SCREENED": "REGISTERED",
                    "REGISTERED": "DESIGNED",
                    "DESIGNED": "RUNNING",
                    "RUNNING": "ANALYZED",
                    "ANALYZED": ENDINGS,
                    "CONFIRMED": "INCONCLUSIVE",
                },
            ),
            points_at("version", "strategy.strategyversion"),
            Rule(
                "research_needs_an_open_desk",
                first=lock_row("org_desk", "NEW.desk_id", "SHARE"),
                require="SELECT status IN ('ACTIVE', 'DORMANT') FROM org_desk WHERE id = NEW.desk_id",
                code="DESK_NOT_ACTIVE",
                message="Research happens on an active desk. The board opens one.",
            ),
            Rule(
                "registered_claim_is_fixed",
                on=UPDATE,
                only_if=f"NEW.claim <> OLD.claim OR NEW.state IN {UNTESTED}",
                require="NOT EXISTS (SELECT FROM research_registration WHERE hypothesis_id = NEW.id)",
                code="ALREADY_REGISTERED",
                message="A registered claim stands. Propose a child hypothesis instead.",
            ),
            Rule(
                "failure_is_followed_up",
                only_if=f"NEW.derivation IN {FROM_FAILURE}",
                require=f"""SELECT state = 'REFUTED'
                        OR state IN {DEAD} AND NEW.derivation = 'FOLLOW_UP_FROM_FAILURE'
                    FROM research_hypothesis WHERE id = NEW.parent_id""",
                code="WRONG_STATE",
                message="A follow-up's parent is in the graveyard, and a response's is refuted. "
                "Choose another derivation.",
            ),
            Rule(
                "merge_names_what_it_merges",
                only_if="NEW.derivation = 'MERGE'",
                at_commit=True,
                require="EXISTS (SELECT FROM core_citation WHERE source_id = NEW.id AND role = 'merges')",
                code="INVALID_VALUE",
                message="A merge names the other hypotheses that it grew from, besides its parent.",
            ),
            Rule(
                "family_only_joins_an_older_one",
                on=UPDATE,
                only_if="NEW.family_id <> OLD.family_id",
                require="""EXISTS (SELECT FROM research_screening s
                    JOIN research_hypothesis twin ON twin.id = s.duplicate_of_id
                    WHERE s.hypothesis_id = OLD.family_id AND twin.family_id = NEW.family_id)""",
                code="WRONG_FAMILY",
                message="A family changes only when screening finds that its root is a near-duplicate.",
            ),
            Rule(
                "untested_ending_has_its_cause",
                on=UPDATE,
                only_if="NEW.state <> OLD.state AND NEW.state IN ('REVISED', 'ABANDONED_BUDGET')",
                require="""CASE NEW.state WHEN 'REVISED' THEN EXISTS (SELECT FROM research_hypothesis
                        WHERE parent_id = NEW.id AND created_by_id = NEW.created_by_id)
                    ELSE (SELECT status = 'BUDGET_EXHAUSTED' FROM missions_project
                        WHERE id = NEW.project_id) END""",
                code="WRONG_STATE",
                message="A draft is revised by its own author's child of it, "
                "and abandoned when its project's budget is spent.",
            ),
            Rule(
                "review_follows_the_record",
                on=INSERT | UPDATE,
                only_if="NEW.review IS DISTINCT FROM coalesce(OLD.review, '')",
                require="NEW.verdict_id IS NOT NULL AND NEW.review = mc_review(NEW.id)",
                code="NOT_AS_REVIEWED",
                message="A review's stage follows from the objections, replications and critiques.",
            ),
            Rule(
                "state_follows_the_work",
                on=UPDATE,
                only_if="NEW.state IN ('SCREENED', 'REGISTERED', 'ANALYZED')",
                require="""CASE NEW.state
                    WHEN 'SCREENED' THEN EXISTS (SELECT FROM research_screening WHERE hypothesis_id = NEW.id)
                    ELSE EXISTS (SELECT FROM research_registration r
                        WHERE r.hypothesis_id = NEW.id AND (NEW.state = 'REGISTERED'
                            OR EXISTS (SELECT FROM research_run WHERE registration_id = r.id))) END""",
                code="NOT_REGISTERED",
                message="A hypothesis is screened against prior art, registered by a locked design, "
                "and analysed after a run.",
            ),
            Rule(
                "state_follows_the_first_verdict",
                on=INSERT | UPDATE,
                only_if="NEW.verdict_id IS NOT NULL "
                "OR NEW.state IN ('CONFIRMED', 'REFUTED', 'INCONCLUSIVE')",
                require="""SELECT v.outcome = NEW.state AND r.attempt = 1
                        AND v.id = (SELECT max(id) FROM research_verdict WHERE registration_id = r.id)
                    FROM research_verdict v JOIN research_registration r ON r.id = v.registration_id
                    WHERE v.id = NEW.verdict_id AND r.hypothesis_id = NEW.id""",
                code="NO_SUCH_VERDICT",
                message="A hypothesis ends as the verdict on its first design says.",
            ),
        ]

    def waits_for(self) -> str:
        if self.state == self.State.DRAFT:
            return f"{grantees('author', self).first()} to submit a design"
        under_way = (
            self.registrations.filter(experiments__progress__isnull=False).order_by("id").first()
        )
        return under_way.waits_for() if under_way else ""


class Screening(Entity):
    """What the company had tried already when a hypothesis was first registered."""

    Novelty = choices("Novelty", "NOVEL RELATED NEAR_DUPLICATE")

    hypothesis = models.OneToOneField(Hypothesis, models.PROTECT, related_name="screening")
    novelty = models.TextField(choices=Novelty)
    duplicate_of = models.ForeignKey(Hypothesis, models.PROTECT, null=True, related_name="+")

    found_sql = "false"
    prefix = "SCR"
    title_sql = (
        "'Screening of ' || (SELECT ref FROM research_hypothesis h WHERE h.id = hypothesis_id)"
    )

    class Meta:
        constraints = [
            check(
                "duplicate_names_its_twin",
                Q(novelty="NEAR_DUPLICATE", duplicate_of__isnull=False)
                | ~Q(novelty="NEAR_DUPLICATE") & Q(duplicate_of=None),
                "A near-duplicate names the hypothesis that it repeats.",
            )
        ]


class Forecast(Entity):
    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="forecasts")
    probability = models.FloatField("chance of confirmation")
    reason = Markdown(blank=True)

    prefix = "FCT"
    title_sql = "trim_scale(round(probability::numeric * 100, 4)) || '% chance of confirmation'"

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
            ),
            Rule(
                "forecast_is_of_a_live_claim",
                first=lock_row("research_hypothesis", "NEW.hypothesis_id"),
                require=f"SELECT state NOT IN {UNTESTED} FROM research_hypothesis "
                "WHERE id = NEW.hypothesis_id",
                code="WRONG_STATE",
                message="This hypothesis was given up untested, so no forecast of it can be scored.",
            ),
        ]

    def brier_score(self) -> float | None:
        """Against the verdict that stands now, so a demotion rescores it."""
        came_true = self.hypothesis.state == Hypothesis.State.CONFIRMED
        return round((self.probability - came_true) ** 2, 6) if self.hypothesis.verdict_id else None

    def show_probability(self) -> str:
        return f"{round(self.probability * 100, 4):g}%"
