from collections import Counter
from typing import Any

from django.db.models import BooleanField, Exists, Func, OuterRef, Q, QuerySet

from apps.core.models import Principal
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.knowledge.graph import Node, node_kind
from apps.org.actions.meetings import convene_meeting
from apps.org.models import Meeting
from apps.research.models import Hypothesis
from apps.strategy import gates
from apps.strategy.actions import stopping, validating
from apps.strategy.models import Strategy, StrategyVersion
from apps.strategy.models.versions import TESTABLE, being_evaluated

TESTABLE_VERSIONS = StrategyVersion.objects.filter(state__in=TESTABLE)
OWN_TEST = Hypothesis.objects.filter(version=OuterRef("pk"), desk=OuterRef("strategy__desk"))
IS_FRESH = Q(Func("id", function="mc_gates_are_fresh", output_field=BooleanField()))
IS_PASSED = Q(Func("id", function="mc_gates_are_passed", output_field=BooleanField()))
IS_APPROVED = Q(
    Func(
        "id",
        template="EXISTS (SELECT mc_committee_approvals(%(expressions)s))",
        output_field=BooleanField(),
    )
)


@waits(validating.register_gates, "Register its gates")
def without_gates(_: Principal) -> QuerySet[StrategyVersion]:
    return TESTABLE_VERSIONS.filter(degradation_rule=None)


@waits(validating.test_version, "Test it, or retire it")
def untested(_: Principal) -> QuerySet[StrategyVersion]:
    return TESTABLE_VERSIONS.filter(~Exists(OWN_TEST), degradation_rule__isnull=False)


@waits(validating.evaluate_gates, "Replicate it, then have its gates evaluated")
def unevaluated(_: Principal) -> QuerySet[StrategyVersion]:
    hopeful = StrategyVersion.objects.filter(state__in=("PROMISING", "UNDER_REVIEW"))
    confirmed = hopeful.filter(Exists(OWN_TEST.filter(state="CONFIRMED")))
    return confirmed.filter(~IS_FRESH).exclude(pk__in=being_evaluated())


def _evaluated_for(promoter: Principal) -> QuerySet[StrategyVersion]:
    evaluated = StrategyVersion.objects.filter(IS_FRESH, state="UNDER_REVIEW")
    return evaluated if validating.promote_version.within_reach_of(promoter) else evaluated.none()


@waits(stopping.retire_version, "It failed a gate. Have that mended, or retire it")
def failing(promoter: Principal) -> QuerySet[StrategyVersion]:
    return _evaluated_for(promoter).filter(~IS_PASSED)


@waits(convene_meeting, "Take it to the Strategy Committee, with Risk and Audit")
def before_the_committee(promoter: Principal) -> QuerySet[StrategyVersion]:
    sitting = Meeting.objects.filter(about=OuterRef("pk"), type="STRATEGY_COMMITTEE", ended_at=None)
    return _evaluated_for(promoter).filter(IS_PASSED, ~IS_APPROVED, ~Exists(sitting))


@waits(validating.promote_version, "Promote it, as the Strategy Committee decided")
def approved(promoter: Principal) -> QuerySet[StrategyVersion]:
    return _evaluated_for(promoter).filter(IS_APPROVED)


@derived(Strategy, shown=False)
def leading_version(strategy: Strategy) -> StrategyVersion | None:
    return strategy.leading_version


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


node_kind(
    Strategy,
    lambda each: Node("STRATEGY", each.name, desk=each.desk, outcome=each.effective_status),
)
