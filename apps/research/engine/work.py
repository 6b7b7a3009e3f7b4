"""What a child process does: bytes and a spec in, figures out."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple

from apps.research.engine import forward
from apps.research.engine.backtest import Answered, Backtest, Measured
from apps.research.engine.comparison import compare
from apps.research.engine.formula import Cell
from apps.research.engine.market import Market
from apps.research.engine.spec import Spec, narrowed
from apps.research.prices import bars
from apps.research.prices.reader import Hints, Prices, read_files

Progress = Callable[[int, int], None]


_table = lru_cache(2)(bars.load)


@lru_cache(2)
def _market(content: bytes, symbols: tuple[str, ...]) -> Market:
    return Market.of(_table(content), list(symbols))


class Given(NamedTuple):
    spec: dict[str, Any]
    bars: bytes
    seed: int
    cell: Cell | None = None

    def backtest(self) -> Backtest:
        spec = Spec(**self.spec)
        market = _market(self.bars, tuple(spec.symbols))
        return Backtest(spec if self.cell is None else narrowed(spec, self.cell), market, self.seed)


def open_run(progress: Progress, design: Given) -> Measured:
    return design.backtest().open_run(progress)


def sealed_run(progress: Progress, design: Given, earlier: list[tuple[Given, bool]]) -> Measured:
    return design.backtest().sealed_run(
        Answered(each.backtest(), cleared) for each, cleared in earlier
    )


def comparison(progress: Progress, varied: Given, original: Given) -> Measured:
    return compare(varied.backtest(), original.backtest())


def latest_targets(progress: Progress, design: Given) -> tuple[str, dict[str, float]] | None:
    """The last FORWARD close at which the design trades, and the weights that it calls for."""
    backtest = design.backtest()
    bar = int(backtest.trader.decides.nonzero()[0][-1])
    if bar < forward.first_forward_bar(backtest):
        return None
    return backtest.market.times[bar].isoformat(), forward.targets_at(backtest, bar)


def walk_forward(
    progress: Progress, design: Given, earlier: Given | None, scales: dict[str, float], span: tuple
) -> forward.Forward:
    return forward.walk(design.backtest(), earlier.backtest() if earlier else None, scales, *span)


def history(progress: Progress, designs: list[Given], weights: list[float]) -> dict[str, Any]:
    return forward.history([each.backtest() for each in designs], weights)


def read_prices(progress: Progress, files: list[tuple[str, bytes]], hints: Hints) -> Prices:
    return read_files(files, hints)
