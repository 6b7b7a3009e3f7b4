import json
import subprocess
import tarfile
import uuid
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.conf import settings

from company.postgres import binaries
from tests.support import databases
from tests.support.processes import Commands
from tests.support.sql import Sql

RELEASED = Path(__file__).parent / "format-1"
# The record, and what its users would miss besides.
STORED_TABLES = """SELECT DISTINCT attrelid::regclass::text FROM pg_attribute
    WHERE attname = 'updated_by_id' OR attrelid::regclass::text IN
        ('core_event', 'core_record', 'org_receipt', 'audit_trace', 'audit_told', 'research_progress')"""
KEYS = ("id", "seq", "experiment_id")


@dataclass
class Company:
    commands: Commands
    owner: Sql
    home: Path

    def values(self):
        """Each stored value, by table, row and column."""
        return {
            (table, next(row[key] for key in KEYS if key in row), column): value
            for (table,) in self.owner(STORED_TABLES).fetchall()
            for (row,) in self.owner(f"SELECT to_jsonb(t) FROM {table} t")
            for column, value in row.items()
        }

    def lost_since(self, before):
        """The columns in which a value has gone or changed."""
        now = self.values()
        lost = (key for key, value in before.items() if key not in now or now[key] != value)
        return {f"{table}.{column}" for table, _, column in lost}

    def rules(self):
        return self.owner("""SELECT (SELECT array_agg(oid ORDER BY oid) FROM pg_trigger),
            (SELECT array_agg(oid ORDER BY oid) FROM pg_proc),
            (SELECT count(*) FROM django_migrations)""").fetchone()


@pytest.fixture
def empty(tmp_path):
    """A home and a database with nothing in them."""
    name, home = f"test_{uuid.uuid4().hex}", tmp_path / "home"
    databases.administer(f"CREATE DATABASE {name}")
    major = databases.server_version()
    places = {
        **databases.environment(name),
        "MISSION_CONTROL_HOME": home,
        "MISSION_CONTROL_ANCHORS": home / "anchors",
        "MISSION_CONTROL_POSTGRES_BIN": binaries.client(settings.HOME, "pg_dump", major).parent,
    }
    with Sql.open(databases.OWNER, name) as owner:
        yield Company(Commands(**places), owner, home)
    databases.administer(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture
def stored(empty):
    """As the first release left it. No code of this release has touched it."""
    with tarfile.open(RELEASED / "backup.tar.xz") as backup:
        backup.extractall(empty.home, filter="data")
    for name, key in json.loads((empty.home / "manifest.json").read_text())["keys"].items():
        (empty.home / name).write_text(key)
    given = empty.commands.environment
    restore = [Path(given["MISSION_CONTROL_POSTGRES_BIN"]) / "pg_restore", "-1", "--no-owner"]
    subprocess.run(
        [*restore, "-d", given["DATABASE_OWNER_URL"], empty.home / "database.dump"], check=True
    )
    empty.owner("COMMENT ON TABLE core_event IS 'the first release'")
    return empty
