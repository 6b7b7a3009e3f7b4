"""What an auditor takes away."""

from collections.abc import Iterable
from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header

from apps.audit import anchors, dossiers
from apps.core.models import Record
from apps.core.refusals import Withheld


def _attachment(content: Iterable[Any], name: str, content_type: str) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, name)}
    return StreamingHttpResponse(content, content_type, headers=headers)


def anchor(request: Any) -> StreamingHttpResponse:
    made = anchors.make()
    return _attachment([f"{made.text}\n"], f"anchor-{made.seq}.txt", "text/plain")


def ledger(request: Any) -> StreamingHttpResponse:
    if not request.user.reads_everything:
        raise Withheld("OUT_OF_SCOPE", "Only auditors export the ledger.")
    lines = anchors.export_lines(everything="everything" in request.GET)
    return _attachment(lines, f"ledger-{timezone.now():%F}.jsonl", "application/jsonl")


def dossier(request: Any, ref: str) -> StreamingHttpResponse:
    record: Any = Record.find(request.user, ref)
    if record is None or record.model not in dossiers.SUBJECTS:
        raise Http404
    page = dossiers.page(record, request.user)
    return _attachment([page], f"dossier-{record.ref}.html", "text/html")
