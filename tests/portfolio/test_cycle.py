"""A book from day to day, through the job queue."""

import json
from decimal import Decimal
from itertools import pairwise

import pandas as pd
import pytest

from apps.core.models import Company
from apps.portfolio.actions.restraints import clear_halt, set_limits
from apps.portfolio.actions.risk import assess_trade
from apps.portfolio.actions.trading import approve_trades
from apps.portfolio.models import Fill, Order, Portfolio, PostTradeReport
from apps.strategy.actions.stopping import retire_version
from tests.support.cast import fresh, refused, waiting, who
from tests.support.trading import (
    BARS,
    STEPS,
    allocated,
    book,
    closes,
    component,
    composed,
    momentum,
    next_day,
    store,
    tested,
    validated,
    worked,
)

pytestmark = pytest.mark.company("trading")
# Targets are cut to four decimals, and money is rounded to the cent.
TOLERANCE_A_BAR = 1e-5


@pytest.fixture
def simulation(db):
    return Portfolio.objects.get()


def run(portfolio, days, table=None):
    return [worked(next_day(portfolio, table=table)) for _ in range(days)][-1]


def against_its_positions(day):
    """A move of the next close against everything that the book holds, for as many days as asked."""
    sides = pd.Series(
        {each.symbol: 1 if each.quantity > 0 else -1 for each in day.portfolio.positions.all()}
    )
    table = closes().copy()
    table.loc[table.index > day.bar.replace(tzinfo=None)] *= 1 - 0.3 * sides
    return table


def test_each_role_is_prompted_in_turn_and_the_fill_is_on_the_next_bar(simulation):
    assert "newer prices" in simulation.waits_for()
    day = next_day(simulation)
    for actor, action in STEPS:
        prompted = {
            name for name in ("trade", "risk") if any(ref == day.ref for ref, _ in waiting(name))
        }
        assert prompted == {actor} and (day.ref, action.name) in waiting(actor)
        action(who(actor), day=day)
    assert (fresh(day).status, Fill.objects.count()) == ("DONE", 0)
    next_day(simulation, bars=3)
    fill = Fill.objects.get(order__symbol="S0")
    expected, price = (Decimal(str(closes()["S0"].iloc[BARS + n])) for n in (0, 1))
    assert (fill.bar.date(), fill.price) == (closes().index[BARS + 1].date(), price)
    assert (
        fill.cost == round(abs(round(fill.quantity * price, 2)) * Decimal("0.0005"), 2)
        and fill.replayed
    )
    report = PostTradeReport.objects.get(order=fill.order)
    assert (report.expected_price, report.slippage) == (
        expected,
        round(fill.quantity * (price - expected), 2),
    )


@pytest.mark.parametrize("terms", [{}, {"rebalance_every": 3, "otherwise": "FLAT"}], ids=str)
def test_paper_agrees_with_its_backtest_and_its_cash(db, terms):
    version = tested(composed(**terms)) if terms else momentum()
    portfolio = allocated(book("Other"), version) if terms else Portfolio.objects.get()
    last = run(portfolio, 9)
    sleeves = list(version.sleeves.filter(day__portfolio=portfolio).order_by("id"))
    gaps = [abs(now.gap - before.gap) for before, now in pairwise(sleeves)]
    assert max(gaps) < TOLERANCE_A_BAR and abs(sleeves[-1].growth - 1) > 100 * TOLERANCE_A_BAR
    assert float(last.equity / portfolio.initial_equity) == pytest.approx(sleeves[-1].growth)
    worth = sum(
        each.holding.value(sleeves[-1].price(each.symbol)) for each in portfolio.positions.all()
    )
    assert last.cash + worth == last.equity


def test_missed_days_show_as_missed_and_cannot_be_traded_afterwards(simulation, sql, browse):
    half_done = worked(next_day(simulation), 2)
    next_day(simulation, bars=3)
    assert list(simulation.days.order_by("bar").values_list("status", flat=True)) == [
        *["MISSED"] * 3,
        "TO_PROPOSE",
    ]
    with refused("DAY_IS_OVER"):
        approve_trades(who("trade"), day=half_done)
    with sql.refused("runtime", "missed_stays_missed"):
        sql.update(half_done, status="DONE")
    page = browse("viewer").get(simulation.get_absolute_url()).text
    assert "<strong>3</strong> Missed days" in page and "Unvalidated" in page


