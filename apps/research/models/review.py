"""Doubting a verdict: objections, replications and critiques."""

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
from apps.org.models import Meeting
from apps.org.models.meetings import SITTING
from apps.org.models.turns import LOCK_MEETING
from apps.research.engine.defects import DEFECTS, MARKET_DEFECTS, MATERIAL_FALL, STRESSES
from apps.research.models.hypotheses import DEAD, UNTESTED, Hypothesis
from apps.research.models.registrations import Registration
from apps.research.models.runs import Run

DAYS_UNTIL_EXPIRY = 30
CRITIQUED = ("research.finding", "research.hypothesis")
# An edit of the finding takes the same lock, so it is either before its review or refused.
LOCK_FINDING = lock_row("research_finding", "NEW.target_id")
NEW_EXPIRY = f"NEW.updated_at + interval '{DAYS_UNTIL_EXPIRY} days'"
GAINS_ITS_DESIGN = "NEW.registration_id IS DISTINCT FROM OLD.registration_id"
# Then a test that shows it too tells nothing.
DESIGN_SHOWS_IT = """EXISTS (SELECT FROM research_run own WHERE own.registration_id = NEW.registration_id
    AND mc_criteria_met(jsonb_build_array(NEW.upheld_if), own.id, 'DEV') > 0)"""


