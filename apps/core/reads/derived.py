"""Facts that follow from the record, and so are computed on reading and never stored."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from apps.core.models import Entity

Derivation = Callable[[Any], Any]
_derivations: dict[type[Entity], list[Derivation]] = defaultdict(list)


def derived(*models: type[Entity]) -> Callable[[Derivation], Derivation]:
    """Show `function(entity)`, under the function's name, on the page and in the JSON."""

    def register(function: Derivation) -> Derivation:
        for model in models:
            _derivations[model].append(function)
        return function

    return register


def derived_facts(entity: Entity) -> dict[str, Any]:
    return {function.__name__: function(entity) for function in _derivations[type(entity)]}
