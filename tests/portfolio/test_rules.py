"""The rules of allocations, limits and trading days, against raw SQL."""

from datetime import timedelta
from decimal import Decimal

import pytest

from apps.org.actions.decisions import decide_in_meeting
from apps.portfolio.actions.restraints import set_limits
from apps.portfolio.models import Portfolio, RiskLimit
from apps.strategy.actions.stopping import retire_version
from tests.portfolio.test_chain import approve, assess, both_sides, order
from tests.support.cast import meeting, refused, who
from tests.support.sql import racing
from tests.support.trading import (
    allocated,
    book,
    close_desk,
    component,
    composed,
    momentum,
    next_day,
    tested,
    validated,
    worked,
)

pytestmark = pytest.mark.company("trading")


def allocator(sql, portfolio):
    """Each allocation needs a decision of its own transaction, so the meeting stays open."""
    sitting = meeting("pm", about=portfolio)
    decision = decide_in_meeting(who("pm"), meeting=sitting, rationale="So", close=False)
    return lambda version, weight: sql.insert(
        "portfolio_allocation",
        portfolio_id=portfolio,
        version_id=version,
        weight=Decimal(weight),
        decision_id=sql.copy(decision),
    )


def test_a_book_takes_a_tested_version_that_is_not_stopped_and_within_gate_g(sql):
    version, untested = validated(momentum()), composed()
    simulate = allocator(sql, Portfolio.objects.get())
    # Gate G was registered for half of this equity.
    allocate = allocator(sql, book("Large", "PAPER", initial_equity="2000000"))
    with sql.refused("pm", "allocation_is_within_gate_g"):
        allocate(version, "0.50000001")
    with sql.as_("pm"):
        allocate(version, "0.5")

    with sql.refused("pm", "book_runs_frozen_versions"):
        simulate(untested, "0")
    retire_version(who("strat"), version=version, reason="Done")
    with sql.refused("pm", "book_runs_frozen_versions"):
        simulate(version, "0.1")
    with sql.as_("pm"):
        simulate(version, "0")


def test_the_standing_weights_of_a_book_add_up_to_one_at_most(sql):
    first, second = momentum(), tested(composed(component("close > 0"), symbols=["S0, S1, S2, S3"]))
    allocate = allocator(sql, Portfolio.objects.get())
    with sql.refused("pm", "weights_add_up_to_one_at_most"):
        allocate(second, "0.00000001")
    with sql.as_("pm"):
        allocate(first, "0.6")
        allocate(second, "0.4")
    with sql.refused("pm", "weights_add_up_to_one_at_most"):
        allocate(first, "0.61")


def test_a_limit_is_on_the_company_a_desk_or_a_strategy(sql):
    version = momentum()
    set_limits(who("risk"), subject=version.strategy, max_position="0.1", reason="So")
    limit = RiskLimit.objects.latest("id")
    for wrong in (version, Portfolio.objects.get()):
        with sql.refused("risk", "subject_has_allowed_kind"):
            sql.copy(limit, subject_id=wrong)
    with sql.as_("risk"):
        sql.copy(limit, subject_id=version.strategy.desk_id)


def test_a_day_that_is_over_takes_no_approval_order_or_sleeve(sql):
    day = worked(next_day(Portfolio.objects.get()), 2)
    early, late = both_sides(day)
    with sql.as_("trade"):
        approve(sql, early, early.assessments.get(), early.desired_exposure)
    with sql.as_("trade"):
        order(sql, early.approvals.get(), "0.5")
    next_day(day.portfolio)
    with sql.refused("trade", "approval_is_for_the_latest_day"):
        approve(sql, late, late.assessments.get(), late.desired_exposure)
    with sql.refused("trade", "order_is_for_the_latest_day"):
        order(sql, early.approvals.get(), "0.25")
    other = composed()
    with sql.refused("broker", "written_with_its_day"):
        sql.copy(day.sleeves.get(), version_id=other)


def test_an_order_that_a_halt_left_open_is_not_filled_until_it_is_cleared(sql):
    day = worked(next_day(Portfolio.objects.get()))
    waiting = both_sides(day)[0].orders.get()
    fill = {
        "order_id": waiting,
        "bar": waiting.after_bar + timedelta(days=1),
        "dataset_id": day.sleeves.get().dataset_id,
        "price": 1,
        "cost": 0,
        "cash_flow": -round(waiting.quantity, 2),
    }
    # The action would cancel the open orders as well.
    with sql.as_("board"):
        sql.insert("portfolio_halt", portfolio_id=day.portfolio, reason="Stop", cleared_reason="")
    with sql.refused("broker", "no_fill_while_halted"):
        sql.insert("portfolio_fill", **fill)
    with sql.as_("board"):
        sql.update(day.portfolio.halts.get(), cleared_reason="Fine")
    with sql.as_("broker"):
        sql.insert("portfolio_fill", **fill)


def test_gate_g_bounds_all_paper_books_together_even_in_a_race(connect):
    version, first, second = validated(momentum()), connect(), connect()
    one, other = allocator(first, book("One", "PAPER")), allocator(second, book("Other", "PAPER"))

    def rival():
        with second.as_("pm"):
            other(version, "0.5")

    with racing(first, "pm", rival) as outcome:
        one(version, "0.6")
    assert outcome[0].diag.constraint_name == "allocation_is_within_gate_g"
    with second.as_("pm"):
        other(version, "0.4")
    with refused("OVER_LIMIT", "other paper books"):
        allocated(book("Third", "PAPER"), version, "0.01")


def test_books_that_share_prices_share_a_currency_even_in_a_race(connect):
    first, second, other = connect(), connect(), tested(composed(component("close > 0")))
    dollars, yen = Portfolio.objects.get(), book("Yen", base_currency="JPY")
    with refused("WRONG_CURRENCY"):
        allocated(yen, other)
    allocated(dollars, momentum(), "0")
    in_yen, in_dollars = allocator(first, yen), allocator(second, dollars)

    def rival():
        with second.as_("pm"):
            in_dollars(momentum(), "1")

    with racing(first, "pm", rival) as outcome:
        in_yen(other, "1")
    assert outcome[0].diag.constraint_name == "prices_have_one_currency"
    with second.refused("pm", "prices_have_one_currency"):
        in_dollars(momentum(), "1")


def test_a_closed_desk_takes_no_allocation(sql):
    allocate = allocator(sql, Portfolio.objects.get())
    close_desk()
    with sql.refused("pm", "book_runs_open_desks"):
        allocate(momentum(), "0.5")
    with sql.as_("pm"):
        allocate(momentum(), "0")


def test_a_trade_of_a_past_day_is_assessed_only_while_it_has_an_open_order(sql):
    day = worked(next_day(Portfolio.objects.get()))
    next_day(day.portfolio)
    with sql.refused("risk", "assessment_is_of_a_live_trade"):
        assess(sql, day.proposals.first(), "VETO")
