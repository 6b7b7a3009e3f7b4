from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from apps.audit import verification
from apps.audit.proof import statements
from apps.core.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = (
        "Check the ledger, its anchors, every row against its last event, artifacts and safeguards."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--anchor",
            type=Path,
            action="append",
            default=[],
            help="a file of anchors that you kept",
        )

    def handle(self, *args: Any, anchor: list[Path], **options: Any) -> None:
        try:
            kept = [each for path in anchor for each in statements.anchors_in(path)]
        except statements.Unreadable as error:
            raise CommandError(error) from None
        result = verification.run(kept)
        for line in (*result.faults, *result.gaps):
            self.stdout.write(line)
        if result.fault_count:
            raise CommandError(f"The record does not verify. Faults found: {result.fault_count}.")
        self.stdout.write(f"The record is consistent: {result.seq:,} events, head {result.head}.")
        self.stdout.write(result.assurance)
