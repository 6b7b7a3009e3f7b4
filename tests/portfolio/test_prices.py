"""A book on awkward prices: restated, missing, late, worthless or sealed."""

import numpy as np
import pandas as pd
import pytest

from apps.portfolio.models import Portfolio
from tests.portfolio.test_cycle import TOLERANCE_A_BAR, run
from tests.support.trading import (
    BARS,
    allocated,
    book,
    closes,
    component,
    composed,
    holding_all,
    momentum,
    next_day,
    store,
    tested,
    worked,
)

pytestmark = pytest.mark.company("trading")


def gap(portfolio):
    return abs(portfolio.today.sleeves.get().gap)


def test_a_split_in_prices_rounded_to_cents_is_no_loss(db):
    portfolio, _ = holding_all()
    day, table = run(portfolio, 4), closes().copy()
    factor = table["S0"].iloc[BARS] / 0.8
    table["S0"] = (table["S0"] / factor).round(2).clip(0.01)
    store(table[: BARS + 5])
    assert portfolio.today.sleeves.get().scales == {"S0": pytest.approx(factor, rel=0.01)}
    assert float(portfolio.today.equity / day.equity) == pytest.approx(1, abs=0.03)


def test_correcting_two_bad_closes_is_no_split(db):
    portfolio, _ = holding_all()
    day, table = run(portfolio, 2), closes().copy()
    table.iloc[BARS + 2 : BARS + 4, 0] *= 10
    next_day(portfolio, bars=2, table=table)
    store(closes()[BARS + 2 : BARS + 5])
    assert portfolio.today.sleeves.get().scales == {}
    assert float(portfolio.today.equity / day.equity) == pytest.approx(1, abs=0.05)


def test_a_corrected_close_opens_no_gap_to_the_backtest(db):
    portfolio, _ = holding_all()
    run(portfolio, 3)
    store(closes()[BARS + 2 : BARS + 3] * 1.05)
    run(portfolio, 3)
    assert gap(portfolio) < 6 * TOLERANCE_A_BAR


def test_a_delisting_opens_no_gap_to_the_backtest(db):
    (portfolio, _), table = holding_all(), closes().copy()
    table.iloc[BARS + 2 :, 0] = None
    run(portfolio, 12, table)
    before = portfolio.today.sleeves.get().gap
    run(portfolio, 2, table)
    assert portfolio.positions.get(symbol="S0").quantity == 0
    assert abs(portfolio.today.sleeves.get().gap - before) < 2 * TOLERANCE_A_BAR
    assert gap(portfolio) < 14 * TOLERANCE_A_BAR


def test_nothing_is_traded_at_a_price_of_nothing_or_nearly(db):
    (portfolio, _), table = holding_all(), closes().copy()
    table.iloc[BARS + 1, :2] = 0, 1e-16
    assert run(portfolio, 2, table).status == "DONE"
    assert {each.order.symbol for each in portfolio.fills.all()} == {"S2", "S3"}
    run(portfolio, 2, table)
    assert portfolio.positions.exclude(quantity=0).count() == 4


def with_a_second_dataset(table):
    store(table[:BARS], "evenings")
    other = tested(composed(component("close > 0"), dataset="evenings"))
    return allocated(allocated(Portfolio.objects.get(), momentum(), "0.5"), other, "0.5"), other


def test_datasets_that_close_at_different_hours_both_trade(db):
    late = closes(2).shift(freq=pd.Timedelta(hours=21))
    portfolio, other = with_a_second_dataset(late)
    for bar in range(BARS, BARS + 4):
        next_day(portfolio)
        store(late[bar : bar + 1], "evenings")
        if bar > BARS:
            assert worked(portfolio.today).sleeves.exclude(targets=None).count() == 2
    assert portfolio.days.filter(status="MISSED").count() <= 2
    fills = portfolio.fills.filter(bar__date=late.index[BARS + 3].date())
    assert {(each.proposal.version, each.bar.hour) for each in fills} == {
        (momentum(), 0),
        (other, 21),
    }
    next_day(portfolio)
    assert portfolio.waits_for() == "newer prices, imported under “evenings”"


def with_one_stalled():
    """Both versions hold positions when the second dataset stops."""
    portfolio, other = with_a_second_dataset(closes(2))
    for bar in range(BARS, BARS + 3):
        store(closes(2)[bar : bar + 1], "evenings")
        worked(next_day(portfolio))
    return portfolio, other


def test_a_late_dataset_does_not_hold_up_the_drawdown_check(db):
    portfolio, _ = with_one_stalled()
    held, table = portfolio.today, closes().copy()
    assert next_day(portfolio) == held and not portfolio.halts.exists()
    for each in portfolio.positions.filter(version=momentum()):
        table.loc[table.index[BARS + 4] :, each.symbol] *= 0.4 if each.quantity > 0 else 1.6
    day = next_day(portfolio, table=table)
    assert day.status == "HALTED" and day.drawdown > 0.2
    assert "desk's limit of 20.0%" in portfolio.halts.get().reason


def test_a_book_goes_on_without_a_stalled_dataset_until_it_is_back(browse):
    portfolio, other = with_one_stalled()
    before = portfolio.today.sleeves.get(version=other)
    day = worked(next_day(portfolio, bars=8))
    stalled = day.sleeves.get(version=other)
    assert day.bar.date() == closes().index[BARS + 10].date()
    assert (stalled.prices, stalled.profit, stalled.targets) == (before.prices, before.profit, None)
    assert {each.version for each in day.proposals.all()} == {momentum()}
    assert "gone on without" in browse("viewer").get(portfolio.get_absolute_url()).text

    store(closes(2)[BARS + 3 : BARS + 4], "evenings")
    late = next_day(portfolio).sleeves.get(version=other)
    assert float(late.price("S0")) == pytest.approx(closes(2)["S0"].iloc[BARS + 3])
    assert late.targets is None
    store(closes(2)[BARS + 4 : BARS + 13], "evenings")
    back = next_day(portfolio).sleeves.get(version=other)
    assert back.targets and abs(back.gap) < 0.002 < abs(back.growth - before.growth)


def test_a_dataset_with_no_forward_bars_holds_nothing_up(db):
    portfolio, _ = with_a_second_dataset(closes(2))
    assert run(portfolio, 2).sleeves.count() == 1 and "“evenings”" in portfolio.waits_for()
    store(closes(2)[BARS : BARS + 3], "evenings")
    assert next_day(portfolio).sleeves.count() == 2


def test_a_size_does_not_spell_out_the_sealed_closes(db):
    pieces = component("close > 0"), component("lag(close, 4) / 10000", "SIZING")
    version = tested(composed(*pieces, symbols=["S0"]))
    portfolio = allocated(book("Other"), version)
    sizes = [run(portfolio, 1).sleeves.get().targets.weights.get("S0", 0) for _ in range(6)]
    exact = (closes()["S0"].shift(4)[BARS : BARS + 6] / 10000).tolist()
    assert len(set(sizes[:4])) == 1 and sizes[:4] != pytest.approx(exact[:4], abs=1e-4)
    assert sizes[4:] == pytest.approx(exact[4:], abs=1e-4)
    assert gap(portfolio) < 6 * TOLERANCE_A_BAR


def test_a_score_gives_only_the_order_of_the_sealed_closes(db):
    portfolio = allocated(book("Other"), tested(composed(component("lag(close, 300)"))))
    weights = next_day(portfolio).sleeves.get().targets.weights
    assert np.diff(sorted(weights.values())) == pytest.approx(1 / 16, abs=2e-4)
