from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import Derive, Rule, check, lock_row, unique, written_with
from apps.core.models import Artifact, Entity, Principal
from apps.core.models.fields import Digest, choices
from apps.core.reads.cells import number
from apps.research.engine.verdict import METRICS, REFUTING_ERRORS, Estimate, Metrics
from apps.research.models.data import Window
from apps.research.models.registrations import Registration

Computer = choices("Computer", "ENGINE CUSTODIAN")
WRITER_IS = """CASE WHEN mc_holds(NEW.created_by_id, 'add_sealedquery')
    THEN 'CUSTODIAN' ELSE 'ENGINE' END"""
# Running again would only repeat these.
FINAL = ("COMPLETED", "SCIENTIFIC_FAILURE")
MOST_ATTEMPTS = 3
SHARES = ("annual_return", "volatility", "max_drawdown")


class Experiment(Entity):
    """A registration handed to an engine."""

    registration = models.ForeignKey(Registration, models.PROTECT, related_name="experiments")
    engine = models.ForeignKey(Principal, models.PROTECT, related_name="+")

    found_sql = "false"
    prefix = "EXP"
    title_sql = (
        "'Test of ' || (SELECT ref FROM research_registration r WHERE r.id = registration_id)"
    )

    class Meta:
        triggers = [
            Rule(
                "only_a_failure_is_retried",
                first=lock_row("research_registration", "NEW.registration_id"),
                require=f"""NOT EXISTS (SELECT FROM research_experiment e
                    WHERE e.registration_id = NEW.registration_id AND (SELECT count(*)
                        FROM research_run WHERE experiment_id = e.id AND status NOT IN {FINAL}
                    ) < {MOST_ATTEMPTS})""",
                code="NOT_FAILED",
                message="An experiment is retried only after its infrastructure has kept failing.",
            )
        ]

    @property
    def gave_up(self) -> bool:
        return self.runs.exclude(status__in=FINAL).count() >= MOST_ATTEMPTS

    def waits_for(self) -> str:
        registration = self.registration
        if hasattr(registration, "verdict") or registration.experiments.filter(pk__gt=self.pk):
            return ""
        return "an operator to mend the fault and retry" if self.gave_up else "a worker to run it"


class Run(Entity):
    Status = choices("Status", "COMPLETED INFRA_FAILURE SCIENTIFIC_FAILURE")

    experiment = models.ForeignKey(Experiment, models.PROTECT, related_name="runs")
    registration = models.ForeignKey(
        Registration, models.PROTECT, db_default=0, related_name="runs"
    )
    computed_by = models.TextField(choices=Computer, db_default="ENGINE")
    status = models.TextField(choices=Status)
    note = models.TextField(blank=True)
    judged_cell = models.JSONField(default=dict)
    code_version = models.TextField()
    data_fingerprint = Digest()
    seed = models.PositiveBigIntegerField()
    started_at = models.DateTimeField("started")
    seconds = models.FloatField()
    artifact = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="runs")

    found_sql = "false"
    prefix = "RUN"
    title_sql = """initcap(computed_by) || '''s run of '
        || (SELECT ref FROM research_registration r WHERE r.id = registration_id)"""

    class Meta:
        constraints = [
            unique(
                "answered_once",
                "registration computed_by",
                "This registration has its run. Only an infrastructure failure is retried.",
                condition=Q(status__in=FINAL),
            ),
            check(
                "run_shows_its_work",
                Q(status="COMPLETED", artifact__isnull=False)
                | ~Q(status="COMPLETED") & ~Q(note=""),
                "A completed run has its report, and a failed one says why.",
            ),
        ]
        triggers = [
            Derive(
                "origin",
                registration_id="(SELECT registration_id FROM research_experiment "
                "WHERE id = NEW.experiment_id)",
                computed_by=WRITER_IS,
            ),
            Rule(
                "run_follows_a_locked_registration",
                # A forecast takes the same lock, so it is either before this run or refused.
                first=lock_row(
                    "research_hypothesis",
                    "(SELECT hypothesis_id FROM research_registration WHERE id = NEW.registration_id)",
                ),
                require="""SELECT locked_at < NEW.started_at AND NEW.started_at <= NEW.created_at
                    FROM research_registration WHERE id = NEW.registration_id""",
                code="NOT_REGISTERED",
                message="A run starts after its registration is locked, and before it is recorded.",
            ),
            Rule(
                "run_uses_the_registered_data",
                require="""SELECT (spec->>'data_fingerprint', seed_root) = (NEW.data_fingerprint, NEW.seed)
                    FROM research_registration WHERE id = NEW.registration_id""",
                code="WRONG_TERMS",
                message="A run uses the data and seed that were registered.",
            ),
            Rule(
                "sealed_run_is_counted",
                only_if="NEW.computed_by = 'CUSTODIAN'",
                require="EXISTS (SELECT FROM research_sealedquery "
                "WHERE registration_id = NEW.registration_id)",
                code="NO_SEALED_QUERY",
                message="The Custodian counts a sealed query before it runs one.",
            ),
        ]

    def metrics(self, split: str) -> Metrics:
        results = self.results.filter(split=split)
        return {each.metric: Estimate(each.value, each.standard_error) for each in results}

    def show_seed(self) -> str:
        return str(self.seed)


