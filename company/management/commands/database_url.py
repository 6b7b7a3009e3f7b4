import os
from typing import Any

from django.core.management import CommandParser

from apps.core.management.base import Command as BaseCommand
from company.database import owner_url


class Command(BaseCommand):
    help = (
        "Print the application role's connection URL. "
        "A private database answers at it only while another command, such as `serve`, runs."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--owner", action="store_true", help="print the owner's instead")

    def handle(self, *args: Any, owner: bool, **options: Any) -> None:
        self.stdout.write(owner_url() if owner else os.environ["DATABASE_URL"])
