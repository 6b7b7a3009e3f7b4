from typing import Any

from django.core.management import CommandParser

from apps.core.acting import software
from apps.core.actions.credentials import TOKEN_LABEL, issue_token
from apps.core.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Issue a bearer token for an agent or a person, and print it."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="an agent's name, such as QUANT, or a person's username")
        parser.add_argument("--days", type=int, default=30, help="until it expires (default 30)")

    def handle(self, *args: Any, name: str, days: int, **options: Any) -> None:
        outcome = issue_token.perform(
            software("runtime"), {"principal": name, "days": days}, "command"
        )
        self.stdout.write(outcome.secrets[TOKEN_LABEL])
