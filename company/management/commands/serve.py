from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from apps.core.management.base import Command as BaseCommand
from apps.core.models import Company
from apps.core.pages.sign_in import founding_link
from company import server


class Command(BaseCommand):
    help = "Run a real company: migrate, then serve the pages and run a worker."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on")
        parser.add_argument("--public-url", help="the URL that people reach it by")
        parser.add_argument("--workers", type=int, default=1, help="web processes")

    def handle(self, *args: Any, **options: Any) -> None:
        server.check_safeguards()
        server.claim_address(options["host"], options["port"], options["public_url"])
        server.serve(options["host"], options["port"], self.announce, options["workers"])

    def announce(self) -> None:
        if not Company.objects.exists():
            self.stdout.write(f"Open this link to create the first person:\n  {founding_link()}")
        self.stdout.write(f"Mission Control is at {settings.PUBLIC_URL} (Ctrl-C stops it)")
