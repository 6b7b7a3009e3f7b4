"""A ledger row in words, for a file that is read away from the server and so links to nothing."""

import re
from contextlib import suppress
from datetime import datetime
from decimal import Decimal
from typing import Any

from django.db import models
from django.utils.html import escape, format_html, format_html_join

from apps.core.models import Record
from apps.core.models.fields import Markdown
from apps.core.models.records import normal_ref
from apps.core.reads.cells import moment
from apps.core.reads.figures import REFERENCE, marked
from apps.core.reads.listings import own_fields

EMPTY: tuple[Any, ...] = (None, "", [], {})
MOMENT = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+(Z|\+00:00)")
WITHHELD = "Withheld, since its source is quarantined or sealed"


class Printer:
    def __init__(self, records: dict[int, Record], rows: dict[int, dict[str, Any]]) -> None:
        self.records = records
        self.values = {
            row["ref"]: _words(row["value"])
            for row in rows.values()
            if row.get("value") is not None
        }

    def facts(self, record: Record, row: dict[str, Any]) -> dict[str, str]:
        entity, facts = record.model(id=record.pk), {}
        for field in own_fields(record.model):
            value = row.get(field.column)
            if entity.has_effective(field):
                value = entity.effective_status
            if value is None and entity.is_withheld(field.name):
                facts[field.verbose_name] = WITHHELD
            elif value not in EMPTY and field.name != "words":  # That only repeats other columns.
                facts[field.verbose_name] = self._fact(field, value, row.get("unsourced") or [])
        return facts

    def _fact(self, field: Any, value: Any, unsourced: list[str]) -> str:
        if field.is_relation:
            return _name(self.records.get(value))
        if field.choices:
            return dict(field.flatchoices).get(value) or value.replace("_", " ").capitalize()
        if isinstance(field, models.DateTimeField) or not isinstance(value, str):
            return _words(value)
        text = re.sub(REFERENCE, self._figure, value)
        return marked(text, unsourced) if isinstance(field, Markdown) else text

    def _figure(self, match: re.Match) -> str:
        """Each `[[RES-0042]]` gets the value that this dossier holds for it."""
        ref = str(normal_ref(match["ref"]))
        return f"{self.values[ref]} ({ref})" if ref in self.values else ref


def _name(record: Record | None) -> str:
    if record is None:
        return "private"
    return f"{record.title} ({record.ref})" if record.model.known_as else record.ref


def _words(value: Any) -> str:
    if isinstance(value, dict):
        pairs = (
            (name.replace("_", " "), _words(each))
            for name, each in value.items()
            if each not in EMPTY
        )
        return format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs))
    if isinstance(value, list):
        between = "" if any(isinstance(each, dict) for each in value) else ", "
        return format_html_join(between, "{}", ((_words(each),) for each in value))
    if isinstance(value, str) and MOMENT.fullmatch(value):
        with suppress(ValueError):
            return moment(datetime.fromisoformat(value))
    if isinstance(value, bool):
        return "Yes" if value else "No"
    if isinstance(value, float):
        digits = f"{value:.0f}" if abs(value) >= 1000 else f"{value:.4g}"
        return f"{Decimal(digits):z,f}".replace("-", "−")
    return escape(value)
