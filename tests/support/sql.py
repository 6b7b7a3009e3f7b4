"""Raw SQL, for trying to break rules from outside Django."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psycopg
import pytest
from django.contrib.postgres.fields import ArrayField
from django.db import connection
from psycopg.types.json import Jsonb

from apps.core.refusals import Refused
from tests.support.databases import OWNER, cluster
from tests.support.processes import eventually


class Sql:
    def __init__(self, raw):
        self.connection = raw

    @classmethod
    @contextmanager
    def open(cls, role, database):
        with psycopg.connect(cluster.url(role, database), autocommit=True) as raw:
            yield cls(raw)

    def __call__(self, statement, *values):
        return self.connection.execute(statement, [*map(_plain, values)] or None)

    def one(self, statement, *values):
        return self(statement, *values).fetchone()[0]

    @contextmanager
    def as_(self, username):
        """One transaction that claims this actor."""
        with self.connection.transaction():
            self.become(username)
            yield self

    def become(self, username):
        claim = "SELECT set_config('mc.actor', id::text, true) FROM core_principal"
        assert self(f"{claim} WHERE username = %s", username).rowcount

    def insert(self, table, **columns):
        places = ", ".join(["%s"] * len(columns))
        statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({places}) RETURNING id"
        return self.one(statement, *columns.values())

    def update(self, row, **columns):
        sets = ", ".join(f"{name} = %s" for name in columns)
        self(f"UPDATE {row._meta.db_table} SET {sets} WHERE id = %s", *columns.values(), row)

    def copy(self, row, **changes):
        """Insert a row like this one."""
        fields = [f for f in row._meta.concrete_fields if not (f.generated or f.primary_key)]
        columns = {f.column: getattr(row, f.attname) for f in fields}
        arrays = (f.column for f in fields if isinstance(f, ArrayField))
        columns |= {name: Array(columns[name]) for name in arrays}
        return self.insert(row._meta.db_table, **{**columns, **changes})

    @contextmanager
    def refused(self, username, rule):
        """The transaction must fail on exactly this rule."""
        with pytest.raises(psycopg.IntegrityError) as caught, self.as_(username):
            yield self
        assert caught.value.diag.constraint_name == rule, caught.value

    def denied(self, statement):
        with pytest.raises(psycopg.errors.InsufficientPrivilege):
            self(statement)


class Array(tuple):
    """A list that is not JSON."""


def _plain(value):
    if isinstance(value, Array):
        return list(value)
    return Jsonb(value) if isinstance(value, dict | list) else getattr(value, "pk", value)


@contextmanager
def racing(first, username, rival):
    """Hold `first`'s transaction open until `rival()` is waiting on one of its locks.

    Yields a list that afterwards holds what the rival raised, or None.
    """
    outcome = []
    blocked = "SELECT count(*) FROM pg_stat_activity WHERE %s = ANY(pg_blocking_pids(pid))"
    info = first.connection.info
    with ThreadPoolExecutor(1) as pool, Sql.open(OWNER, info.dbname) as watcher:
        with first.as_(username):
            yield outcome
            attempt = pool.submit(rival)
            eventually(lambda: attempt.done() or watcher.one(blocked, info.backend_pid))
            assert not attempt.done(), f"The rival did not wait: {attempt.exception()}"
        outcome.append(attempt.exception())


def together(calls):
    """Start them at once, each on a connection of its own. Gives what each returned or was refused."""
    gate = threading.Barrier(len(calls))

    def run(call):
        try:
            connection.ensure_connection()
            gate.wait()
            return call()
        except Refused as refusal:
            return refusal
        finally:
            connection.close()

    with ThreadPoolExecutor(len(calls)) as pool:
        return list(pool.map(run, calls))
