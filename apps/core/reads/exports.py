"""Records as JSON and CSV. A link to another record is its ref."""

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import datetime
from typing import Any

from django.db.models import Case, QuerySet, When
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header

from apps.core.database.lookup import values_by
from apps.core.kinds import slug_of
from apps.core.models import Entity, Ledgered, Principal
from apps.core.models.base import InProgress
from apps.core.reads.derived import derived_facts
from apps.core.reads.listings import LISTINGS, own_fields
from apps.core.writes.actions import as_sent, offered_on

# A spreadsheet runs a cell that starts with one of these.
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")
RELATED_LISTED = 20
NAMED_BY = {"auth.Group": "name", "auth.Permission": "codename"}


def lookups(model: type[Ledgered]) -> dict[str, Any]:
    """Each exported key, with the ORM path of its value."""
    stamps = ["created_by", "created_at", "updated_at"]
    fields: list[Any] = [*own_fields(model), *map(model._meta.get_field, stamps)]
    paths: dict[str, Any] = {
        f.name: f"{f.name}__{NAMED_BY.get(f.related_model._meta.label, 'ref')}"
        if f.is_relation
        else f.name
        for f in fields
    }
    if not issubclass(model, Entity):
        return paths
    for name, condition in model.withheld_columns.items():
        paths[name] = Case(When(condition, then=None), default=name)
    effective = model.status_expression()
    return {"ref": "ref", **paths, **({} if effective is None else {"effective_status": effective})}


def as_dicts(rows: QuerySet) -> list[dict[str, Any]]:
    keys = lookups(rows.model)
    return [dict(zip(keys, row, strict=True)) for row in rows.values_list(*keys.values())]


def facts(entity: Entity) -> dict[str, Any]:
    keys = lookups(type(entity))
    (row,) = values_by(type(entity), "pk", entity.pk, *keys.values())
    return {"record_type": slug_of(entity), **dict(zip(keys, row, strict=True))}


def as_json(entity: Entity, reader: Principal) -> dict[str, Any]:
    """Everything that the record's page shows."""
    # Asked first: if nothing is awaited, then the facts read below are the finished ones.
    listing, waits_for = LISTINGS[type(entity)], entity.waits_for()
    related = {
        f"{other.slug}.{pointer.name}": list(rows.values_list("ref", flat=True)[:RELATED_LISTED])
        for other, pointer, rows in listing.pointing_at(entity, reader)
    }
    return {
        **facts(entity),
        **{name: as_sent(value) for name, value in derived_facts(entity).items()},
        "waits_for": waits_for or None,
        "in_progress": isinstance(waits_for, InProgress),
        "parts": {slug_of(p): as_dicts(part_rows(p, entity, reader)) for p in listing.parts},
        "related": {name: refs for name, refs in related.items() if refs},
        "actions": [action.name for action in offered_on(entity, reader)],
    }


def part_rows(part: Any, entity: Entity, reader: Principal) -> QuerySet:
    return part.visible_to(reader).filter(**{part.subject_column(): entity.pk}).order_by("id")


def attachment(content: Iterable[Any], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(content, content_type, headers=headers)


def csv_lines(rows: QuerySet) -> Iterator[str]:
    keys = lookups(rows.model)
    return csv_of(keys, rows.values_list(*keys.values()).iterator(2000))


def csv_of(keys: Iterable[str], rows: Iterable[Iterable[Any]]) -> Iterator[str]:
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    writer.writerow(keys)
    for row in rows:
        writer.writerow(map(_csv_cell, row))
        if buffer.tell() > 65_536:
            yield buffer.getvalue()
            buffer.seek(0)
            buffer.truncate()
    yield buffer.getvalue()


def _csv_cell(value: Any) -> Any:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, datetime):
        return value.isoformat()
    if isinstance(value, str) and value.lstrip(" ").startswith(FORMULA_STARTS):
        return f"'{value}"
    return value
