"""The folder where a company keeps its state."""

import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from company.errors import CannotStart

# What a company has outside its database. Each folder is given with its name in Django's STORAGES.
KEYS = ("anchor-key", "generalizer-key", "payment-key")
STORAGES = {"anchors": "anchors", "artifacts": "default"}


def default_home(name: str = "mission-control") -> Path:
    if os.geteuid() == 0:
        # PostgreSQL will not run as root, and its unprivileged user cannot enter /root.
        return Path("/var/lib") / name
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share") / name


def home() -> Path:
    return Path(os.environ.get("MISSION_CONTROL_HOME") or default_home()).expanduser().resolve()


def make_home(path: Path) -> None:
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise CannotStart(
            f"The home {path} cannot be made ({error.strerror}). "
            "Set MISSION_CONTROL_HOME to a folder that you can write to."
        ) from error


def variable_of(name: str) -> str:
    return f"MISSION_CONTROL_{name.upper().replace('-', '_')}"


def given_secret(folder: Path, name: str) -> str | None:
    """Hosts that share a company are given its keys in the environment."""
    path = folder / name
    return os.environ.get(variable_of(name)) or (path.read_text() if path.exists() else None)


def secret(folder: Path, name: str) -> str:
    """A random value kept in a private file, made on first use."""
    return given_secret(folder, name) or keep_secret(folder, name, secrets.token_urlsafe(48))


def keep_secret(folder: Path, name: str, value: str) -> str:
    make_home(folder)
    with tempfile.NamedTemporaryFile("w", dir=folder) as draft, suppress(FileExistsError):
        draft.write(value)
        draft.flush()
        os.fsync(draft.fileno())
        # Unlike a rename, a link cannot replace what a rival command just wrote.
        os.link(draft.name, folder / name)
    return (folder / name).read_text()
