from playwright.sync_api import expect

from apps.core.actions.sign_in import link_from_command

PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}


def sign_in(page, username):
    page.goto("/link/" + link_from_command(username).split("/link/")[1])
    page.get_by_role("button", name="Sign in as").click()
    expect(page.locator("#pulse")).to_be_attached()
    page.wait_for_load_state()


def room(page, name):
    if page.get_by_role("button", name="Menu").is_visible():
        page.get_by_role("button", name="Menu").click()
    page.get_by_role("navigation", name="Rooms").get_by_role("link", name=name).click()
    page.wait_for_load_state()
