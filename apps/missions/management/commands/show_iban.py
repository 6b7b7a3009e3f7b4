from typing import Any

from cryptography.fernet import InvalidToken
from django.core.management import CommandError, CommandParser

from apps.core.acting import software
from apps.core.management.base import Command as BaseCommand
from apps.missions.models import PaymentProfile
from apps.missions.models.payments import cipher


class Command(BaseCommand):
    help = "Print a payment profile's IBAN. No page or request ever does."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("ref")

    def handle(self, *args: Any, ref: str, **options: Any) -> None:
        profile = PaymentProfile.find(software("runtime"), ref)
        if profile is None:
            raise CommandError(f"There is no payment profile {ref}.")
        try:
            self.stdout.write(cipher().decrypt(profile.iban_sealed).decode())
        except InvalidToken:
            raise CommandError(
                "This home's payment-key is not the one that encrypted it."
            ) from None
