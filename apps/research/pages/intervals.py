"""Place effects' intervals and their registered bars on one shared scale."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from apps.core.reads.cells import significant
from apps.research.engine import digits
from apps.research.models import Hypothesis, Result


@dataclass(frozen=True)
class Interval:
    """Positions are percentages of the drawing's width."""

    effect: Result
    minimum: float
    at: dict[str, str]
    ticks: list[tuple[str, str]]

    @property
    def decimals(self) -> int:
        return digits.apart(self.minimum, self.effect.value, self.effect.low, self.effect.high)


class Mark(NamedTuple):
    effect: Result
    minimum: float
    # The standard errors that confirm. Only a sealed effect is held to them.
    bar: float | None = None

    @property
    def places(self) -> dict[str, float]:
        effect = self.effect
        ends = {"low": effect.low, "value": effect.value, "high": effect.high}
        if self.bar and effect.split == "SEALED":
            ends["needed"] = self.bar * (effect.standard_error or 0)
        return {**ends, "minimum": self.minimum, "zero": 0}


def intervals(marks: list[Mark]) -> list[Interval]:
    ends = [0.0, *(x for mark in marks for x in mark.places.values())]
    step = next(s for s in (0.5, 1, 2, 5, 10, 100, 1e6, math.inf) if max(ends) - min(ends) <= 6 * s)
    first, last = math.floor(min(ends) / step), math.ceil(max(ends) / step)

    def place(value: float) -> str:
        return f"{5 + 90 * (value / step - first) / max(last - first, 1):.2f}%"

    ticks = [(place(n * step), significant(n * step)) for n in range(first, last + 1)]
    return [
        Interval(
            mark.effect, mark.minimum, {name: place(x) for name, x in mark.places.items()}, ticks
        )
        for mark in marks
    ]


def with_intervals(hypotheses: Iterable[Hypothesis]) -> list[tuple[Hypothesis, Interval | None]]:
    listed = list(hypotheses)
    effects = {
        h: Mark(h.verdict.effect, h.minimum_effect, h.verdict.bar)
        for h in listed
        if h.verdict and h.verdict.effect
    }
    drawn = dict(zip(effects, intervals(list(effects.values())), strict=True))
    return [(hypothesis, drawn.get(hypothesis)) for hypothesis in listed]
