"""Each gate's criterion, and how software observes it in the record."""

from collections.abc import Callable
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from apps.core.models import Entity
from apps.core.reads.cells import number, significant
from apps.research.models import Objection, SealedQuery
from apps.strategy.models import GateEvaluation, PromotionGate, StrategyVersion
from apps.strategy.models.gates import beside
from apps.strategy.models.versions import DEPLOYED


class Seen(NamedTuple):
    passed: bool
    observed: str
    value: float | None = None
    evidence: Entity | None = None


class Gate(NamedTuple):
    owner: str
    criterion: str
    # Gate C needs the engine, so the job observes it.
    observe: Callable[[Any, Any], Seen] | None

    def criterion_at(self, threshold: float | None) -> str:
        return self.criterion.format("" if threshold is None else significant(threshold))


def objections_to(version: StrategyVersion) -> QuerySet[Objection]:
    return Objection.objects.filter(pk__in=RawSQL("SELECT id FROM mc_objections(%s)", [version.pk]))


def rivals_of(version: StrategyVersion) -> QuerySet[StrategyVersion]:
    """A strategy's own earlier version is what it replaces, not something to differ from."""
    return (
        StrategyVersion.objects.filter(state__in=DEPLOYED)
        .exclude(strategy=version.strategy_id)
        .order_by("id")
    )


def standing(version: StrategyVersion) -> list[tuple[PromotionGate, GateEvaluation | None]]:
    evaluations = GateEvaluation.objects.filter(gate__version=version).select_related("evidence")
    latest = {each.gate_id: each for each in evaluations.order_by("gate", "-id").distinct("gate")}
    return [(gate, latest.get(gate.pk)) for gate in version.gates.order_by("gate")]


def _result(version: StrategyVersion, metric: str) -> Any:
    """On the last split that has it."""
    return version.design.judged_results().filter(metric=metric).last()


def _statistical(version: StrategyVersion, least: float) -> Seen:
    if (deflated := _result(version, "lifetime_deflated_sharpe")) is None:
        return Seen(
            False, "It has no sealed result, so it has no deflated Sharpe over DEV and SEALED."
        )
    trials = version.design.spec["company_trials"]
    shown = beside(deflated.value, least, 3)
    said = f"Deflated Sharpe is {shown}, against the company's {trials:,} trials."
    return Seen(deflated.value >= least, said, deflated.value, deflated)


def _benchmark(version: StrategyVersion, margin: float) -> Seen:
    own, naive = _result(version, "sharpe"), _result(version, "benchmark_sharpe")
    if own is None or naive is None or own.split != naive.split:
        return Seen(False, "Its Sharpe or its benchmark's could not be measured.")
    said = (
        f"On {own.split} its Sharpe is {number(own.value)}, and the benchmark's {number(naive.value)}: "
        f"a lead of {beside(own.value - naive.value, margin, 2)}."
    )
    return Seen(own.value > naive.value + margin, said, own.value - naive.value, own)


def _integrity(version: StrategyVersion, _: None) -> Seen:
    spec, objections, plan = (
        version.design.design,
        objections_to(version),
        version.strategy.desk.plan,
    )
    if critical := objections.filter(severity="CRITICAL", status="OPEN").first():
        return Seen(False, f"{critical.ref} is critical and open.", evidence=critical)
    if doubt := objections.filter(type="SURVIVORSHIP").exclude(status="RESOLVED_REJECTED").first():
        return Seen(False, f"{doubt.ref}, on survivorship, has not been rejected.", evidence=doubt)
    data = version.dataset.latest_version()
    if len(spec.symbols) > 1 and (left_out := set(data.delisted) - set(spec.symbols)):
        said = f"Its universe leaves out delisted symbols, such as {min(left_out)}."
        return Seen(False, said, evidence=data)
    paid = f"It paid {significant(spec.cost_bps)} bps"
    if plan is None or spec.cost_bps < plan.cost_bps:
        return Seen(False, f"{paid}, which is less than the desk now does.", evidence=plan)
    if not data.delisted:
        universe = "Its data has no delisted symbol, so survivorship could not be checked"
    elif len(spec.symbols) > 1:
        universe = f"It holds its data's {len(data.delisted)} delisted symbols"
    else:
        universe = "It trades one symbol, so survivorship was not checked"
    return Seen(True, f"No critical objection is open. {universe}. {paid}.", evidence=data)


def _replication(version: StrategyVersion, _: None) -> Seen:
    authors = [version.created_by_id, version.design.author_id]
    independent = version.design.replications.exclude(created_by__in=authors).exclude(outcome="")
    if held := independent.filter(outcome="REPLICATED").order_by("id").first():
        tally = f"{independent.filter(outcome='REPLICATED').count()} of {independent.count()}"
        return Seen(
            True,
            f"{tally} independent replications held, the first with {held.varied}.",
            evidence=held,
        )
    return Seen(False, "No replication by someone other than its authors has held.")


def _custody(version: StrategyVersion, _: None) -> Seen:
    design = version.design
    own = {"registration__hypothesis__version": version.pk, "window": design.dataset.window_id}
    queries, verdict = SealedQuery.objects.filter(**own).count(), design.verdict
    said = f"Sealed queries made: {queries}. Its verdict is {verdict.outcome.lower()}."
    return Seen(queries == 1 and verdict.outcome == "CONFIRMED", said, queries, verdict)


def _capacity(version: StrategyVersion, intended: float) -> Seen:
    if (capacity := _result(version, "capacity")) is None:
        return Seen(False, "Its prices have no volume, so its capacity is unknown.")
    return Seen(
        capacity.value >= intended,
        f"Its capacity is {beside(capacity.value, intended, 0)}.",
        capacity.value,
        capacity,
    )


CRITERIA = {
    "A": Gate(
        "Statistical Researcher",
        "Deflated Sharpe over DEV and SEALED is at least {}, against every trial of the company.",
        _statistical,
    ),
    "B": Gate(
        "Validation Researcher", "Its Sharpe exceeds its benchmark's by more than {}.", _benchmark
    ),
    "C": Gate(
        "Correlation Analyst", "Its correlation with every deployed version is under {}.", None
    ),
    "D": Gate(
        "Research Auditor",
        "No critical objection is open, it holds every delisted symbol that its data has, and its "
        "costs are at least the desk's.",
        _integrity,
    ),
    "E": Gate(
        "Replication Officer",
        "An independent replication with a declared variation held.",
        _replication,
    ),
    "F": Gate("Custodian", "Exactly one sealed query was made, and it passed.", _custody),
    "G": Gate("Capital Allocation Analyst", "Its capacity covers an allocation of {}.", _capacity),
}
