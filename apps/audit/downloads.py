"""What an auditor takes away."""

from typing import Any

from django.http import Http404, StreamingHttpResponse
from django.utils import timezone

from apps.audit import anchors, dossiers, grounds
from apps.core.models import Record
from apps.core.reads.exports import attachment
from apps.core.refusals import Withheld


def anchor(request: Any) -> StreamingHttpResponse:
    made = anchors.make()
    return attachment([f"{made.text}\n"], f"anchor-{made.seq}.txt", "text/plain")


def ledger(request: Any) -> StreamingHttpResponse:
    if not request.user.reads_everything:
        raise Withheld("OUT_OF_SCOPE", "Only auditors export the ledger.")
    lines = anchors.export_lines(everything="everything" in request.GET)
    return attachment(lines, f"ledger-{timezone.now():%F}.jsonl", "application/jsonl")


def dossier(request: Any, ref: str) -> StreamingHttpResponse:
    record: Any = Record.find(request.user, ref)
    if record is None or record.model not in grounds.SUBJECTS:
        raise Http404
    page = dossiers.page(record, request.user)
    return attachment([page], f"dossier-{record.ref}.html", "text/html")
