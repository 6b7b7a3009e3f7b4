"""Processes die and disks fill. Nothing that was acknowledged is lost, and nothing is half there."""

import errno
import itertools
import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import psutil
import psycopg
import pytest
from procrastinate.contrib.django.models import ProcrastinateJob

from apps.audit import anchors, verification
from apps.core.jobs import keep_time, retry_stalled, work
from apps.core.models import Artifact
from company.client import Client, Problem, Unreachable
from company.postgres.cluster import Cluster
from tests.support.cast import fresh, registered
from tests.support.credentials import problem
from tests.support.processes import Commands, eventually

# A longer trial: CRASHES=21 ./run test tests/company/test_crashes.py
CRASHES, WRITERS = int(os.environ.get("CRASHES", 3)), 8
FOUND = """from tests.support import cast, credentials
cast.build()
print(credentials.token("quant"))"""


def insist(client, action, key, **values):
    """As an agent should: the same key, until there is an answer."""
    while True:
        try:
            return client.act(action, idempotency_key=key, **values)
        except Unreachable:
            pass
        except Problem as refusal:
            if refusal.status != 503:
                raise


def write_until(stop, url, token, name):
    acknowledged = {}
    with Client(url, token=token) as client:
        for n in itertools.takewhile(lambda _: not stop.wait(0.05), itertools.count()):
            claim = f"Claim {n} of writer {name}"
            terms = {"desk": "EQUITIES", "claim": claim, "rationale": "Why"}
            ref = insist(client, "propose_hypothesis", claim, **terms)["ref"]
            acknowledged[claim] = ref
            if n % 20 == 0:
                signal = f"close > lag(close, {1 + name + WRITERS * n // 20})"
                design = {"hypothesis": ref, "dataset": "noise", "signal": signal}
                insist(client, "submit_design", f"Design of {ref}", **design)
    return acknowledged


def running(server, word):
    """Oldest first."""
    found = []
    for process in psutil.Process(server.process.pid).children(recursive=True):
        with suppress(psutil.Error):
            if word in process.cmdline():
                found.append(process)
    return sorted(found, key=psutil.Process.create_time)


def hurry(url):
    """Stands in for the minutes in which leases lapse and the clock's jobs come round."""
    with psycopg.connect(url, autocommit=True) as raw:
        raw.execute("""
            UPDATE research_progress SET expires_at = now() WHERE expires_at < now() + '55 s';
            UPDATE procrastinate_workers SET last_heartbeat = '2000-01-01'
                WHERE id < (SELECT max(id) FROM procrastinate_workers);
            UPDATE procrastinate_jobs SET scheduled_at = NULL WHERE status = 'todo';
            DELETE FROM procrastinate_periodic_defers""")
        for task in (retry_stalled, keep_time):
            raw.execute(
                "INSERT INTO procrastinate_jobs (queue_name, task_name, queueing_lock, lock) "
                "VALUES (%s, %s, %s, %s) ON CONFLICT DO NOTHING",
                [task.queue, task.name, task.queueing_lock, task.lock],
            )
        time.sleep(1)
        return not raw.execute("SELECT FROM research_progress").rowcount


def test_killing_web_worker_and_postgres_under_eight_writers_loses_nothing(scratch):
    commands, stop = Commands(MISSION_CONTROL_HOME=scratch / "home"), threading.Event()
    with commands.serving("serve") as server, ThreadPoolExecutor(WRITERS) as pool:
        token = commands.run("shell", "--no-imports", "-c", FOUND).strip()
        writers = [pool.submit(write_until, stop, server.url, token, n) for n in range(WRITERS)]
        url, dice = Cluster(scratch / "home").url(), random.Random(1)
        try:
            with psycopg.connect(url, autocommit=True) as raw:  # Until the writers are under way.
                eventually(
                    lambda: raw.execute("SELECT FROM research_hypothesis").rowcount > WRITERS
                )
            victims = itertools.cycle(["company.web", "--supervised", "-D"])
            for word in itertools.islice(victims, CRASHES):
                time.sleep(1 + 2 * dice.random())
                for process in eventually(lambda word=word: running(server, word)):
                    process.kill()
        finally:
            stop.set()
        acknowledged = {claim: ref for each in writers for claim, ref in each.result(120).items()}
        assert "The record is consistent" in commands.run("verify")
        eventually(lambda: hurry(url), 120)
        with psycopg.connect(url) as raw:
            stored = raw.execute("SELECT claim, ref FROM research_hypothesis").fetchall()
            unjudged = (
                "SELECT FROM research_hypothesis WHERE state <> 'DRAFT' AND verdict_id IS NULL"
            )
            assert not raw.execute(unjudged).rowcount
            runs = raw.execute("SELECT status FROM research_run").fetchall()
    print(f"{len(stored)} writes, and these runs: {Counter(runs)}")
    assert len(stored) > WRITERS
    assert sorted(stored) == sorted(acknowledged.items())


def test_a_clock_job_that_died_does_not_hold_its_lock_for_good(sql):
    died = keep_time.defer()
    sql("INSERT INTO procrastinate_workers (last_heartbeat) VALUES (now() - interval '1 hour')")
    sql("UPDATE procrastinate_jobs SET status = 'doing' WHERE id = %s", died)
    keep_time.defer()
    design = registered()
    sql("UPDATE procrastinate_jobs SET status = 'doing' WHERE task_name = 'run_experiment'")
    retry_stalled.defer()
    work(wait=False, queues=["default"], install_signal_handlers=False)
    assert ProcrastinateJob.objects.get(pk=died).status == "aborted"
    assert fresh(design).verdict


def test_a_full_disk_under_the_files_is_named_and_leaves_no_row(api, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    quant, head, stored = api("quant"), anchors.head(), Artifact.objects.count()
    with monkeypatch.context() as disk, problem(507, "DISK_FULL"):
        disk.setattr(os, "fsync", full)
        quant.upload("notes.txt", b"Written when the disk was full")
    assert (anchors.head(), Artifact.objects.count()) == (head, stored)
    assert quant.download(quant.upload("notes.txt", b"Written later")["ref"]) == b"Written later"
    assert not verification.run().faults


@pytest.mark.parametrize(
    "failure, status, words",
    [("disk_full", 507, "disk is full"), ("admin_shutdown", 503, "database does not answer")],
)
def test_a_commit_that_the_database_cannot_make_is_named(browse, owner, failure, status, words):
    auditor, head = browse("auditor"), anchors.head()
    auditor.raise_request_exception = False
    owner(f"""
        CREATE FUNCTION fail() RETURNS trigger AS 'BEGIN RAISE {failure}; END' LANGUAGE plpgsql;
        CREATE TRIGGER fail BEFORE INSERT ON core_event EXECUTE FUNCTION fail()""")
    filed = {"target": "DAT-0001", "severity": "MINOR", "finding": "Words", "days": 7}
    page = auditor.post("/do/file_audit_record/", filed)
    assert (page.status_code, words in page.text) == (status, True)
    assert anchors.head() == head
    assert not owner.one("SELECT count(*) FROM audit_auditrecord")
