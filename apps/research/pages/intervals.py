"""Place effects' intervals and their registered bars on one shared scale."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from apps.research.models import Hypothesis, Result


@dataclass(frozen=True)
class Interval:
    """Positions are percentages of the drawing's width."""

    effect: Result
    minimum: float
    at: dict[str, str]
    ticks: list[tuple[str, str]]


def intervals(effects: list[tuple[Result, float]]) -> list[Interval]:
    ends = [0.0, *(x for effect, minimum in effects for x in (effect.low, effect.high, minimum))]
    step = next(s for s in (0.5, 1, 2, 5, 10, 100, 1e6, math.inf) if max(ends) - min(ends) <= 6 * s)
    first, last = math.floor(min(ends) / step), math.ceil(max(ends) / step)

    def place(value: float) -> str:
        return f"{5 + 90 * (value / step - first) / max(last - first, 1):.2f}%"

    ticks = [(place(n * step), f"{n * step:g}".replace("-", "−")) for n in range(first, last + 1)]
    return [
        Interval(
            effect,
            minimum,
            {
                "low": place(effect.low),
                "value": place(effect.value),
                "high": place(effect.high),
                "minimum": place(minimum),
                "zero": place(0),
            },
            ticks,
        )
        for effect, minimum in effects
    ]


def with_intervals(hypotheses: Iterable[Hypothesis]) -> list[tuple[Hypothesis, Interval | None]]:
    listed = list(hypotheses)
    effects = {
        h: (h.verdict.effect, h.minimum_effect) for h in listed if h.verdict and h.verdict.effect
    }
    drawn = dict(zip(effects, intervals(list(effects.values())), strict=True))
    return [(hypothesis, drawn.get(hypothesis)) for hypothesis in listed]
