"""What Risk has stopped, vetoed or limited stays so."""

from decimal import Decimal

import pytest

from apps.portfolio.actions.restraints import halt_book, set_limits
from apps.portfolio.actions.risk import assess_trade
from apps.portfolio.models import Fill, Order, Portfolio
from apps.strategy.actions.stopping import retire_version
from tests.portfolio.test_chain import approve, assess, order
from tests.portfolio.test_cycle import run
from tests.support.cast import fresh, refused, who
from tests.support.jobs import work
from tests.support.trading import (
    BARS,
    allocated,
    book,
    closes,
    holding_all,
    momentum,
    next_day,
    worked,
)

pytestmark = pytest.mark.company("trading")


def retire():
    retire_version(who("strat"), version=momentum(), reason="Enough")


def gross(day):
    return float(day.snapshot.gross)


@pytest.mark.parametrize("steps", range(5))
def test_a_stopped_version_takes_on_nothing_at_any_step(db, steps):
    portfolio = allocated(Portfolio.objects.get(), momentum(), "0.05")
    run(portfolio, 2)
    day = worked(next_day(allocated(portfolio, momentum())), steps)
    retire()
    work()
    worked(day)
    assert not Order.objects.filter(status="SUBMITTED").exclude(approval__final_target=0)
    assert gross(next_day(portfolio)) < (0.06 if steps > 2 else 1e-9)
    worked(portfolio.today)
    assert gross(next_day(portfolio)) == 0


def test_the_database_lets_a_stopped_version_add_nothing(db, sql):
    day = next_day(worked(next_day(Portfolio.objects.get())).portfolio)
    other = allocated(book("Other"), momentum())
    assessed, approved, ordered = worked(other.today, 2).proposals.order_by("id")[:3]
    for each in (approved, ordered):
        with sql.as_("trade"):
            approve(sql, each, each.assessments.get(), each.desired_exposure)
    with sql.as_("trade"):
        order(sql, ordered.approvals.get())
    retire()
    with sql.refused("risk", "assessment_adds_nothing_once_stopped"):
        assess(sql, assessed)
    with sql.refused("trade", "approval_adds_nothing_once_stopped"):
        approve(sql, assessed, assessed.assessments.get(), assessed.desired_exposure)
    with sql.refused("trade", "order_adds_nothing_once_stopped"):
        order(sql, approved.approvals.get())
    with sql.refused("broker", "fill_adds_nothing_once_stopped"):
        fill_for_nothing(sql, ordered.orders.get())
    assert {each.desired_exposure for each in worked(day, 1).proposals.all()} == {0}


def fill_for_nothing(sql, waiting):
    sql.copy(Fill.objects.first(), order_id=waiting, bar="2030-01-01", price=0, cost=0, cash_flow=0)


def test_vetoed_positions_count_against_the_gross_limit(db, sql):
    portfolio, version = holding_all()
    run(portfolio, 2)
    set_limits(who("risk"), subject=version.strategy, max_gross="0.6", reason="So")
    day = worked(next_day(portfolio), 2)
    *vetoed, third, _ = day.proposals.order_by("id")
    for each in vetoed:
        assess_trade(who("risk"), proposal=each, decision="VETO", reason="No")
    with sql.refused("risk", "risk_keeps_within_the_limits"):
        assess(sql, third)
    with sql.refused("risk", "risk_keeps_within_the_limits"):
        assess(sql, third, "SHRINK", Decimal("0.1"))
    worked(day)
    assert gross(next_day(portfolio)) == pytest.approx(0.6, abs=0.02)
    # With no room at all, a position can still be cut by any amount.
    set_limits(who("risk"), subject=version.strategy, max_gross="0.1", reason="So")
    first, second = worked(portfolio.today, 1).proposals.order_by("id")[:2]
    with sql.as_("risk"):
        assess(sql, first, "VETO")
        assess(sql, second, "SHRINK", Decimal("0.2"))


@pytest.mark.parametrize("decision", ["VETO", "SHRINK"])
def test_a_later_days_assessment_stops_an_order_that_still_waits(db, sql, decision):
    portfolio, table = Portfolio.objects.get(), closes().copy()
    table.iloc[BARS + 1 : BARS + 3, 0] = None
    waiting = worked(next_day(portfolio)).proposals.get(symbol="S0").orders.get()
    later = worked(next_day(portfolio, table=table), 1).proposals.get(symbol="S0")
    with sql.as_("risk"):
        assess(sql, later, decision)
    with sql.refused("broker", "fill_rests_on_the_last_assessment"):
        fill_for_nothing(sql, waiting)
    next_day(portfolio, bars=2, table=table)
    assert fresh(waiting).status == "CANCELLED" and not portfolio.positions.filter(symbol="S0")


