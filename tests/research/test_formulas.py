import random
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from apps.research.engine import formula, operators, worlds
from apps.research.engine.backtest import Backtest
from apps.research.engine.market import Market
from apps.research.engine.operators import Evaluator
from apps.research.engine.spec import BadSpec

BARS = 160


def ragged(seed, assets=4, bars=BARS):
    """Late listings, delistings, holidays and a long halt."""
    rng = np.random.default_rng(seed)
    close = 50 * np.cumprod(1 + rng.normal(0, 0.02, (assets, bars)), axis=1)
    close[rng.random(close.shape) < 0.05] = np.nan
    close[0, :25] = close[1, bars * 3 // 4 :] = close[2, 60:78] = np.nan
    spread = {
        "open": 1.001,
        "high": 1.01,
        "low": 0.99,
        "close": 1,
        "volume": 1000 * rng.random(close.shape),
    }
    return {name: close * factor for name, factor in spread.items()}


def market(quoted):
    assets, bars = quoted["close"].shape
    return Market(
        pd.date_range("2020-01-01", periods=bars, tz="UTC"),
        [f"S{n}" for n in range(assets)],
        quoted,
    )


def number(rng, depth):
    if depth == 0:
        return rng.choice([*formula.PRICES, "close", "close", *formula.CALENDAR, "1.5"])
    if rng.random() < 0.25:
        return f"({number(rng, depth - 1)} {rng.choice('+-*/')} {number(rng, depth - 1)})"
    name = rng.choice(list(formula.FUNCTIONS))
    special = {"n": lambda: str(rng.randint(2, 12)), "k": lambda: "2", "symbol": lambda: '"S3"'}
    special.update(dict.fromkeys(("condition", "start", "stop"), lambda: condition(rng, depth - 1)))
    arguments = (
        special.get(p, lambda: number(rng, depth - 1))() for p in formula.FUNCTIONS[name].split()
    )
    return f"{name}({', '.join(arguments)})"


def condition(rng, depth):
    plain = (
        f"{number(rng, depth)} {rng.choice(['>', '<=', '>', '!='])} lag({number(rng, depth)}, 1)"
    )
    if depth and rng.random() < 0.3:
        return f"({plain} {rng.choice(['and', 'or', 'and not'])} {condition(rng, 0)})"
    return f"({plain})"


def design(rng):
    def sometimes(value, otherwise):
        return value if rng.random() < 0.3 else otherwise

    return {
        "signal": rng.choice([number, condition])(rng, 2),
        **{name: sometimes(condition(rng, 1), "") for name in ("filter", "entry", "exit")},
        "sizing": sometimes(number(rng, 1), ""),
        "otherwise": rng.choice(["FLAT", "SHORT"]),
        "fully_invested": sometimes(True, False),
        "rebalance_every": sometimes(5, 1),
        "delay": sometimes(2, 0),
        "fill_bars": sometimes(3, 1),
        "weekdays_only": sometimes(True, False),
        "capital": sometimes(1e6, None),
    }


def test_changing_or_removing_future_bars_changes_no_earlier_position():
    rng, quoted, used, traded = random.Random(1), ragged(1), set(), 0
    whole = market(quoted)
    for trial in range(400):
        spec, bar, other = (
            worlds.spec_for(whole, **design(rng)),
            rng.randrange(30, BARS),
            ragged(trial + 2),
        )
        changed = {
            name: np.hstack([quoted[name][:, :bar], other[name][::-1, bar:]]) for name in quoted
        }
        cut_short = {name: values[:, :bar] for name, values in quoted.items()}
        first, *others = (
            Backtest(spec, each, 1).trader.held(spec.rules[0])[:, :bar]
            for each in (whole, market(changed), market(cut_short))
        )
        assert np.isfinite(first).all(), spec
        for held in others:
            np.testing.assert_allclose(held, first, rtol=0, atol=1e-12, err_msg=str(spec))
        used |= {name for name in formula.FUNCTIONS if f"{name}(" in str(spec)}
        traded += first.any()
    assert used == set(formula.FUNCTIONS) and traded > 200


CLOSE = pd.DataFrame(
    100 * np.cumprod(1 + np.random.default_rng(2).normal(0, 0.02, (80, 4)), axis=0)
)
MOVE = CLOSE.diff()


def wilder(moves):
    return moves.ewm(alpha=1 / 5, adjust=False, min_periods=9).mean()


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mean(close, 5)", CLOSE.rolling(5).mean()),
        ("sum(close, 2 * 3)", CLOSE.rolling(6).sum()),
        ("median(close, 4)", CLOSE.rolling(4).median()),
        ("std(close, 5)", CLOSE.rolling(5).std()),
        ("std(close * 0 + 0.1, 5)", (CLOSE * 0).rolling(5).sum()),
        ("highest(close, 5) - lowest(close, 3)", CLOSE.rolling(5).max() - CLOSE.rolling(3).min()),
        ("ema(close, 5)", CLOSE.ewm(span=5, adjust=False, min_periods=5).mean()),
        ("percentile(close, 5)", (CLOSE.rolling(5).rank() - 1) / 4),
        ("change(close, 3)", CLOSE.pct_change(3)),
        ("zscore(close, 9)", (CLOSE - CLOSE.rolling(9).mean()) / CLOSE.rolling(9).std()),
        ('corr(close, of(close, "s1"), 9)', CLOSE.rolling(9).corr(CLOSE[1])),
        ("rsi(close, 5)", 100 * wilder(MOVE.clip(lower=0)) / wilder(MOVE.abs())),
        ("rank(close)", (CLOSE.rank(axis=1) - 1) / 3),
        ("top(close, 1)", CLOSE.rank(axis=1) == 4),
        ("bottom(close, 2)", CLOSE.rank(axis=1) <= 2),
        (
            "standardize(close)",
            CLOSE.sub(CLOSE.mean(axis=1), axis=0).div(CLOSE.std(axis=1), axis=0),
        ),
        ("only(close, close > 100)", CLOSE.where(CLOSE > 100)),
        ("where(close > 100, 1, -close)", (-CLOSE).mask(CLOSE > 100, 1)),
        ("clip(close, 95, 105)", CLOSE.clip(95, 105)),
        ("log(close - 100)", np.log((CLOSE - 100).where(CLOSE > 100))),
        ("close / (close - close)", CLOSE * np.nan),
        ("mean(close, 500)", CLOSE * np.nan),
        ("close > 0 or lag(close, 9) > 0", CLOSE > 0),
        ("not lag(close, 9) > 0", CLOSE.shift(9) * 0),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_operators_agree_with_pandas(text, expected):
    node = formula.Parser().parse(text, {})
    found = Evaluator(market({"close": CLOSE.to_numpy().T.copy()}), [node]).number(node)
    np.testing.assert_allclose(found.T, expected.to_numpy(float), rtol=1e-7, atol=1e-9)


def test_a_shared_sub_expression_is_computed_once_across_a_grid(monkeypatch):
    calls, mean = Counter(), operators.OVER_TIME["mean"]
    monkeypatch.setitem(operators.OVER_TIME, "mean", lambda x, n: calls.update([n]) or mean(x, n))
    world = worlds.market_of(np.random.default_rng(1).normal(0, 0.01, (3, 600)))
    grid = {"fast": [2, 5, 20], "slow": [20, 40, 60]}
    Backtest(
        worlds.spec_for(world, signal="mean(close, fast) > mean(close, slow)", grid=grid), world, 1
    ).open_run()
    assert calls == dict.fromkeys([2, 5, 20, 40, 60], 1)


def test_nested_functions_do_not_multiply_the_work():
    world = market(ragged(1))
    spec = worlds.spec_for(world, signal="zscore(" * 28 + "close" + ", 3)" * 28)
    assert Backtest(spec, world, 1).trader.held(spec.rules[0]).shape == (4, BARS)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('os').system('true') > close",
        "close.real > 1",
        "close[1] > 1",
        "lag(close, 0) > 1",
        "lag(close, -1) > 1",
        "lag(close, 1 - 2) > 1",
        "lag(close, 1.5) > 1",
        "lag(x=close, n=1) > 1",
        "mean(close, close) > 1",
        "close ** 9 > 1",
        "1 < close < 2",
        "close and close",
        "close > 'a'",
        'of(close, "ABSENT") > 1',
        "2 > 1",
        "close > 1e999",
        "close > 1 / 0",
        "close >",
        "(" * 300 + "close" + ")" * 300,
        "close > 1" + " + 1" * 100,
        "-" * 1900 + "close > 1",
    ],
    ids=lambda text: text[:30],
)
def test_anything_off_the_allow_list_is_refused(text):
    with pytest.raises(BadSpec):
        worlds.spec_for(market(ragged(1)), signal=text).check()


def test_a_mangled_formula_is_read_or_refused_and_nothing_else():
    rng, world = random.Random(2), market(ragged(1))
    for _ in range(1500):
        text = list(condition(rng, 2))
        for _ in range(rng.randint(1, 3)):
            text[rng.randrange(len(text))] = rng.choice(
                ["", *"()[]{},.:=*-\"'\\ 019enx\n", "lambda ", "None"]
            )
        spec = worlds.spec_for(world, signal="".join(text))
        try:
            spec.check()
        except BadSpec:
            continue
        assert np.isfinite(Backtest(spec, world, 1).returns(spec.rules[0])[0]).all()
