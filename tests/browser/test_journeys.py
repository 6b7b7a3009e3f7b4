import hashlib
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from apps.audit.models import AuditRecord
from apps.org.models import Desk
from tests.support import markets
from tests.support.windows import PHONE, room


@pytest.mark.company("demo")
def test_a_board_member_opens_the_desk_and_follows_a_death_to_its_hash(visit, snap):
    page = visit("board")
    expect(page.get_by_text("are scripted")).to_be_visible()
    snap(page, "overview")
    room(page, "Board")
    expect(page.locator(".readiness .badge")).to_have_text(["Ready"] * 4)
    page.get_by_label("Approve", exact=True).check()
    page.get_by_role("button", name="Vote").click()
    expect(page.locator(".action [role=alert]")).to_be_focused()
    expect(page.get_by_label("Approve", exact=True)).to_be_checked()
    page.get_by_role("textbox", name="Reason").fill("A second index is worth having.")
    snap(page, "board")
    page.get_by_role("button", name="Vote").click()
    expect(page.get_by_text("Vote: recorded as")).to_be_visible()
    assert Desk.objects.get(code="FUTURES").status == "ACTIVE"
    snap(page, "decided")

    room(page, "Graveyard")
    snap(page, "graveyard")
    page.get_by_label("Desk").select_option("COMMODITIES")
    page.locator("#id_q").fill("trend in crude oil pays")
    expect(page.locator("article")).to_have_count(1)
    page.reload()
    expect(page.get_by_label("Desk")).to_have_value("COMMODITIES")
    expect(page.locator("article")).to_contain_text("is below the registered minimum")
    page.locator("article h3 a").click()
    expect(page.locator("figure .main-svg").first).to_be_visible()
    snap(page, "hypothesis")
    page.locator(".trail .hash").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download").click()
    digest = hashlib.sha256(Path(download.value.path()).read_bytes()).hexdigest()
    expect(page.locator(".hash")).to_have_text(digest)


@pytest.mark.company("demo")
def test_an_auditor_files_a_record_which_is_answered_and_resolved(visit, snap):
    auditor = visit("auditor")
    auditor.keyboard.press("/")
    auditor.keyboard.type("org-1\n")
    auditor.get_by_role("link", name="File an audit record").click()
    auditor.get_by_label("Major").check()
    auditor.get_by_label("Finding").fill("One member approved their own proposal.")
    auditor.get_by_label("Evidence").press_sequentially("Equities desk")
    expect(auditor.locator("datalist option").first).to_have_attribute(
        "value", re.compile("Equities")
    )
    auditor.get_by_label("Evidence").fill(
        auditor.locator("datalist option").first.get_attribute("value")
    )
    auditor.get_by_role("button", name="Add another").click()
    auditor.keyboard.type("dat-1")
    snap(auditor, "filing")
    auditor.get_by_role("button", name="File an audit record").click()
    expect(auditor.get_by_text("Waiting for Board member to answer")).to_be_visible()
    assert AuditRecord.objects.latest("id").record.citations.count() == 2

    board = visit("board")
    board.get_by_role("link", name="Answer an audit finding").click()
    board.get_by_label("Response").fill("I was the whole board.")
    board.get_by_role("button", name="Answer").click()

    expect(auditor.get_by_text("I was the whole board.")).to_be_visible()
    auditor.get_by_role("link", name="Resolve", exact=True).click()
    auditor.get_by_label("Resolution").fill("The rules allow it.")
    auditor.get_by_role("button", name="Resolve").click()
    expect(auditor.locator(".head .badge")).to_have_text(["Major", "Resolved"])
    snap(auditor, "audit-record")
    room(auditor, "Audit")
    snap(auditor, "audit")


