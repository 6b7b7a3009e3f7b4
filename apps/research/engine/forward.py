"""What books need of a design: its FORWARD bars, and its returns on the open ones."""

from datetime import datetime
from typing import Any, NamedTuple

import bottleneck
import numpy as np
import pandas as pd

from apps.research.engine import statistics
from apps.research.engine.backtest import CURVE_POINTS, DECIMALS, Backtest
from apps.research.engine.formula import PRICES, Node
from apps.research.engine.operators import ACROSS_ASSETS, Array, last_true
from apps.research.engine.positions import Trader
from apps.research.engine.verdict import FEWEST_BARS

# A finer weight would say more about the sealed bars that warmed it up.
TARGET_DECIMALS = 4
# The powers of two by which a size that reads sealed bars may differ from its usual one.
FEWEST_DOUBLINGS, MOST_DOUBLINGS = -2, 1
# What a fill can record to twelve digits.
LOWEST_PRICE, HIGHEST_PRICE = 1e-12, 1e17
# Enough for a median that rounding and a few corrections do not move.
BARS_COMPARED = 20


class Bar(NamedTuple):
    # As text, so that they become decimals without a float's tail.
    prices: dict[str, str]
    tradable: list[str]
    delisted: list[str]
    backtest_return: float


class Forward(NamedTuple):
    bars: dict[datetime, Bar]
    # The closes at which the design asks for trades, and what it asks for at the last bar.
    decides: set[datetime]
    targets: dict[str, float]
    scales: dict[str, float]


class DiscreetTrader(Trader):
    """While a formula looks back to sealed bars, its score gives only an order and its size only a
    few steps. Otherwise the targets would spell out the sealed closes, one for each new bar."""

    def __init__(self, backtest: Backtest) -> None:
        super().__init__(backtest.spec, backtest.market)
        self.first_forward, self.open_bars = (
            first_forward_bar(backtest),
            backtest.splits["DEV"].stop,
        )

    def _scores(self, signal: Node) -> Array:
        scores = super()._scores(signal)
        order = ACROSS_ASSETS["rank"](np.where(self.market.listed, scores, np.nan))
        return np.where(self._reads_sealed(signal), order, scores)

    @np.errstate(all="ignore")
    def _sizes(self, sizing: Node) -> Array:
        sizes = super()._sizes(sizing)
        known = abs(sizes[:, : self.open_bars])
        own = pd.DataFrame(np.where(known > 0, known, np.nan)).median(axis="columns")
        usual = own.fillna(own.median() if own.notna().any() else 1).to_numpy()[:, None]
        doublings = np.log2(abs(sizes) / usual).round().clip(max=MOST_DOUBLINGS)
        stepped = np.sign(sizes) * usual * 2**doublings * (doublings >= FEWEST_DOUBLINGS)
        return np.where(self._reads_sealed(sizing), stepped, sizes)

    def _reads_sealed(self, formula: Node) -> Array:
        market, bars = self.market, np.arange(len(self.market.times))
        is_sealed = (market.listed & ~_is_priced(market.has_bar, self.first_forward)).any(axis=0)
        reaches = bars <= last_true(is_sealed) + formula.warm_up
        return reaches & (bars >= self.first_forward) & bool(formula.uses & {*PRICES})


def _is_priced(has_bar: Array, first_forward: int) -> Array:
    """A symbol's last close is a sealed one until it has had a FORWARD bar."""
    return last_true(has_bar) >= first_forward


def targets_at(backtest: Backtest, bar: int) -> dict[str, float]:
    # Toward zero, so that rounding never takes them over a limit.
    weights = DiscreetTrader(backtest).targets(backtest.spec.rules[0])[:, bar] * 10**TARGET_DECIMALS
    cut = (np.trunc(weights.round(6)) / 10**TARGET_DECIMALS).tolist()
    return {
        symbol: weight
        for symbol, weight in zip(backtest.market.symbols, cut, strict=True)
        if weight
    }


def first_forward_bar(backtest: Backtest) -> int:
    return int(
        backtest.market.times.searchsorted(
            pd.Timestamp(backtest.spec.window["sealed_end"]), "right"
        )
    )


