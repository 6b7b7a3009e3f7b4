"""Evaluate parsed formulas over a market. NaN is an unknown number, and an unknown condition is
neither true nor false."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import lru_cache, reduce
from typing import Any

import bottleneck as bn
import numpy as np
import pandas as pd

from apps.research.engine.formula import CALENDAR, CONDITIONS, PRICES, Node
from apps.research.engine.market import Market

SHARED_BYTES_KEPT = 512 * 2**20
# Values that differ by less than this share of their size differ by rounding alone.
ROUNDING = 1e-11
Array = np.ndarray


def lag(x: Array, n: int, fill: Any = np.nan) -> Array:
    lagged = np.full_like(x, fill)
    lagged[..., n:] = x[..., : max(x.shape[-1] - n, 0)]
    return lagged


def last_true(condition: Array) -> Array:
    """For each bar, the latest one at which it held; -1 before the first."""
    return np.maximum.accumulate(np.where(condition, np.arange(condition.shape[-1]), -1), axis=-1)


def hold(start: Array, stop: Array) -> Array:
    """True from a start until the next stop. On one bar, the stop wins."""
    return last_true(start) > last_true(stop)


def _are_level(highest: Array, lowest: Array) -> Array:
    """Their spread is then a residue, which would turn them into huge z-scores."""
    return highest - lowest <= ROUNDING * abs(highest)


def _dispersion(x: Array) -> Array:
    spread = bn.nanstd(x, axis=0, ddof=1)
    return spread * ~_are_level(bn.nanmax(x, axis=0), bn.nanmin(x, axis=0))


def _std(x: Array, n: int) -> Array:
    flat = _are_level(bn.move_max(x, n), bn.move_min(x, n))
    return np.where(flat, 0.0, bn.move_std(x, n, ddof=1)) if n > 1 else x * np.nan


def _ema(x: Array, n: int) -> Array:
    smoothed = pd.DataFrame(x.T).ewm(span=n, adjust=False, min_periods=n, ignore_na=True).mean()
    return np.where(np.isnan(x), np.nan, smoothed.to_numpy().T)


def _rank(x: Array) -> Array:
    others = (~np.isnan(x)).sum(axis=0) - 1
    return (bn.nanrankdata(x, axis=0) - 1) / np.where(others > 0, others, np.nan)


def _place(x: Array) -> Array:
    """Ties go to the earlier symbol, so that `top(x, k)` holds k assets."""
    places = np.argsort(np.argsort(-x, axis=0, kind="stable"), axis=0) + 1.0
    return np.where(np.isnan(x), np.nan, places)


OVER_TIME: dict[str, Callable[[Array, int], Array]] = {
    "mean": bn.move_mean,
    "sum": bn.move_sum,
    "median": bn.move_median,
    "std": _std,
    "highest": bn.move_max,
    "lowest": bn.move_min,
    "ema": _ema,
    "percentile": lambda x, n: (bn.move_rank(x, n) + 1) / 2,
    "lag": lag,
}
ACROSS_ASSETS: dict[str, Callable[[Array], Array]] = {
    "rank": _rank,
    "place": _place,
    "average": lambda x: bn.nanmean(x, axis=0),
    "dispersion": _dispersion,
}
BAR_BY_BAR: dict[str, Callable[..., Array]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "abs": np.abs,
    "sign": np.sign,
    "log": np.log,
    "sqrt": np.sqrt,
    "min": np.minimum,
    "max": np.maximum,
    "where": lambda condition, x, y: np.where(
        np.isnan(condition), np.nan, np.where(condition, x, y)
    ),
    "only": lambda x, condition: np.where(condition == 1, x, np.nan),
}
# Each comparison, and its opposite. Neither holds of NaN.
COMPARISONS: dict[str, tuple[Callable[..., Array], Callable[..., Array]]] = {
    ">": (np.greater, np.less_equal),
    ">=": (np.greater_equal, np.less),
    "<": (np.less, np.greater_equal),
    "<=": (np.less_equal, np.greater),
    "==": (np.equal, lambda x, y: (x < y) | (x > y)),
    "!=": (lambda x, y: (x < y) | (x > y), np.equal),
}


class Evaluator:
    """Keeps the value of each node that more than one formula or cell needs."""

    def __init__(self, market: Market, roots: Iterable[Node]) -> None:
        self.market, self.shape = market, market.listed.shape
        self._shared = _shared(roots)
        kept = max(SHARED_BYTES_KEPT // max(market.last_close.nbytes, 1), 8)
        self._kept_number, self._kept_truth = (
            lru_cache(kept)(self._number),
            lru_cache(kept)(self._is),
        )

    def number(self, node: Node) -> Array:
        return (self._kept_number if node in self._shared else self._number)(node)

    def is_true(self, node: Node, truth: bool = True) -> Array:
        """Where the condition is known to have this truth."""
        return (self._kept_truth if node in self._shared else self._is)(node, truth)

    def _is(self, node: Node, truth: bool) -> Array:
        name, operands = node.operator, node.operands
        if name in COMPARISONS:
            return COMPARISONS[name][not truth](*map(self.number, operands))
        if name == "not":
            return self.is_true(operands[0], not truth)
        if name in ("and", "or"):
            join = np.logical_and if (name == "and") == truth else np.logical_or
            return reduce(join, (self.is_true(each, truth) for each in operands))
        if name == "hold":
            start, stop = operands
            begun = last_true(self.is_true(start) | self.is_true(start, False)) >= 0
            return begun & (hold(self.is_true(start), self.is_true(stop)) == truth)
        return self.number(node) == truth

    def _number(self, node: Node) -> Array:
        name = node.operator
        if name in (*PRICES, *CALENDAR):
            return self.market.series(name)
        if name == "number":
            return np.broadcast_to(node.constant, self.shape)
        if name in CONDITIONS:
            return np.select([self.is_true(node), self.is_true(node, False)], [1.0, 0.0], np.nan)
        operands = [self.number(each) for each in node.operands]
        if name == "of":
            return np.broadcast_to(
                operands[0][self.market.symbols.index(node.constant)], self.shape
            )
        if name in ACROSS_ASSETS:
            among_listed = np.where(self.market.listed, operands[0], np.nan)
            return np.broadcast_to(ACROSS_ASSETS[name](among_listed), self.shape)
        if name in OVER_TIME:
            if node.constant > self.shape[1]:
                return np.full(self.shape, np.nan)
            return OVER_TIME[name](np.ascontiguousarray(operands[0]), int(node.constant))
        with np.errstate(all="ignore"):
            result = BAR_BY_BAR[name](*operands)
        result[np.isinf(result)] = np.nan
        return result


def _shared(roots: Iterable[Node]) -> set[Node]:
    users: Counter[Node] = Counter()
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        users[node] += 1
        if users[node] == 1:
            waiting += node.operands
    return {node for node, count in users.items() if count > 1}
