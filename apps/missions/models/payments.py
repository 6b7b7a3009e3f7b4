import base64
import hashlib
from decimal import Decimal

from cryptography.fernet import Fernet
from django.conf import settings
from django.db import models
from django.db.models import Q

from apps.core.database.rules import Lifecycle, check
from apps.core.models import Entity
from apps.core.models.fields import Cash, choices

TIMES_A_YEAR = {"WEEKLY": 52, "MONTHLY": 12, "QUARTERLY": 4, "YEARLY": 1}


def cipher() -> Fernet:
    """Its key lives in the home, so the database alone never gives an IBAN away."""
    return Fernet(
        base64.urlsafe_b64encode(
            hashlib.sha256(settings.HOME_SECRET("payment-key").encode()).digest()
        )
    )


class PaymentProfile(Entity):
    """The record of a recurring cost. Nothing here pays it."""

    Schedule = choices("Schedule", " ".join(TIMES_A_YEAR))
    Status = choices("Status", "ACTIVE PAUSED ENDED")

    label = models.TextField()
    payee = models.TextField()
    iban_sealed = models.TextField()
    iban_masked = models.TextField("IBAN")
    amount = Cash()
    currency = models.TextField()
    schedule = models.TextField(choices=Schedule)
    status = models.TextField(choices=Status, default=Status.ACTIVE)

    prefix, title_sql, secret_columns = "PAY", "label", ("iban_sealed",)

    class Meta:
        verbose_name = "payment profile"
        constraints = [
            check(
                "iban_is_never_in_clear",
                Q(
                    iban_sealed__regex=r"^gAAAAA[\w=-]{90,}$",
                    iban_masked__regex=r"^[A-Z]{2}•• •••• [A-Z0-9]{4}$",
                ),
                "An IBAN is stored encrypted, and shown as its country and last four characters.",
            ),
            check(
                "payment_is_an_amount",
                Q(amount__gt=0, currency__regex="^[A-Z]{3}$"),
                "Give an amount and its currency.",
            ),
        ]
        triggers = [
            Lifecycle("status", "ACTIVE", {"ACTIVE": "PAUSED ENDED", "PAUSED": "ACTIVE ENDED"})
        ]

    @property
    def monthly(self) -> Decimal:
        return round(self.amount * TIMES_A_YEAR[self.schedule] / 12, 2)
