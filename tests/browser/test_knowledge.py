import pytest
from playwright.sync_api import expect

from apps.org.actions.staffing import set_charters
from tests.browser.test_journeys import room
from tests.support.cast import who


@pytest.mark.company("demo")
def test_a_researcher_meets_prior_art_while_typing_and_searches_the_archive(visit, snap):
    set_charters(who("board"), person="viewer", charters=["Quant Researcher"])
    page = visit("viewer")
    page.goto("/do/propose_hypothesis/")
    page.get_by_role("textbox", name="Claim").fill("WTI breakouts persist")
    expect(page.locator(".precedents li").first).to_contain_text("recent high")
    snap(page, "prior-art")

    room(page, "Knowledge")
    snap(page, "knowledge")
    page.goto("/list/lesson/")
    page.get_by_role("link", name="LSN-0001").click()
    snap(page, "lesson")
    page.locator("svg.graph rect").first.click(position={"x": 300, "y": 8})
    expect(page.locator("svg.graph")).to_contain_text("LSN-0001")

    page.keyboard.press("/")
    page.keyboard.type("costs\n")
    expect(page.locator("mark").first).to_contain_text("cost", ignore_case=True)
    snap(page, "search")