class Objection(Entity):
    """One that is raised before a verdict has no `registration` until a design has been measured."""

    Type = choices("Type", " ".join(DEFECTS))
    Severity = choices("Severity", "MINOR MAJOR CRITICAL")
    Status = choices("Status", "OPEN RESOLVED_UPHELD RESOLVED_REJECTED EXPIRED")

    target = models.ForeignKey(Record, models.PROTECT, related_name="+")
    registration = models.ForeignKey(
        Registration,
        models.PROTECT,
        null=True,
        related_name="objections",
        verbose_name="design in doubt",
    )
    type = models.TextField(choices=Type)
    severity = models.TextField(choices=Severity)
    statement = Markdown()
    meeting = models.ForeignKey(
        Meeting, models.PROTECT, null=True, related_name="objections", verbose_name="raised in"
    )
    upheld_if = models.TextField(blank=True)
    planned_test = models.JSONField(null=True)
    test = models.OneToOneField(Registration, models.PROTECT, null=True, related_name="objection")
    status = models.TextField(choices=Status, default=Status.OPEN)
    resolution = models.TextField(blank=True)
    resolution_run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField("expires if unresolved", db_default=models.functions.Now())

    when_empty = {"registration": "none measured yet"}
    prefix = "OBJ"
    title_sql = """initcap(replace(type, '_', ' ')) || ', against '
        || (SELECT ref FROM core_record r WHERE r.id = target_id)"""

    class Meta:
        indexes = [models.Index("expires_at", condition=Q(status="OPEN"), name="open_objections")]
        constraints = [
            check(
                "objection_can_be_settled",
                Q(type__in=tuple(MARKET_DEFECTS), upheld_if="")
                | ~Q(type__in=tuple(MARKET_DEFECTS))
                & Q(upheld_if__gt="")
                & ~Q(test=None, planned_test__isnull=True),
                "The runtime tests a market defect. Any other objection brings its own test, "
                "and says what would uphold it.",
            ),
            unique(
                "one_doubt_at_a_time",
                "registration type created_by",
                "You have an objection of this type open against this design.",
                condition=Q(status="OPEN", resolution=""),
            ),
            unique(
                "one_early_doubt_at_a_time",
                "target type created_by",
                "You have an objection of this type waiting for this record's verdict.",
                condition=Q(status="OPEN", registration=None),
            ),
        ]
        triggers = [
            Derive(
                "expiry",
                first=LOCK_FINDING
                + lock_row(
                    "research_hypothesis",
                    "(SELECT hypothesis_id FROM research_registration WHERE id = NEW.registration_id)",
                ),
                expires_at=NEW_EXPIRY,
            ),
            Derive(
                "time_to_be_tested",
                on=UPDATE,
                expires_at=f"CASE WHEN {GAINS_ITS_DESIGN} THEN {NEW_EXPIRY} ELSE OLD.expires_at END",
            ),
            Lifecycle("status", "OPEN", {"OPEN": "RESOLVED_UPHELD RESOLVED_REJECTED EXPIRED"}),
            Rule(
                "early_objection_awaits_a_verdict",
                only_if="NEW.registration_id IS NULL",
                # The verdict takes the same lock, so it finds this objection or comes before it.
                first="""PERFORM FROM research_hypothesis
                    WHERE id = NEW.target_id OR version_id = NEW.target_id FOR NO KEY UPDATE;""",
                require=f"""SELECT CASE kind
                    WHEN 'research.hypothesis' THEN (SELECT verdict_id IS NULL AND state NOT IN {UNTESTED}
                        FROM research_hypothesis WHERE id = NEW.target_id)
                    WHEN 'strategy.strategyversion' THEN NOT EXISTS (SELECT FROM research_hypothesis
                        WHERE version_id = NEW.target_id AND verdict_id IS NOT NULL)
                    WHEN 'research.dataset' THEN (SELECT window_id IS NOT NULL
                        FROM research_dataset WHERE id = NEW.target_id) END
                    FROM core_record WHERE id = NEW.target_id""",
                code="NOTHING_TO_TEST",
                message="No effect has been measured for this, and none will be. "
                "Write a critique or an audit record instead.",
            ),
            Rule(
                "objections_test_can_tell",
                only_if="NEW.upheld_if <> ''",
                require=f"NOT {DESIGN_SHOWS_IT}",
                code="INVALID_VALUE",
                message="The design itself shows that on DEV, so no test could tell.",
            ),
            Rule(
                "objection_doubts_a_measured_design",
                on=INSERT | UPDATE,
                only_if=GAINS_ITS_DESIGN,
                require="""OLD.registration_id IS NULL AND EXISTS (SELECT FROM research_verdict v
                    JOIN research_registration r ON r.id = v.registration_id
                    WHERE r.id = NEW.registration_id AND v.effect_id IS NOT NULL AND NEW.target_id IN (
                        SELECT id FROM research_finding WHERE registration_id = r.id
                        UNION ALL SELECT id FROM research_run WHERE registration_id = r.id
                        UNION ALL SELECT version_id FROM research_hypothesis WHERE id = r.hypothesis_id
                        UNION ALL VALUES (r.hypothesis_id), (r.dataset_id)))""",
                code="NO_SUCH_VERDICT",
                message="An objection doubts a design that has a measured verdict, by way of its "
                "hypothesis, finding, version, run or data.",
            ),
            Rule(
                "objection_is_raised_at_the_table",
                only_if="NEW.meeting_id IS NOT NULL",
                first=LOCK_MEETING,
                require=f"""SELECT status IN {SITTING} AND mc_granted(NEW.created_by_id, 'participant', id)
                    FROM org_meeting WHERE id = NEW.meeting_id""",
                code="OUT_OF_TURN",
                message="An objection is raised in a meeting by a participant, while it sits.",
            ),
            Rule(
                "objection_keeps_its_own_test",
                on=INSERT | UPDATE,
                only_if="NEW.test_id IS DISTINCT FROM OLD.test_id",
                require="""SELECT OLD.test_id IS NULL AND kind = 'OBJECTION_TEST'
                    AND original_id = NEW.registration_id
                    FROM research_registration WHERE id = NEW.test_id""",
                code="WRONG_TERMS",
                message="An objection has one test, which varies the design in doubt.",
            ),
            Rule(
                "resolution_follows_the_test",
                on=UPDATE,
                only_if="NEW.status ^@ 'RESOLVED'",
                require=f"""SELECT run.status = 'COMPLETED' AND CASE
                    WHEN NEW.test_id IS NULL THEN run.registration_id = NEW.registration_id
                        AND NEW.status = 'RESOLVED_REJECTED' AND {DESIGN_SHOWS_IT}
                    ELSE run.registration_id = NEW.test_id AND (NEW.status = 'RESOLVED_UPHELD') = CASE
                        WHEN NEW.upheld_if <> ''
                            THEN mc_criteria_met(jsonb_build_array(NEW.upheld_if), run.id, 'DEV') > 0
                        ELSE (SELECT low > 0 AND value >= {MATERIAL_FALL} FROM research_result
                                WHERE run_id = run.id AND (split, metric) = ('DEV', 'degradation') AND judged)
                            AND (NEW.type NOT IN {STRESSES} OR EXISTS (SELECT FROM research_verdict v
                                JOIN research_registration r ON r.id = v.registration_id
                                JOIN research_result e ON e.run_id = run.id AND e.judged
                                WHERE r.id = NEW.registration_id AND v.outcome = 'CONFIRMED'
                                AND (e.split, e.metric) = ('DEV', 'effect')
                                AND e.value < (r.spec->'minimum_effect')::float8)) END END
                    FROM research_run run WHERE run.id = NEW.resolution_run_id""",
                code="NOT_AS_MEASURED",
                message="An objection is resolved by the run of its own test, as that came out.",
            ),
            Rule(
                "expiry_takes_its_time",
                on=UPDATE,
                only_if="NEW.status = 'EXPIRED'",
                require="NEW.expires_at <= clock_timestamp()",
                code="WRONG_STATE",
                message=f"An objection expires after {DAYS_UNTIL_EXPIRY} days, and no sooner.",
            ),
        ]

    def waits_for(self) -> str:
        if self.status != self.Status.OPEN:
            return ""
        if self.registration_id is None:
            if Hypothesis.objects.filter(pk=self.target_id, state__in=DEAD).exists():
                return f"its expiry, since {self.target.ref} ended with nothing measured"
            return f"a measured verdict on {self.target.ref}, when its test will run"
        if self.test is None and self.resolution:
            return "its expiry, since its test could not be run"
        if self.test is None:
            return "an import of these prices that includes the delisted symbols"
        return self.test.waits_for() or "its expiry, since its test settled nothing"


