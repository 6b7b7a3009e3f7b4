from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from apps.core.management.base import Command as BaseCommand
from company import backups


class Command(BaseCommand):
    help = (
        "Write the database, artifacts, anchors and keys to one file. The company can keep running."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", help="by default, in the backups folder")

    def handle(self, *args: Any, file: Path | None, **options: Any) -> None:
        if file:
            backups.make(file)
        made = file or backups.make_routine("daily")
        self.stdout.write(f"Wrote {made}. It holds the company's keys, so keep it private.")
