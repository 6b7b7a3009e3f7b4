from typing import Any

from apps.core.management.base import Command as BaseCommand
from company import hosts


class Command(BaseCommand):
    help = "Make this host's keys and storage the ones that every host of the company must have."

    def handle(self, *args: Any, **options: Any) -> None:
        hosts.adopt(replacing=True)
        self.stdout.write("This host's keys and storage are now the company's. Run `verify`.")
