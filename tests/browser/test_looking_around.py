import re

import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from apps.audit.models import AuditRecord
from company.pages.navigation import ROOMS
from tests.support.cast import draft, proposed_mission
from tests.support.hostile import HOSTILE, poison
from tests.support.windows import PHONE, room, sign_in


@pytest.mark.company("demo")
def test_a_viewer_walks_every_room_and_learns_what_things_mean(visit, snap):
    page = visit("viewer")
    for each in ROOMS:
        page.emulate_media(color_scheme=("light", "dark")[ROOMS.index(each) % 2])
        room(page, each.title)
        expect(page.locator(".side [aria-current]")).to_contain_text(each.title)
        snap(page, each.name)

    page.locator("body").press("g")
    page.locator("body").press("o")
    expect(page.get_by_role("heading", name="The floor")).to_be_visible()
    assert not page.evaluate("'Plotly' in window")
    page.locator(".floor.wide").get_by_role("link", name="Quantitative Research").click()
    expect(page.locator("section", has_text="Who is here")).to_contain_text("Working")
    page.go_back()
    page.locator(".floor.wide").get_by_role("link", name="Graveyard").click()
    page.get_by_role("link", name="OBJ-0003").hover()
    expect(page.get_by_role("tooltip")).to_contain_text("Resolved upheld")
    page.locator("dfn[data-term=DEV]").focus()
    expect(page.get_by_role("tooltip")).to_contain_text("The middle part of a price history")
    snap(page, "term")
    page.keyboard.press("Escape")
    expect(page.get_by_role("tooltip")).to_be_hidden()
    page.keyboard.press("j")
    page.keyboard.press("Enter")
    expect(page).to_have_url(re.compile("/r/HYP-"))

    page.get_by_role("button", name="Theme").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "light")


def test_live_pages_follow_the_ledger_and_leave_what_is_in_use(visit):
    proposed_mission()
    timeline, overview, board = visit("viewer"), visit("viewer"), visit("board")
    room(overview, "Overview")
    room(timeline, "Timeline")
    room(board, "Board")
    focused = timeline.locator(".stories a").nth(1)
    address = focused.get_attribute("href")
    focused.focus()
    board.get_by_role("textbox", name="Reason").fill("Half a thought")
    with timeline.expect_response(lambda quiet: quiet.status == 204):
        pass
    draft(claim="Something new")
    proposed_mission()
    for page in (timeline, overview):
        expect(page.locator(".stories")).to_contain_text("proposed the hypothesis Something new")
    expect(timeline.get_by_text("Something new")).to_have_count(1)
    expect(timeline.locator(":focus")).to_have_attribute("href", address)
    expect(board.locator("#waiting")).to_have_text("2")
    expect(board.get_by_role("textbox", name="Reason")).to_have_value("Half a thought")


def test_an_expired_sign_in_loses_nothing_typed(visit):
    page = visit("auditor")
    page.goto("/r/DAT-0001/?do=file_audit_record")
    page.get_by_label("Minor").check()
    page.get_by_label("Finding").fill("A long and careful text.")
    Session.objects.all().delete()
    page.get_by_role("button", name="File an audit record").click()
    with page.expect_popup() as other:
        page.get_by_role("link", name="sign in again").click()
    sign_in(other.value, "auditor")
    page.get_by_role("button", name="File an audit record").click()
    expect(page.get_by_text("recorded as")).to_be_visible()
    assert AuditRecord.objects.get().finding == "A long and careful text."


@pytest.mark.company("demo")
def test_hostile_text_stays_text_in_charts_and_previews(visit, owner):
    poison(owner)
    page = visit("auditor")
    page.on("dialog", lambda _: pytest.fail("A script ran."))
    for path in ("/missions/", "/books/", "/r/HYP-0001/", "/research/"):
        page.goto(path)
        expect(page.locator("figure:not(:has(.main-svg))")).to_have_count(0)
        for point in page.locator(".scatterlayer .point").all()[:12]:
            point.hover(force=True)
            expect(page.locator("figure a, figure tspan[style]")).to_have_count(0)
        expect(page.locator("figure a, figure tspan[style], main img")).to_have_count(0)
    expect(page.locator(".ytick", has_text=HOSTILE[:40]).first).to_be_visible()
    page.get_by_role("link", name="HYP-0008").first.hover()
    expect(page.get_by_role("tooltip")).to_contain_text("<script>")
    expect(page.locator("#tip :is(img, script, [href^=javascript])")).to_have_count(0)


@pytest.mark.company("demo")
@pytest.mark.parametrize("device", [{}, PHONE], ids=["wide", "narrow"])
def test_no_label_of_the_floor_plan_touches_a_wall(visit, snap, device):
    page = visit("viewer", **device)
    snap(page, f"floor-{len(device)}")
    touching = page.evaluate("""() => [...document.querySelectorAll(".floor a text")].filter((text) => {
        const label = text.getBoundingClientRect();
        const room = text.closest("a").querySelector("rect").getBoundingClientRect();
        return label.width && label.right > room.right - 4;
    }).map((text) => text.textContent)""")
    assert touching == []
