import math
import random
from statistics import NormalDist

import numpy as np
import pytest

from apps.research.engine import formula, statistics
from apps.research.engine.backtest import Backtest
from apps.research.engine.signals import Signals
from apps.research.engine.verdict import Estimate, Terms, confirming_bar, earns_sealed_query, judge
from apps.research.prices import bars
from apps.research.prices.reader import Hints, read_files
from tests.support import markets


def table(series):
    return read_files([("x.csv", markets.csv(series))], Hints()).bars


def backtest(series, **changes):
    prices = table(series)
    spec = {
        "symbol": "X",
        "signal": "mean(close, fast) > mean(close, 30)",
        "grid": {"fast": [3, 5, 10]},
        "primary": {},
        "otherwise": "SHORT",
        "cost_bps": 10,
        "periods_per_year": 252,
        "window": {name: time.isoformat() for name, time in bars.cut(prices)._asdict().items()},
    }
    return Backtest({**spec, **changes}, prices, seed=1)


def test_returns_agree_with_a_plain_loop():
    series = markets.closes(400)
    close, held, expected = series.tolist(), 0, [0.0]
    for today in range(1, len(close)):
        known = close[:today]
        wanted = 0 if today < 30 else 1 if sum(known[-5:]) / 5 > sum(known[-30:]) / 30 else -1
        expected.append(wanted * (close[today] / close[today - 1] - 1) - abs(wanted - held) * 0.001)
        held = wanted
    assert backtest(series).returns({"fast": 5})[0] == pytest.approx(expected)


def random_value(rng, depth):
    if depth == 0:
        return rng.choice(["close", "close", "1.5"])
    inner = random_value(rng, depth - 1)
    if rng.random() < 0.6:
        return f"{rng.choice(formula.WINDOWED)}({inner}, {rng.randint(1, 20)})"
    return f"({inner} {rng.choice('+-*/')} {random_value(rng, depth - 1)})"


def test_changing_a_bar_changes_no_position_up_to_and_including_it():
    rng, prices = random.Random(1), table(markets.closes(200))
    for _ in range(150):
        signal = formula.parse(f"{random_value(rng, 3)} > close - {random_value(rng, 1)}", {})
        bar, altered = rng.randrange(50, 200), prices.copy()
        altered.loc[bar:, "close"] *= rng.uniform(0.2, 5)
        before, after = (Signals(p).positions(signal, short=True) for p in (prices, altered))
        assert (before[: bar + 1] == after[: bar + 1]).all()


def test_the_judged_cell_is_chosen_on_train_alone():
    measured = backtest(markets.closes()).open_run()
    assert measured.cell == max(measured.details["grid"], key=lambda row: row["TRAIN"])["cell"]
    different_later = markets.closes()
    different_later.iloc[600:] = markets.closes(seed=8).iloc[600:]
    assert backtest(different_later).open_run().cell == measured.cell
    assert backtest(markets.closes(), primary={"fast": 3}).open_run().cell == {"fast": 3}


def test_the_effect_is_the_sharpe_of_what_a_regression_leaves():
    rng = np.random.default_rng(3)
    market = rng.normal(0.001, 0.01, 1000)
    net = 0.6 * market + rng.normal(0.0003, 0.005, 1000)
    hedged = net - np.polyfit(market, net, 1)[0] * market
    assert statistics.effect(net, market, 252) == pytest.approx(
        hedged.mean() / hedged.std() * 252**0.5
    )
    assert statistics.effect(market, market, 252) is None


def test_the_standard_error_agrees_with_archs_bootstrap():
    from arch.bootstrap import CircularBlockBootstrap

    net = markets.closes(momentum=0.3).pct_change().dropna().to_numpy()
    market = markets.closes(seed=4).pct_change().dropna().to_numpy()
    theirs = CircularBlockBootstrap(statistics.block_length(len(net)), net, market, seed=1).apply(
        lambda n, m: statistics.effect(n, m, 252), 2000
    )
    ours = statistics.estimates(net, market, 0 * net, 252, [1])["effect"]
    assert ours.standard_error == pytest.approx(theirs.std(), rel=0.07)


def test_a_handful_of_lucky_trades_is_not_confirmed():
    rng, confirmed = np.random.default_rng(5), 0
    for trial in range(400):
        market, held = rng.normal(0, 0.01, 600), np.zeros(600)
        held[rng.choice(600, 4, replace=False)] = 1
        effect = statistics.estimates(held * market, market, held, 252, [trial])["effect"]
        confirmed += effect.value > 3 * effect.standard_error
    assert confirmed == 0


def test_drawdown_counts_from_the_starting_equity():
    net = np.array([-0.5, 0.1, 0.2, -0.1] * 2)
    found = statistics.estimates(net, net[::-1], 0 * net, 252, [1])["max_drawdown"].value
    assert found == pytest.approx(1 - 0.5 * 1.1 * 1.2 * 0.9 * 0.5)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('true') > close",
        "close.real > 1",
        "close[1] > 1",
        "lag(close, 0) > 1",
        "lag(close, 1.5) > 1",
        "mean(close, close) > 1",
        "close ** 9 > 1",
        "1 < close < 2",
        "close",
        "2 > 1",
        "close > 1e999",
        "close >",
        "(" * 140 + "close" + ")" * 140,
        "close > 1" + " + 1" * 100,
        "-" * 280 + "close > 1",
    ],
)
def test_anything_off_the_allow_list_is_refused(text):
    with pytest.raises(formula.BadFormula):
        formula.parse(text, {})


def terms(confirmatory=True, passes=(), fails=()):
    return Terms(confirmatory, 0.5, list(passes), list(fails))


def measured(effect, error=0.3):
    return {"effect": Estimate(effect, error), "max_drawdown": Estimate(0.4, None)}


@pytest.mark.parametrize(
    ("registered", "split", "effect", "cause"),
    [
        (terms(), "SEALED", 0.91, "CLEARED_BAR"),
        (terms(), "SEALED", 0.89, "UNDERPOWERED"),
        (terms(), "SEALED", 0.0, "BELOW_MINIMUM"),
        (terms(), "DEV", 0.0, "BELOW_MINIMUM"),
        (terms(), "DEV", 0.01, "UNDERPOWERED"),
        (terms(confirmatory=False), "DEV", 9, "EXPLORATORY"),
        (terms(confirmatory=False), "DEV", -1, "BELOW_MINIMUM"),
        (terms(passes=["effect > 2"]), "SEALED", 1.5, "MISSED_CRITERION"),
        (terms(passes=["sharpe > 0"]), "SEALED", 1.5, "MISSED_CRITERION"),
        (terms(fails=["max_drawdown > 0.3"]), "SEALED", 1.5, "FAIL_CRITERION"),
    ],
)
def test_the_verdict_rule(registered, split, effect, cause):
    assert (
        judge(registered, split, measured(effect), 3 if split == "SEALED" else None).cause == cause
    )


def test_a_sealed_query_is_earned_by_reaching_the_minimum():
    assert earns_sealed_query(terms(), measured(0.5))
    assert not earns_sealed_query(terms(), measured(0.49))
    assert not earns_sealed_query(terms(confirmatory=False), measured(2))
    assert not earns_sealed_query(terms(fails=["max_drawdown > 0.3"]), measured(2))


def test_the_bar_rises_after_twenty_queries_and_the_rest_add_under_one_percent():
    assert confirming_bar(1) == confirming_bar(20) == 3 < confirming_bar(21) < confirming_bar(22)
    assert math.fsum(NormalDist().cdf(-confirming_bar(n)) for n in range(21, 50_000)) < 0.01
