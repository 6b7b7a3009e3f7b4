"""One shape for every refusal, whether Python or the database raised it."""

from functools import cache

import psycopg
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.db import IntegrityError
from django.db.models import BaseConstraint

FORBIDDEN = {
    "OUT_OF_SCOPE",
    "INACTIVE_PRINCIPAL",
    "NO_PRINCIPAL",
    "SIGNATURE_REQUIRED",
    "DENIED_BY_POLICY",
}


class Refused(Exception):
    """A rule said no. The message says what would make the write legal."""

    def __init__(self, code: str, rule: str, message: str) -> None:
        super().__init__(message)
        self.code, self.rule, self.message = code, rule, message
        self.fields: dict[str, str] = {}

    @property
    def status(self) -> int:
        return 403 if self.code in FORBIDDEN else 409


class Withheld(Refused, PermissionDenied):
    """A read that is refused outright, rather than answered with nothing."""

    status = 403

    def __init__(self, code: str, message: str) -> None:
        super().__init__(code, "", message)


class Invalid(Refused):
    """The input is malformed. That is a slip, not an attempt on a rule, so it is not recorded."""

    status = 422

    def __init__(self, fields: dict[str, str]) -> None:
        summary = " ".join(f"{name}: {problem}" for name, problem in fields.items())
        super().__init__("INVALID_INPUT", "input_is_well_formed", summary)
        self.fields = fields


def from_database(error: IntegrityError) -> Refused | None:
    if not isinstance(error.__cause__, psycopg.Error):
        return None
    said = error.__cause__.diag
    rule = said.constraint_name or ""
    if said.sqlstate == psycopg.errors.IntegrityConstraintViolation.sqlstate:
        return Refused(said.message_hint or "", rule, said.message_primary or "")
    if constraint := _constraints().get(rule):
        code = constraint.violation_error_code or "INVALID_VALUE"
        return Refused(code, rule, str(constraint.get_violation_error_message()))
    return None


@cache
def _constraints() -> dict[str, BaseConstraint]:
    return {c.name: c for model in apps.get_models() for c in model._meta.constraints}
