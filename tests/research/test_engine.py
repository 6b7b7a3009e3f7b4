import json
from pathlib import Path

import numpy as np
import pytest

from apps.research.engine import statistics, worlds
from apps.research.engine.backtest import Backtest
from apps.research.engine.calibration import metrics
from apps.research.engine.statistics import Bootstrap, Sample
from apps.research.engine.verdict import judged_cell
from tests.research.test_formulas import market, ragged
from tests.support.vectorbt_figures import CASES, closes


def run(world, **design):
    spec = worlds.spec_for(world, **design)
    backtest = Backtest(spec, world, 1)
    return backtest.trader.held(spec.rules[0]), backtest.returns(spec.rules[0])[0]


def account(close, wanted, cost, every=1):
    """A cash account, bar by bar. `wanted(bar)` gives the weights to trade to at that close."""
    cash, units, worth = 1.0, np.zeros(len(close)), [1.0]
    for bar, prices in enumerate(close.T):
        equity = cash + units @ prices
        if bar % every == 0:
            weights = wanted(bar)
            equity -= cost * abs(weights * equity - units * prices).sum()
            units = weights * equity / prices
            cash = equity - units @ prices
        worth.append(equity)
    return np.array(worth[1:]) / worth[:-1] - 1


@pytest.mark.parametrize("every", [1, 7])
@pytest.mark.parametrize("assets", [1, 5])
def test_returns_agree_with_a_plain_loop(assets, every):
    world = worlds.market_of(np.random.default_rng(assets).normal(0, 0.02, (assets, 300)))
    close = world.last_close

    def wanted(bar):
        if bar < 29:
            return np.zeros(assets)
        is_up = close[:, bar - 4 : bar + 1].mean(axis=1) > close[:, bar - 29 : bar + 1].mean(axis=1)
        return np.where(is_up, 1, -1) / assets

    design = {"signal": "mean(close, 5) > mean(close, 30)", "otherwise": "SHORT", "cost_bps": 10}
    _, net = run(world, rebalance_every=every, **design)
    assert net == pytest.approx(account(close, wanted, 0.001, every), abs=1e-12)


def test_a_score_with_a_filter_sizing_and_delay_agrees_with_a_plain_loop():
    world = worlds.market_of(np.random.default_rng(3).normal(0, 0.02, (6, 200)))
    close = world.last_close

    def wanted(bar):
        known = bar - 1
        eligible = close[:, known] > 90
        if known < 10 or eligible.sum() < 2:
            return np.zeros(6)
        score = close[:, known] / close[:, known - 10]
        excess = np.where(eligible, score - score[eligible].mean(), 0)
        sized = excess / abs(excess).sum() * 100 / close[:, known]
        return sized / max(abs(sized).sum(), 1)

    design = {"signal": "close / lag(close, 10)", "filter": "close > 90", "sizing": "100 / close"}
    _, net = run(world, otherwise="SHORT", delay=1, **design)
    assert net == pytest.approx(account(close, wanted, 0.0005), abs=1e-12)


@pytest.mark.parametrize("name", CASES)
def test_returns_agree_with_vectorbt(name):
    """It pays fees out of the order's cash, which differs from ours by the fee squared."""
    theirs = json.loads((Path(__file__).parent / "vectorbt.json").read_text())[name]
    assets, otherwise = CASES[name]
    world = market({"close": closes(assets)})
    _, net = run(world, signal="mean(close, 5) > mean(close, 20)", otherwise=otherwise, cost_bps=5)
    assert net == pytest.approx(theirs, abs=5e-5)
    assert np.prod(1 + net) == pytest.approx(np.prod(1 + np.array(theirs)), rel=3e-4)


def test_entries_and_exits_latch():
    world = market({"close": np.array([[5.0, 6, 9, 7, 6, 3, 6, 9, 4, 9]])})
    assert run(world, entry="close > 8", exit="close < 4")[0].tolist() == [
        [0, 0, 1, 1, 1, 0, 0, 1, 1, 1]
    ]
    held, _ = run(world, signal="close > 5", entry="close > 8")
    assert held.tolist() == [[0, 0, 1, 1, 1, 0, 0, 1, 0, 1]]


def test_listings_delistings_and_halts():
    close = np.full((3, 60), 10.0)
    close[1, :20] = close[2, 10:40] = np.nan
    close[2, 40:] = 5
    held, net = run(market({"close": close}), signal="close > 0", cost_bps=0)
    assert held[:, 5].tolist() == [0.5, 0, 0.5]
    assert held[:2, 30].tolist() == [0.5, 0.5]
    # It could not be sold while halted, so its fall is borne when it reopens.
    assert np.flatnonzero(net).tolist() == [40] and net[40] == -0.25


