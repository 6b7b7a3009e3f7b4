"""Record every request of a known caller: what it asked, what it was given, and how long that took."""

import re
import time
from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from ninja import Router

from apps.audit import traces
from apps.core.models import Record
from apps.core.writes.actions import ACTIONS
from company.api import schemas
from company.api.problems import Rejected
from company.api.reads import Limit

PREFIX = "/api/v1/"
# A record was retrieved if it stood in the reply by itself, and not only as a link from another.
RETRIEVED = re.compile(rb'"ref": "([A-Z]{2,4}-\d+)"')
router = Router(tags=["Reads"])


def trace_requests(get_response: Callable[[Any], HttpResponse]) -> Callable:
    def respond(request: Any) -> HttpResponse:
        began = time.perf_counter()
        response = get_response(request)
        caller = getattr(request, "auth", None)
        if caller and request.path.startswith(PREFIX) and response.status_code < 500:
            body = b"" if response.streaming else response.content
            given = [
                *(ref.decode() for ref in RETRIEVED.findall(body)),
                *getattr(request, "also_retrieved", ()),
            ]
            traces.write(
                caller.principal,
                credential=caller.credential.label,
                tool=request.path.removeprefix(PREFIX),
                query={**request.GET.dict(), **_without_secrets(request)},
                status=response.status_code,
                results=list(dict.fromkeys(given)),
                truncated=b'"next_cursor": "' in body or getattr(request, "was_capped", False),
                latency_ms=round((time.perf_counter() - began) * 1000, 2),
            )
        return response

    return respond


def _without_secrets(request: Any) -> dict[str, Any]:
    """Only inputs that the action declares, and none that is a secret or a file."""
    name, values = getattr(request, "action_sent", ("", None))
    if not isinstance(values, dict):
        return {}
    declared = schemas.input_schema(ACTIONS[name])["properties"]
    hidden = ("password", "base64")
    return {
        key: value
        for key, value in values.items()
        if key in declared and not any(word in str(declared[key]) for word in hidden)
    }


@router.get("/traces", response=list[schemas.TraceRow])
def list_traces(request: Any, before: str = "", limit: Limit = 50) -> Any:
    """Your own requests, latest first. An auditor may name any record, and gets what its author had
    asked for before writing it."""
    reader = request.auth.principal
    record = Record.find(reader, before)
    if before and record is None:
        raise Rejected(404, "NOT_FOUND", "No record that you can see has that ref.")
    rows = traces.before(reader, record)
    plain = [name for name in schemas.TraceRow.model_fields if name != "participation"]
    found = rows.values(*plain, "participation__ref")[:limit]
    return [{**row, "participation": row["participation__ref"]} for row in found]
