import pytest
from playwright.sync_api import expect

from apps.org.actions.staffing import set_charters
from apps.research.models import Hypothesis, Objection, Progress
from tests.support.cast import judged, who
from tests.support.processes import eventually


@pytest.mark.company("demo")
def test_a_researcher_follows_up_a_failure_and_is_told_of_a_slip(visit, snap):
    set_charters(who("board"), person="viewer", charters=["Quant Researcher"])
    dead = Hypothesis.objects.get(claim__contains="rebounds")
    judged(dead, dataset=dead.verdict.registration.dataset, signal="close < lag(close, 10)")
    eventually(lambda: not Progress.objects.exists())  # The server's worker may have taken the job.
    page = visit("viewer")
    page.goto("/graveyard/")
    snap(page, "graveyard-exports")
    page.get_by_role("link", name=dead.claim).first.click()
    expect(page.get_by_role("heading", name="Later designs")).to_be_visible()
    snap(page, "later-design")

    page.get_by_role("link", name="Follow up", exact=True).click()
    expect(page.get_by_label("Derivation")).to_be_visible()
    page.get_by_role("textbox", name="Claim").fill("It rebounds only in January")
    page.get_by_role("textbox", name="Rationale").fill("Tax selling ends")
    page.get_by_role("button", name="Propose a hypothesis").click()
    page.get_by_role("link", name="Submit a design").click()
    page.get_by_role("textbox", name="Signal").fill("month = 1 AND change(close, 5) < -2%")
    expect(page.locator(".preflight")).to_contain_text("month == 1 and change(close, 5) < -0.02")
    snap(page, "formula-slip")

    page.goto(Objection.objects.get(registration=None).get_absolute_url())
    expect(page.get_by_text("when its test will run")).to_be_visible()
    snap(page, "early-objection")
