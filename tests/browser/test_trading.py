"""Risk tightens a limit, and the books show what came of it."""

import pytest
from playwright.sync_api import expect

from apps.portfolio.models import Portfolio

pytestmark = pytest.mark.company("demo")


def test_a_limit_is_changed_from_the_risk_room_and_shows_on_the_book(visit, snap):
    page, book = visit("board"), Portfolio.objects.get(mode="PAPER")
    page.goto("/risk/")
    snap(page, "risk-room")
    page.get_by_role("link", name="Change", exact=True).click()
    expect(page.get_by_label("Any one position")).to_have_value("20")
    page.get_by_label("Drawdown").fill("7.5")
    page.get_by_label("Reason").fill("Less room to fall.")
    snap(page, "risk-limits")
    page.get_by_role("button", name="Set risk limits").click()
    expect(page.get_by_role("heading", name="Limits of")).to_be_visible()

    page.goto(book.get_absolute_url())
    expect(page.get_by_text("The company's limit is 7.5%")).to_be_visible()
    snap(page, "book")
    for chart in page.locator("figure[data-chart]").all():
        ticks = chart.locator(".ytick text").all_text_contents()
        assert len(set(ticks)) == len(ticks) > 1, ticks

    page.goto(book.allocations.first().version.pieces.first().component.get_absolute_url())
    snap(page, "component")
