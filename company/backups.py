"""A backup is one tar file: the database, the artifacts, the anchors and the keys."""

import io
import json
import os
import shutil
import subprocess
import tarfile
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import IO, Any

import psycopg
from django.conf import settings
from django.core.files import File
from django.core.files.storage import Storage, storages
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from apps.core.storage import DRAFTS, new_file
from company.database import owner_url
from company.errors import CannotStart
from company.home import KEYS, STORAGES, given_secret, keep_secret
from company.postgres import binaries

FORMAT = "mission-control-backup/1"
DUMP, MANIFEST = "database.dump", "manifest.json"
KEPT, DAY = 7, 24 * 3600


def _postgres(program: str, *arguments: str, **streams: Any) -> None:
    login = conninfo_to_dict(owner_url())
    with psycopg.connect(owner_url()) as connection:
        major = connection.info.server_version // 10000
    # Other users can read a command line, but not an environment.
    password = {"PGPASSWORD": str(login.pop("password"))} if "password" in login else {}
    done = subprocess.run(
        [
            binaries.client(settings.HOME, program, major),
            f"--dbname={make_conninfo('', **login)}",
            *("--no-owner", "--no-privileges", "--no-comments", "--no-password"),
            *arguments,
        ],
        env={**os.environ, **password},
        stderr=subprocess.PIPE,
        text=True,
        errors="replace",
        **streams,
    )
    if done.returncode:
        raise CannotStart(f"{program} failed: {done.stderr.strip()[:500]}")


def _files(storage: Storage, folder: str = "") -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = storage.listdir(folder)
        yield from (f"{folder}{name}" for name in files)
        for name in folders:
            if not name.startswith(DRAFTS):
                yield from _files(storage, f"{folder}{name}/")


def _add(tar: tarfile.TarFile, name: str, content: IO[bytes]) -> None:
    entry = tarfile.TarInfo(name)
    entry.size, entry.mode, entry.mtime = content.seek(0, os.SEEK_END), 0o600, int(time.time())
    content.seek(0)
    tar.addfile(entry, content)


def _add_storage(tar: tarfile.TarFile, folder: str) -> None:
    storage = storages[STORAGES[folder]]
    for name in _files(storage):
        with storage.open(name) as content:
            _add(tar, f"{folder}/{name}", content)


def make(path: Path) -> None:
    """The order keeps it whole beside writers: an anchor follows its event, and a file precedes it."""
    manifest = {"format": FORMAT, "keys": {name: settings.HOME_SECRET(name) for name in KEYS}}
    with (
        new_file(path) as out,
        tarfile.open(fileobj=out, mode="w") as tar,
        tempfile.TemporaryFile(dir=path.parent) as dump,
    ):
        _add(tar, MANIFEST, io.BytesIO(json.dumps(manifest).encode()))
        _add_storage(tar, "anchors")
        out.flush()  # So that, if this is killed, its draft is known not to be a new one.
        of_this_home = [f"--exclude-table-data={t}" for t in ("django_session", "company_shared")]
        _postgres("pg_dump", "--format=custom", *of_this_home, stdout=dump)
        _add(tar, DUMP, dump)
        _add_storage(tar, "artifacts")


def make_routine(reason: str) -> Path:
    """Into the backups folder, which keeps the latest few of each reason."""
    settings.BACKUPS.mkdir(mode=0o700, parents=True, exist_ok=True)
    path = settings.BACKUPS / f"{reason}-{datetime.now(UTC):%Y%m%dT%H%M%S.%f}Z.tar"
    make(path)
    for old in sorted(settings.BACKUPS.glob(f"{reason}-*Z.tar"))[:-KEPT]:
        old.unlink()
    return path


def is_due(if_none_since: float = 0) -> bool:
    made = (each.stat().st_mtime for each in settings.BACKUPS.glob("daily-*Z.tar"))
    age = time.time() - max(made, default=if_none_since)
    return bool(os.environ.get("DATABASE_OWNER_URL")) and age > DAY


@contextmanager
def _opened(path: Path) -> Iterator[tuple[tarfile.TarFile, dict[str, str]]]:
    try:
        with tarfile.open(path) as tar:
            manifest = json.load(_content(tar, MANIFEST))
            if manifest["format"] != FORMAT:
                raise CannotStart(
                    "A newer Mission Control made this backup. Upgrade to restore it."
                )
            yield tar, {name: manifest["keys"][name] for name in KEYS}
    except (tarfile.TarError, KeyError, EOFError, json.JSONDecodeError) as error:
        raise CannotStart(f"{path} is not a whole backup.") from error


def _content(tar: tarfile.TarFile, member: str | tarfile.TarInfo) -> IO[bytes]:
    if (content := tar.extractfile(member)) is None:
        raise KeyError(member)
    return content


def _refuse_to_overwrite(keys: dict[str, str]) -> None:
    with psycopg.connect(owner_url()) as connection:
        tables = connection.execute("SELECT FROM pg_tables WHERE schemaname = 'public'").rowcount
    if tables:
        raise CannotStart(
            "This database is in use, and nothing is restored over one. "
            "Set MISSION_CONTROL_HOME to a new folder, or DATABASE_URL to an empty database."
        )
    for name, value in keys.items():
        if given_secret(settings.HOME, name) not in (None, value):
            raise CannotStart(f"This home has another company's {name}. Use a new folder.")


def unpack(path: Path, once_started: Callable[[], None]) -> int:
    """Gives the seq of the backup's last event. The database comes last, and whole or not at all."""
    with _opened(path) as (tar, keys), tempfile.TemporaryFile(dir=settings.HOME) as dump:
        _refuse_to_overwrite(keys)
        shutil.copyfileobj(_content(tar, DUMP), dump)
        dump.seek(0)
        for member in tar:
            folder, _, name = member.name.partition("/")
            if folder in STORAGES and member.isfile():
                storage = storages[STORAGES[folder]]
                if not storage.exists(name):
                    storage.save(name, File(_content(tar, member)))
        for name, value in keys.items():
            keep_secret(settings.HOME, name, value)
        once_started()
        _postgres("pg_restore", "--single-transaction", stdin=dump)
    with psycopg.connect(owner_url()) as connection:
        return connection.execute("SELECT max(seq) FROM core_event").fetchall()[0][0]
