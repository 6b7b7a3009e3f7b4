"""What a version must show, fixed before there is any evidence, and what software then observed."""

from django.db import models
from django.db.models import Q

from apps.core.database.rules import Derive, Rule, check, lock_row, unique
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Digest
from apps.strategy.models.versions import DEPLOYED, TESTABLE, StrategyVersion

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


def beside(value: float, bound: float, digits: int) -> str:
    """With as many more digits as it takes to stay on its own side of the bound."""
    while digits < 8 and (round(value, digits) - bound) * (value - bound) <= 0 and value != bound:
        digits += 1
    return f"{value:z,.{digits}f}".replace("-", "−")


def _exactly(share: float) -> str:
    return f"{share * 100:.6f}".rstrip("0").removesuffix(".") + "%"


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
            Rule(
                "gated_version_can_be_tested",
                first=lock_row("strategy_strategyversion", "NEW.version_id"),
                require=f"SELECT state IN {TESTABLE} FROM strategy_strategyversion WHERE id = NEW.version_id",
                code="WRONG_STATE",
                message="This version is rejected or retired, so it will not be tested.",
            ),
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

    def show_max_drawdown(self) -> str:
        return _exactly(self.max_drawdown)

    def show_max_shortfall(self) -> str:
        return _exactly(self.max_shortfall)

    def breach(self, drawdown: float, shortfall: float) -> str:
        if drawdown > self.max_drawdown:
            seen = beside(drawdown * 100, self.max_drawdown * 100, 1)
            return f"Its drawdown of {seen}% is past the registered {self.show_max_drawdown()}."
        if shortfall > self.max_shortfall:
            seen = beside(shortfall * 100, self.max_shortfall * 100, 1)
            return f"It trails its backtest by {seen}%, past the registered {self.show_max_shortfall()}."
        return ""
