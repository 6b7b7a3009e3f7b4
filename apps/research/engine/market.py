"""Bars as arrays of assets by time. Nothing here depends on a later bar."""

from functools import cached_property

import bottleneck
import numpy as np
import pandas as pd

from apps.research.engine.formula import CALENDAR, PRICES

# With no price for longer than this, an asset has left the universe.
STALE_BARS = 10
LIQUIDITY_BARS = 20


class Market:
    def __init__(
        self, times: pd.DatetimeIndex, symbols: list[str], quoted: dict[str, np.ndarray]
    ) -> None:
        """`quoted` has NaN wherever an asset has no bar."""
        self.times, self.symbols, self._quoted = times, symbols, quoted
        self.has_bar = ~np.isnan(quoted["close"])
        self.is_complete = bool(self.has_bar.all())
        self.last_close = bottleneck.push(quoted["close"])
        self.listed = ~np.isnan(bottleneck.push(quoted["close"], STALE_BARS))
        self._series: dict[str, np.ndarray] = {}

    @classmethod
    def of(cls, bars: pd.DataFrame, symbols: list[str]) -> Market:
        """One symbol keeps its own calendar. Several share the whole dataset's."""
        if len(symbols) == 1:
            bars = bars[bars["symbol"] == symbols[0]]
        columns, times = pd.factorize(bars["time"], sort=True)
        rows = pd.Index(symbols).get_indexer(bars["symbol"])
        chosen = rows >= 0
        quoted = {name: np.full((len(symbols), len(times)), np.nan) for name in PRICES}
        for name, values in quoted.items():
            values[rows[chosen], columns[chosen]] = bars[name].to_numpy(float)[chosen]
        return cls(pd.DatetimeIndex(times), symbols, quoted)

    def series(self, name: str) -> np.ndarray:
        """On a bar that a listed asset misses, its prices stand still and its volume is zero."""
        if name not in self._series:
            if name in CALENDAR:
                dates = (
                    self.times.day_of_week + 1 if name == "weekday" else getattr(self.times, name)
                )
                values = dates.to_numpy(float)
            else:
                quoted = self._quoted.get(name, np.nan)
                values = np.where(self.has_bar, quoted, 0 if name == "volume" else self.last_close)
            self._series[name] = np.where(self.listed, values, np.nan)
        return self._series[name]

    @cached_property
    def next_growth(self) -> np.ndarray:
        """What one unit held from each close is worth at the next."""
        growth = np.ones_like(self.last_close)
        growth[:, :-1] = self.last_close[:, 1:] / self.last_close[:, :-1]
        return np.nan_to_num(growth, nan=1.0)

    @cached_property
    def next_return(self) -> np.ndarray:
        return self.next_growth - 1

    @cached_property
    def equal_shares(self) -> np.ndarray:
        return self.listed / np.maximum(self.listed.sum(axis=0), 1)

    @cached_property
    def benchmark(self) -> np.ndarray:
        """The return of holding every listed asset equally, at no cost."""
        return np.roll((self.equal_shares * self.next_return).sum(axis=0), 1)

    @cached_property
    def traded_value(self) -> np.ndarray:
        """Its recent mean for a bar. Unlimited for an asset that has shown no volume yet."""
        value = np.nan_to_num(self.series("close") * self.series("volume"))
        recent = bottleneck.move_mean(value, min(LIQUIDITY_BARS, len(self.times)), min_count=1)
        return np.where(np.maximum.accumulate(value, axis=1) > 0, np.maximum(recent, 0), np.inf)
