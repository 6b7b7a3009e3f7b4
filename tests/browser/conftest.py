import os
import re
import shutil
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.db import connection
from playwright.sync_api import expect, sync_playwright

from tests.support.windows import sign_in

expect.set_options(timeout=20_000)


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
def visit(served, chromium):
    """Opens a window, signed in as the named person. Any error or outside request fails the test."""
    problems = []

    def watch(message):
        # Chromium logs a refused form's status as an error.
        if message.type == "error" and not re.search("(of|Code) (401|409|422)", message.text):
            problems.append(message.text)

    def window(username=None, **device):
        device = {"viewport": {"width": 1440, "height": 900}, **device}
        page = chromium.new_context(base_url=served.url, **device).new_page()
        page.on("console", watch)
        page.on("pageerror", problems.append)
        page.on("request", lambda r: r.url.startswith(served.url) or problems.append(r.url))
        if username:
            sign_in(page, username)
        return page

    yield window
    assert problems == []


@pytest.fixture
def snap():
    """Fails on a serious accessibility finding, or a page wider than its window. With SCREENSHOTS
    set to a folder, it keeps a picture there."""

    def check(page, name):
        if page.locator("figure[data-chart]").count():
            expect(page.locator("figure[data-chart]:not(:has(.main-svg))")).to_have_count(0)
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=Path(folder) / f"{name}.png", full_page=True)
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False})
        serious = [
            (name, each["id"], [node["html"][:200] for node in each["nodes"][:3]])
            for each in found.response["violations"]
            if each["impact"] in ("serious", "critical")
        ]
        assert not serious, serious
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name

    return check
