from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import DatabaseError, connection
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from apps.audit.models import AuditRecord
from apps.core.models import Event
from apps.core.reads import history
from apps.core.reads.inbox import Inbox
from apps.org.models import Desk
from apps.research import queries
from apps.research.models import Hypothesis
from apps.research.pages.intervals import with_intervals

VERDICTS_SHOWN, EVENTS_SHOWN, STEPS_SHOWN = 4, 8, 5


def overview(request: Any) -> HttpResponse:
    reader = request.user
    judged = queries.with_verdicts(Hypothesis.visible_to(reader).filter(verdict__isnull=False))
    news = Event.visible_to(reader).exclude(kind__startswith="core.")
    context = {
        "waiting": list(Inbox.of(request))[:STEPS_SHOWN],
        "counts": queries.counts_by_state(reader),
        "open_audits": AuditRecord.visible_to(reader).filter(status="OPEN").count(),
        "judged": with_intervals(judged[:VERDICTS_SHOWN]),
        "desks": Desk.visible_to(reader).order_by("id"),
        "entries": history.entries(history.newest_first(news)[:EVENTS_SHOWN]),
    }
    return render(request, "overview.html", context)


@login_not_required
def healthz(request: HttpRequest) -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1")
    except DatabaseError:
        return HttpResponse("The database does not answer.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")