@pytest.mark.company("empty")
def test_one_person_goes_from_an_empty_company_to_a_verdict(visit, served, snap, tmp_path):
    (tmp_path / "mine.csv").write_bytes(markets.csv(markets.closes(momentum=0.5)))
    (tmp_path / "first.csv").write_bytes(markets.csv(markets.closes(seed=9)))
    page = visit()
    page.goto(served.links[0])
    founder = {"Company name": "Solo", "Your name": "Owner", "Username": "owner"}
    for label, text in {
        **founder,
        "Password": "a long phrase",
        "Password again": "a long phrase",
    }.items():
        page.get_by_label(label, exact=True).fill(text)
    snap(page, "welcome")
    page.get_by_role("button", name="Create the company").click()
    snap(page, "guide")
    guide = page.locator(".guide")
    guide.get_by_role("link", name="Set up the company").click()
    page.get_by_label("Prices").set_input_files(tmp_path / "first.csv")
    page.get_by_label("Activate the 17").uncheck()
    page.get_by_role("button", name="Set up the company").click()
    expect(page.locator(".action [role=alert]")).to_contain_text("First desk")
    page.get_by_label("First desk").select_option(label="Equities")
    snap(page, "set-up")
    page.get_by_role("button", name="Set up the company").click()
    expect(page.get_by_text("will be sealed for good")).to_be_visible()
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Propose a hypothesis")).to_be_visible()

    page.goto("/r/DSK-0001/")
    page.get_by_role("link", name="Import prices").click()
    expect(page.locator("form.action")).not_to_contain_text("hx-")
    page.get_by_label("Files").set_input_files(tmp_path / "mine.csv")
    page.get_by_role("button", name="Import prices").click()
    expect(page.get_by_text("will be sealed for good")).to_be_visible()
    snap(page, "preview")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_role("link", name="Propose a hypothesis")).to_be_visible()
    room(page, "Overview")
    guide.get_by_role("link", name="Propose a hypothesis").click()
    page.get_by_label("Claim").fill("Yesterday's direction carries on")
    page.get_by_label("Rationale").fill("News spreads slowly.")
    page.get_by_role("button", name="Propose a hypothesis").click()
    expect(page.get_by_role("link", name="Submit a design")).to_be_visible()
    room(page, "Overview")
    guide.get_by_role("link", name="Submit a design").click()
    page.locator("[name=signal]").fill("close > lag(close, n)")
    expect(page.locator(".preflight")).to_contain_text("“n” is neither")
    page.locator("[name=grid]").fill("n = 1, 2, 5")
    expect(page.locator(".preflight")).to_contain_text("chance of confirming")
    snap(page, "design")
    page.get_by_role("button", name="Submit a design").click()
    expect(page.get_by_role("heading", name="Confirmed: cleared the sealed bar")).to_be_visible()
    snap(page, "confirmed")

    page.get_by_role("link", name="Write a finding").click()
    page.get_by_label("Statement").fill("It carries on")
    page.get_by_label("Interpretation").fill("For a day.")
    page.get_by_role("button", name="Write a finding").click()
    expect(page.get_by_role("heading", name="Confidence: weak")).to_be_visible()
    page.get_by_role("link", name="Object", exact=True).click()
    page.get_by_label("Type").select_option("LOOKAHEAD")
    page.get_by_label("Statement").fill("It trades at the close that it reads.")
    snap(page, "objecting")
    page.get_by_role("button", name="Object", exact=True).click()
    expect(page.get_by_text("The truer run is clearly worse")).to_be_visible()
    snap(page, "upheld")


@pytest.mark.company("demo")
def test_approving_and_filing_on_a_phone(visit, snap):
    board = visit("board", **PHONE, color_scheme="dark")
    snap(board, "phone-overview")
    room(board, "Board")
    board.get_by_label("Approve", exact=True).tap()
    board.get_by_role("textbox", name="Reason").fill("From the train.")
    snap(board, "phone-vote")
    board.get_by_role("button", name="Vote").tap()
    expect(board.get_by_text("Vote: recorded as")).to_be_visible()
    board.get_by_role("link", name="Decide this checkpoint").tap()
    board.get_by_label("Approved").tap()
    board.get_by_label("What you assessed").fill("It names a mechanism.")
    board.get_by_role("button", name="Decide").tap()
    expect(board.locator(".head .badge")).to_have_text("Approved")

    auditor = visit("auditor", **PHONE)
    room(auditor, "Audit")
    auditor.get_by_role("link", name="File an audit record").tap()
    auditor.get_by_label("Against").fill("hyp-1")
    auditor.get_by_label("Minor").tap()
    auditor.get_by_label("Finding").fill("Filed from a phone.")
    snap(auditor, "phone-filing")
    auditor.get_by_role("button", name="File an audit record").tap()
    expect(auditor.get_by_text("Waiting for QUANT to answer")).to_be_visible()
