"""Rulings where little or nothing is left to measure, and their words near a bar."""

import numpy as np
import pytest

from apps.research.engine import worlds
from apps.research.engine.backtest import Backtest
from apps.research.engine.calibration import metrics
from apps.research.engine.comparison import compare
from apps.research.engine.defects import settle
from apps.research.engine.formula import Parser
from apps.research.engine.operators import Evaluator
from apps.research.engine.verdict import Estimate, judge
from tests.research.test_engine import estimates
from tests.research.test_formulas import market
from tests.research.test_review import settled
from tests.research.test_verdict import measured, terms
from tests.support.cast import fresh, judged

UP = "change(close, 1) > 0"


def test_a_control_that_explains_everything_upholds_the_objection(db):
    hypothesis = judged(dataset="edge", signal=UP).hypothesis
    doubt = settled(
        hypothesis, "CONFOUND", control="close > lag(close, 1)", upheld_if="effect < 0.5"
    )
    assert doubt.resolution == "The test's effect is 0.00, which meets effect < 0.5."
    assert (doubt.status, fresh(hypothesis).state) == ("RESOLVED_UPHELD", "INCONCLUSIVE")


def share_left(control, assets, seed, **more):
    rng = np.random.default_rng(seed)
    world = worlds.market_of(
        [worlds.with_edge(rng.normal(0, 0.01, 3000), 6, 1) for _ in range(assets)]
    )

    def backtest(**varied):
        return Backtest(worlds.spec_for(world, signal=UP, cost_bps=1, **more, **varied), world, 1)

    effects = (compare(backtest(control=each), backtest()) for each in (control, ""))
    left, whole = (metrics(each, "DEV")["effect"].value for each in effects)
    return left / whole


@pytest.mark.parametrize("assets", [1, 3])
@pytest.mark.parametrize(
    ("control", "share"),
    [
        ("close > lag(close, 1)", 0),
        ("close <= lag(close, 1)", 0),
        ("change(close, 1) > 0.00005", 0),
        ("close > 0", 1),
        ("close < 0", 1),
        ("weekday == 1", 1),
    ],
)
def test_a_control_takes_away_the_share_that_it_explains(control, share, assets):
    for seed in range(3):
        assert share_left(control, assets, seed) == pytest.approx(share, abs=0.15)


def test_a_control_is_fitted_on_the_bars_that_count():
    dev = worlds.market_of(np.zeros(3000)).times[1400]
    assert share_left("close > lag(close, 1)", 1, 1, since=str(dev.date())) == 0


def test_no_ratio_is_taken_over_rounding():
    rng = np.random.default_rng(1)
    moving, residue = rng.normal(0, 0.01, 600), rng.integers(0, 3, 600) * 2.2e-16
    for net in (residue, 0.001 + residue):
        assert not np.isfinite([estimates(net, moving)[m][0] for m in ("effect", "sharpe")]).any()
    assert np.isnan(estimates(moving, 0.001 + residue)["effect"][0])


def test_a_price_that_grows_at_one_rate_has_no_effect():
    world = worlds.market_of(np.full(1500, 0.001))
    run = Backtest(worlds.spec_for(world, signal="weekday < 3"), world, 1).open_run()
    assert run.failure and "benchmark_sharpe" not in metrics(run, "DEV")


@pytest.mark.parametrize("text", ["zscore(change(close, 1), 5)", "standardize(change(close, 1))"])
def test_level_values_have_no_score(text):
    node, close = Parser().parse(text, {}), np.outer([1, 3, 7], 1.01 ** np.arange(40))
    assert np.isnan(Evaluator(market({"close": close}), [node]).number(node)).all()


@pytest.mark.parametrize(
    ("split", "figures", "registered", "said"),
    [
        ("DEV", (0.497, 0.3), terms(), ["is 0.497", "minimum of 0.500"]),
        ("DEV", (0.4, 0.3), terms(), ["is 0.40 ", "minimum of 0.50."]),
        ("DEV", (0.006, 0.3), terms(), ["interval, 0.499,", "minimum of 0.500"]),
        ("DEV", (-0.001, 0.1), terms(), ["is 0.00 "]),
        ("SEALED", (0.91, 0.304), terms(), ["is 0.910 (standard error 0.304): short"]),
        ("DEV", (1.002, 0.3), terms(fails=["effect > 1"]), ["effect > 1, at 1.002."]),
    ],
)
def test_a_verdict_shows_the_digits_that_decided_it(split, figures, registered, said):
    reason = judge(registered, split, measured(*figures), 3 if split == "SEALED" else None).reason
    assert all(words in reason for words in said), reason


def test_so_does_a_ruling_on_an_objection():
    test = {"effect": Estimate(0.497, 0.3), "degradation": Estimate(1, 0.1)}
    assert "is 0.497, which meets" in settle("CONFOUND", "effect < 0.5", test, 0.5, True).reason
    assert "to 0.497 " in settle("CROWDING", "", test, 0.5, True).reason
