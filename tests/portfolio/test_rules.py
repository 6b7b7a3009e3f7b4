"""The rules of allocations, limits and trading days, against raw SQL."""

from datetime import timedelta
from decimal import Decimal

import pytest

from apps.org.actions.decisions import decide_in_meeting
from apps.portfolio.actions.risk import set_limits
from apps.portfolio.models import Portfolio, RiskLimit
from apps.strategy.actions.validating import retire_version
from tests.portfolio.test_chain import approve, both_sides, order
from tests.support.cast import meeting, who
from tests.support.trading import (
    book,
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
