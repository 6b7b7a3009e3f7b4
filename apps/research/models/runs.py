from django.db import models
from django.db.models import Q

from apps.core.charters import SOFTWARE
from apps.core.database.lookup import prepared
from apps.core.database.rules import INSERT, UPDATE, Derive, Rule, check, lock_row, unique
from apps.core.models import Artifact, Entity, Principal, Record
from apps.core.models.base import InProgress
from apps.core.models.fields import Digest, choices
from apps.research.engine import formula
from apps.research.engine.verdict import Estimate, Metrics
from apps.research.models.registrations import Registration

Computer = choices("Computer", "ENGINE CUSTODIAN")
# Running again would only repeat these.
FINAL = ("COMPLETED", "SCIENTIFIC_FAILURE")
REGISTERED = "(SELECT {} FROM research_registration r WHERE r.id = NEW.registration_id)"


class Experiment(Entity):
    """A registration handed to an engine, with all that the engine may see."""

    registration = models.ForeignKey(Registration, models.PROTECT, related_name="experiments")
    engine = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    spec = models.JSONField(db_default={})
    seed = models.PositiveBigIntegerField(db_default=0)
    bars = models.ForeignKey(
        Artifact, models.PROTECT, db_default=0, related_name="+", verbose_name="TRAIN and DEV bars"
    )

    found_sql = "false"
    prefix = "EXP"
    title_sql = (
        "'Test of ' || (SELECT ref FROM research_registration r WHERE r.id = registration_id)"
    )

    class Meta:
        triggers = [
            Derive(
                "terms",
                spec=REGISTERED.format("spec"),
                seed=REGISTERED.format("seed_root"),
                bars_id=REGISTERED.format(
                    "(SELECT open_bars_id FROM research_dataset WHERE id = r.dataset_id)"
                ),
            ),
            Rule(
                "experiment_goes_to_an_engine",
                require="NEW.engine_id IN (SELECT mc_members('software:Engine'))",
                code="WRONG_KIND",
                message="An experiment goes to an active engine.",
            ),
            Rule(
                "only_a_failure_is_retried",
                first=lock_row("research_registration", "NEW.registration_id"),
                require=f"""NOT EXISTS (SELECT FROM research_experiment e
                    WHERE registration_id = NEW.registration_id AND NOT mc_gave_up(id) AND (
                        engine_id = (SELECT id FROM core_principal WHERE username = 'engine')
                        OR EXISTS (SELECT FROM research_run WHERE experiment_id = e.id AND status
                        IN {FINAL})))""",
                code="NOT_FAILED",
                message="An experiment is tried anew only when its infrastructure has let it down, "
                "or an outside engine has not answered.",
            ),
        ]

    @property
    def gave_up(self) -> bool:
        return prepared("SELECT mc_gave_up(%s::bigint)", [self.pk])[0][0]

    @property
    def runner_name(self) -> str:
        """Whose turn it is. After the engine's run, only the Custodian's can follow."""
        return "custodian" if self.registration.open_run else self.engine.username

    @property
    def is_a_workers(self) -> bool:
        return self.runner_name in SOFTWARE

    def waits_for(self) -> str:
        progress = Progress.objects.filter(experiment=self).first()
        if progress is None:
            return ""
        if self.gave_up:
            return "an operator to mend the fault and retry"
        runner = "a worker" if self.is_a_workers else str(self.engine)
        if progress.started_at is None:
            queued = f"{runner} to run it"
            # An outside engine may not be running at all.
            return InProgress(queued) if self.is_a_workers else queued
        done = f": {progress.done:,} of {progress.total:,} done" if progress.total > 1 else ""
        return InProgress(f"{runner} to finish it{done}")

    def show_seed(self) -> str:
        return str(self.seed)


GAVE_UP = models.Func("id", function="mc_gave_up", output_field=models.BooleanField())


class Progress(models.Model):
    """Exists while an experiment is unfinished. Whoever runs it holds this as a lease."""

    experiment = models.OneToOneField(Experiment, models.PROTECT, primary_key=True)
    started_at = models.DateTimeField(null=True)
    expires_at = models.DateTimeField(null=True)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)


