"""What was stored with a released version opens, whole, in this one."""

import re
import subprocess
import sys
from pathlib import Path

import httpx2

from company.client import Client
from tests.support.cast import PASSWORD
from tests.support.forms import forms_in
from tests.support.processes import eventually
from tests.upgrade.conftest import RELEASED, STORED_TABLES

# Each `table.column` whose stored values a migration changes or moves on purpose, with the reason.
CHANGED_ON_PURPOSE = {
    "core_record.title": "Derived from the row. It drops Markdown, and the name of a sealed upload.",
}
# As the first release's manual printed it.
CLIENT_PROGRAM = """
from company.client import Client

with Client() as company:
    draft = company.act(
        "propose_hypothesis", desk="EQUITIES", claim="Dips recover", rationale="Forced sales."
    )
    company.act(
        "submit_design", hypothesis=draft["ref"], dataset="DAT-0001", signal="close < lag(close, 3)"
    )
    print(company.wait(draft["ref"])["state"])
"""
VERDICTS = ("CONFIRMED", "REFUTED", "INCONCLUSIVE")


def test_it_opens_whole_verifies_and_goes_on_working(stored):
    before = stored.values()
    assert {table for table, *_ in before} == {table for (table,) in stored.owner(STORED_TABLES)}
    last, queued = (
        stored.owner.one("SELECT max(seq) FROM core_event"),
        stored.owner.one("SELECT ref FROM research_hypothesis ORDER BY id DESC LIMIT 1"),
    )

    said = stored.commands.run("verify", "--anchor", RELEASED / "anchor.txt")
    assert f"independently anchored up to event {last:,}" in said
    assert stored.lost_since(before) == CHANGED_ON_PURPOSE.keys()
    (backup,) = (stored.home / "backups").iterdir()
    assert f"Backed up to {backup}" in said

    with stored.commands.serving("serve") as server:
        token = stored.commands.run("token", "QUANT").strip()
        agent = stored.commands.with_(MISSION_CONTROL_URL=server.url, MISSION_CONTROL_TOKEN=token)
        printed = subprocess.check_output(
            [sys.executable, "-c", CLIENT_PROGRAM], env=agent.environment
        )
        assert printed.decode().strip() in VERDICTS
        with Client(server.url, token=token) as client:
            eventually(lambda: client.record(queued)["state"] in VERDICTS)
        with httpx2.Client(base_url=server.url, follow_redirects=True, timeout=60) as browser:
            (form,) = forms_in(browser.get("/sign-in/").text)
            browser.post("/sign-in/", data=form.filled(username="viewer", password=PASSWORD))
            one_of_each = "SELECT min(ref) FROM core_record WHERE audience_id IS NULL GROUP BY kind"
            for (ref,) in stored.owner(one_of_each).fetchall():
                page = browser.get(f"/r/{ref}/")
                assert (page.status_code, page.url.path) == (200, f"/r/{ref}/")


def test_the_manual_still_prints_that_program():
    assert CLIENT_PROGRAM in (Path(__file__).parents[2] / "docs" / "agents.md").read_text()


def test_its_backup_restores(empty):
    assert "The record is consistent" in empty.commands.run("restore", RELEASED / "backup.tar.xz")
    said = empty.commands.run("verify", "--anchor", RELEASED / "anchor.txt")
    assert re.search(r"independently anchored up to event [\d,]+", said)
