"""Run a registered spec over bars."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from apps.research.engine import formula, statistics
from apps.research.engine.signals import Signals
from apps.research.engine.verdict import Estimate

SPLITS = ("TRAIN", "DEV", "SEALED")
CURVE_POINTS = 1500


@dataclass
class Measured:
    cell: formula.Cell
    splits: dict[str, dict[str, Estimate]] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    # Why the question cannot be answered on these bars. Running it again would not help.
    failure: str = ""


class Backtest:
    def __init__(self, spec: dict[str, Any], bars: pd.DataFrame, seed: int) -> None:
        self.spec, self.seed = spec, seed
        window = {name: pd.Timestamp(time) for name, time in spec["window"].items()}
        bars = bars[(bars["symbol"] == spec["symbol"]) & (bars["time"] <= window["sealed_end"])]
        self.times, close = bars["time"], bars["close"].to_numpy()
        self.market = np.concatenate([[0.0], close[1:] / close[:-1] - 1])
        self.signals = Signals(bars)
        self.cells = formula.cells(spec["grid"])
        # Every cell is measured from the same bar, so a long window is not blamed for its wait.
        ready = 1 + max(formula.parse(spec["signal"], cell).warm_up for cell in self.cells)
        dev, sealed = self.times.searchsorted([window["dev_start"], window["sealed_start"]])
        bounds = (slice(ready, dev), slice(dev, sealed), slice(sealed, None))
        self.splits = dict(zip(SPLITS, bounds, strict=True))

    def returns(self, cell: formula.Cell) -> tuple[np.ndarray, np.ndarray]:
        """Each bar's return after costs, and the amount traded to hold its position."""
        condition = formula.parse(self.spec["signal"], cell)
        held = self.signals.positions(condition, short=self.spec["otherwise"] == "SHORT")
        traded = np.abs(np.diff(held, prepend=0.0))
        return held * self.market - traded * self.spec["cost_bps"] / 10_000, traded

    def open_run(self) -> Measured:
        """The whole grid on TRAIN and DEV. Only TRAIN has a say in which cell is judged."""
        grid = [{"cell": cell, **self._effects(cell)} for cell in self.cells]
        ranked = [row for row in grid if row["TRAIN"] is not None]
        best = max(ranked, key=lambda row: row["TRAIN"], default=grid[0])
        measured = self._measure(self.spec["primary"] or best["cell"], "TRAIN", "DEV")
        measured.details = {"grid": grid, "curve": self._curve(measured.cell)}
        return measured

    def sealed_run(self, cell: formula.Cell) -> Measured:
        """Figures only: a curve would give the sealed prices away."""
        return self._measure(cell, "SEALED")

    def _effects(self, cell: formula.Cell) -> dict[str, Any]:
        net, periods = self.returns(cell)[0], self.spec["periods_per_year"]
        return {
            name: statistics.effect(net[self.splits[name]], self.market[self.splits[name]], periods)
            for name in ("TRAIN", "DEV")
        }

    def _measure(self, cell: formula.Cell, *splits: str) -> Measured:
        net, traded = self.returns(cell)
        measured = Measured(cell)
        for name in splits:
            bars, seed = self.splits[name], [self.seed, SPLITS.index(name)]
            measured.splits[name] = statistics.estimates(
                net[bars], self.market[bars], traded[bars], self.spec["periods_per_year"], seed
            )
        if "effect" not in measured.splits[splits[-1]]:
            measured.failure = (
                f"On {splits[-1]} the position never changes, or the price never does, "
                "so nothing is left once the benchmark is removed."
            )
        return measured

    def _curve(self, cell: formula.Cell) -> dict[str, list]:
        bars = slice(self.splits["TRAIN"].start, self.splits["DEV"].stop)
        times = self.times.iloc[bars]
        kept = np.unique(np.linspace(0, len(times) - 1, CURVE_POINTS).astype(int))
        return {
            "time": times.iloc[kept].dt.strftime("%Y-%m-%dT%H:%M:%S").tolist(),
            "strategy": statistics.equity(self.returns(cell)[0][bars])[kept].round(6).tolist(),
            "benchmark": statistics.equity(self.market[bars])[kept].round(6).tolist(),
        }
