"""Seeded synthetic markets, with or without a planted edge. For calibration, tests and the demo."""

import math
from typing import Any

import numpy as np
import pandas as pd

from apps.research.engine.market import Market
from apps.research.engine.spec import Spec

BARS, PERIODS, DAILY_VOLATILITY = 5040, 252, 0.01
NOISES = ("normal", "fat tails", "volatility clusters", "drift")
PLANTED_SIGNAL = "close > lag(close, 1)"
BUY_THE_CRASH = "lowest(change(close, 1), 5) < -0.15"


def noise(rng: np.random.Generator, kind: str, bars: int = BARS) -> np.ndarray:
    """Returns whose past says nothing of their mean. The last three kinds all have fat tails."""
    if kind == "normal":
        return DAILY_VOLATILITY * rng.standard_normal(bars)
    shocks = DAILY_VOLATILITY * rng.standard_t(4, bars) / math.sqrt(2)
    if kind == "volatility clusters":
        mood = pd.Series(rng.standard_normal(bars)).ewm(alpha=0.03, adjust=False).mean().to_numpy()
        shocks *= np.exp(np.clip(4 * mood, -1.5, 1.5) - 0.25)
    # A benchmark Sharpe of about 0.8, which flatters every long-only rule.
    return np.clip(shocks + (0.0005 if kind == "drift" else 0), -0.5, 0.5)


def with_edge(shocks: np.ndarray, sharpe: float, cost_bps: float) -> np.ndarray:
    """Each bar leans the way of the last, so that `PLANTED_SIGNAL`, long and short, has this Sharpe
    after costs."""
    edge, cost = sharpe / math.sqrt(PERIODS), cost_bps / 10_000
    # About every other bar it turns round, which trades twice its equity.
    lean = edge * DAILY_VOLATILITY + cost * (
        1 - math.sqrt(2 / math.pi) * (edge + cost / DAILY_VOLATILITY)
    )
    returns = shocks.tolist()
    for bar in range(1, len(returns)):
        returns[bar] += math.copysign(lean, returns[bar - 1])
    return np.array(returns)


def trending(rng: np.random.Generator, assets: int, bars: int = BARS) -> np.ndarray:
    """Each asset has a hidden drift that lasts for weeks, so momentum pays even a bar late."""
    wander = pd.DataFrame(rng.standard_normal((bars + 200, assets))).ewm(alpha=0.025).mean()
    drift = (wander[200:] / wander[200:].std()).to_numpy().T
    return DAILY_VOLATILITY * (0.17 * drift + rng.standard_normal((assets, bars)))


def crashes(rng: np.random.Generator, assets: int = 100, bars: int = BARS) -> np.ndarray:
    """After a crash an asset either recovers, or falls as much again and is delisted. Buying the
    crash is a fair bet that always wins among the survivors."""
    returns = rng.normal(0, DAILY_VOLATILITY, (assets, bars))
    for asset, bar in np.argwhere(rng.random((assets, bars - 7)) < 3 / bars):
        if not np.isnan(returns[asset, bar : bar + 7]).any():
            recovers = rng.random() < 0.5
            returns[asset, bar] = -0.2
            returns[asset, bar + 1 : bar + 6] += 0.04 if recovers else -0.04
            returns[asset, bar + 6 :] *= 1 if recovers else np.nan
    return returns


def market_of(returns: np.ndarray) -> Market:
    """A row of returns for each asset. NaN ends its prices."""
    closes = 100 * np.cumprod(1 + np.atleast_2d(returns), axis=1)
    days = pd.Timestamp("2000-01-03", tz="UTC") + pd.to_timedelta(np.arange(closes.shape[1]), "D")
    return Market(days, [f"S{number}" for number in range(len(closes))], {"close": closes})


def spec_for(market: Market, **design: Any) -> Spec:
    """Split 40/20/40, as a first import would."""
    times = market.times
    cuts = {"dev_start": len(times) * 2 // 5, "sealed_start": len(times) * 3 // 5, "sealed_end": -1}
    window = {name: times[place].isoformat() for name, place in cuts.items()}
    terms = {
        "symbols": market.symbols,
        "window": window,
        "periods_per_year": PERIODS,
        "cost_bps": 5,
    }
    return Spec(**{**terms, **design})
