"""The database that a command works on: which one, as whom, and with this version's schema."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from company import loading
from company.children import python
from company.errors import CannotStart
from company.home import home


@contextmanager
def available(*, may_create: bool) -> Iterator[None]:
    if os.environ.get("DATABASE_URL"):
        yield
        return
    from company.postgres.cluster import OWNER, Cluster

    cluster = Cluster(home())
    if not (may_create or cluster.folder.exists()):
        raise CannotStart(f"There is no company in {home()}. Set MISSION_CONTROL_HOME to yours.")
    with cluster.running():
        os.environ.update(DATABASE_URL=cluster.url(), DATABASE_OWNER_URL=cluster.url(OWNER))
        yield


def unfinished_restore() -> Path:
    return home() / "restoring"


def owner_url() -> str:
    if url := os.environ.get("DATABASE_OWNER_URL"):
        return url
    raise CannotStart("This needs the database's owner. Set DATABASE_OWNER_URL.")


def become_owner() -> None:
    import psycopg

    with psycopg.connect(os.environ["DATABASE_URL"]) as connection:
        os.environ["MISSION_CONTROL_APPLICATION_ROLE"] = connection.info.user
    os.environ["DATABASE_URL"] = owner_url()


def bring_schema_up_to_date() -> None:
    import django

    with loading.for_good():
        django.setup()
    from apps.core.database import schema

    if schema.is_current():
        return
    if not os.environ.get("DATABASE_OWNER_URL"):
        raise CannotStart(
            "The database's schema is not this version's. "
            "Run `migrate` with DATABASE_OWNER_URL set."
        )
    # A process of its own, so that this one never connects as the owner.
    if subprocess.call(python("company", "migrate", "--verbosity=0")):
        raise CannotStart("The database could not be migrated.")
