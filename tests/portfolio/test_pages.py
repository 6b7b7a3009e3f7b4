"""What the pages and forms of a book say."""

import csv
from decimal import Decimal

import pytest

from apps.portfolio.actions.books import allocate
from apps.portfolio.actions.risk import assess_trade
from apps.portfolio.models import Order, Portfolio, PostTradeReport
from apps.strategy.actions.stopping import suspend_version
from tests.portfolio.test_cycle import run
from tests.support.cast import meeting, refused, who
from tests.support.forms import submit
from tests.support.trading import (
    BARS,
    allocated,
    book,
    closes,
    form_at,
    form_of,
    holding_all,
    momentum,
    next_day,
    validated,
    words_on,
    worked,
)

pytestmark = pytest.mark.company("trading")


def test_a_closing_order_names_the_suspension_and_earlier_ones_stay_validated(browse):
    paper, viewer = (
        allocated(book("Paper", "PAPER"), validated(momentum()), "0.8"),
        browse("viewer"),
    )
    first_day = run(paper, 2)
    opening = Order.objects.filter(portfolio=paper).first()
    suspend_version(who("risk"), version=momentum(), reason="Too **crowded**")
    run(paper, 1)
    closing = words_on(viewer, Order.objects.filter(portfolio=paper).latest("id"))
    assert "Suspended. Too crowded" in closing and "That ended its allocation" in closing
    for earlier in (opening, first_day):
        assert not {"Unvalidated", "Stopped"} & {*words_on(viewer, earlier).split()}
    assert "Unvalidated" not in words_on(viewer, paper)


def test_slippage_in_the_books_favour_reads_as_a_gain(browse):
    (portfolio, version), table, viewer = holding_all(), closes().copy(), browse("viewer")
    table.iloc[BARS + 1] = table.iloc[BARS] * 0.99
    run(portfolio, 2, table)
    assert "gained 10,000.0" in words_on(viewer, portfolio)
    assert "gained in slippage" in words_on(viewer, PostTradeReport.objects.first())
    address = f"/books/{portfolio.ref}/{version.ref}.csv"
    assert address in viewer.get(version.get_absolute_url()).text
    figures = list(csv.DictReader(viewer.get(address).text.splitlines()))
    assert float(figures[-1]["growth"]) == portfolio.today.sleeves.get().growth
    assert viewer.get(f"/books/{version.ref}.csv").status_code == 404


def test_weights_and_sizes_are_typed_as_percentages(browse):
    portfolio, manager, risk = Portfolio.objects.get(), browse("pm"), browse("risk")
    url, form = form_of(manager, "allocate", meeting=meeting("pm", about=portfolio))
    submit(manager, url, form, version=momentum().ref, weight="80", rationale="So")
    assert portfolio.allocations.latest("id").weight == Decimal("0.8")
    proposal = worked(next_day(portfolio), 1).proposals.latest("desired_exposure")
    url, form = form_of(risk, "assess_trade", proposal=proposal)
    submit(risk, url, form, decision="SHRINK", allowed_size="2.5%", reason="So")
    assert proposal.assessments.get().allowed_exposure == Decimal("0.025")


def test_a_form_opened_before_risks_latest_word_is_stale(browse):
    day, trade, risk = worked(next_day(Portfolio.objects.get()), 2), browse("trade"), browse("risk")
    proposal = day.proposals.first()
    approving = form_of(trade, "approve_trades", day=day)
    allowing = form_of(risk, "assess_trade", proposal=proposal)
    veto = assess_trade(who("risk"), proposal=proposal, decision="VETO", reason="No")
    assert veto.ref in submit(risk, *allowing, decision="ALLOW", reason="Fine").text
    assert "has changed since you opened" in submit(trade, *approving).text


def test_only_a_meeting_about_a_book_allocates(db):
    sitting = meeting("pm")
    assert not allocate.is_offered(who("pm"), sitting)
    with refused("WRONG_STATE", "about the book"):
        allocate(who("pm"), meeting=sitting, version=momentum(), weight="1", rationale="So")


def test_a_currency_is_asked_for_in_words(browse):
    manager, url = browse("pm"), "/do/open_book/"
    refusal = submit(manager, url, form_at(manager, url), name="B", mode="PAPER", base_currency="$")
    assert "such as USD" in refusal.text
