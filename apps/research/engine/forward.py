"""What books need of a design: its FORWARD bars, and its returns on the open ones."""

from datetime import datetime
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from apps.research.engine import statistics
from apps.research.engine.backtest import CURVE_POINTS, DECIMALS, Backtest
from apps.research.engine.market import Market
from apps.research.engine.operators import last_true
from apps.research.engine.verdict import FEWEST_BARS

# A finer weight would say more about the sealed bars that warmed it up.
TARGET_DECIMALS = 4


class Bar(NamedTuple):
    # As text, so that they become decimals without a float's tail.
    prices: dict[str, str]
    tradable: list[str]
    backtest_return: float


class Forward(NamedTuple):
    bars: dict[datetime, Bar]
    # The closes at which the design asks for trades, and what it asks for at the last bar.
    decides: set[datetime]
    targets: dict[str, float]
    scales: dict[str, float]


def targets_at(backtest: Backtest, bar: int) -> dict[str, float]:
    # Toward zero, so that rounding never takes them over a limit.
    weights = backtest.trader.targets(backtest.spec.rules[0])[:, bar] * 10**TARGET_DECIMALS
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
    since: datetime,
    after: datetime | None,
    until: datetime,
    scales: dict[str, float],
) -> Forward:
    """The bars after `after`, or else the last one. The backtest starts flat at `since`, as the book did."""
    market, trader, times = backtest.market, backtest.trader, backtest.market.times
    first, end = first_forward_bar(backtest), int(times.searchsorted(until, "right"))
    start = max(int(times.searchsorted(after, "right")) if after else end - 1, first)
    net = trader.returns(trader.held(backtest.spec.rules[0], since=int(times.searchsorted(since))))[
        0
    ]
    # A symbol's last close is a sealed one until it has had a FORWARD bar.
    is_priced = last_true(market.has_bar) >= first
    closes = (
        market.last_close * np.array([scales.get(symbol, 1) for symbol in market.symbols])[:, None]
    )
    can_trade = is_priced & (market.has_bar | ~market.listed) & trader.open_days
    symbols = np.array(market.symbols)
    bars = {
        times[bar].to_pydatetime(): Bar(
            {
                market.symbols[row]: f"{closes[row, bar]:.12g}"
                for row in np.flatnonzero(is_priced[:, bar])
            },
            symbols[can_trade[:, bar]].tolist(),
            float(np.nan_to_num(net[bar], posinf=0)),
        )
        for bar in range(start, end)
    }
    decides = {times[bar].to_pydatetime() for bar in range(start, end) if trader.decides[bar]}
    return Forward(bars, decides, targets_at(backtest, end - 1) if bars else {}, scales)


@np.errstate(all="ignore")
def rescaled(
    was: Market, now: Market, marked: datetime, scales: dict[str, float]
) -> dict[str, float]:
    """A split or a dividend moves every past close alike, and is no profit or loss. A correction of
    the last close alone is one, and is left to count."""
    old, new = (
        each.last_close[:, : each.times.searchsorted(marked, "right")][:, -2:]
        for each in (was, now)
    )
    before, last = (old / new).T
    moved = (abs(last / before - 1) < 1e-3) & (abs(last - 1) > 1e-9)
    return {
        **scales,
        **{
            now.symbols[row]: scales.get(now.symbols[row], 1) * last[row]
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
