import psycopg
import pytest
from django.conf import settings

from apps.audit import anchors
from apps.core.actions.artifacts import store_artifact
from apps.core.actions.restores import review_restoration
from apps.core.models import Restoration
from apps.missions.actions.payments import add_payment_profile
from company.postgres import binaries
from company.postgres.cluster import Cluster
from tests.support import databases
from tests.support.cast import PASSWORD, draft, fresh, judged, registered, waiting, who
from tests.support.credentials import problem
from tests.support.jobs import work
from tests.support.processes import Commands, eventually
from tests.support.sql import Sql

IBAN = "DE89370400440532013000"


def test_a_backup_restores_whole_into_an_empty_home(db, command, scratch):
    judged()
    paid = add_payment_profile(who("board"), label="Data", payee="Vendor", iban=IBAN, amount="1")
    seq, head = anchors.head()
    file, later = scratch / "company.tar", scratch / "later.txt"
    command.run("backup", file)
    assert file.stat().st_mode & 0o077 == 0
    assert "exists already" in command.run("backup", file, fails=True)
    assert "in use" in command.run("restore", file, fails=True)
    for _ in range(3):
        draft()
    later.write_text(anchors.make().text)

    home = scratch / "home"
    restored = Commands(MISSION_CONTROL_HOME=home)
    with Cluster(home).running() as cluster:
        (scratch / "cut.tar").write_bytes(file.read_bytes()[: file.stat().st_size // 3])
        assert "not a whole backup" in restored.run("restore", scratch / "cut.tar", fails=True)
        assert "The record is consistent" in restored.run("restore", file)
        assert "Declared gap" in restored.run("verify", "--anchor", later)
        assert restored.run("show_iban", paid.ref).strip() == IBAN
        with psycopg.connect(cluster.url(), autocommit=True) as raw:
            sql = Sql(raw)
            assert sql.one("SELECT chain_hash FROM core_event WHERE seq = %s", seq) == head
            with pytest.raises(psycopg.IntegrityError), sql.as_("quant"):
                sql("UPDATE research_result SET value = 9")


def test_a_backup_made_beside_writers_verifies(db, command, scratch):
    backup, n = command.start("backup", scratch / "company.tar"), 0
    while backup.poll() is None:
        store_artifact(who("quant"), file={"name": "n.txt", "content": b"%d" % (n := n + 1)})
        anchors.make()
    assert "Wrote" in backup.communicate()[0]
    restored = Commands(MISSION_CONTROL_HOME=scratch / "home").run(
        "restore", scratch / "company.tar"
    )
    assert "The record is consistent" in restored


def test_an_upgrade_makes_a_backup_first(command, owner, scratch):
    owner("DELETE FROM django_migrations WHERE app = 'sessions'; DROP TABLE django_session")
    assert "Backed up to" in command.with_(MISSION_CONTROL_BACKUPS=scratch).run("migrate")
    assert len(list(scratch.glob("upgrade-*.tar"))) == 1


def test_credentials_and_experiments_are_held_until_reviewed(api, sql, client):
    quant, design = api("quant"), registered(dataset="edge")
    with sql.as_("runtime"):
        sql.insert("core_restoration", last_event=1, statement="Signed", review="")
    with problem(503, "HELD_AFTER_RESTORE"):
        quant.me()
    signing_in = {"username": "board", "password": PASSWORD}
    assert "restored from a backup" in client.post("/sign-in/", signing_in).text
    work()
    assert not design.runs.exists()
    with sql.refused("custodian", "sealed_queries_wait_for_review"):
        sql.insert("research_sealedquery", registration_id=design)
    restoration = Restoration.objects.get()
    assert (restoration.ref, "review_restoration") in waiting("board")
    review_restoration(who("board"), restoration=restoration, review="Nothing was revoked")
    work()
    assert fresh(design).sealed_query
    assert quant.me()


def test_a_backup_needs_only_the_client_programs(command, tmp_path):
    dump = binaries.client(settings.HOME, "pg_dump", databases.server_version())
    (tmp_path / "pg_dump").symlink_to(dump)
    assert "Wrote" in command.with_(MISSION_CONTROL_POSTGRES_BIN=tmp_path).run(
        "backup", tmp_path / "a.tar"
    )


def test_the_next_writer_removes_a_killed_backups_draft_and_spares_a_living_one(
    command, owner, tmp_path
):
    waiting = (
        "SELECT count(*) FROM pg_locks WHERE NOT granted AND relation = 'core_notice'::regclass"
    )
    with owner.connection.transaction():
        owner("LOCK TABLE core_notice")
        killed = command.start("backup", tmp_path / "killed.tar")
        eventually(lambda: owner.one(waiting) == 1)
        living = command.start("backup", tmp_path / "living.tar")
        eventually(lambda: owner.one(waiting) == 2)
        killed.kill()
        killed.communicate()
        assert len(list(tmp_path.iterdir())) == 2
        command.run("export_ledger", tmp_path / "ledger.jsonl")
    assert "Wrote" in living.communicate()[0]
    assert {each.name for each in tmp_path.iterdir()} == {"living.tar", "ledger.jsonl"}
