"""Which records are nodes, what surrounds one, and how much independent support it has."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q

from apps.core.models import Entity, Record
from apps.core.reads.derived import derived
from apps.core.reads.panels import panel
from apps.knowledge.models import Edge, Lesson

CORRELATED_ABOVE = 0.7
NEIGHBOURS_DRAWN = 10


@dataclass(frozen=True)
class Node:
    kind: str
    label: str
    family: str = ""
    desk: Any = None
    # What became of it, in its own words.
    outcome: str = ""
    # The corpus's name, for what the company inherited rather than established.
    corpus: str = ""


DESCRIBE: dict[type[Entity], Callable[[Any], Node]] = {}
PRIOR_ART: list[type[Entity]] = []


def node_kind(
    model: type[Entity], describe: Callable[[Any], Node], *, prior_art: bool = False
) -> None:
    DESCRIBE[model] = describe
    PRIOR_ART.extend([model] * prior_art)
    derived(model, shown=False)(node)
    derived(model, shown=False)(independent_support)
    panel(model, "knowledge/neighbourhood.html")(neighbourhood)


def node(entity: Entity) -> dict[str, Any]:
    described = DESCRIBE[type(entity)](entity)
    return {**vars(described), "origin": "INHERITED" if described.corpus else "COMPANY"}


def independent_support(entity: Entity) -> dict[str, Any]:
    """Supports that are correlated, directly or through each other, count once."""
    ids = Edge.objects.filter(target=entity.pk, kind=Edge.Kind.SUPPORTS).values("source")
    supports = Record.objects.filter(pk__in=ids).in_bulk()
    retired = set(
        Lesson.objects.filter(pk__in=ids, retired_at__isnull=False).values_list("pk", flat=True)
    )
    discounted = [{"support": supports[pk], "because": "it is retired"} for pk in sorted(retired)]
    line = {pk: pk for pk in supports.keys() - retired}
    strong = Q(weight__gt=CORRELATED_ABOVE) | Q(weight__lt=-CORRELATED_ABOVE)
    for edge in Edge.objects.filter(strong, source__in=line, target__in=line).order_by("id"):
        kept, merged = sorted((line[edge.source_id], line[edge.target_id]))
        if kept != merged:
            line = {pk: kept if first == merged else first for pk, first in line.items()}
            why = f"it counts with {supports[kept].ref}: {edge.ref} states a correlation of {edge.weight:g}"
            discounted.append({"support": supports[merged], "because": why})
    return {
        "supports": len(supports),
        "independent": len(set(line.values())),
        "discounted": discounted,
    }


def neighbourhood(request: Any, entity: Entity) -> dict[str, Any] | None:
    touching = Edge.visible_to(request.user).filter(Q(source=entity.pk) | Q(target=entity.pk))
    edges = list(touching.select_related("source", "target").order_by("-id")[:200])
    if not edges:
        return None
    by_neighbour: dict[Record, list[Edge]] = {}
    for edge in edges:
        by_neighbour.setdefault(
            edge.target if edge.source_id == entity.pk else edge.source, []
        ).append(edge)
    drawn = list(by_neighbour.items())[:NEIGHBOURS_DRAWN]
    rows = math.ceil(len(drawn) / 2)
    height = 70 * rows + 10
    spokes = [
        {
            "record": record,
            "edge": joining[0],
            "points_in": joining[0].target_id == entity.pk,
            "more": len(joining) - 1,
            "left": number % 2 == 0,
            "y": 40 + 70 * (number // 2),
        }
        for number, (record, joining) in enumerate(drawn)
    ]
    return {
        "spokes": spokes,
        "height": height,
        "middle": height // 2,
        "left_out": len(by_neighbour) - len(drawn),
        "support": independent_support(entity),
    }
