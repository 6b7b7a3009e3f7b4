from typing import Any

from django.core.management import BaseCommand, CommandError

from apps.core.refusals import Refused


class Command(BaseCommand):
    """Reports a refusal as its sentence."""

    # Django's checks load every page; `check` runs them.
    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(" ".join(refusal.fields.values()) or refusal.message) from refusal
