from playwright.sync_api import expect

from tests.browser.test_journeys import room
from tests.support.credentials import problem


def press(page, name, **fields):
    """Open an action's form by its button, fill it in and send it."""
    page.get_by_role("link", name=name, exact=True).first.click()
    form = page.locator("form.action").first
    for label, text in fields.items():
        form.get_by_role("textbox", name=label.replace("_", " ")).first.fill(text)
    form.locator("button.primary").click()


def approve(page, snap, picture):
    room(page, "Board")
    page.get_by_label("Approve", exact=True).check()
    page.get_by_role("textbox", name="Reason").fill("Worth doing.")
    snap(page, picture)
    page.get_by_role("button", name="Vote").click()
    page.get_by_role("status").get_by_role("link").click()


def hold(page, kind):
    press(page, f"Hold the {kind}")
    expect(page.get_by_role("list", name="Phases")).to_be_visible()
    page.get_by_role("link", name="Decide", exact=True).click()
    page.locator("#action").get_by_role("textbox", name="Rationale").fill("Agreed.")
    page.locator("#action button.primary").click()
    expect(page.locator(".head .badge")).to_have_text("Approved")
    page.goto("/r/MSN-0001/")


def test_a_board_takes_a_mission_from_proposal_to_closed(visit, snap):
    page = visit("board")
    status = page.locator(".head .badge")
    room(page, "Missions")
    press(
        page, "Propose a mission", Objective="Test one idea", Scope="One desk", Rationale="To learn"
    )
    expect(status).to_have_text("Proposed")
    approve(page, snap, "mission-ballot")
    expect(status).to_have_text("Planning")
    snap(page, "mission-planning")
    hold(page, "kickoff")
    press(page, "Start")
    expect(status).to_have_text("Active")

    page.get_by_role("link", name="Add a task").click()
    page.get_by_role("textbox", name="Subject").fill("Read the graveyard")
    page.get_by_label("Assignee").select_option(label="Board")
    snap(page, "task-form")
    page.locator("#action button.primary").click()
    press(page, "Claim")
    press(page, "Complete", Note="Read.")
    expect(status).to_have_text("Done")

    page.goto("/r/MSN-0001/")
    press(page, "Send to review")
    hold(page, "retrospective")
    press(page, "Close")
    expect(status).to_have_text("Closed")
    snap(page, "mission-closed")


def test_after_a_fission_the_new_agent_can_do_what_the_old_one_cannot(visit, snap, api):
    page = visit("board")
    room(page, "Organisation")
    page.get_by_role("link", name="CIO", exact=True).click()
    page.get_by_role("link", name="Propose a fission").click()
    page.get_by_role("textbox", name="Name", exact=True).fill("orgdev")
    page.get_by_label("Org Development Lead").check()
    page.get_by_role("textbox", name="Justification").fill("Two jobs in one head.")
    page.get_by_role("textbox", name="Predicted effect").fill("More gets done.")
    snap(page, "fission-form")
    page.locator("#action button.primary").click()
    expect(page.locator(".head .badge")).to_have_text("Proposed")
    approve(page, snap, "fission-ballot")
    expect(page.locator(".head .badge")).to_have_text("Applied")

    proposal = {"agent": "QUANT", "justification": "Good", "predicted_effect": "Better"}
    assert api("orgdev").act("propose_promotion", **proposal)["status"] == "PROPOSED"
    with problem(403, "OUT_OF_SCOPE"):
        api("cio").act("propose_promotion", **proposal)
