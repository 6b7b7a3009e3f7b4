from typing import Any

from django.core.management import CommandParser

from apps.core.actions.sign_in import link_from_command
from apps.core.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Print a link that signs a person in once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the person's username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(link_from_command(name))
