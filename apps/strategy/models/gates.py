"""What a version must show, fixed before there is any evidence, and what software then observed."""

from django.db import models
from django.db.models import Q

from apps.core.database.rules import Derive, Rule, check, lock_row, unique
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Digest
from apps.strategy.models.versions import DEPLOYED, StrategyVersion

GATES = {
    "A": "Statistical",
    "B": "Benchmark",
    "C": "Independence",
    "D": "Integrity",
    "E": "Replication",
    "F": "Custody",
    "G": "Capacity",
}
LEAST_DEFLATED_SHARPE, MOST_CORRELATION = 0.95, 0.7


def _precedes_the_evidence(name: str) -> Rule:
    return Rule(
        f"{name}_precedes_the_evidence",
        first=lock_row("strategy_strategyversion", "NEW.version_id"),
        require="""NOT EXISTS (SELECT FROM research_registration r
            JOIN research_hypothesis h ON h.id = r.hypothesis_id WHERE h.version_id = NEW.version_id)""",
        code="ALREADY_REGISTERED",
        message="This version has been tested. What it must show is fixed before that.",
    )


class PromotionGate(Entity):
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="gates")
    gate = models.TextField(
        choices=[(letter, f"{letter}: {name}") for letter, name in GATES.items()]
    )
    criterion = models.TextField()
    threshold = models.FloatField(null=True)
    criterion_digest = Digest(db_default="")
    owner_charter = models.TextField()

    found_sql = "false"
    prefix = "GAT"
    title_sql = (
        "'Gate ' || gate || ' of ' || (SELECT ref FROM strategy_strategyversion v "
        "WHERE v.id = version_id)"
    )

    class Meta:
        verbose_name = "promotion gate"
        constraints = [
            unique("gate_is_registered_once", "version gate", "Its gates are registered already."),
            check(
                "gate_is_no_easier_than_the_default",
                Q(gate__in=("D", "E", "F"), threshold=None)
                | Q(threshold__isnull=False)
                & (
                    Q(gate="A", threshold__gte=LEAST_DEFLATED_SHARPE)
                    | Q(gate="B", threshold__gte=0)
                    | Q(gate="C", threshold__lte=MOST_CORRELATION)
                    | Q(gate="G", threshold__gt=0)
                ),
                "A gate can be stricter than its default, and never easier.",
            ),
        ]
        triggers = [
            Derive(
                "digest",
                criterion_digest="mc_digest(concat_ws(' ', NEW.gate, NEW.threshold, NEW.criterion))",
            ),
            _precedes_the_evidence("gate"),
        ]

    @property
    def name(self) -> str:
        return GATES[self.gate]


class GateEvaluation(Entity):
    gate = models.ForeignKey(PromotionGate, models.PROTECT, related_name="evaluations")
    passed = models.BooleanField()
    value = models.FloatField(null=True)
    observed = models.TextField()
    evidence = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    asked_by = models.ForeignKey(Principal, models.PROTECT, related_name="+")

    found_sql = "false"
    prefix, title_sql = "EVL", "observed"

    class Meta:
        verbose_name = "gate evaluation"
        triggers = [
            # The runtime applies the whole criterion. This is the floor that even it cannot go under.
            Rule(
                "a_pass_stands_in_the_record",
                only_if="NEW.passed",
                require=f"""SELECT CASE g.gate
                        WHEN 'A' THEN e.metric = 'lifetime_deflated_sharpe' AND e.value >= g.threshold
                        WHEN 'B' THEN e.metric = 'sharpe' AND e.value > g.threshold + (SELECT value
                            FROM research_result WHERE (run_id, split, metric) = (e.run_id,
                            e.split, 'benchmark_sharpe'))
                        WHEN 'C' THEN coalesce(NEW.value < g.threshold, NOT EXISTS (SELECT
                        FROM strategy_strategyversion
                            WHERE strategy_id <> v.strategy_id
                            AND state IN {DEPLOYED}))
                        WHEN 'D' THEN NOT EXISTS (SELECT FROM mc_objections(v.id)
                            WHERE (severity, status) = ('CRITICAL', 'OPEN'))
                        WHEN 'E' THEN EXISTS (SELECT FROM research_replication p
                            JOIN research_run run ON run.id = p.run_id AND run.version_id = v.id
                            WHERE p.id = NEW.evidence_id AND p.outcome = 'REPLICATED'
                            AND p.created_by_id <> v.created_by_id)
                        WHEN 'F' THEN EXISTS (SELECT FROM research_hypothesis
                            WHERE verdict_id = NEW.evidence_id AND version_id = v.id AND state = 'CONFIRMED')
                        WHEN 'G' THEN e.metric = 'capacity' AND e.value >= g.threshold END
                    FROM strategy_promotiongate g JOIN strategy_strategyversion v ON v.id = g.version_id
                    LEFT JOIN research_result e ON e.id = NEW.evidence_id AND e.version_id = v.id AND e.judged
                    WHERE g.id = NEW.gate_id""",
                code="NOT_AS_MEASURED",
                message="A gate passes only on this version's own evidence, as it stands.",
            )
        ]


class DegradationRule(Entity):
    version = models.OneToOneField(StrategyVersion, models.PROTECT, related_name="degradation_rule")
    max_drawdown = models.FloatField("drawdown that degrades it")
    max_shortfall = models.FloatField("shortfall against its backtest that degrades it")

    found_sql = "false"
    prefix = "DGR"
    title_sql = (
        "'Degradation rule of ' || (SELECT ref FROM strategy_strategyversion v "
        "WHERE v.id = version_id)"
    )

    class Meta:
        verbose_name = "degradation rule"
        constraints = [
            check(
                "degradation_is_in_shares",
                Q(max_drawdown__gt=0, max_drawdown__lt=1, max_shortfall__gt=0, max_shortfall__lt=1),
                "Both are shares between 0 and 1.",
            )
        ]
        triggers = [_precedes_the_evidence("degradation_rule")]

    def breach(self, drawdown: float, shortfall: float) -> str:
        if drawdown > self.max_drawdown:
            return f"Its drawdown of {drawdown:.1%} is past the registered {self.max_drawdown:.1%}."
        if shortfall > self.max_shortfall:
            return f"It trails its backtest by {shortfall:.1%}, past the registered {self.max_shortfall:.1%}."
        return ""
