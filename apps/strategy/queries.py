from collections import Counter
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet

from apps.core.models import Principal
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.knowledge.graph import Node, node_kind
from apps.research.models import Hypothesis
from apps.strategy import gates
from apps.strategy.actions import validating
from apps.strategy.models import GateEvaluation, Strategy, StrategyVersion

TESTABLE_VERSIONS = StrategyVersion.objects.filter(state__in=validating.TESTABLE)
OWN_TEST = Hypothesis.objects.filter(version=OuterRef("pk"), desk=OuterRef("strategy__desk"))
EVALUATED = GateEvaluation.objects.filter(gate__version=OuterRef("pk"))


@waits(validating.register_gates, "Register its gates")
def without_gates(_: Principal) -> QuerySet[StrategyVersion]:
    return TESTABLE_VERSIONS.filter(degradation_rule=None)


@waits(validating.test_version, "Test it, or retire it")
def untested(_: Principal) -> QuerySet[StrategyVersion]:
    return TESTABLE_VERSIONS.filter(~Exists(OWN_TEST), degradation_rule__isnull=False)


@waits(validating.evaluate_gates, "Replicate it, then have its gates evaluated")
def unevaluated(_: Principal) -> QuerySet[StrategyVersion]:
    hopeful = StrategyVersion.objects.filter(state__in=("PROMISING", "UNDER_REVIEW"))
    return hopeful.filter(Exists(OWN_TEST.filter(state="CONFIRMED")), ~Exists(EVALUATED))


@waits(validating.promote_version, "Take it to the Strategy Committee and promote it, or retire it")
def before_the_committee(_: Principal) -> QuerySet[StrategyVersion]:
    return StrategyVersion.objects.filter(Exists(EVALUATED), state="UNDER_REVIEW")


@derived(StrategyVersion, shown=False)
def origins(version: StrategyVersion) -> dict[str, int]:
    return dict(Counter(version.pieces.values_list("component__origin", flat=True)))


@derived(StrategyVersion, shown=False)
def gates_now(version: StrategyVersion) -> dict[str, Any]:
    return {
        gate.gate: {
            "criterion": gate.criterion,
            "passed": seen and seen.passed,
            "observed": seen and seen.observed,
        }
        for gate, seen in gates.standing(version)
    }


node_kind(Strategy, lambda each: Node("STRATEGY", each.name, desk=each.desk, outcome=each.state))
