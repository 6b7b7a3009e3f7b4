from typing import Any

from apps.audit import anchors
from apps.core.management.base import Command as BaseCommand


class Command(BaseCommand):
    help = "Sign the ledger's head, and print the anchor. Keep it away from this machine."

    def handle(self, *args: Any, **options: Any) -> None:
        anchor = anchors.make()
        self.stderr.write(f"Event {anchor.seq:,}, signed by the key {anchor.key}", style_func=str)
        self.stdout.write(anchor.text)
