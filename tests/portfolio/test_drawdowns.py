"""A book's fall from its peak, and the tripwires that watch it."""

import csv
from decimal import Decimal

import pytest

from apps.portfolio.actions.restraints import clear_halt, halt_book
from apps.portfolio.tripwires import tripwires_of
from tests.portfolio.test_chain import order
from tests.portfolio.test_cycle import run
from tests.portfolio.test_limits_in_force import fill_in_sql, limit_in_sql
from tests.support.cast import fresh, who
from tests.support.forms import submit
from tests.support.trading import (
    BARS,
    closes,
    form_of,
    holding_all,
    limit,
    next_day,
    words_on,
    worked,
)

pytestmark = pytest.mark.company("trading")


@pytest.fixture
def invested(db):
    portfolio, _ = holding_all()
    run(portfolio, 2)
    return portfolio


def fall_to(portfolio, level):
    """Every price stands at this share of where it was when the book bought."""
    table = closes().copy()
    table.iloc[BARS + 2 :] = table.iloc[BARS + 1].to_numpy() * level
    return next_day(portfolio, table=table)


def clear(portfolio):
    return clear_halt(who("board"), halt=portfolio.halts.get(cleared_at=None), reason="Seen")


def test_pages_show_the_fall_from_the_peak_and_where_the_tripwire_has_moved(invested, browse):
    low = fall_to(invested, 0.75)
    assert clear(invested).counts_from == low
    day, viewer = fall_to(invested, 0.72), browse("viewer")
    assert day.status == "TO_PROPOSE" and float(day.drawdown) == pytest.approx(0.28, abs=0.01)
    page = words_on(viewer, invested)
    assert f"{day.drawdown:.1%} Below its peak" in page
    assert f"The book is 4.0% below its peak since {low.ref}" in page
    figures = list(csv.DictReader(viewer.get(f"/books/{invested.ref}.csv").text.splitlines()))
    assert Decimal(figures[-1]["drawdown"]) == day.drawdown
    assert fall_to(invested, 0.59).status == "HALTED"


def test_clearing_any_other_halt_moves_no_tripwire(invested):
    limit(max_drawdown="0.1")
    assert fall_to(invested, 0.92).status == "TO_PROPOSE"
    halt_book(who("risk"), book=invested, reason="A look")
    assert clear(invested).counts_from is None
    assert fall_to(invested, 0.88).status == "HALTED"


def test_a_fall_during_another_halt_halts_the_book_as_that_is_cleared(invested, browse):
    halt, board = halt_book(who("risk"), book=invested, reason="A look"), browse("board")
    url, form = form_of(board, "clear_halt", halt=halt)
    day = fall_to(invested, 0.75)
    assert "has changed since you opened" in submit(board, url, form, reason="Fine").text
    cleared = submit(board, *form_of(board, "clear_halt", halt=halt), reason="Fine")
    assert "halts the book again" in board.get(cleared.url).text and fresh(day).status == "HALTED"


def test_clearing_a_versions_drawdown_leaves_the_books_tripwire(invested):
    version = invested.allocations.get().version
    limit(version.strategy, max_drawdown="0.1")
    day = fall_to(invested, 0.85)
    assert clear(invested).version == version
    moved = {each.scope: each.counts_from for each in tripwires_of(invested)}
    assert moved == {"strategy": day, "desk": None}


def test_a_tighter_drawdown_limit_holds_at_once(invested, sql):
    day = worked(fall_to(invested, 0.9), 3)
    first, second = [each.approvals.get() for each in day.proposals.order_by("id")[:2]]
    with sql.as_("trade"):
        order(sql, first)
    with sql.as_("risk"):
        limit_in_sql(sql, max_drawdown=Decimal("0.05"))
    with sql.refused("trade", "tripwire_stops_the_order"):
        order(sql, second)
    with sql.refused("broker", "tripwire_stops_the_fill"):
        fill_in_sql(sql, first.orders.get())
    limit(max_drawdown="0.05")
    assert (fresh(day).status, first.orders.get().status) == ("HALTED", "CANCELLED")


def test_a_writer_cannot_state_a_drawdown_or_move_a_tripwire(invested, sql):
    day = fall_to(invested, 0.9)
    with sql.as_("broker"):
        sql.copy(day, bar="2030-01-01", peak=1, drawdown=0)
    assert (invested.today.peak, invested.today.drawdown) == (day.peak, day.drawdown)
    with sql.as_("board"):
        terms = {"reason": "So", "cleared_reason": "", "counts_from_id": day}
        sql.insert("portfolio_halt", portfolio_id=invested, **terms)
    assert clear(invested).counts_from is None
