from playwright.sync_api import expect

from apps.org.actions.changes import propose_hire
from tests.browser.test_journeys import room
from tests.support.cast import desk_proposal, invite, meeting, who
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
    page.locator("#action").get_by_label("Approved").check()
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


def test_voting_on_one_ballot_keeps_the_reason_typed_in_another(visit, snap):
    desk_proposal(desk="EQUITIES", capital=2e8, cost_bps=7, constraints="No **shorts**")
    words = {"justification": "Why", "predicted_effect": "What"}
    propose_hire(who("cio"), name="NEW", charters=["Quant Researcher"], budget_money=50, **words)
    page = visit("board")
    room(page, "Board")
    first, second = page.locator(".proposal").all()
    second.get_by_label("Send back").check()
    second.get_by_role("textbox", name="Reason").fill("Half a thought")
    first.get_by_label("Approve", exact=True).check()
    first.get_by_role("textbox", name="Reason").fill("Yes.")
    snap(page, "two-ballots")
    first.get_by_role("button", name="Vote").click()
    expect(page.locator(".proposal")).to_have_count(1)
    expect(page.get_by_role("textbox", name="Reason")).to_have_value("Half a thought")
    expect(page.get_by_label("Send back")).to_be_checked()


def test_a_proposer_withdraws_from_the_board(visit, snap):
    invite("second", "board")
    desk_proposal(by="board")
    page = visit("board")
    room(page, "Board")
    snap(page, "waiting-for-others")
    press(page, "Withdraw", Reason="Too soon.")
    expect(page.locator(".head .badge")).to_have_text("Withdrawn")
    snap(page, "withdrawn")


def test_forecasting_and_speaking_stay_on_the_meeting(visit, snap):
    sitting = meeting(participants=["board"], question="Will it?")
    page = visit("board")
    page.goto(sitting.get_absolute_url())
    page.get_by_role("textbox", name="Probability").fill("70")
    page.get_by_role("button", name="Forecast").click()
    page.get_by_role("textbox", name="What you say").fill("I think so.")
    page.get_by_role("button", name="Speak").click()
    expect(page.locator(".turn")).to_contain_text("I think so.")
    expect(page.locator("aside")).to_contain_text("70%")
    assert page.url.endswith(sitting.get_absolute_url())
    snap(page, "meeting-spoken")
