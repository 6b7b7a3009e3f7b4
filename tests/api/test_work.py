import signal
import sys
from types import SimpleNamespace

import psutil
import pytest

from apps.core.actions.credentials import revoke_credential
from apps.research.actions.hypotheses import shelve_hypothesis
from company.agent import work
from tests.support import credentials
from tests.support.cast import draft, who
from tests.support.processes import eventually


@pytest.fixture
def clock(monkeypatch):
    fake = SimpleNamespace(now=0, monotonic=lambda: fake.now, strftime=lambda _: "")
    monkeypatch.setattr(work, "time", fake)
    return fake


def test_it_runs_only_for_work_and_backs_off_when_nothing_is_cleared(api, clock, tmp_path):
    log = tmp_path / "prompts"
    log.touch()
    shift = work.Shift(api("quant"), ["sh", "-c", f"cat >> {log}"], timeout=60, poll=5)

    def runs_at(second):
        clock.now = second
        shift.turn()
        return log.read_text().count("You are QUANT")

    assert runs_at(0) == 0
    first = draft(claim="The first claim")
    assert [runs_at(second) for second in (0, 59, 60, 179, 180)] == [1, 1, 2, 2, 3]
    assert "The first claim" in log.read_text()
    second = draft()
    assert runs_at(181) == 4
    for hypothesis in (first, second):
        shelve_hypothesis(who("quant"), hypothesis=hypothesis, reason="Done")
    assert runs_at(10**6) == 4


def test_a_run_past_its_time_is_stopped_with_what_it_started(api, tmp_path):
    draft()
    pid = tmp_path / "pid"
    work.Shift(api("quant"), ["sh", "-c", f"sleep 600 & echo $! > {pid}; wait"], 1, 5).turn()
    child = int(pid.read_text())
    eventually(lambda: not psutil.pid_exists(child) or psutil.Process(child).status() == "zombie")


AGENT = """
from company.client import Client
with Client() as company:
    for step in company.me()["inbox"]:
        company.act("shelve_hypothesis", hypothesis=step["ref"], reason="By the agent")
"""


def test_the_command_works_an_inbox_alone_until_its_credential_dies(served, command):
    beside = command.with_(
        MISSION_CONTROL_URL=served.url, MISSION_CONTROL_TOKEN=credentials.token("quant")
    )
    shift = beside.start("work", "--poll", 0.1, "--", sys.executable, "-c", AGENT)
    try:
        assert "Watching" in shift.stdout.readline()
        assert "at work on this machine already" in beside.run("work", "--", "true", fails=True)
        hypothesis = draft()
        eventually(lambda: hypothesis.refresh_from_db() or hypothesis.state == "SHELVED")
        revoke_credential(who("board"), credential="CRD-0001")
        assert "revoked" in shift.communicate(timeout=60)[0]
        assert shift.returncode == 1
    finally:
        shift.send_signal(signal.SIGINT)
