"""Let an app add a section to any record's page, a lower app's included."""

from collections import defaultdict
from collections.abc import Callable
from typing import Any

from django.http import HttpRequest
from django.template.loader import render_to_string

from apps.core.models import Entity

Panel = Callable[[Any, Any], dict[str, Any] | None]
_panels: dict[type, list[tuple[int, str, Panel]]] = defaultdict(list)


def panel[P: Panel](
    model: Any, template: str, *, first: bool = False, last: bool = False
) -> Callable[[P], P]:
    """Register `function(request, entity)`. It returns the context, or None to show nothing.
    A panel for `Entity` is on every record's page. One that is `first` tells of trouble, and one
    that is `last` is an aside."""

    def register(function: P) -> P:
        _panels[model].append((last - first, template, function))
        return function

    return register


def render_panels(request: HttpRequest, entity: Entity) -> list[str]:
    registered = sorted((*_panels[type(entity)], *_panels[Entity]), key=lambda each: each[0])
    contexts = ((template, build(request, entity)) for _, template, build in registered)
    return [
        render_to_string(template, {"entity": entity, **context}, request)
        for template, context in contexts
        if context is not None
    ]
