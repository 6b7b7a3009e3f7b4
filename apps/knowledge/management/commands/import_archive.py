import json
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser
from django.db import DatabaseError
from rich.console import Console
from rich.progress import Progress

from apps.core.management.base import Command as BaseCommand
from apps.core.provenance.envelope import digest
from apps.knowledge.archiving import Archiving
from apps.knowledge.readers.entries import storable
from apps.knowledge.readers.files import LINE_ENDINGS, NOTE_ENDINGS
from apps.knowledge.readers.stamps import shown

WARNINGS_PRINTED = 20


class Command(BaseCommand):
    help = "Import adapter records, Claude Code or Codex transcripts, or notes: a file or a folder."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, path: Path, **options: Any) -> None:
        path = path.resolve()
        if not (path.is_file() or path.is_dir()):
            raise CommandError(f"There is no file or folder {path}.")
        if not (files := list(_files(path))):
            raise CommandError(f"{path} holds no {', '.join(LINE_ENDINGS + NOTE_ENDINGS)} file.")
        archiving = Archiving.begin(shown(storable(path.name)) or "/")
        try:
            _read(archiving, path, files)
        except BaseException:
            with suppress(DatabaseError):
                archiving.finish(
                    "It was interrupted. Run it again, and it goes on from where it stopped."
                )
            raise
        archiving.finish()
        self._report(archiving, options["json"])
        if archiving.run.problem:
            raise CommandError(archiving.run.problem)

    def _report(self, done: Archiving, as_json: bool) -> None:
        if as_json:
            report = {"added": done.added, "unchanged": done.unchanged, "warnings": done.warnings}
            return self.stdout.write(json.dumps({**report, "ref": done.run.ref}))
        for warning in done.warnings[:WARNINGS_PRINTED]:
            self.stdout.write(warning)
        more = " Its page lists every warning." if len(done.warnings) > WARNINGS_PRINTED else ""
        self.stdout.write(
            f"{done.run.ref}: {done.added:,} added, {done.unchanged:,} unchanged.{more}"
        )


def _read(archiving: Archiving, root: Path, files: list[Path]) -> None:
    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_terminal) as progress:
        bar, before = progress.add_task("Importing", total=sum(f.stat().st_size for f in files)), 0
        archiving.on_progress = lambda read: progress.update(bar, completed=before + read)
        for file in files:
            name = storable(file.name if file == root else file.relative_to(root).as_posix())
            try:
                with file.open("rb") as opened:
                    archiving.add_file(opened, name, _folder(root.parent if file == root else root))
                    before += opened.tell()
            except (PermissionError, FileNotFoundError) as error:
                archiving.warnings.append(f"{name}: {error.strerror}.")


def _folder(path: Path) -> str:
    """Two folders of one name must not replace each other's notes, and the path stays private."""
    return f"{shown(storable(path.name))} ({digest(bytes(path))[:8]})"


def _files(path: Path) -> Iterator[Path]:
    """Links are not followed, since they could bring in a file from anywhere."""
    if path.is_file():
        yield path
    for folder, inner, names in os.walk(path):
        inner[:] = sorted(name for name in inner if not name.startswith("."))
        for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
            if (
                file.name.lower().endswith(LINE_ENDINGS + NOTE_ENDINGS)
                and file.is_file()
                and not file.is_symlink()
            ):
                yield file
