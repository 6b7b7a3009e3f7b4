import argparse
from typing import Any

from django.core.management import CommandParser
from django.db import connection

from apps.core.jobs import work
from apps.core.management.base import Command as BaseCommand
from company import server
from company.lifeline import stop_with_parent


class Command(BaseCommand):
    help = "Run jobs only. Start one on each machine that should share the work."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)

    def handle(self, *args: Any, supervised: bool, **options: Any) -> None:
        if supervised:
            stop_with_parent()
        server.check_safeguards()
        connection.close()
        (work if supervised else server.work)()
