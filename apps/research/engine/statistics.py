"""Metrics for many cells at once, with standard errors from a seeded block bootstrap."""

import math
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

Array = np.ndarray
RESAMPLES = 1000
# Below this share of its own variance, what is left after hedging is rounding error.
NEGLIGIBLE = 1e-10
# A return is the difference of two numbers near 1, so one this small is rounding error too.
SMALLEST_RETURN = 1e-12
NORMAL = NormalDist()


class Bootstrap:
    """Cuts the bars into consecutive blocks, and draws as many again with replacement."""

    def __init__(self, bars: int, periods: float, seed: list[int]) -> None:
        self.bars, self.periods = bars, periods
        blocks = round(bars / block_length(bars))
        self.starts = np.arange(blocks) * bars // blocks
        drawn = np.random.default_rng(seed).integers(blocks, size=(RESAMPLES, blocks))
        drawn += blocks * np.arange(RESAMPLES)[:, None]
        counts = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        # The first column is the sample itself.
        self.counts = np.vstack([np.ones(blocks), counts]).T

    def totals(self, values: Array) -> Array:
        """Each row's sum in each resample. Summing the blocks first makes that one product."""
        return np.add.reduceat(np.atleast_2d(values), self.starts, axis=1) @ self.counts


class Sample:
    """One split's returns, a row for each cell. `counted` leaves some bars out."""

    def __init__(self, draws: Bootstrap, net: Array, benchmark: Array, counted: Any = None) -> None:
        self.draws, self.net, self.benchmark = draws, np.atleast_2d(net), benchmark
        self.counted = counted
        self.bars = draws.totals(np.ones(draws.bars) if counted is None else counted * 1.0)
        self.mean = self.average(self.net)
        self.variance = variance(self.mean, self.average(self.net**2))

    def average(self, values: Array) -> Array:
        return (
            self.draws.totals(values if self.counted is None else values * self.counted) / self.bars
        )

    @cached_property
    def effect(self) -> Array:
        """Annual Sharpe after removing the benchmark's beta. NaN if nothing is left to measure."""
        market = self.average(self.benchmark)
        market_variance = variance(market, self.average(self.benchmark**2))
        beta = (self.average(self.net * self.benchmark) - self.mean * market) / market_variance
        residual = self.variance - beta**2 * market_variance
        residual[~(residual > NEGLIGIBLE * self.variance + SMALLEST_RETURN**2)] = np.nan
        return (self.mean - beta * market) / np.sqrt(residual / self.draws.periods)

    def estimates(self) -> dict[str, tuple[Array, Array | None]]:
        """Each metric's value and standard error, for each cell."""
        periods, volatility = self.draws.periods, np.sqrt(self.variance * self.draws.periods)
        # With a few lucky trades every resample looks alike, and the bootstrap alone would confirm
        # noise many times too often. No Sharpe is known better than that of independent returns.
        least_error = math.sqrt(periods / self.bars[0, 0])
        return {
            "effect": estimate(self.effect, least_error),
            "sharpe": estimate(self.mean * periods / volatility, least_error),
            "annual_return": estimate(self.mean * periods),
            "volatility": estimate(volatility),
            "max_drawdown": (drawdown(self._own_bars), None),
        }

    def shape(self) -> tuple[Array, Array]:
        """Skewness and kurtosis."""
        scores = (self._own_bars - self.mean[:, :1]) / np.sqrt(self.variance[:, :1])
        squares, bars = scores * scores, scores.shape[1]
        return np.einsum("ij,ij->i", squares, scores) / bars, np.einsum(
            "ij,ij->i", squares, squares
        ) / bars

    @property
    def _own_bars(self) -> Array:
        return self.net if self.counted is None else self.net[:, self.counted]


def variance(mean: Array, mean_square: Array) -> Array:
    """Zero where only rounding is left, since a ratio over that could be any number at all."""
    spread = mean_square - mean**2
    return np.where(spread > NEGLIGIBLE * mean_square + SMALLEST_RETURN**2, spread, 0)


def estimate(resampled: Array, least_error: float = 0) -> tuple[Array, Array]:
    # A resample in which the strategy never acts shows no effect.
    others = np.where(np.isfinite(resampled[:, 1:]), resampled[:, 1:], 0)
    return resampled[:, 0], np.maximum(others.std(axis=1, ddof=1), least_error)


def block_length(bars: int) -> int:
    return math.ceil(bars ** (1 / 3))


def equity(returns: Array) -> Array:
    """A loss of everything is final."""
    return np.cumprod(np.maximum(1 + returns, 0), axis=-1)


def drawdown(returns: Array) -> Array:
    curve = equity(returns)
    peak = np.maximum.accumulate(np.maximum(curve, 1), axis=-1)
    return 1 - (curve / peak).min(axis=-1)


def deflated_sharpe(
    sharpe: float,
    *,
    periods: float,
    returns: int,
    skew: float,
    kurtosis: float,
    trials: int,
    variance_of_trials: float,
) -> float:
    """The chance that the true Sharpe is above zero, allowing for the best of `trials` tries
    (Bailey and López de Prado, 2014). The Sharpe and its variance are annual."""
    luck = 0.0
    if trials > 1:
        tails = NORMAL.inv_cdf(1 - 1 / trials), NORMAL.inv_cdf(1 - 1 / (trials * math.e))
        best_of_trials = (1 - np.euler_gamma) * tails[0] + np.euler_gamma * tails[1]
        luck = math.sqrt(variance_of_trials / periods) * best_of_trials
    observed = sharpe / math.sqrt(periods)
    spread = max(1 - skew * observed + (kurtosis - 1) / 4 * observed**2, 1e-12)
    return NORMAL.cdf((observed - luck) * math.sqrt((returns - 1) / spread))
