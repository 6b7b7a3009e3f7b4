import os
import shutil
from pathlib import Path

import pytest
from django.db import connection
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)


@pytest.fixture
def chromium(monkeypatch):
    names = ("chromium", "chromium-browser", "google-chrome")
    program = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, names)), None)
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    # Playwright keeps an event loop running, which Django would take for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)
        connection.close()  # Inside that loop, Django has a connection of its own.


@pytest.fixture
def visit(served, chromium, command):
    """Opens a window, signed in as the named person. Any error or outside request fails the test."""
    problems = []

    def watch(message):
        # Chromium logs a refused form's status as an error.
        if message.type == "error" and not any(
            f"status of {n}" in message.text for n in (409, 422)
        ):
            problems.append(message.text)

    def window(username=None):
        page = chromium.new_page(base_url=served.url, viewport={"width": 1440, "height": 900})
        page.on("console", watch)
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(served.url) or problems.append(r.url))
        if username:
            page.goto("/link/" + command.run("login_link", username).strip().split("/link/")[1])
            page.get_by_role("button", name="Sign in as").click()
            expect(page.get_by_role("navigation", name="Rooms")).to_be_visible()
        return page

    yield window
    assert problems == []


@pytest.fixture
def snap():
    """With SCREENSHOTS set to a folder, keeps pictures of the steps there."""

    def save(page, name):
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)

    return save
