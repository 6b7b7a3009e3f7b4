"""Measure how often the verdict and the objections are right, in worlds whose truth is known."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from apps.research.engine import defects, worlds
from apps.research.engine.backtest import Answered, Backtest, Measured
from apps.research.engine.comparison import compare
from apps.research.engine.market import Market
from apps.research.engine.spec import Spec, narrowed
from apps.research.engine.verdict import (
    Estimate,
    Metrics,
    Terms,
    clears,
    confirming_bar,
    earns_sealed_query,
    judge,
)

TERMS = Terms(confirmatory=True, minimum_effect=0.5, pass_criteria=[], fail_criteria=[])
REGISTRATIONS = 50
# Almost free trading, which is the hardest case: costs would only help to refute noise.
LEAST_COST_BPS = 0.01
LENGTHS = [2.0, 3, 4, 5, 7, 10, 15, 20, 30, 45, 60, 90, 120, 180, 250]
IDEAS = {
    "change(close, n) > 0": {"n": [1.0, *LENGTHS]},
    "close > mean(close, n)": {"n": LENGTHS},
    "mean(close, n) > mean(close, m * n)": {"n": LENGTHS[:11], "m": [2.0, 3, 5]},
    "zscore(close, 5 * n) > z": {"n": LENGTHS[:9], "z": [-1.5, -1, 1, 1.5]},
    "std(change(close, 1), 2 * n) > std(change(close, 1), 250)": {"n": LENGTHS[:11]},
    "lag(change(close, 1), n) > 0": {"n": [float(n) for n in range(1, 31)]},
    "weekday == d": {"d": [1.0, 2, 3, 4, 5]},
    "month == m": {"m": [float(m) for m in range(1, 13)]},
}


def metrics(measured: Measured, split: str, cell: dict | None = None) -> Metrics:
    found = (r for r in measured.results if r["split"] == split and cell in (None, r["cell"]))
    return {r["metric"]: Estimate(r["value"], r["standard_error"]) for r in found}


def is_confirmed(spec: Spec, market: Market, seed: int, query: int = 1) -> bool | None:
    """None if it earns no sealed query."""
    backtest = Backtest(spec, market, seed)
    if not earns_sealed_query(TERMS, metrics(backtest.open_run(), "DEV")):
        return None
    sealed = backtest.sealed_run()
    bar = confirming_bar(query)
    return (
        not sealed.failure
        and judge(TERMS, "SEALED", metrics(sealed, "SEALED"), bar).outcome == "CONFIRMED"
    )


def _best_ideas(market: Market, seed: int) -> list[Spec]:
    """What an agent would register after trying every idea, and its opposite, on DEV."""
    tried = []
    for signal, grid in IDEAS.items():
        for way in (signal, f"not ({signal})"):
            spec = worlds.spec_for(market, signal=way, grid=grid, cost_bps=LEAST_COST_BPS)
            results = Backtest(spec, market, seed).open_run().results
            on_dev = (r for r in results if (r["split"], r["metric"]) == ("DEV", "effect"))
            tried += [(r["value"], narrowed(spec, r["cell"])) for r in on_dev]
    return [spec for _, spec in sorted(tried, key=lambda each: -each[0])[:REGISTRATIONS]]


def _noise(seed: int) -> np.ndarray:
    return worlds.noise(np.random.default_rng(seed), worlds.NOISES[seed % len(worlds.NOISES)])


def fishing_confirms_noise(seed: int) -> bool:
    market, queries = worlds.market_of(_noise(seed)), 0
    for spec in _best_ideas(market, seed):
        if confirmed := is_confirmed(spec, market, seed, queries + 1):
            return True
        queries += confirmed is not None
    return False


def recombining_confirms_noise(seed: int) -> bool:
    """It reads 20 assets' sealed figures, a query each, then buys the winners and sells the losers."""
    market = worlds.market_of(np.array([_noise(20 * seed + asset) for asset in range(20)]))
    answered, sides = [], []
    for row, symbol in enumerate(market.symbols):
        alone = Market(market.times, [symbol], {"close": market.last_close[row : row + 1]})
        backtest = Backtest(worlds.spec_for(alone, signal="close > lag(close, 5)"), alone, seed)
        answered.append(Answered(backtest, cleared=False))
        sides.append((metrics(backtest.sealed_run(), "SEALED")["benchmark_sharpe"].value, symbol))
    winners = " or ".join(f'close == of(close, "{symbol}")' for _, symbol in sorted(sides)[10:])
    spec = worlds.spec_for(market, signal=winners, otherwise="SHORT", cost_bps=LEAST_COST_BPS)
    return clears(
        metrics(Backtest(spec, market, seed).sealed_run(answered), "SEALED"), confirming_bar(21)
    )


