from http.client import HTTPException
from typing import Any
from urllib.request import urlopen

from django.conf import settings
from django.core.management import CommandParser

from apps.core.actions.sign_in import link_from_command
from apps.core.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Print a link that signs a person in once, within a day."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="the person's username")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        self.stdout.write(link_from_command(name))
        if not _is_served():
            self.stderr.write(
                f"This company does not answer at {settings.PUBLIC_URL}. Start `serve` there before "
                "you open the link, or set MISSION_CONTROL_PUBLIC_URL to where it runs.",
                style_func=str,
            )


def _is_served() -> bool:
    """Another company, such as the demo, may have the port. Each names its own cookie."""
    try:
        with urlopen(f"{settings.PUBLIC_URL}/sign-in/", timeout=5) as page:
            return settings.CSRF_COOKIE_NAME.encode() in page.read(2**16)
    except OSError, HTTPException:
        return False
