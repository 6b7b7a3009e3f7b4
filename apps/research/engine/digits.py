"""Write figures for people."""

from collections.abc import Callable, Iterable
from decimal import Decimal

FEWEST, MOST = 2, 8


def enough(gaps: Callable[..., Iterable[float]], *figures: float) -> int:
    """The fewest decimals at which each of `gaps(*figures)` keeps its sign, so that a reader who
    compares the rounded figures comes to the same ruling."""

    def signs(values: Iterable[float]) -> list[int]:
        return [(gap > 0) - (gap < 0) for gap in gaps(*values)]

    exact = signs(figures)
    fitting = (n for n in range(FEWEST, MOST) if signs(round(x, n) for x in figures) == exact)
    return next(fitting, MOST)


def apart(bar: float, *figures: float) -> int:
    """The fewest decimals that show on which side of the bar each figure lies."""
    return enough(lambda bar, *figures: [each - bar for each in figures], bar, *figures)


def written(value: float) -> str:
    """As it would be typed: without an exponent or trailing zeros."""
    return f"{Decimal(f'{value:z.12g}'):f}"
