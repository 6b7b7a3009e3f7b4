"""The floor plan: a room for each department, the desks in the hall, the boardroom and the graveyard."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db.models import Count

from apps.core.models import Principal
from apps.org.models import Department, Desk, Meeting
from apps.org.pages.structure import holders_by_department
from apps.research.models import Hypothesis
from apps.research.models.hypotheses import UNDER_WAY

MOST_SEATS, SEAT_PITCH = 7, 19
# What fits between two walls, in the widest of the usual fonts.
NAME_CHARACTERS, STATE_CHARACTERS = 16, 20
# A room takes the colour of the first of these that anyone in it is.
TELLING_STATES = ("BLOCKED", "SUSPENDED", "WORKING", "IN_MEETING")


class Box(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    # The wall that has the door: top, bottom, left or right.
    door: str = ""

    @property
    def doorway(self) -> str:
        """The transform that puts a door, drawn opening downwards from the origin, on its wall."""
        x, y, turn = {
            "top": (self.width - 22, 0, 180),
            "bottom": (self.width - 22, self.height, 0),
            "left": (0, self.height // 2, 90),
            "right": (self.width, self.height // 2, -90),
        }[self.door]
        return f"translate({x} {y}) rotate({turn})"


def plans(reader: Principal, counts: dict[str, int]) -> dict[str, Any]:
    """Drawn twice, since a wide building cannot be read on a phone."""
    departments, desks = _departments(reader), _desks(reader)
    before_the_board = Meeting.visible_to(reader).filter(type="BOARD", ended_at=None).count()
    graves = {name: counts[name] for name in ("REFUTED", "INCONCLUSIVE", "UNTESTED")}
    return {
        "before_the_board": before_the_board,
        "graves": [
            (name, count, range(0, 14 * min(count, 8), 14)) for name, count in graves.items()
        ],
        "layouts": {"wide": _wide(departments, desks), "narrow": _narrow(departments, desks)},
    }


def _wide(departments: list[Any], desks: list[Any]) -> dict[str, Any]:
    across = math.ceil(len(departments) / 2)
    north = _grid(Box(150, 0, 850, 104, "bottom"), across, across)
    south = _grid(Box(150, 204, 850, 104, "top"), len(departments) - across, across)
    return {
        "building": Box(0, 0, 1160, 308),
        "board": Box(0, 0, 150, 308, "right"),
        "graveyard": Box(1000, 0, 160, 308, "left"),
        "departments": list(zip(departments, [*north, *south], strict=True)),
        "desks": list(
            zip(desks, _grid(Box(174, 128, 806, 52), len(desks), len(desks), 8), strict=True)
        ),
    }


def _narrow(departments: list[Any], desks: list[Any]) -> dict[str, Any]:
    hall, rooms = math.ceil(len(desks) / 3) * 60 + 28, math.ceil(len(departments) / 2) * 100
    boxes = [
        box._replace(x=202 * (n % 2), width=158, door=("right", "left")[n % 2])
        for n, box in enumerate(_grid(Box(0, 196 + hall, 360, rooms), len(departments), 2))
    ]
    return {
        "building": Box(0, 0, 360, 196 + hall + rooms),
        "board": Box(0, 0, 180, 196, "bottom"),
        "graveyard": Box(180, 0, 180, 196, "bottom"),
        "departments": list(zip(departments, boxes, strict=True)),
        "desks": list(
            zip(desks, _grid(Box(10, 220, 340, hall - 36), len(desks), 3, 8), strict=True)
        ),
    }


def _grid(area: Box, count: int, across: int, gap: int = 0) -> Iterator[Box]:
    width = (area.width + gap) // max(across, 1)
    height = (area.height + gap) // max(math.ceil(count / max(across, 1)), 1)
    for row, column in (divmod(n, across) for n in range(count)):
        yield Box(
            area.x + column * width, area.y + row * height, width - gap, height - gap, area.door
        )


def _departments(reader: Principal) -> list[dict[str, Any]]:
    inside = holders_by_department()
    return [
        _room(
            each,
            [
                {"name": who.name, "kind": who.kind, "state": state}
                for who, state, _ in inside[each.pk]
            ],
        )
        for each in Department.visible_to(reader).order_by("id")
    ]


def _room(department: Department, holders: list[dict[str, Any]]) -> dict[str, Any]:
    tally = Counter(each["state"] for each in holders if each["kind"] == "AGENT")
    notable = [state for state in TELLING_STATES if tally[state]] or list(tally)
    words = [f"{tally[state]} {state.replace('_', ' ').lower()}" for state in notable[:2]]
    both = ", ".join(words)
    by_activity = sorted(holders, key=lambda each: each["state"] not in TELLING_STATES)
    return {
        "department": department,
        "lines": textwrap.wrap(department.name, NAME_CHARACTERS),
        "seats": [{**each, "x": n * SEAT_PITCH} for n, each in enumerate(by_activity[:MOST_SEATS])],
        "status": next((state for state in TELLING_STATES if tally[state]), ""),
        "words": (both if len(both) <= STATE_CHARACTERS else words[0]) or "No agent",
    }


def _desks(reader: Principal) -> list[dict[str, Any]]:
    testing = Hypothesis.visible_to(reader).filter(state__in=UNDER_WAY)
    counts = dict(testing.values_list("desk").annotate(Count("id")))
    return [
        {"desk": desk, "testing": counts.get(desk.pk, 0)}
        for desk in Desk.visible_to(reader).order_by("id")
    ]