def test_a_split_in_restated_prices_alters_no_fill_and_is_no_loss(simulation):
    day = run(simulation, 3)
    fills = list(Fill.objects.order_by("id").values())
    store((closes() / 2)[: BARS + 4])
    assert list(Fill.objects.order_by("id").values())[: len(fills)] == fills
    assert abs(simulation.today.sleeves.get().gap) < 4 * TOLERANCE_A_BAR
    assert simulation.today.equity == pytest.approx(day.equity, rel=Decimal("0.02"))


def test_limits_shrink_alike_and_a_veto_leaves_the_position(simulation):
    run(simulation, 2)
    set_limits(
        who("risk"), subject=Company.objects.get(), max_gross="0.5", max_position="0.2", reason="So"
    )
    day = worked(next_day(simulation), 1)
    vetoed = day.proposals.latest("desired_exposure")
    assess_trade(who("risk"), proposal=vetoed, decision="VETO", reason="No")
    held = simulation.positions.get(symbol=vetoed.symbol).quantity
    worked(day)
    shrunk = day.proposals.earliest("desired_exposure").assessments.get()
    assert (shrunk.decision, len(shrunk.limits_applied)) == ("SHRINK", 2)
    assert shrunk.desired_exposure < shrunk.allowed_exposure == shrunk.approval.final_target < 0
    snapshot = next_day(simulation).snapshot
    assert simulation.positions.get(symbol=vetoed.symbol).quantity == held
    assert float(snapshot.gross) == pytest.approx(0.5, abs=0.02) == snapshot.by_desk["Equities"]


def test_a_drawdown_halts_and_latches_until_a_person_clears_it(simulation, sql):
    table = against_its_positions(run(simulation, 2))
    day = next_day(simulation, table=table)
    halt = simulation.halts.get()
    assert day.status == "HALTED" and "desk's limit of 20.0%" in halt.reason
    assert next_day(simulation).status == "HALTED"  # Though prices have come back.
    assert waiting("board")[-1] == (halt.ref, "clear_halt") not in waiting("risk")
    with sql.refused("risk", "a_person_clears_a_halt"):
        sql.update(halt, cleared_reason="Fine")
    next_day(simulation, table=table)
    clear_halt(who("board"), halt=halt, reason="Understood")
    assert worked(simulation.today).status == "DONE"
    assert next_day(simulation, table=table).status == "TO_PROPOSE"


def test_its_registered_rule_degrades_a_paper_version(db):
    paper = allocated(book("Paper", "PAPER"), validated(momentum()))
    day = run(paper, 2)
    assert momentum().state == "MONITORING"
    next_day(paper, table=against_its_positions(day))
    assert momentum().state == "DEGRADED" and "past the registered 15%" in momentum().reason
    next_day(paper)
    assert momentum().state == "MONITORING"


def test_a_retired_version_is_sold_off_and_a_delisted_symbol_closed(simulation):
    table = closes().copy()
    table.iloc[BARS + 2 :, 0] = None
    run(simulation, 2, table)
    assert simulation.positions.get(symbol="S0").quantity
    worked(next_day(simulation, bars=12, table=table))
    next_day(simulation, table=table)
    assert simulation.positions.get(symbol="S0").quantity == 0
    retire_version(who("strat"), version=momentum(), reason="Enough")
    last = run(simulation, 2, table)
    assert not simulation.positions.exclude(quantity=0) and not Order.objects.filter(
        status="SUBMITTED"
    )
    assert last.cash == last.equity


def test_a_book_of_two_versions_has_their_correlation_and_a_backtest_its_curve(simulation, browse):
    other = tested(composed(component("rank(-change(close, 20))")))
    with refused("OVER_LIMIT", "add up to 100%"):
        allocated(simulation, other, "0.1")
    replay = book("Replay", "BACKTEST")
    for portfolio in (simulation, replay):
        allocated(allocated(portfolio, momentum(), "0.6"), other, "0.4")
    last = run(simulation, 3)
    assert json.loads(last.snapshot.correlations.read())["correlation"][0][1] < -0.5
    assert last.sleeves.count() == 2 and not replay.days.exists()
    assert "Equity on TRAIN and DEV" in browse("viewer").get(replay.get_absolute_url()).text
    traced = browse("viewer").get(Fill.objects.first().order.get_absolute_url()).text
    assert all(
        step in traced for step in ("gave it 60.0%", "Proposed", "Assessed", "Approved", "Filled")
    )