class Result(Entity):
    Split = models.TextChoices("Split", [(s, (s, s)) for s in ("TRAIN", "DEV", "SEALED")])  # type: ignore[call-overload]

    run = models.ForeignKey(Run, models.PROTECT, related_name="results", db_index=False)
    split = models.TextField(choices=Split)
    metric = models.TextField(choices=METRICS)
    value = models.FloatField()
    standard_error = models.FloatField(null=True)
    low = models.GeneratedField(
        verbose_name="90% interval from",
        expression=F("value") - REFUTING_ERRORS * F("standard_error"),
        output_field=models.FloatField(),
        db_persist=True,
    )
    high = models.GeneratedField(
        verbose_name="to",
        expression=F("value") + REFUTING_ERRORS * F("standard_error"),
        output_field=models.FloatField(),
        db_persist=True,
    )
    computed_by = models.TextField(choices=Computer, db_default="ENGINE")
    artifact = models.ForeignKey(Artifact, models.PROTECT, related_name="+", db_index=False)

    found_sql = "false"
    prefix, title_sql = "RES", "initcap(replace(metric, '_', ' ')) || ' on ' || split"

    class Meta:
        constraints = [
            unique("measured_once", "run split metric", "That run has this result already."),
            check(
                "sealed_results_are_the_custodians",
                Q(split="SEALED", computed_by="CUSTODIAN")
                | ~Q(split="SEALED") & Q(computed_by="ENGINE"),
                "The Custodian reports SEALED, and an engine the other splits.",
            ),
            check(
                "effect_has_an_error",
                Q(standard_error__gte=0, standard_error__isnull=False)
                | Q(standard_error=None) & ~Q(metric="effect"),
                "An effect has a standard error, and no standard error is negative.",
            ),
        ]
        triggers = [
            Derive("origin", computed_by=WRITER_IS),
            written_with("run", "research_run"),
            Rule(
                "result_is_in_the_runs_report",
                require="SELECT artifact_id = NEW.artifact_id FROM research_run WHERE id = NEW.run_id",
                code="WRONG_ARTIFACT",
                message="A result cites the report of its own run.",
            ),
        ]

    def in_units(self, value: float) -> str:
        if self.metric in SHARES:
            return f"{number(value * 100, 1)}%"
        return f"{number(value, 1)}×" if self.metric == "turnover" else number(value)

    def show_value(self) -> str:
        return self.in_units(self.value)

    def as_figure(self) -> str:
        return self.show_value()

    def show_standard_error(self) -> str:
        return self.in_units(self.standard_error or 0)

    def show_low(self) -> str:
        return self.in_units(self.low)

    def show_high(self) -> str:
        return self.in_units(self.high)


class SealedQuery(Entity):
    """One look at a sealed window. It is counted before it is answered."""

    registration = models.OneToOneField(Registration, models.PROTECT, related_name="sealed_query")
    window = models.ForeignKey(Window, models.PROTECT, db_default=0, related_name="queries")
    number = models.PositiveIntegerField("query number", db_default=0)

    prefix, title_sql = "QRY", "'Sealed query ' || number"

    class Meta:
        verbose_name, verbose_name_plural = "sealed query", "sealed queries"
        constraints = [unique("counted_once", "window number", "That query is counted already.")]
        triggers = [
            Derive(
                "count",
                first="""SELECT d.window_id INTO NEW.window_id FROM research_registration r
                    JOIN research_dataset d ON d.id = r.dataset_id WHERE r.id = NEW.registration_id;"""
                + lock_row("research_window", "NEW.window_id"),
                number="(SELECT count(*) + 1 FROM research_sealedquery "
                "WHERE window_id = NEW.window_id)",
            ),
            Rule(
                "sealed_query_is_earned",
                require="""EXISTS (SELECT FROM research_registration r
                    JOIN research_run run ON run.registration_id = r.id AND run.status = 'COMPLETED'
                    JOIN research_result result ON result.run_id = run.id
                    WHERE r.id = NEW.registration_id AND r.kind = 'CONFIRMATORY'
                    AND (result.split, result.metric) = ('DEV', 'effect')
                    AND result.value >= (r.spec->'minimum_effect')::float8)""",
                code="QUERY_NOT_EARNED",
                message="Only a confirmatory design whose DEV effect reaches its minimum "
                "earns a sealed query.",
            ),
        ]