def counting_on_a_waiting_order(steps, weight):
    """A purchase of S0 still waits when the next day's trade of it is approved."""
    (portfolio, version), table = holding_all(), closes().copy()
    table.iloc[BARS + 1, 0] = None
    first = worked(next_day(allocated(portfolio, version, "0.8"))).proposals.get(symbol="S0")
    day = worked(next_day(allocated(portfolio, version, weight), table=table), steps)
    return first, day, table


def test_an_order_that_counted_on_a_vetoed_one_is_neither_filled_nor_placed_again(sql):
    first, day, _ = counting_on_a_waiting_order(4, "0.5")
    sale = day.proposals.get(symbol="S0").orders.get()
    with sql.as_("risk"):
        assess(sql, first, "VETO")
    with sql.refused("broker", "fill_stays_within_its_approval"):
        fill_for_nothing(sql, sale)
    with sql.refused("trade", "orders_stay_within_their_approval"):
        sql.copy(sale)


@pytest.mark.parametrize(("steps", "weight"), [(3, "0.5"), (4, "0.5"), (4, "1")])
def test_an_approval_reaches_its_target_though_an_earlier_order_is_cancelled(db, steps, weight):
    first, day, table = counting_on_a_waiting_order(steps, weight)
    portfolio = day.portfolio
    assess_trade(who("risk"), proposal=first, decision="VETO", reason="No")
    worked(day)
    target = day.proposals.get(symbol="S0").approvals.get().final_target
    next_day(portfolio, table=table)
    held = portfolio.positions.get(symbol="S0").quantity * day.sleeves.get().price("S0")
    assert float(held / day.equity) == pytest.approx(float(target)) and target > 0


def test_a_lower_allocation_or_limit_does_not_wait_for_the_rebalance(db):
    portfolio, version = holding_all(rebalance_every=20)
    assert not run(portfolio, 3).proposals.exists()
    allocated(portfolio, version, "0.5")
    assert gross(run(portfolio, 2)) == pytest.approx(0.5, abs=0.02)
    set_limits(who("risk"), subject=version.strategy, max_gross="0.1", reason="So")
    last = run(portfolio, 2)
    assert gross(last) == pytest.approx(0.1, abs=0.01) and not last.proposals.exists()


def test_a_proposal_names_what_asked_for_it_and_an_order_its_broker(sql, api):
    portfolio = Portfolio.objects.get()
    day = next_day(portfolio)
    with sql.as_("trade"):
        terms = {"day_id": day, "version_id": momentum(), "symbol": "S0"}
        sql.insert("portfolio_tradeproposal", **terms, rationale_id=portfolio)
    assert {each.rationale_id for each in worked(day).proposals.all()} == {
        day.sleeves.get().targets_id
    }
    assert api("trade").record(Order.objects.first().ref)["broker"] == who("broker").ref
    day = worked(next_day(allocated(portfolio, momentum(), "0")), 1)
    assert day.proposals.first().rationale_id == portfolio.allocations.latest("id").pk
    retire()
    assert worked(next_day(portfolio), 1).proposals.first().rationale_id == momentum().pk


def test_a_new_allocation_invents_no_drawdown(db):
    portfolio, version = holding_all()
    run(portfolio, 2)
    for weight in ("0.02", "1"):
        last = run(allocated(portfolio, version, weight), 3)
        assert abs(last.sleeves.get().gap) < 0.002


def test_a_backtest_is_not_halted_and_a_book_has_no_limits_of_its_own(db, sql):
    replay = book("Replay", "BACKTEST")
    with refused("WRONG_STATE", "nothing to halt"):
        halt_book(who("risk"), book=replay, reason="So")
    with sql.refused("risk", "halt_is_of_a_book_that_trades"):
        sql.insert("portfolio_halt", portfolio_id=replay, reason="So", cleared_reason="")
    with refused("WRONG_KIND", "company, desk, strategy"):
        set_limits(who("risk"), subject=replay, max_gross="1", reason="So")
