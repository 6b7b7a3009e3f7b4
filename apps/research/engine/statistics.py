"""A strategy's metrics on one split, with standard errors from a circular block bootstrap."""

import math

import numpy as np

from apps.research.engine.verdict import Estimate

RESAMPLES = 2000
# Below this share of its own variance, what is left after hedging is rounding error.
NEGLIGIBLE = 1e-10


def _moments(net: np.ndarray, benchmark: np.ndarray, traded: np.ndarray) -> np.ndarray:
    """Every metric but drawdown is a function of the means of these rows."""
    return np.stack([net, net * net, benchmark, benchmark * benchmark, net * benchmark, traded])


def _metrics(means: np.ndarray, periods: float) -> dict[str, np.ndarray]:
    net, net_squared, market, market_squared, product, traded = means
    variance, market_variance = net_squared - net**2, market_squared - market**2
    with np.errstate(all="ignore"):
        beta = (product - net * market) / market_variance
        residual = variance - beta**2 * market_variance
        residual = np.where(residual > NEGLIGIBLE * variance, residual, np.nan)
        return {
            "effect": (net - beta * market) / np.sqrt(residual / periods),
            "sharpe": net / np.sqrt(variance / periods),
            "annual_return": net * periods,
            "volatility": np.sqrt(variance * periods),
            "turnover": traded * periods,
            "benchmark_sharpe": market / np.sqrt(market_variance / periods),
        }


def effect(net: np.ndarray, benchmark: np.ndarray, periods: float) -> float | None:
    """Annual Sharpe after removing the benchmark's beta. None if nothing is left to measure."""
    means = _moments(net, benchmark, np.zeros_like(net)).mean(axis=1)
    value = float(_metrics(means, periods)["effect"])
    return value if math.isfinite(value) else None


def equity(returns: np.ndarray) -> np.ndarray:
    """A loss of everything is final."""
    return np.cumprod(np.maximum(1 + returns, 0))


def estimates(
    net: np.ndarray, benchmark: np.ndarray, traded: np.ndarray, periods: float, seed: list[int]
) -> dict[str, Estimate]:
    moments = _moments(net, benchmark, traded)
    resampled = _metrics(_resampled_means(moments, seed), periods)
    # With a few lucky trades every resample looks alike, and the bootstrap alone would confirm
    # noise many times too often. No Sharpe is known better than that of independent returns.
    least_error = dict.fromkeys(("effect", "sharpe"), math.sqrt(periods / len(net)))
    measured = {}
    for name, value in _metrics(moments.mean(axis=1), periods).items():
        if np.isfinite(value):
            # A resample in which the strategy never acts shows no effect.
            spread = float(np.nan_to_num(resampled[name], posinf=0, neginf=0).std(ddof=1))
            measured[name] = Estimate(float(value), max(spread, least_error.get(name, 0)))
    curve = np.concatenate([[1.0], equity(net)])
    drawdown = 1 - (curve / np.maximum.accumulate(curve)).min()
    return {**measured, "max_drawdown": Estimate(float(drawdown), None)}


def block_length(bars: int) -> int:
    return math.ceil(bars ** (1 / 3))


def _resampled_means(moments: np.ndarray, seed: list[int]) -> np.ndarray:
    # Summing each block once makes a resample cost its number of blocks, not of bars.
    bars = moments.shape[1]
    length = block_length(bars)
    blocks = round(bars / length)
    running = np.cumsum(np.pad(moments, ((0, 0), (1, length - 1)), mode="wrap"), axis=1)
    sums = running[:, length:] - running[:, :-length]
    starts = np.random.default_rng(seed).integers(bars, size=(RESAMPLES, blocks))
    return np.stack([row[starts].sum(axis=1) for row in sums]) / (blocks * length)
