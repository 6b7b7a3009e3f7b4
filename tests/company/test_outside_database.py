"""A hosted PostgreSQL, and a pooler before it."""

import os
import re
import shutil
import socket
import subprocess
import uuid
from contextlib import contextmanager
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from company.bench.load import free_port
from tests.support import databases
from tests.support.cast import fresh, registered
from tests.support.processes import Commands, eventually

PRODUCTION = Path(__file__).parents[2] / "docs" / "production.md"


def test_the_manuals_sql_serves_an_administrator_who_is_no_superuser(tmp_path):
    tag = uuid.uuid4().hex
    databases.administer(
        f"CREATE ROLE admin_{tag} LOGIN CREATEROLE CREATEDB PASSWORD '…'",
        f"GRANT CONNECT ON DATABASE postgres TO admin_{tag}",
    )

    def url(role, database=f"mission_control_{tag}"):
        return make_conninfo(
            databases.cluster.url(), user=f"{role}_{tag}", password="…", dbname=database
        )

    script = re.search(r"```sql\n(.*?)```", PRODUCTION.read_text(), re.DOTALL)[1]
    with psycopg.connect(url("admin", "postgres"), autocommit=True) as admin:
        for statement in script.splitlines():
            admin.execute(re.sub("mc_owner|mc_app|mission_control", rf"\g<0>_{tag}", statement))
    application = Commands(DATABASE_URL=url("mc_app"), MISSION_CONTROL_ANCHORS=tmp_path)
    assert "DATABASE_OWNER_URL" in application.run("verify", fails=True)
    owner = application.with_(DATABASE_OWNER_URL=url("mc_owner"))
    owner.run("migrate")
    assert "The record is consistent" in application.run("verify")
    assert "Wrote" in owner.run("backup", tmp_path / "company.tar")


@contextmanager
def pgbouncer(url, folder, *settings):
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("PgBouncer is not installed")
    login, port = conninfo_to_dict(url), free_port()
    target = " ".join(f"{key}='{value}'" for key, value in login.items())
    lines = ["[databases]", f"pooled = {target}", "[pgbouncer]", "listen_addr = 127.0.0.1"]
    lines += [f"listen_port = {port}", "unix_socket_dir =", "auth_type = any", *settings]
    (folder / "pgbouncer.ini").write_text("\n".join(lines))
    # It will not run as root, and only PostgreSQL's own user can reach the socket.
    user = Path(login["host"]).stat().st_uid
    with subprocess.Popen([program, "-q", folder / "pgbouncer.ini"], user=user) as process:
        try:
            eventually(lambda: is_listening(port))
            yield f"postgresql://{login['user']}@127.0.0.1:{port}/pooled"
        finally:
            process.kill()


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.mark.parametrize(
    ("variable", "name", "round_robin"),
    [
        ("DATABASE_URL", "serve", 0),
        ("DATABASE_URL", "worker", 1),
        ("DATABASE_OWNER_URL", "migrate", 0),
    ],
)
def test_a_pooler_in_transaction_mode_is_refused(command, scratch, variable, name, round_robin):
    settings = (
        "pool_mode = transaction",
        f"server_round_robin = {round_robin}",
        "min_pool_size = 2",
    )
    with pgbouncer(command.environment[variable], scratch, *settings) as url:
        said = command.with_(**{variable: url}).run(name, fails=True)
    assert f"{variable} leads to a pooler in transaction mode" in said


def test_a_pooler_in_session_mode_works(command, scratch):
    with (
        pgbouncer(command.environment["DATABASE_URL"], scratch, "pool_mode = session") as url,
        command.with_(DATABASE_URL=url).serving("serve"),
    ):
        hypothesis = registered().hypothesis
        eventually(lambda: fresh(hypothesis).verdict)
        assert "The record is consistent" in command.with_(DATABASE_URL=url).run("verify")
