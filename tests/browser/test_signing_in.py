import re

from playwright.sync_api import expect


def test_an_invited_person_sets_a_password_signs_out_and_signs_in_again(visit, snap):
    operator = visit("board")
    operator.goto("/people/")
    operator.get_by_role("link", name="Invite a person").click()
    operator.get_by_label("Name", exact=True).fill("Newcomer")
    operator.get_by_label("Username").fill("newcomer")
    operator.get_by_label("Viewer").check()
    operator.get_by_role("button", name="Invite a person").click()
    link = re.search(r"/link/\S+/", operator.get_by_text("/link/").inner_text())[0]

    page = visit()
    page.goto(link)
    page.get_by_role("button", name="Sign in as Newcomer").click()
    page.get_by_label("New password", exact=True).fill("a phrase of my own")
    page.get_by_label("New password again").fill("a phrase of my own")
    page.get_by_role("button", name="Set your password").click()
    expect(page.get_by_role("status")).to_be_visible()
    page.get_by_role("button", name="Sign out").click()

    page.goto("/graveyard/")
    page.get_by_label("Username").fill("Newcomer")
    page.get_by_label("Password").fill("a wrong phrase")
    snap(page, "sign-in")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    page.get_by_label("Password").fill("a phrase of my own")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Graveyard", level=1)).to_be_visible()
    expect(page.get_by_role("link", name="Newcomer")).to_be_visible()
