"""Evaluate a version's gates. Runs in a worker, since gate C needs the engine."""

from apps.core.acting import software_writes
from apps.core.actions.notices import notify
from apps.core.models import Principal
from apps.research import runner
from apps.strategy import gates, lifecycle
from apps.strategy.gates import CRITERIA, Seen
from apps.strategy.models import StrategyVersion
from apps.strategy.models.gates import beside


def evaluate(version: StrategyVersion, asked_by: Principal) -> None:
    rivals = list(gates.rivals_of(version))
    measured = runner.history([each.design for each in (version, *rivals)]) if rivals else None
    with software_writes("evaluate_gates"):
        version.lock()
        if list(gates.rivals_of(version)) != rivals:
            raise RuntimeError("A version was promoted meanwhile. The job will be tried again.")
        passed = 0
        for gate in version.gates.order_by("gate"):
            observe = CRITERIA[gate.gate].observe
            seen = (
                observe(version, gate.threshold)
                if observe
                else _independence(rivals, measured, gate.threshold or 0)
            )
            evidence = seen.evidence and seen.evidence.record
            gate.evaluations.create(**{**seen._asdict(), "evidence": evidence}, asked_by=asked_by)
            passed += seen.passed
        lifecycle.move_if_open(version, "UNDER_REVIEW", by=asked_by)
        notify(asked_by.pk, version, f"{version} passes {passed} of 7 gates.")


def _independence(rivals: list[StrategyVersion], measured: dict | None, bound: float) -> Seen:
    if measured is None:
        return Seen(True, "No other strategy is deployed.")
    report = runner.keep_history(measured, "correlations.json")
    pairs = list(zip(measured["correlation"][0][1:], rivals, strict=True))
    for rival in (rival for correlation, rival in pairs if correlation is None):
        return Seen(
            False, f"It shares too few open bars with {rival.ref} to be compared.", evidence=report
        )
    highest, rival = max(pairs, key=lambda pair: pair[0])
    return Seen(
        highest < bound,
        f"Its highest correlation is {beside(highest, bound, 2)}, with {rival.ref}.",
        highest,
        report,
    )
