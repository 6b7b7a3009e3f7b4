"""Several hosts, a bucket, a TLS proxy and a log collector."""

import json
import logging
import os
import signal
from collections import Counter

import boto3
import pytest
from django.conf import settings
from moto import mock_aws
from procrastinate.contrib.django.models import ProcrastinateJob

from apps.audit import anchors, verification
from apps.core.models import Artifact
from apps.research.models import Progress, Run
from company import hosts
from company.home import variable_of
from company.logs import WithoutSecrets
from tests.support import credentials
from tests.support.cast import judged, registered
from tests.support.processes import Commands, eventually

# A longer trial: RUNS=100 ./run test tests/company/test_production.py
RUNS = int(os.environ.get("RUNS", 20))


def host(command, home):
    """With a home of its own, and the company's keys and storage."""
    keys = {variable_of(name): settings.HOME_SECRET(name) for name in ("secret-key", *hosts.KEYS)}
    shared = {"MISSION_CONTROL_ARTIFACTS": settings.HOME / "artifacts", **keys}
    return command.with_(MISSION_CONTROL_HOME=home, **shared)


def test_two_workers_that_share_only_database_and_storage_run_each_once(command, tmp_path):
    hosts.check()
    both = [host(command, tmp_path / name).with_(MISSION_CONTROL_LOG="json") for name in "ab"]
    logs = [tmp_path / f"{name}.log" for name in "ab"]
    workers = [
        each.start("worker", stdout=log.open("w")) for each, log in zip(both, logs, strict=True)
    ]
    try:
        designs = [registered(signal=f"close > lag(close, {n + 1})") for n in range(RUNS)]
        eventually(lambda: not Progress.objects.exists(), 300)
    finally:
        for worker in workers:
            worker.send_signal(signal.SIGTERM)
        assert [worker.wait(60) for worker in workers] == [0, 0]
    engines = Run.objects.filter(computed_by="ENGINE").values_list("registration", "status")
    assert Counter(engines) == {(each.pk, "COMPLETED"): 1 for each in designs}
    for log in logs:
        said = [json.loads(line)["message"] for line in log.read_text().splitlines()]
        assert any("run_experiment" in line and "Success" in line for line in said)
    assert not ProcrastinateJob.objects.filter(status="failed").exists()
    assert not verification.run().faults


def test_a_host_without_the_companys_keys_or_files_writes_nothing(command, tmp_path):
    hosts.check()
    stranger = command.with_(MISSION_CONTROL_HOME=tmp_path / "home")
    said = stranger.run("worker", fails=True)
    assert "MISSION_CONTROL_PAYMENT_KEY" in said
    assert "MISSION_CONTROL_ARTIFACTS" in said
    assert "MISSION_CONTROL_ANCHORS" not in said
    stranger.run("adopt")
    with pytest.raises(hosts.CannotStart):
        hosts.check()


@pytest.fixture
def bucket(db, settings, monkeypatch):
    monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
    with mock_aws():
        made = boto3.resource("s3").create_bucket(Bucket="company")
        for stored in Artifact.objects.all():
            made.put_object(Key=f"default/{stored.path}", Body=stored.read())
        backend = "apps.core.buckets.BucketStorage"
        settings.STORAGES = settings.STORAGES | {
            alias: {"BACKEND": backend, "OPTIONS": {"bucket_name": "company", "location": alias}}
            for alias in ("default", "anchors")
        }
        yield made


def test_files_and_anchors_can_live_in_a_bucket(bucket, api):
    report = judged().open_run.artifact
    assert api("quant").download(report.ref) == report.read()
    anchors.make()
    assert len(anchors.names()) == 1
    assert not verification.run().faults
    bucket.put_object(Key=f"default/{report.path}", Body=b"Swapped")
    assert verification.run().faults == [f"The file of {report.ref} does not match its hash."]
    bucket.objects.all().delete()
    bucket.delete()
    with pytest.raises(ConnectionError, match="The bucket company cannot be used"):
        anchors.make()


def test_the_deployment_check_is_clean_behind_a_proxy():
    proxied = Commands(MISSION_CONTROL_PUBLIC_URL="https://research.example")
    assert "no issues" in proxied.run("check", "--deploy", "--fail-level=WARNING")


def test_each_request_is_logged_and_no_sign_in_link_is(db, caplog, client):
    caplog.set_level(logging.INFO, "company")
    caplog.handler.addFilter(WithoutSecrets())
    credentials.bearing("quant").get("me")
    client.get("/link/the-secret/")
    lines = [
        (r.message, r.status, r.principal) for r in caplog.records if r.name == "company.request"
    ]
    assert [(said, who) for said, _, who in lines] == [
        ("GET /api/v1/me", "quant"),
        ("GET /link/-/", None),
    ]
    assert lines[0][1] == 200
