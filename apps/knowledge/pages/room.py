from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from apps.core.reads.listings import newest
from apps.knowledge.models import ArchiveImport, Corpus, Edge, Item, Lesson
from apps.knowledge.models.archive import LABELS

SHOWN = 8


def knowledge(request: Any) -> HttpResponse:
    # Nearly all are untrusted, and only the others have an index by label.
    items = Item.visible_to(request.user)
    counts = dict(items.exclude(label="untrusted").values_list("label").annotate(Count("id")))
    counts["untrusted"] = items.count() - sum(counts.values())
    lessons = Lesson.visible_to(request.user).filter(retired_at=None)
    context = {
        "lessons": lessons.select_related("source", "created_by").order_by("-id")[:SHOWN],
        "corpora": newest(Corpus, request.user, SHOWN),
        "edges": newest(Edge, request.user, SHOWN),
        "imports": newest(ArchiveImport, request.user, SHOWN),
        "labels": [(label, words, counts.get(label, 0)) for label, words in reversed(LABELS)],
    }
    return render(request, "knowledge/room.html", context)
