"""Write a trace of each request, and find those that came before a record."""

import json
from typing import Any

from django.db.models import QuerySet

from apps.audit.models import Trace
from apps.core.database.lookup import prepared
from apps.core.iban import without_ibans
from apps.core.models import Principal, Record

LONGEST_TEXT, MOST_ITEMS = 200, 20
# A read must not wait for the disk, and any write that follows takes this row there with it.
INSERT = """INSERT INTO audit_trace
        (principal_id, at, credential, tool, query, status, results, truncated, latency_ms, participation_id)
    SELECT %(principal)s, clock_timestamp() - %(latency_ms)s::float8 * interval '1 ms', %(credential)s,
        %(tool)s, %(query)s::jsonb, %(status)s, %(results)s::text[], %(truncated)s, %(latency_ms)s,
        (SELECT max(id) FROM missions_participation WHERE agent_id = %(principal)s AND status = 'DISPATCHED')
    FROM set_config('synchronous_commit', 'off', true)"""


def write(principal: Principal, *, tool: str, query: dict[str, Any], **answer: Any) -> None:
    said = {"tool": _brief(tool), "query": json.dumps(_brief(query))}
    prepared(INSERT, {"principal": principal.pk, **said, **answer})


def _brief(value: Any, depth: int = 0) -> Any:
    if isinstance(value, str):
        storable = value[: 2 * LONGEST_TEXT].replace("\0", "").encode(errors="replace").decode()
        return without_ibans(storable)[:LONGEST_TEXT]
    if isinstance(value, dict | list) and depth > 1:
        return f"{len(value)} entries"
    if isinstance(value, dict):
        return {
            _brief(name): _brief(each, depth + 1)
            for name, each in list(value.items())[: 2 * MOST_ITEMS]
        }
    return (
        [_brief(each, depth + 1) for each in value[:MOST_ITEMS]]
        if isinstance(value, list)
        else value
    )


def before(reader: Principal, record: Record | None, by: Any = None) -> QuerySet[Trace]:
    """What its author, or someone else, had asked for by the time that it was written. With no
    record, the reader's own requests so far. Latest first."""
    rows = Trace.visible_to(reader).order_by("-at")
    if record is None:
        return rows.filter(principal=by or reader)
    return rows.filter(principal=by or record.created_by_id, at__lt=record.created_at)
