"""Every test starts from a pristine database, as the application's role, and really commits."""

import shutil
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from django.conf import settings
from django.core.cache import cache
from django.db import connections
from django.test import Client

from apps.core.reads import inbox
from tests.support import databases, processes
from tests.support.sql import Sql


def pytest_configure(config):
    if not hasattr(config, "workerinput"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        stack.callback(shutil.rmtree, settings.HOME)
        stack.enter_context(databases.prepared())


@pytest.fixture
def template(request):
    """`cast`, unless the test is marked with another: `empty`, `trading` or `demo`."""
    marker = request.node.get_closest_marker("company")
    return marker.args[0] if marker else "cast"


@pytest.fixture
def db(request, template, django_db_blocker, monkeypatch):
    # Requests keep their connection, as under the server's pool. A new one compiles every trigger again.
    monkeypatch.setattr(connections["default"], "close_if_unusable_or_obsolete", lambda: None)
    # The owner may alter the schema, and another process may outlast its test.
    is_shared = {"owner", "command", "chromium"}.isdisjoint(request.fixturenames)
    database = databases.rewound if is_shared else databases.clone
    with django_db_blocker.unblock(), database(template) as name:
        yield name
    inbox._sql.cache_clear()  # The next test gives the same ids to other principals.


@pytest.fixture
def transactional_db(db):
    return db


@pytest.fixture
def connect(db):
    """Opens raw connections, as the application's role unless told otherwise."""
    with ExitStack() as stack:
        yield lambda role=databases.APPLICATION: stack.enter_context(Sql.open(role, db))


@pytest.fixture
def sql(connect):
    return connect()


@pytest.fixture
def owner(connect):
    return connect(databases.OWNER)


@pytest.fixture
def clock(owner, monkeypatch):
    from tests.support.clock import Clock

    return Clock(owner, monkeypatch)


@pytest.fixture
def browse(db):
    """A client that is signed in as the named person."""
    from tests.support.cast import who

    def signed_in(username):
        client = Client()
        client.force_login(who(username), "django.contrib.auth.backends.ModelBackend")
        return client

    return signed_in


@pytest.fixture
def api(db, tmp_path):
    """The public client, talking to Django in this process. With `signed`, it holds a key."""
    from tests.support import credentials

    cache.clear()
    return lambda username, signed=False: credentials.client(
        **credentials.key(username, tmp_path) if signed else {"token": credentials.token(username)}
    )


@pytest.fixture
def command(db):
    """Runs `manage.py` in a process of its own, on this test's database."""
    return processes.Commands(**databases.environment(db))


@pytest.fixture
def served(command):
    """The real `serve`, with its web server and worker."""
    with command.serving("serve") as server:
        yield server


@pytest.fixture
def scratch():
    """Unlike tmp_path, a folder that PostgreSQL's own user can reach when tests run as root."""
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        Path(folder).chmod(0o711)
        yield Path(folder)
