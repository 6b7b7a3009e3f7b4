from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management import CommandParser, call_command

from apps.audit import anchors
from apps.audit.proof import statements
from apps.core.acting import software_writes
from apps.core.management.base import Command as BaseCommand
from apps.core.models import Restoration
from company import backups
from company.database import bring_schema_up_to_date, unfinished_restore
from company.home import make_home


class Command(BaseCommand):
    help = "Restore a backup into an empty home or database, and verify it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        make_home(settings.HOME)
        seq = backups.unpack(file, once_started=unfinished_restore().touch)
        # Anchors newer than the backup are a fault until the restore is declared. It is verified last.
        bring_schema_up_to_date("--despite-faults")
        signed = statements.sign(anchors.signing_key(), statements.RESTORE, seq, anchors.head()[1])
        with software_writes("restore", "command"):
            restoration = Restoration.objects.create(last_event=seq, statement=signed.text)
        unfinished_restore().unlink()
        call_command("verify", stdout=self.stdout)
        self.stdout.write(
            "Tokens, keys, passwords and experiments are held. An operator signs in with "
            f"`login_link`, and reviews {restoration.ref} to release them."
        )
