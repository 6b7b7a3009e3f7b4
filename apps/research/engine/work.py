"""What a child process does: bytes and a spec in, figures out."""

from collections.abc import Callable
from typing import Any, NamedTuple

import pandas as pd

from apps.research.engine.backtest import Backtest, Measured
from apps.research.engine.comparison import compare
from apps.research.engine.formula import Cell
from apps.research.engine.market import Market
from apps.research.engine.spec import Spec, narrowed
from apps.research.prices import bars
from apps.research.prices.reader import Hints, Prices, read_files

# A finer weight would say more about the sealed bars that warmed it up.
TARGET_DECIMALS = 4
Progress = Callable[[int, int], None]


class Given(NamedTuple):
    spec: dict[str, Any]
    bars: bytes
    seed: int
    cell: Cell | None = None

    def backtest(self) -> Backtest:
        spec = Spec(**self.spec)
        market = Market.of(bars.load(self.bars), spec.symbols)
        return Backtest(spec if self.cell is None else narrowed(spec, self.cell), market, self.seed)


def open_run(progress: Progress, design: Given) -> Measured:
    return design.backtest().open_run(progress)


def sealed_run(progress: Progress, design: Given) -> Measured:
    return design.backtest().sealed_run()


def comparison(progress: Progress, varied: Given, original: Given) -> Measured:
    return compare(varied.backtest(), original.backtest())


def latest_targets(progress: Progress, design: Given) -> tuple[str, dict[str, float]] | None:
    """The last FORWARD close at which the design trades, and the weights that it calls for."""
    backtest = design.backtest()
    market, trader = backtest.market, backtest.trader
    forward = trader.rebalances & (market.times > pd.Timestamp(backtest.spec.window["sealed_end"]))
    if not forward.any():
        return None
    bar = forward.nonzero()[0][-1]
    weights = trader.targets(backtest.spec.rules[0])[:, bar].round(TARGET_DECIMALS).tolist()
    return market.times[bar].isoformat(), {
        s: w for s, w in zip(market.symbols, weights, strict=True) if w
    }


def read_prices(progress: Progress, files: list[tuple[str, bytes]], hints: Hints) -> Prices:
    return read_files(files, hints)
