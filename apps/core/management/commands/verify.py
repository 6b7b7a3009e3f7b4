from typing import Any

from django.core.management import CommandError

from apps.core.management.base import Command as BaseCommand
from apps.core.models import Event
from apps.core.verification import damage


class Command(BaseCommand):
    help = "Check the ledger's chain, every row against its last event, artifacts and safeguards."

    def handle(self, *args: Any, **options: Any) -> None:
        head = Event.objects.order_by("seq").last()
        faults = 0
        for fault in damage():
            self.stdout.write(fault)
            faults += 1
        if faults or head is None:
            raise CommandError(f"The record does not verify. Faults found: {faults}.")
        self.stdout.write(
            f"The record is consistent: {head.seq:,} events, head {head.chain_hash}.\n"
            "It is not independently anchored: keep that head elsewhere to expose a rewritten chain."
        )
