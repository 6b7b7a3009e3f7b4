"""Markup wherever an author's words can be."""

from django.db import models

from apps.core.models import Record
from apps.core.models.base import ledgered_models
from apps.core.models.fields import Digest

HOSTILE = (
    '<a href="https://x.invalid"><b>x</b></a>"\'></script><script>alert(1)</script>'
    "<img src=x onerror=alert(1)> [x](javascript:alert(1)) "
)
# Software parses these, or they name things and are held to a pattern.
NOT_WORDS = {
    "ref",
    "username",
    "formula",
    "action",
    "base_currency",
    "metric",
    "iban_masked",
    "currency",
}


def poison(owner):
    """Straight into the tables, so that no field is missed because no test writes it."""
    owner("SET session_replication_role = replica")
    for model in (Record, *ledgered_models()):
        for field in model._meta.concrete_fields:
            is_text = isinstance(field, models.TextField) and not isinstance(field, Digest)
            is_kind = (model, field.name) == (Record, "kind")
            if is_text and not (
                field.choices
                or field.name in (*NOT_WORDS, *getattr(model, "secret_columns", ()))
                or is_kind
            ):
                column = f'"{field.column}"'
                owner(
                    f"UPDATE {model._meta.db_table} SET {column} = %s || {column} WHERE {column} <> ''",
                    HOSTILE,
                )
    owner("UPDATE org_message SET content_hash = mc_digest(body)")
