"""The runtime moves versions, and notes each move in their lineage."""

from typing import Any

from apps.core.acting import acting_as
from apps.core.jobs import defer
from apps.core.models import Entity, Principal
from apps.research.models import Hypothesis, Run
from apps.strategy.models import Lineage, Strategy, StrategyVersion
from apps.strategy.models.versions import MOVES, STOPPED

PORTED_BY = {"CONFIRMED": "PORTED", "REFUTED": "REFUTED_HERE", "INCONCLUSIVE": "UNPROVEN"}


def move(
    version: StrategyVersion,
    state: str,
    reason: str = "",
    *,
    by: Principal | None = None,
    because: Entity | None = None,
    **columns: Any,
) -> StrategyVersion:
    with acting_as("runtime"):
        version.update(state=state, reason=reason, **columns)
        detail = f"{version.get_state_display()}. {reason}".strip()
        note(version, Lineage.Act.MOVED, detail, by, because)
        Strategy.objects.filter(current_version=version).update(state=state)
    if state in STOPPED:
        defer("withdraw_version", version=version.pk)
    return version


def move_if_open(version: StrategyVersion, state: str, reason: str = "", **more: Any) -> None:
    if state in MOVES.get(version.lock().state, "").split():
        move(version, state, reason, **more)


def note(
    version: StrategyVersion,
    act: str,
    detail: str,
    by: Principal | None,
    because: Entity | None = None,
) -> None:
    with acting_as("runtime"):
        version.lineage.create(
            act=act, detail=detail, author=by, because=because.record if because else None
        )


def follow_verdict(run: Run) -> None:
    """A verdict, or its demotion, moves the version on its own desk and its portability elsewhere."""
    if (tested := run.registration.hypothesis.version_id) is None:
        return
    hypothesis = Hypothesis.objects.get(pk=run.registration.hypothesis_id)
    version, verdict = StrategyVersion.objects.get(pk=tested), hypothesis.verdict
    if verdict is None:
        return
    if hypothesis.desk_id != version.strategy.desk_id:
        evidence = verdict.effect.run if verdict.effect else None
        row = version.portability.get(desk=hypothesis.desk_id)
        row.update(status=PORTED_BY[verdict.outcome], reason=verdict.reason, evidence=evidence)
    elif verdict.outcome == "CONFIRMED":
        move_if_open(version, "PROMISING", because=verdict)
    else:
        ending = "SUSPENDED" if version.lock().is_validated else "REJECTED"
        move_if_open(
            version, ending, f"{verdict.get_outcome_display()}: {verdict.reason}", because=verdict
        )