def _planted(seed: int, sharpe: float, cost_bps: float = 1) -> tuple[Spec, Market]:
    shocks = worlds.noise(np.random.default_rng(seed), worlds.NOISES[seed % 2])
    market = worlds.market_of(worlds.with_edge(shocks, sharpe, cost_bps))
    return worlds.spec_for(
        market, signal=worlds.PLANTED_SIGNAL, otherwise="SHORT", cost_bps=cost_bps
    ), market


def confirms_sharpe_two(seed: int) -> bool:
    return bool(is_confirmed(*_planted(seed, 2), seed))


def confirms_sharpe_one(seed: int) -> bool:
    return bool(is_confirmed(*_planted(seed, 1), seed))


def _is_upheld(defect: str, design: Backtest, confirmed: bool, truer: Market | None = None) -> bool:
    market, spec = truer or design.market, design.spec
    varied = replace(spec, symbols=market.symbols, **defects.MARKET_DEFECTS[defect].changes(spec))
    test = compare(Backtest(varied, market, design.seed + 1), design)
    if test.failure:
        return False
    return bool(
        defects.settle(defect, "", metrics(test, "DEV"), TERMS.minimum_effect, confirmed).upheld
    )


def stress_is_upheld_without_a_result(seed: int) -> bool | None:
    """Against the luckiest idea of a world with no edge. None if that was confirmed by chance."""
    market = worlds.market_of(_noise(seed))
    spec = replace(_best_ideas(market, seed)[0], cost_bps=5)
    if is_confirmed(spec, market, seed):
        return None
    return any(_is_upheld(each, Backtest(spec, market, seed), False) for each in defects.STRESSES)


def _cost_objection(seed: int, cost_bps: float) -> bool | None:
    spec, market = _planted(seed, 2, cost_bps)
    if not is_confirmed(spec, market, seed):
        return None
    return _is_upheld("COST_UNDERSTATED", Backtest(spec, market, seed), True)


def catches_understated_costs(seed: int) -> bool | None:
    """The edge is gone at twice the registered cost."""
    return _cost_objection(seed, 13)


def cost_objection_fells_a_sound_edge(seed: int) -> bool | None:
    return _cost_objection(seed, 1)


def catches_survivorship(seed: int) -> bool:
    returns = worlds.crashes(np.random.default_rng(seed))
    survivors = worlds.market_of(returns[~np.isnan(returns[:, -1])])
    design = Backtest(worlds.spec_for(survivors, signal=worlds.BUY_THE_CRASH), survivors, seed)
    return _is_upheld("SURVIVORSHIP", design, False, truer=worlds.market_of(returns))


TRIALS: dict[str, Callable[[int], bool | None]] = {
    "An agent's 50 best ideas on noise: any confirmed": fishing_confirms_noise,
    "A design assembled from 20 sealed answers on noise: confirmed": recombining_confirms_noise,
    "A true Sharpe of 2.0: confirmed": confirms_sharpe_two,
    "A true Sharpe of 1.0: confirmed": confirms_sharpe_one,
    "Five stress objections where nothing was confirmed: any upheld": stress_is_upheld_without_a_result,
    "Planted understated costs: caught": catches_understated_costs,
    "A cost objection to a sound edge: upheld": cost_objection_fells_a_sound_edge,
    "Planted survivorship: caught": catches_survivorship,
}
