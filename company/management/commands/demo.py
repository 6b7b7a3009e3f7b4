from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser

from apps.core.actions.sign_in import link_from_command
from apps.core.management.base import Command as BaseCommand
from apps.core.models import Company, Principal
from company import server

HOST = "127.0.0.1"
PEOPLE = {
    "board": "vote on the desk that is waiting to open",
    "auditor": "file a record against anything",
    "viewer": "read only",
}


class Command(BaseCommand):
    help = "Build the demo company once, serve it and print sign-in links."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--port", type=int, default=8000)

    def handle(self, *args: Any, port: int, **options: Any) -> None:
        company = Company.objects.first()
        if company and not company.is_demo:
            raise CommandError(
                f"This home holds a real company, {company.name}. "
                "Unset MISSION_CONTROL_HOME and DATABASE_URL, and the demo uses a home of its own."
            )
        server.check_safeguards()
        server.claim_address(HOST, port)
        if not company:
            from apps.audit import verification
            from apps.core import contained
            from company.demo import build

            self.stderr.write("Building the demo company ...", style_func=str)
            build()
            contained.rest()
            verification.run()
        server.serve(HOST, port, self.announce)

    def announce(self) -> None:
        self.stdout.write("\nEach link signs you in once:\n\n")
        for person in Principal.objects.filter(username__in=PEOPLE, is_active=True).order_by("id"):
            self.stdout.write(f"  {person.username}: {PEOPLE[person.username]}")
            self.stdout.write(f"  {link_from_command(person.username)}\n\n")
        self.stdout.write(f"Mission Control is at {settings.PUBLIC_URL} (Ctrl-C stops it)")
