"""Run a variation of a design beside the design itself, on DEV. Objections and replications do this."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from apps.research.engine import statistics
from apps.research.engine.backtest import Backtest, Measured, too_short
from apps.research.engine.formula import parameters
from apps.research.engine.statistics import Array, Bootstrap, Sample
from apps.research.engine.verdict import FEWEST_BARS

REGIME_BARS = 60
# With less of its variance left than this, a rival is the benchmark but for its costs.
LIKE_THE_BENCHMARK = 1e-4


@np.errstate(all="ignore")
def compare(varied: Backtest, original: Backtest) -> Measured:
    """Both have one cell."""
    spec, ours, theirs = varied.spec, _bars(varied), _bars(original)
    if len(ours) < FEWEST_BARS:
        return too_short("DEV")
    ours["counted"] = ours.index.isin(ours.loc[spec.since or None : spec.until or None].index)
    measured, draws = Measured(), varied.draws("DEV")
    if spec.worst_regime:
        regimes = _regimes(varied, ours.index)
        effects = {
            name: _sample(draws, ours.assign(counted=bars)).effect[0, 0]
            for name, bars in regimes.items()
        }
        worst = min(effects, key=lambda name: np.nan_to_num(effects[name], nan=np.inf), default="")
        ours["counted"], measured.details = regimes.get(worst, False), {"regime": worst}
    if ours["counted"].sum() < FEWEST_BARS:
        return too_short("DEV")
    if spec.control:
        ours["net"] -= _explained_by_control(varied, ours)
    sample = _sample(draws, ours)
    turnover = sample.average(ours["traded"].to_numpy()) * spec.periods_per_year
    columns = {**sample.estimates(), "turnover": statistics.estimate(turnover)}
    deflated = varied.deflated(columns["sharpe"][0], sample.shape(), int(ours["counted"].sum()))
    measured.add("DEV", spec.cells, {**columns, "deflated_sharpe": (deflated, None)})
    shared = ours.index.intersection(theirs.index)
    if len(shared) >= FEWEST_BARS:
        measured.add("DEV", spec.cells, _differences(varied, ours.loc[shared], theirs.loc[shared]))
    measured.add("DEV", spec.cells, _correlation(ours, _bars(original, "TRAIN")))
    return measured.needs_effect("DEV", spec.cells[0])


def _bars(backtest: Backtest, first_split: str = "DEV") -> pd.DataFrame:
    net, traded = backtest.returns(backtest.spec.rules[0])
    columns = {
        "net": net,
        "traded": traded,
        "benchmark": backtest.market.benchmark,
        "counted": True,
    }
    frame = pd.DataFrame(columns, index=backtest.market.times)
    return frame.iloc[backtest.splits[first_split].start : backtest.splits["DEV"].stop].copy()


def _sample(draws: Bootstrap, bars: pd.DataFrame) -> Sample:
    return Sample(draws, *(bars[name].to_numpy() for name in ("net", "benchmark", "counted")))


def _differences(varied: Backtest, ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, Any]:
    """Both are resampled alike, so the error is that of the difference and not of the market."""
    draws = Bootstrap(len(ours), varied.spec.periods_per_year, [varied.seed])
    fall = _sample(draws, theirs).effect - _sample(draws, ours).effect
    return {"degradation": statistics.estimate(fall)}


def _correlation(ours: pd.DataFrame, theirs: pd.DataFrame) -> dict[str, Any]:
    correlation = ours["net"].corr(theirs["net"], min_periods=FEWEST_BARS)
    return {"correlation": (np.array([correlation]), None)}


def _explained_by_control(varied: Backtest, ours: pd.DataFrame) -> float:
    """The mean return for a bar that a rival rule accounts for, beyond the benchmark.

    Only this is removed, and the design keeps its own risk. Hedging the rival bar by bar would
    leave next to nothing where it explains most, and the Sharpe of that can be any number.
    """
    spec, counted = varied.spec, ours["counted"].to_numpy()
    grid = {name: values for name, values in spec.grid.items() if name in parameters(spec.control)}
    rival = replace(spec, signal=spec.control, filter="", entry="", exit="", sizing="", grid=grid)
    net = Backtest(rival, varied.market, varied.seed).returns(rival.rules[0])[0]
    returns, benchmark = net[varied.splits["DEV"]][counted], ours["benchmark"].to_numpy()[counted]
    (beta, alpha), *_ = np.linalg.lstsq(
        np.column_stack([benchmark, np.ones_like(returns)]), returns
    )
    own = returns - beta * benchmark - alpha
    if own.var() <= LIKE_THE_BENCHMARK * returns.var() + statistics.SMALLEST_RETURN**2:
        return 0
    return float(alpha * (own @ ours["net"].to_numpy()[counted]) / (own @ own))


def _regimes(varied: Backtest, times: pd.Index) -> dict[str, Array]:
    """By what the benchmark had done before each bar."""
    before = pd.Series(varied.market.benchmark, varied.market.times).shift().rolling(REGIME_BARS)
    volatility, trend = before.std()[times], before.sum()[times]
    calm = volatility <= volatility.median()
    regimes = {"calm": calm, "turbulent": ~calm, "rising": trend > 0, "falling": trend <= 0}
    return {name: bars.to_numpy() for name, bars in regimes.items() if bars.sum() >= FEWEST_BARS}
