import fcntl
import os
import shutil
import uuid
from contextlib import closing, contextmanager
from functools import cache
from unittest import mock

import psycopg
from django.conf import settings
from django.db import connection
from django.test import override_settings
from django.utils.module_loading import import_string
from psycopg.conninfo import conninfo_to_dict

from company.postgres.cluster import APPLICATION, DATABASE, OWNER, Cluster
from tests.support import rewinding
from tests.support.processes import Commands

cluster = Cluster(settings.HOME)
BUILDERS = {
    "cast": "tests.support.cast.build",
    "trading": "tests.support.trading.build",
    "demo": "company.demo.build",
}


@cache
def _admin():
    return psycopg.connect(cluster.url(OWNER, "postgres"), autocommit=True)


def administer(*statements):
    return [_admin().execute(statement).rowcount for statement in statements]


def server_version():
    return _admin().info.server_version // 10000


def environment(name):
    return {
        "DATABASE_URL": cluster.url(APPLICATION, name),
        "DATABASE_OWNER_URL": cluster.url(OWNER, name),
        "MISSION_CONTROL_ANCHORS": _anchors(name),
    }


def _anchors(name):
    """Databases share the tests' home, but each has a ledger of its own."""
    return settings.HOME / f"anchors-{name}"


@contextmanager
def prepared():
    # Making and dropping a database each go through every buffer, so few are quicker.
    tuning = "fsync = off\nshared_buffers = 64MB\nrandom_page_cost = 1.1\n"
    with mock.patch("company.postgres.cluster._tuning", lambda: tuning), cluster.running():
        Commands(**environment(DATABASE)).run("migrate")
        yield


@contextmanager
def clone(template):
    name = f"test_{uuid.uuid4().hex}"
    _copy(_template(template), name)
    try:
        with _using(name):
            yield name
    finally:
        connection.close()
        administer(f"DROP DATABASE {name} WITH (FORCE)")


@contextmanager
def rewound(template):
    """For a test that only the application's role takes part in, which can change nothing but rows."""
    name, owner = _kept(template)
    try:
        with _using(name):
            yield name
    finally:
        if connection.in_atomic_block:
            connection.close()
        owner.execute("CALL pristine.rewind()")
        shutil.rmtree(_anchors(name), ignore_errors=True)


@cache
def _kept(template):
    name = f"kept_{template}_{os.getpid()}"
    _copy(_template(template), name)
    owner = psycopg.connect(cluster.url(OWNER, name), autocommit=True)
    rewinding.remember(owner)
    return name, owner


def _template(name):
    """Built on first use, by whichever test process gets there first."""
    if name == "empty":
        return DATABASE
    with (settings.HOME / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if administer(f"SELECT FROM pg_database WHERE datname = 'built_{name}'") == [0]:
            administer(f"DROP DATABASE IF EXISTS draft_{name}")
            _copy(DATABASE, f"draft_{name}")
            with _using(f"draft_{name}"), closing(connection):
                import_string(BUILDERS[name])()
            administer(f"ALTER DATABASE draft_{name} RENAME TO built_{name}")
    return f"built_{name}"


def _copy(template, name):
    # A copy does not inherit the privileges on the database itself.
    administer(
        f"CREATE DATABASE {name} TEMPLATE {template} STRATEGY FILE_COPY",
        f"REVOKE ALL ON DATABASE {name} FROM PUBLIC",
        f"GRANT CONNECT ON DATABASE {name} TO {APPLICATION}",
    )


@contextmanager
def _using(name):
    if connection.settings_dict["NAME"] != name:
        connection.close()
    login = conninfo_to_dict(cluster.url(APPLICATION, name))
    connection.settings_dict["NAME"] = login.pop("dbname")
    connection.settings_dict["OPTIONS"].update(login)
    anchors = {**settings.STORAGES["anchors"], "OPTIONS": {"location": _anchors(name)}}
    with override_settings(STORAGES={**settings.STORAGES, "anchors": anchors}):
        yield
