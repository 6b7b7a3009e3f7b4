import json
import shutil
from concurrent.futures import ThreadPoolExecutor

import psycopg
import pytest
from django.db import DatabaseError

from apps.audit import verification
from apps.core.models import Artifact, Event, Refusal
from apps.research.models import Hypothesis
from tests.support.cast import draft, refused, registered, who


def test_one_action_records_each_writer(db):
    head = Event.objects.latest("seq").seq
    registered()
    events = Event.objects.filter(seq__gt=head).order_by("seq")
    assert {(e.action, e.actor.username, e.kind) for e in events} == {
        ("propose_hypothesis", "quant", "research.hypothesis.insert"),
        ("propose_hypothesis", "runtime", "core.grant.insert"),
        ("submit_design", "registrar", "research.registration.insert"),
        ("submit_design", "runtime", "research.hypothesis.update"),
        ("submit_design", "runtime", "research.screening.insert"),
        ("submit_design", "runtime", "research.experiment.insert"),
    }


def test_a_payload_holds_only_the_digest_of_a_secret(db):
    board = who("board")
    payload = Event.objects.get(subject=board.pk, kind="core.principal.insert").payload
    assert board.password not in payload
    assert len(json.loads(payload)["password"]) == 64


def test_session_settings_cannot_bend_a_payload(sql):
    hypothesis = draft()
    sql("SET extra_float_digits = -14; SET timezone = 'Asia/Tokyo'; SET datestyle = 'German'")
    with sql.as_("quant"):
        sql.copy(hypothesis, minimum_effect=0.123456789)
    assert json.loads(Event.objects.latest("seq").payload)["minimum_effect"] == 0.123456789
    assert verification.run().faults == []


def test_nothing_is_saved_if_the_ledger_cannot_be(owner):
    owner("ALTER TABLE core_event ADD CONSTRAINT broken CHECK (false) NOT VALID")
    with pytest.raises(DatabaseError):
        draft()
    assert not Hypothesis.objects.exists()


def test_an_update_that_changes_nothing_leaves_no_trace(sql):
    hypothesis, before = draft(), Event.objects.count()
    with sql.as_("viewer"):
        sql.update(hypothesis, claim=hypothesis.claim)
    assert Event.objects.count() == before
    assert verification.run().faults == []


def test_concurrent_writers_make_one_chain(connect):
    hypothesis = draft()

    def write(sql):
        for _ in range(25):
            with sql.as_("quant"):
                sql.copy(hypothesis)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, [connect() for _ in range(8)]))
    assert Event.objects.filter(kind="research.hypothesis.insert").count() == 201
    assert verification.run().faults == []


def test_a_writer_on_a_stale_snapshot_cannot_commit(sql):
    hypothesis = draft()
    sql.connection.isolation_level = psycopg.IsolationLevel.REPEATABLE_READ
    with pytest.raises(psycopg.errors.UniqueViolation), sql.as_("quant"):
        draft()
        sql.copy(hypothesis)


def test_a_refusal_is_recorded_after_its_rollback(db):
    with refused("DESK_NOT_ACTIVE") as caught:
        draft(desk="FX")
    assert not Hypothesis.objects.exists()
    recorded = Refusal.objects.get()
    assert (recorded.principal, recorded.action) == (who("quant"), "propose_hypothesis")
    assert (recorded.rule, recorded.message) == (caught.value.rule, caught.value.message)


def test_python_and_the_trigger_refuse_in_the_same_words(sql):
    with refused("OUT_OF_SCOPE") as by_python:
        draft(by="risk")
    with pytest.raises(psycopg.IntegrityError) as by_trigger, sql.as_("risk"):
        sql.copy(draft())
    said, refusal = by_trigger.value.diag, by_python.value
    assert (said.message_hint, said.constraint_name) == (refusal.code, refusal.rule)
    assert said.message_primary == refusal.message


def test_even_the_owner_must_disable_a_trigger_to_touch_an_event(owner):
    for statement in (
        "UPDATE core_event SET kind = ''",
        "DELETE FROM core_event",
        "TRUNCATE core_event",
    ):
        with pytest.raises(psycopg.IntegrityError, match="never changes"):
            owner(statement)


@pytest.mark.parametrize(
    ("tampering", "named"),
    [
        ("UPDATE core_event SET payload = 'not even JSON' WHERE seq = 50", "Event 50 "),
        ("UPDATE core_event SET actor_id = 2 WHERE seq = 50", "Event 50 "),
        ("UPDATE core_event SET created_at = now() WHERE seq = 50", "Event 50 "),
        ("DELETE FROM core_event WHERE seq = 50", "events are missing"),
        (
            "UPDATE research_hypothesis SET claim = 'Better'",
            "HYP-0001 (hypothesis): the row differs",
        ),
        ("DELETE FROM core_grant", "HYP-0001 (grant): the row that event"),
        ("INSERT INTO org_department (name, purpose) VALUES ('a', 'b')", "no sound event"),
        ("ALTER TABLE org_desk DISABLE TRIGGER USER", "on org_desk is missing or disabled"),
        ("GRANT DELETE ON research_result TO PUBLIC", "has DELETE on research_result"),
        (
            "CREATE OR REPLACE FUNCTION mc_chained(e core_event) RETURNS text "
            "AS 'SELECT nullif(e.kind, e.kind)' LANGUAGE sql",
            "Event 1 ",
        ),
        ("DELETE FROM auth_group_permissions", "differs from the write-scope matrix"),
        (
            "CREATE OR REPLACE FUNCTION _pgtrigger_should_ignore(trigger_name name) "
            "RETURNS boolean AS 'SELECT true' LANGUAGE sql",
            "can be switched off",
        ),
    ],
)
def test_verification_names_what_the_owner_did(owner, tampering, named):
    draft()
    assert verification.run().faults == []
    owner("SET session_replication_role = replica")
    owner(tampering)
    assert named in "\n".join(verification.run().faults)


def test_verification_names_a_swapped_artifact(db, settings, tmp_path):
    shutil.copytree(settings.HOME / "artifacts", tmp_path / "copy")
    storage = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path / "copy"}}
    settings.STORAGES = {**settings.STORAGES, "default": storage}
    artifact = Artifact.objects.earliest("id")
    (tmp_path / "copy" / artifact.path).write_text("other prices")
    assert verification.run().faults == [f"The file of {artifact.ref} does not match its hash."]


@pytest.mark.company("demo")
def test_verify_passes_on_the_demo_and_then_names_the_altered_event(command, owner):
    assert "The record is consistent" in command.run("verify")
    seq = Event.objects.filter(kind="research.result.insert").earliest("seq").seq
    owner("SET session_replication_role = replica")
    owner("UPDATE core_event SET payload = replace(payload, 'TRAIN', 'DEV') WHERE seq = %s", seq)
    said = command.run("verify", fails=True)
    assert f"Event {seq} (research.result.insert, RES-0001): its payload was altered" in said