class Replication(Entity):
    Outcome = choices("Outcome", "REPLICATED PARTIALLY FAILED INCONCLUSIVE")

    registration = models.ForeignKey(
        Registration, models.PROTECT, related_name="replications", verbose_name="original design"
    )
    varied = models.TextField()
    reason = Markdown(blank=True)
    test = models.OneToOneField(Registration, models.PROTECT, related_name="replication")
    outcome = models.TextField(choices=Outcome, blank=True)
    run = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "REP", "'Replication with ' || varied"
    when_empty = {"outcome": "not run yet"}

    class Meta:
        triggers = [
            Lifecycle("outcome", "", {"": "REPLICATED PARTIALLY FAILED INCONCLUSIVE"}),
            Rule(
                "replication_is_registered",
                require="""SELECT (kind, original_id, author_id)
                        = ('REPLICATION', NEW.registration_id, NEW.created_by_id)
                    AND NOT EXISTS (SELECT FROM research_run WHERE registration_id = NEW.test_id)
                    FROM research_registration WHERE id = NEW.test_id""",
                code="NOT_REGISTERED",
                message="A replication declares its variation, and has it locked, before it runs.",
            ),
            Rule(
                "outcome_follows_the_run",
                on=UPDATE,
                require="""SELECT run.registration_id = NEW.test_id AND CASE
                        WHEN NEW.outcome = 'INCONCLUSIVE' THEN true
                        WHEN NEW.outcome = 'PARTIALLY' THEN (e.low > 0) <> (e.value >= minimum)
                        WHEN (NEW.outcome = 'REPLICATED') = EXISTS (SELECT FROM research_verdict
                                WHERE registration_id = NEW.registration_id AND outcome = 'REFUTED')
                            THEN e.high < minimum ELSE e.low > 0 AND e.value >= minimum END
                    FROM research_run run JOIN research_registration r ON r.id = run.registration_id
                    CROSS JOIN LATERAL (SELECT (r.spec->'minimum_effect')::float8 AS minimum) terms
                    LEFT JOIN research_result e
                        ON e.run_id = run.id AND e.judged AND (e.split, e.metric) = ('DEV', 'effect')
                    WHERE run.id = NEW.run_id""",
                code="NOT_AS_MEASURED",
                message="A replication ends as its own run came out.",
            ),
        ]

    def waits_for(self) -> str:
        return self.test.waits_for()


class Critique(Entity):
    """A reviewer's opinion. Unlike an objection it carries no test, so it moves no verdict."""

    Assessment = choices("Assessment", "SOUND NEEDS_WORK UNSOUND")

    target = models.ForeignKey(Record, models.PROTECT, related_name="+")
    assessment = models.TextField(choices=Assessment)
    text = Markdown()

    prefix = "CRT"
    title_sql = "'Critique of ' || (SELECT ref FROM core_record r WHERE r.id = target_id)"

    class Meta:
        triggers = [
            points_at("target", *CRITIQUED),
            Rule(
                "nobody_reviews_their_own",
                first=LOCK_FINDING,
                require="SELECT created_by_id <> NEW.created_by_id FROM core_record WHERE id = NEW.target_id",
                code="OWN_RECORD",
                message="Leave the review of your own work to someone else.",
            ),
        ]
