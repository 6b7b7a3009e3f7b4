from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from apps.core.models import Event
from apps.core.models.records import normal_ref
from apps.core.reads import history
from apps.core.reads.tables import paginate


def ledger(request: Any) -> HttpResponse:
    events = history.newest_first(Event.visible_to(request.user))
    if subject := request.GET.get("subject", ""):
        events = events.filter(subject__ref=normal_ref(subject))
    page = paginate(request, events)
    context = {"page": page, "entries": history.entries(page), "subject": subject}
    return render(request, "core/ledger.html", context)


def event_page(request: Any, seq: int) -> HttpResponse:
    event = get_object_or_404(history.newest_first(Event.visible_to(request.user)), seq=seq)
    context = {"entry": history.Entry(event), "columns": history.before_and_after(event)}
    return render(request, "core/event.html", {"event": event, **context})
