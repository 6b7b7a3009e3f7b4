"""Find PostgreSQL's programs, or install conda-forge's build of them."""

import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from company.children import python
from company.errors import CannotStart

OLDEST, NEWEST = 15, 18
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql@*/bin",
    "usr/local/opt/postgresql@*/bin",
    "opt/homebrew/opt/libpq/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find(home: Path, major: int | None, user: dict) -> Path:
    """The folder of a server's programs for this major version, or for any supported one."""
    wanted = range(major, major + 1) if major else range(OLDEST, NEWEST + 1)
    for folder in _candidates(home, "postgres"):
        if _major(folder / "initdb", user) in wanted:
            return folder
    return _install(home, major)


def client(home: Path, program: str, major: int) -> Path:
    """pg_dump or pg_restore, for a server of this version. The nearest that is no older serves."""
    found = {
        version: folder / program
        for folder in _candidates(home, program)
        if (version := _major(folder / program, {}) or 0) >= major
    }
    return found[min(found)] if found else _install(home, major) / program


def _candidates(home: Path, program: str) -> Iterator[Path]:
    if chosen := os.environ.get("MISSION_CONTROL_POSTGRES_BIN"):
        yield Path(chosen)
        return
    yield from (done.parent / "bin" for done in home.glob("postgresql-*/complete"))
    if on_path := shutil.which(program):
        yield Path(on_path).resolve().parent
    for pattern in USUAL_PLACES:
        yield from sorted(Path("/").glob(pattern), reverse=True)


def _major(program: Path, user: dict) -> int | None:
    try:
        said = subprocess.run(
            [program, "--version"], capture_output=True, text=True, cwd="/", **user
        )
    except OSError:
        return None
    version = re.search(r"\(PostgreSQL\) (\d+)", said.stdout)
    return int(version[1]) if version else None


def _install(home: Path, major: int | None) -> Path:
    if chosen := os.environ.get("MISSION_CONTROL_POSTGRES_BIN"):
        raise CannotStart(
            f"MISSION_CONTROL_POSTGRES_BIN is {chosen}, which holds no PostgreSQL "
            f"{major or f'{OLDEST} to {NEWEST}'} that can be run."
        )
    major = major or NEWEST
    prefix = home / f"postgresql-{major}"
    print(f"Installing PostgreSQL {major} from conda-forge into {prefix} ...", file=sys.stderr)
    # A process of its own, for the umask: as root, another user has to run these programs.
    done = subprocess.run(
        python("company.conda", prefix, f"postgresql {major}.*"),
        umask=0o022,
        capture_output=True,
        text=True,
    )
    if not (prefix / "complete").exists():
        reason = (done.stderr.strip().splitlines() or ["no reason given"])[-1]
        raise CannotStart(
            f"PostgreSQL {major} is not installed, and conda-forge's build could not be fetched "
            f"({reason}). Install PostgreSQL {major}, or set DATABASE_URL."
        )
    return prefix / "bin"
