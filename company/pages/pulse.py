"""The two requests that are made all day: has the ledger moved, and is the server well?"""

from datetime import timedelta
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core import signing
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import trigger_client_event

from apps.core.middleware import signed_out

_marks = signing.TimestampSigner(salt="pulse")
MARK_LIFETIME = timedelta(hours=1)


def head() -> int:
    with connection.cursor() as cursor:
        return cursor.execute("SELECT coalesce(max(seq), 0) FROM core_event").fetchone()[0]


def url_for(seq: int) -> str:
    return reverse("pulse", args=[_marks.sign(str(seq))])


@login_not_required
def pulse(request: Any, mark: str) -> HttpResponse:
    """A signed mark stands in for the session, so that a quiet ledger costs one query."""
    seq = head()
    try:
        if _marks.unsign(mark, max_age=MARK_LIFETIME) == str(seq):
            return HttpResponse(status=204)
    except signing.BadSignature:
        pass
    if not request.user.is_authenticated:
        return signed_out()
    request.ledger_head = seq
    return trigger_client_event(render(request, "pulse.html", {"is_update": True}), "moved")


def note_ledger_head(get_response: Any) -> Any:
    """Middleware. Read before the page is, so that a write made meanwhile is not missed."""

    def respond(request: Any) -> HttpResponse:
        is_page = "text/html" in request.headers.get("Accept", "") and not request.htmx
        request.ledger_head = head() if is_page else 0
        return get_response(request)

    return respond


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        head()
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