class Run(Entity):
    Status = choices("Status", "COMPLETED INFRA_FAILURE SCIENTIFIC_FAILURE TIMEOUT OOM")

    experiment = models.ForeignKey(Experiment, models.PROTECT, related_name="runs")
    registration = models.ForeignKey(
        Registration, models.PROTECT, db_default=0, related_name="runs"
    )
    version = models.ForeignKey(
        Record, models.PROTECT, null=True, related_name="+", verbose_name="strategy version"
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
    peak_megabytes = models.PositiveIntegerField("peak memory, MB", null=True)
    artifact = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="runs")

    found_sql = "false"
    prefix = "RUN"
    title_sql = """initcap(computed_by) || '''s run of '
        || (SELECT ref FROM research_registration r WHERE r.id = registration_id)"""

    class Meta:
        indexes = [
            models.Index(fields=["status"], condition=~Q(status="COMPLETED"), name="failed_runs")
        ]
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
                version_id=REGISTERED.format(
                    "(SELECT version_id FROM research_hypothesis WHERE id = r.hypothesis_id)"
                ),
                computed_by="""CASE WHEN mc_holds(NEW.created_by_id, 'add_sealedquery')
                    THEN 'CUSTODIAN' ELSE 'ENGINE' END""",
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
                "run_is_the_engines_own",
                only_if="NEW.computed_by = 'ENGINE'",
                require="SELECT engine_id = NEW.created_by_id FROM research_experiment "
                "WHERE id = NEW.experiment_id",
                code="OUT_OF_SCOPE",
                message="An engine reports only the experiments that were handed to it.",
            ),
            Rule(
                "sealed_run_is_counted",
                only_if="NEW.computed_by = 'CUSTODIAN'",
                require="EXISTS (SELECT FROM research_sealedquery "
                "WHERE registration_id = NEW.registration_id)",
                code="NO_SEALED_QUERY",
                message="The Custodian counts a sealed query before it runs one.",
            ),
            Rule(
                "the_judged_cell_is_not_chosen",
                only_if="NEW.status = 'COMPLETED'",
                at_commit=True,
                require="""SELECT CASE WHEN NEW.computed_by = 'CUSTODIAN' THEN NEW.judged_cell = (
                        SELECT judged_cell FROM research_run WHERE registration_id = r.id
                        AND (computed_by, status) = ('ENGINE', 'COMPLETED'))
                    WHEN spec->'primary' <> '{}' THEN NEW.judged_cell = spec->'primary'
                    ELSE (SELECT max(value) IS NOT DISTINCT FROM max(value) FILTER (WHERE judged)
                        FROM research_result WHERE run_id = NEW.id AND (split, metric) = ('TRAIN', 'effect'))
                    END FROM research_registration r WHERE id = NEW.registration_id""",
                code="WRONG_CELL",
                message="The judged cell is the declared primary one, or else the best on TRAIN.",
            ),
        ]

    def metrics(self, split: str) -> Metrics:
        """The judged cell's."""
        results = prepared(
            "SELECT metric, value, standard_error FROM research_result "
            "WHERE run_id = %s AND judged AND split = %s",
            [self.pk, split],
        )
        return {metric: Estimate(value, error) for metric, value, error in results}

    def show_seed(self) -> str:
        return str(self.seed)

    def show_judged_cell(self) -> str:
        return formula.label(self.judged_cell)


class Reproduction(Entity):
    """A run done again from its spec, data and seed. Only the new report's hash is kept."""

    Status = choices("Status", "QUEUED MATCHED DIFFERED FAILED")

    run = models.ForeignKey(Run, models.PROTECT, related_name="reproductions")
    status = models.TextField(choices=Status, db_default="QUEUED")
    hash = Digest("SHA-256 of the new report", null=True)
    code_version = models.TextField(blank=True)
    note = models.TextField(blank=True)

    found_sql = "false"
    prefix, title_sql = (
        "RPD",
        "'Reproduction of ' || (SELECT ref FROM research_run r WHERE r.id = run_id)",
    )

    class Meta:
        constraints = [
            unique(
                "reproduced_one_at_a_time",
                "run",
                "This run is being reproduced already.",
                condition=Q(status="QUEUED"),
            )
        ]
        triggers = [
            Derive(
                "comparison",
                on=INSERT | UPDATE,
                status="""CASE WHEN NEW.hash IS NULL
                    THEN CASE NEW.note WHEN '' THEN 'QUEUED' ELSE 'FAILED' END
                    WHEN NEW.hash = (SELECT a.hash FROM research_run r
                        JOIN core_artifact a ON a.id = r.artifact_id WHERE r.id = NEW.run_id)
                    THEN 'MATCHED' ELSE 'DIFFERED' END""",
            ),
            Rule(
                "run_is_reproduced_by_its_maker",
                on=INSERT | UPDATE,
                require="""SELECT r.status = 'COMPLETED' AND p.username IN ('engine', 'custodian')
                        AND (TG_OP = 'INSERT' AND NEW.status = 'QUEUED' OR p.id = NEW.updated_by_id)
                    FROM research_run r JOIN core_principal p ON p.id = r.created_by_id
                    WHERE r.id = NEW.run_id""",
                code="NOT_REPRODUCIBLE",
                message="The built-in engine and the Custodian reproduce their own completed runs.",
            ),
        ]

    def waits_for(self) -> str:
        return InProgress("a worker to run it again") if self.status == self.Status.QUEUED else ""
