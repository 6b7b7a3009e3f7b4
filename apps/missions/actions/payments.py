from decimal import Decimal
from typing import Annotated

from pydantic import AfterValidator, Field
from stdnum import iban

from apps.core.iban import without_ibans
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input, Line, Matching, Password
from apps.missions.models import PaymentProfile
from apps.missions.models.payments import cipher


def _valid(typed: str) -> str:
    if not iban.is_valid(typed, check_country=False):
        raise ValueError("This is not a valid IBAN. Check its country, its length and its digits")
    return iban.compact(typed)


def _holds_none(text: str) -> str:
    if without_ibans(text) != text:
        raise ValueError("Everyone can read this. Put the IBAN in its own field only")
    return text


CURRENCY = Matching(r"^[A-Za-z]{3}$", "Give the currency's three letters, such as EUR or USD")
Public = Annotated[Line, AfterValidator(_holds_none)]


class AddPaymentProfile(Input):
    label: Public
    payee: Public
    iban: Annotated[Password, AfterValidator(_valid), Field(title="IBAN", repr=False)]
    """It is stored encrypted, and shown only as its country and last four characters."""
    amount: Annotated[Decimal, Field(gt=0, lt=10**12, decimal_places=2)]
    currency: Annotated[str, CURRENCY, AfterValidator(str.upper)] = "EUR"
    schedule: PaymentProfile.Schedule = PaymentProfile.Schedule.MONTHLY


@action("Add a recurring cost", needs="missions.PaymentProfile:add")
def add_payment_profile(actor: Principal, data: AddPaymentProfile) -> PaymentProfile:
    """Record something that the company pays regularly. Nothing is paid from here."""
    return PaymentProfile.objects.create(
        **data.model_dump(exclude={"iban"}),
        iban_sealed=cipher().encrypt(data.iban.encode()).decode(),
        iban_masked=f"{data.iban[:2]}•• •••• {data.iban[-4:]}",
    )


class ChangePaymentProfile(Input):
    profile: PaymentProfile
    status: PaymentProfile.Status
    """Once it has ended, it cannot be resumed."""


@action("Pause, resume or end", needs="missions.PaymentProfile:settle", on="profile")
def change_payment_profile(actor: Principal, data: ChangePaymentProfile) -> PaymentProfile:
    """Say whether it is still paid. For another amount or account, end it and add a new one."""
    if data.status == data.profile.status:
        raise Invalid({"status": f"It is {data.status.lower()} already."})
    return data.profile.update(status=data.status)