@np.errstate(all="ignore")
def walk(
    backtest: Backtest,
    earlier: Backtest | None,
    scales: dict[str, float],
    since: datetime,
    after: datetime | None,
    until: datetime,
) -> Forward:
    """The bars after `after`, or else the last one. The backtest starts flat at `since`, as the book
    did. `earlier` has the prices with which the book was marked at `after`, if they have changed."""
    market, trader, times = backtest.market, backtest.trader, backtest.market.times
    first, end = first_forward_bar(backtest), int(times.searchsorted(until, "right"))
    start = max(int(times.searchsorted(after, "right")) if after else end - 1, first)
    held = _held(backtest, since)
    net = trader.returns(held)[0]
    if earlier and after:
        old_scales, scales = scales, rescaled(earlier, backtest, after, scales)
        if start < end:
            # The book's next return runs from the closes that it saw, so the backtest's does too.
            marked = earlier.market.times.searchsorted(after, "right") - 1
            moves = (
                _closes(backtest, scales)[:, start] / _closes(earlier, old_scales)[:, marked] - 1
            )
            net[start] += _held(earlier, since)[:, marked] @ np.nan_to_num(
                moves, posinf=0, neginf=0
            )
            net[start] -= held[:, start - 1] @ market.next_return[:, start - 1]
    is_priced, closes = _is_priced(market.has_bar, first), _closes(backtest, scales)
    can_trade = is_priced & (market.has_bar | ~market.listed) & trader.open_days
    can_trade &= (closes >= LOWEST_PRICE) & (closes < HIGHEST_PRICE)
    symbols = np.array(market.symbols)
    bars = {
        times[bar].to_pydatetime(): Bar(
            {
                market.symbols[row]: f"{closes[row, bar]:.12g}"
                for row in np.flatnonzero(is_priced[:, bar])
            },
            symbols[can_trade[:, bar]].tolist(),
            symbols[~market.listed[:, bar]].tolist(),
            float(np.nan_to_num(net[bar], posinf=0)),
        )
        for bar in range(start, end)
    }
    decides = {times[bar].to_pydatetime() for bar in range(start, end) if trader.decides[bar]}
    return Forward(bars, decides, targets_at(backtest, end - 1) if bars else {}, scales)


def _held(backtest: Backtest, since: datetime) -> Array:
    first = int(backtest.market.times.searchsorted(since))
    return DiscreetTrader(backtest).held(backtest.spec.rules[0], since=first)


def _closes(backtest: Backtest, scales: dict[str, float]) -> Array:
    market = backtest.market
    return market.last_close * np.array([scales.get(each, 1) for each in market.symbols])[:, None]


@np.errstate(all="ignore")
def rescaled(
    was: Backtest, now: Backtest, marked: datetime, scales: dict[str, float]
) -> dict[str, float]:
    """A split or a dividend moves every past close alike, but for rounding, and is no profit or
    loss. A correction leaves most of the history where it was, and is left to count."""
    times = was.market.times[was.market.times <= marked].intersection(now.market.times)
    bars = was.market.times.get_indexer(times)
    old, new = (
        was.market.last_close[:, bars],
        now.market.last_close[:, now.market.times.get_indexer(times)],
    )
    moves = np.log(old / new)
    moves[np.isinf(moves)] = np.nan
    # A scale is shown, so it is measured on FORWARD bars alone.
    is_forward = _is_priced(was.market.has_bar, first_forward_bar(was))[:, bars]
    recent = bottleneck.nanmedian(np.where(is_forward, moves, np.nan)[:, -BARS_COMPARED:], axis=1)
    moved = abs(recent) > 1e-9
    for move in (bottleneck.nanmedian(moves, axis=1), moves[:, -1]):
        moved &= abs(move - recent) < abs(move)
    symbols = now.market.symbols
    return {
        **scales,
        **{
            symbols[row]: scales.get(symbols[row], 1) * float(np.exp(recent[row]))
            for row in np.flatnonzero(moved)
        },
    }


@np.errstate(all="ignore")
def history(backtests: list[Backtest], weights: list[float]) -> dict[str, Any]:
    """On TRAIN and DEV: the designs' correlations and betas, and the growth of a book of them."""
    columns, betas = [], []
    for each in backtests:
        bars = slice(each.splits["TRAIN"].start, each.splits["DEV"].stop)
        net = pd.Series(each.returns(each.spec.rules[0])[0][bars], each.market.times[bars])
        benchmark = pd.Series(each.market.benchmark[bars], net.index)
        betas.append(net.cov(benchmark) / benchmark.var())
        # By day, so that designs whose bars fall at different hours can be compared.
        columns.append((1 + net).groupby(net.index.normalize()).prod() - 1)
    returns = pd.concat(columns, axis="columns", sort=True)
    growth = statistics.equity(
        returns.fillna(0).to_numpy() @ np.array(weights or [0] * len(columns))
    )
    kept = np.unique(np.linspace(0, len(growth) - 1, CURVE_POINTS).astype(int))
    return {
        "correlation": _plain(returns.corr(min_periods=FEWEST_BARS).to_numpy()),
        "beta": _plain(np.array(betas)),
        "time": returns.index[kept].strftime("%Y-%m-%d").tolist(),
        "growth": _plain(growth[kept]),
    }


def _plain(values: np.ndarray) -> list:
    return np.where(np.isfinite(values), values.round(DECIMALS), None).tolist()  # type: ignore[call-overload]
