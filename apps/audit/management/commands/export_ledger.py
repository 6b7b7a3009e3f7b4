from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from apps.audit import anchors
from apps.core.management.base import Command as BaseCommand
from apps.core.storage import new_file


class Command(BaseCommand):
    help = "Write the ledger and its anchors to a file that `verify_export` can check."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--everything", action="store_true", help="include private records' payloads"
        )

    def handle(self, *args: Any, file: Path, everything: bool, **options: Any) -> None:
        with new_file(file) as out:
            out.writelines(line.encode() for line in anchors.export_lines(everything=everything))
        self.stdout.write(f"Wrote {file}, signed by the key {anchors.signing_key().thumbprint()}")
