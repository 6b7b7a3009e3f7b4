"""The database that a command works on: which one, as whom, and with this version's schema."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from company.children import python
from company.errors import CannotStart
from company.home import home


@contextmanager
def available(*, may_create: bool) -> Iterator[None]:
    if os.environ.get("DATABASE_URL"):
        _refuse_shared_sessions("DATABASE_URL")
        yield
        return
    from company.postgres.cluster import OWNER, Cluster

    cluster = Cluster(home())
    if not (may_create or cluster.folder.exists()):
        raise CannotStart(f"There is no company in {home()}. Set MISSION_CONTROL_HOME to yours.")
    with cluster.running():
        os.environ.update(DATABASE_URL=cluster.url(), DATABASE_OWNER_URL=cluster.url(OWNER))
        yield


def _refuse_shared_sessions(variable: str) -> None:
    import psycopg

    from company.postgres import pooling

    try:
        is_shared = pooling.shares_sessions(os.environ[variable])
    except psycopg.ProgrammingError:
        raise CannotStart(f"{variable} is not a PostgreSQL connection URL.") from None
    if is_shared:
        raise CannotStart(
            f"{variable} leads to a pooler in transaction mode, which loses the locks, cursors and "
            "notifications of a session. Connect to PostgreSQL directly, or use session mode."
        )


def unfinished_restore() -> Path:
    return home() / "restoring"


def owner_url() -> str:
    if url := os.environ.get("DATABASE_OWNER_URL"):
        _refuse_shared_sessions("DATABASE_OWNER_URL")
        return url
    raise CannotStart("This needs the database's owner. Set DATABASE_OWNER_URL.")


def become_owner() -> None:
    import psycopg

    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        os.environ["MISSION_CONTROL_APPLICATION_ROLE"] = connection.info.user
    os.environ["DATABASE_URL"] = owner_url()


def bring_schema_up_to_date(*options: str) -> None:
    from apps.core.database import schema

    if schema.is_current():
        return
    if not os.environ.get("DATABASE_OWNER_URL"):
        raise CannotStart(
            "The database's schema is not this version's. "
            "Run `migrate` with DATABASE_OWNER_URL set."
        )
    # A process of its own, so that this one never connects as the owner.
    if subprocess.call(python("company", "migrate", "--verbosity=0", *options)):
        raise CannotStart("The database could not be migrated.")