def test_nothing_is_traded_at_a_weekend_or_beyond_its_volume():
    quoted = ragged(1, bars=100)
    world = market(quoted)
    spec = worlds.spec_for(world, signal="close > lag(close, 1)", weekdays_only=True, capital=1e6)
    backtest = Backtest(spec, world, 1)
    traded = backtest.returns(spec.rules[0])[1]
    assert traded[world.times.day_of_week > 4].max() < 1e-12 < traded.mean()
    room = 0.1 * np.nanmax(quoted["close"] * quoted["volume"]) / 1e6
    assert 0 < backtest.trader.targets(spec.rules[0]).max() <= room


def test_the_judged_cell_is_chosen_on_train_alone():
    def chosen(returns, **more):
        world = worlds.market_of(returns)
        spec = worlds.spec_for(
            world, signal="close > mean(close, n)", grid={"n": [3, 9, 27, 81]}, **more
        )
        return judged_cell(spec, Backtest(spec, world, 1).open_run().results)

    rng = np.random.default_rng(1)
    train = rng.normal(0, 0.01, 600)
    assert len({chosen(np.r_[train, rng.normal(0, 0.01, 900)])["n"] for _ in range(8)}) == 1
    assert chosen(np.r_[train, train], primary={"n": 27}) == {"n": 27}


def test_a_cell_measures_the_same_alone_as_in_a_grid_and_declaring_more_deflates_it():
    world = worlds.market_of(worlds.trending(np.random.default_rng(1), 2, 1500))

    def on_dev(lengths, trials):
        spec = worlds.spec_for(
            world, signal="close > mean(close, n)", grid={"n": lengths}, trials=trials
        )
        return metrics(Backtest(spec, world, 1).open_run(), "DEV", {"n": 40})

    alone, among = on_dev([40], 1), on_dev(list(range(2, 200)), 1000)
    assert alone["effect"] == pytest.approx(among["effect"])
    assert among["deflated_sharpe"].value < alone["deflated_sharpe"].value


def test_deflated_sharpe_gives_bailey_and_lopez_de_prados_example():
    terms = {"periods": 250, "returns": 1250, "skew": -3, "kurtosis": 10, "trials": 100}
    assert round(statistics.deflated_sharpe(2.5, variance_of_trials=0.5, **terms), 4) == 0.9004


@np.errstate(all="ignore")
def estimates(net, benchmark, seed=1):
    sample = Sample(Bootstrap(len(net), 252, [seed]), net, benchmark)
    return {name: (v[0], e is not None and e[0]) for name, (v, e) in sample.estimates().items()}


def test_the_effect_is_the_sharpe_of_what_a_regression_leaves():
    rng = np.random.default_rng(3)
    benchmark = rng.normal(0.001, 0.01, 1000)
    net = 0.6 * benchmark + rng.normal(0.0003, 0.005, 1000)
    hedged = net - np.polyfit(benchmark, net, 1)[0] * benchmark
    assert estimates(net, benchmark)["effect"][0] == pytest.approx(
        hedged.mean() / hedged.std() * 252**0.5
    )
    assert np.isnan(estimates(benchmark, benchmark)["effect"][0])


def test_the_standard_error_agrees_with_archs_bootstrap():
    from arch.bootstrap import CircularBlockBootstrap

    rng = np.random.default_rng(4)
    net, benchmark = (
        np.convolve(rng.normal(0, 0.01, 8002), [1, 0.5, 0.3], "valid"),
        rng.normal(0, 0.01, 8000),
    )
    theirs = CircularBlockBootstrap(statistics.block_length(8000), net, seed=1).apply(
        lambda drawn: drawn.mean() / drawn.std() * 252**0.5, 1000
    )
    error = estimates(net, benchmark)["sharpe"][1]
    assert error == pytest.approx(theirs.std(), rel=0.1) and error > 1.3 * (252 / 8000) ** 0.5


def test_a_handful_of_lucky_trades_is_not_confirmed():
    rng = np.random.default_rng(5)
    for trial in range(400):
        benchmark, held = rng.normal(0, 0.01, 600), np.zeros(600)
        held[rng.choice(600, 4, replace=False)] = 1
        effect, error = estimates(held * benchmark, benchmark, trial)["effect"]
        assert effect < 3 * error


def test_drawdown_counts_from_the_starting_equity():
    assert statistics.drawdown(np.array([-0.5, 0.1, 0.2, -0.1] * 2)) == pytest.approx(
        1 - 0.5 * 1.1 * 1.2 * 0.9 * 0.5
    )
    assert statistics.drawdown(np.array([-0.2, 0.1])) == pytest.approx(0.2)
