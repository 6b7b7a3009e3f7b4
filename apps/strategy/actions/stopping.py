"""Suspend or retire a version, or a whole strategy."""

from typing import Any

from apps.core.models import Principal
from apps.core.writes.actions import action
from apps.core.writes.conditions import can_become, when
from apps.core.writes.inputs import Input, Prose
from apps.strategy import lifecycle
from apps.strategy.actions.composing import OfVersion
from apps.strategy.models import Strategy, StrategyVersion
from apps.strategy.models.versions import DEPLOYED

STOP = "strategy.StrategyVersion:stop"


class StopVersion(OfVersion):
    reason: Prose


@action("Suspend", needs=STOP, on="version", requires=[can_become("SUSPENDED")])
def suspend_version(actor: Principal, data: StopVersion) -> StrategyVersion:
    """Take it out of every book, whose next cycle closes its positions. It does not come back."""
    return lifecycle.move(data.version, "SUSPENDED", data.reason, by=actor)


@action("Retire", needs=STOP, on="version", requires=[can_become("RETIRED")])
def retire_version(actor: Principal, data: StopVersion) -> StrategyVersion:
    """End it for good, with your reason. Any book that holds it closes its positions. With its last
    version, the strategy is retired too."""
    return lifecycle.move(data.version, "RETIRED", data.reason, by=actor)


class StopStrategy(Input):
    strategy: Strategy
    reason: Prose

    @classmethod
    def relies_on(cls, strategy: Strategy) -> dict[str, Any]:
        return {"latest_version": strategy.current_version and strategy.current_version.ref}


def _lock(_: Principal, strategy: Strategy) -> None:
    strategy.lock_with_versions()


def _stop_each(actor: Principal, data: StopStrategy, state: str) -> Strategy:
    for version in data.strategy.versions.order_by("n"):
        lifecycle.move_if_open(version, state, data.reason, by=actor)
    return data.strategy.lock()


IS_DEPLOYED = when(
    lambda _, strategy: strategy.effective_status in DEPLOYED,
    "Only a validated version can be suspended, and it has none. Retire it instead.",
)
IS_GOING = when(lambda _, strategy: strategy.revisable_version, "It is retired already.")


@action("Suspend the strategy", needs=STOP, on="strategy", requires=[IS_DEPLOYED], lock=_lock)
def suspend_strategy(actor: Principal, data: StopStrategy) -> Strategy:
    """Suspend each of its validated versions, so that books close their positions. Those do not come
    back, but a revision can be validated. Its other versions go on, in simulation books too."""
    return _stop_each(actor, data, "SUSPENDED")


@action("Retire the strategy", needs=STOP, on="strategy", requires=[IS_GOING], lock=_lock)
def retire_strategy(actor: Principal, data: StopStrategy) -> Strategy:
    """End every version of it for good, with your reason. Any book that holds one closes its positions."""
    return _stop_each(actor, data, "RETIRED")
