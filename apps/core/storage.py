import fcntl
import os
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from django.core.files.storage import FileSystemStorage

# A storage's folder for files that are still being written, and how each such file is named.
DRAFTS, DRAFT = "tmp", ".mission-control-draft-"


class DurableStorage(FileSystemStorage):
    """Files named by their hash: whole and on disk before the row that cites them commits."""

    def get_available_name(self, name: str, max_length: int | None = None) -> str:
        return name

    def _save(self, name: str, content: Any) -> str:
        path = Path(self.path(name))
        Path(self.location).mkdir(mode=0o700, parents=True, exist_ok=True)
        for folder in (path.parent, drafts := Path(self.location) / DRAFTS):
            folder.mkdir(mode=0o700, exist_ok=True)
        with _drafted(path, drafts) as file:
            file.writelines(content.chunks())
        return name


@contextmanager
def new_file(path: Path) -> Iterator[IO[bytes]]:
    """A private file that appears whole or not at all, and never in another's place."""
    if path.exists():
        raise FileExistsError(f"{path} exists already. Choose another name.")
    with _drafted(path, path.parent) as file:
        yield file


@contextmanager
def _drafted(path: Path, drafts: Path) -> Iterator[IO[bytes]]:
    _remove_abandoned(drafts)
    with tempfile.NamedTemporaryFile(dir=drafts, prefix=DRAFT, delete_on_close=False) as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        yield file
        file.flush()
        os.fsync(file.fileno())
        Path(file.name).replace(path)
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)


def _remove_abandoned(drafts: Path) -> None:
    """A writer locks its draft, and the kernel unlocks it if the writer is killed."""
    for draft in drafts.glob(f"{DRAFT}*"):
        with suppress(OSError), draft.open("r+b") as file:
            # One that is new and empty may be about to be locked.
            if (facts := draft.stat()).st_size or time.time() - facts.st_mtime > 60:
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                draft.unlink()
