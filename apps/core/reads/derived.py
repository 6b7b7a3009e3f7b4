"""Facts that follow from the record, and so are computed on reading and never stored."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from apps.core.models import Entity

Derivation = Callable[[Any], Any]
_derivations: dict[type[Entity], list[tuple[Derivation, bool]]] = defaultdict(list)


def derived(*models: type[Entity], shown: bool = True) -> Callable[[Derivation], Derivation]:
    """Put `function(entity)` in the record's JSON under the function's name, and among the facts
    on its page unless a panel shows it instead."""

    def register(function: Derivation) -> Derivation:
        for model in models:
            _derivations[model].append((function, shown))
        return function

    return register


def derived_facts(entity: Entity, *, for_page: bool = False) -> dict[str, Any]:
    wanted = (function for function, shown in _derivations[type(entity)] if shown or not for_page)
    return {function.__name__: function(entity) for function in wanted}
