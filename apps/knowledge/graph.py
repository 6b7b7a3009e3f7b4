"""Which records are nodes, what surrounds one, and how much independent support it has."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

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
    panel(model, "knowledge/neighbourhood.html", last=True)(neighbourhood)


def node(entity: Entity) -> dict[str, Any]:
    described = DESCRIBE[type(entity)](entity)
    return {**vars(described), "origin": "INHERITED" if described.corpus else "COMPANY"}


class Support(NamedTuple):
    record: Record
    # What it rests on, and the reason why two supports that share that count once.
    origin: tuple[Any, str] | None = None
    # Why it does not count at all.
    unfit: str = ""
    # The nodes whose correlations are also its own.
    stands_for: tuple[int, ...] = ()


def supports_of(*entities: Entity) -> list[Support]:
    targets = [entity.pk for entity in entities]
    ids = Edge.objects.filter(target__in=targets, kind=Edge.Kind.SUPPORTS).values("source")
    retired = set(
        Lesson.objects.filter(pk__in=ids, retired_at__isnull=False).values_list("pk", flat=True)
    )
    records = Record.objects.filter(pk__in=ids).exclude(pk__in=targets).order_by("id")
    return [Support(record, unfit="it is retired" * (record.pk in retired)) for record in records]


def independent_support(entity: Entity) -> dict[str, Any]:
    return count_lines(supports_of(entity))


def count_lines(supports: list[Support]) -> dict[str, Any]:
    """Supports that share an origin or are correlated, directly or through each other, count once."""
    discounted = [
        {"support": each.record, "because": each.unfit} for each in supports if each.unfit
    ]
    fit = [each for each in supports if not each.unfit]
    line = list(range(len(fit)))

    def join(one: int, other: int, why: str) -> None:
        kept, merged = sorted((line[one], line[other]))
        if kept != merged:
            line[:] = [kept if first == merged else first for first in line]
            because = f"it counts with {fit[kept].record.ref}: {why}"
            discounted.append({"support": fit[merged].record, "because": because})

    origins: dict[Any, int] = {}
    for place, each in enumerate(fit):
        if each.origin:
            join(origins.setdefault(each.origin[0], place), place, each.origin[1])
    places = {
        pk: place for place, each in enumerate(fit) for pk in (each.record.pk, *each.stands_for)
    }
    strong = Q(weight__gt=CORRELATED_ABOVE) | Q(weight__lt=-CORRELATED_ABOVE)
    for edge in Edge.objects.filter(strong, source__in=places, target__in=places).order_by("id"):
        why = f"{edge.ref} states a correlation of {edge.weight:g}"
        join(places[edge.source_id], places[edge.target_id], why)
    return {"supports": len(supports), "independent": len(set(line)), "discounted": discounted}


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
