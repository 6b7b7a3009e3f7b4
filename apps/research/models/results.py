from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import Derive, Rule, check, unique
from apps.core.models import Artifact, Entity, Record
from apps.core.reads.cells import number
from apps.research.engine import digits, formula
from apps.research.engine.verdict import METRICS, REFUTING_ERRORS, SHARES
from apps.research.models.runs import Computer, Run


class Result(Entity):
    Split = models.TextChoices("Split", [(s, (s, s)) for s in ("TRAIN", "DEV", "SEALED")])  # type: ignore[call-overload]

    # A rule below finds the run and its report, and nothing is deleted, so constraints would only cost.
    run = models.ForeignKey(
        Run, models.PROTECT, related_name="results", db_index=False, db_constraint=False
    )
    version = models.ForeignKey(
        Record,
        models.PROTECT,
        null=True,
        related_name="+",
        verbose_name="strategy version",
        db_index=False,
    )
    cell = models.JSONField(default=dict)
    judged = models.BooleanField("of the judged cell", default=False)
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
    computed_by = models.TextField(choices=Computer, default="ENGINE")
    artifact = models.ForeignKey(
        Artifact, models.PROTECT, related_name="+", db_index=False, db_constraint=False
    )

    # More, where it is shown beside a bar that it comes close to.
    decimals = digits.FEWEST

    found_sql = "false"
    prefix, title_sql = "RES", "initcap(replace(metric, '_', ' ')) || ' on ' || split"

    class Meta:
        indexes = [
            models.Index("run", condition=Q(judged=True), name="judged_results"),
            models.Index(fields=["metric", "split", "value"], name="results_by_value"),
            models.Index("version", condition=Q(version__isnull=False), name="results_by_version"),
        ]
        constraints = [
            unique("measured_once", "run metric split cell", "That run has this result already."),
            check(
                "sealed_results_are_the_custodians",
                Q(split="SEALED", computed_by="CUSTODIAN", judged=True)
                | ~Q(split="SEALED") & Q(computed_by="ENGINE"),
                "The Custodian reports the judged cell on SEALED, and an engine the other splits.",
            ),
            check(
                "effect_has_an_error",
                Q(standard_error__gte=0, standard_error__isnull=False)
                | Q(standard_error=None) & ~Q(metric__in=("effect", "degradation")),
                "An effect has a standard error, and no standard error is negative.",
            ),
        ]
        triggers = [
            Derive(
                "origin",
                first="SELECT computed_by, judged_cell = NEW.cell, version_id "
                "INTO NEW.computed_by, NEW.judged, NEW.version_id FROM research_run WHERE id = NEW.run_id;",
            ),
            Rule(
                "result_is_in_the_runs_report",
                require="""SELECT mc_is_new(id, created_by_id) AND artifact_id = NEW.artifact_id
                    FROM research_run WHERE id = NEW.run_id""",
                code="ALREADY_WRITTEN",
                message="A result is written with its run, by the same engine, and cites its report.",
            ),
        ]

    def in_units(self, value: float) -> str:
        if self.metric in SHARES:
            return f"{number(value * 100, 1)}%"
        if self.metric == "capacity":
            return number(value, 0)
        if self.metric.endswith("deflated_sharpe"):  # A chance, which 1.00 would call certain.
            return number(value, min(digits.apart(1, value), 4))
        if self.metric == "turnover":
            return f"{number(value, 1)}×"
        return number(value, self.decimals)

    def show_value(self) -> str:
        return self.in_units(self.value)

    def as_figure(self) -> str:
        return self.show_value()

    def show_cell(self) -> str:
        return formula.label(self.cell)

    def show_standard_error(self) -> str:
        return self.in_units(self.standard_error or 0)

    def show_low(self) -> str:
        return self.in_units(self.low)

    def show_high(self) -> str:
        return self.in_units(self.high)
