"""Evaluate a parsed formula over one symbol's bars."""

from collections.abc import Callable
from functools import lru_cache, reduce

import numpy as np
import pandas as pd

from apps.research.engine.formula import CONDITIONS, SERIES, Node

ROLLING = {"mean": "mean", "std": "std", "highest": "max", "lowest": "min"}
ELEMENTWISE: dict[str, Callable[..., np.ndarray]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    ">": np.greater,
    ">=": np.greater_equal,
    "<": np.less,
    "<=": np.less_equal,
    "and": lambda *each: reduce(np.logical_and, each),
    "or": lambda *each: reduce(np.logical_or, each),
    "not": np.logical_not,
    "negate": np.negative,
}
SHARED_SERIES_KEPT = 256


class Signals:
    def __init__(self, bars: pd.DataFrame) -> None:
        self.bars = bars
        self.value = lru_cache(SHARED_SERIES_KEPT)(self._value)

    def positions(self, condition: Node, *, short: bool) -> np.ndarray:
        """What is held over each bar: what the previous bar's close called for."""
        signal = self.value(condition)
        wanted = np.nan_to_num(2 * signal - 1 if short else signal)
        return np.concatenate([[0.0], wanted[:-1]])

    def _value(self, node: Node) -> np.ndarray:
        if node.operator in SERIES:
            return self.bars[node.operator].to_numpy(float)
        if node.operator == "number":
            return np.full(len(self.bars), node.number, float)
        operands = [self.value(each) for each in node.operands]
        if node.operator == "lag":
            return pd.Series(operands[0]).shift(int(node.number)).to_numpy()
        if node.operator in ROLLING:
            window = pd.Series(operands[0]).rolling(int(node.number))
            return getattr(window, ROLLING[node.operator])().to_numpy()
        with np.errstate(all="ignore"):
            result = ELEMENTWISE[node.operator](*operands)
        # Unknown stays unknown: a comparison with a missing value is neither true nor false.
        known = (
            np.isfinite(operands).all(axis=0)
            if node.operator in CONDITIONS
            else np.isfinite(result)
        )
        return np.where(known, result, np.nan)
