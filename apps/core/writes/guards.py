"""Checks that a higher app makes before any action: it lets it pass, refuses it, or holds it."""

from collections.abc import Callable
from typing import Any

from apps.core.models import Principal
from apps.core.refusals import Refused

HELD = "HELD_AT_CHECKPOINT"
Guard = Callable[[Principal, Any, Any], None]
_guards: list[Guard] = []


class Held(Refused):
    """Refused for now. `open` runs after the rollback, and gives the refusal to answer with."""

    def __init__(self, open: Callable[[], Refused]) -> None:
        super().__init__(HELD, "", "")
        self.open = open


def before_actions(guard: Guard) -> Guard:
    """Register `guard(actor, action, data)`. It runs in the action's transaction, and may raise."""
    _guards.append(guard)
    return guard


def check(actor: Principal, action: Any, data: Any) -> None:
    """Guards bind what is done under a charter. So no policy can stop the board from ending it."""
    by_role = {name for name in actor.group_names if not name.startswith("charter:")}
    if by_role.isdisjoint(action.scope[1].by.groups):
        held = None
        for guard in _guards:
            try:
                guard(actor, action, data)
            except Held as hold:  # Nobody should be asked about what another guard refuses.
                held = held or hold
        if held:
            raise held
