from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render

from apps.core.reads.listings import LISTINGS
from apps.knowledge.models import ArchiveImport, Corpus, Edge, Item, Lesson
from apps.knowledge.models.archive import LABELS

SHOWN = 8


def knowledge(request: Any) -> HttpResponse:
    def newest(model: Any, **narrowed: Any) -> Any:
        return LISTINGS[model].table(
            model.visible_to(request.user).filter(**narrowed).order_by("-id"), SHOWN
        )

    counts = dict(Item.visible_to(request.user).values_list("label").annotate(Count("id")))
    context = {
        "lessons": newest(Lesson, retired_at=None),
        "corpora": newest(Corpus),
        "edges": newest(Edge),
        "imports": newest(ArchiveImport),
        "labels": [(label, words, counts.get(label, 0)) for label, words in reversed(LABELS)],
    }
    return render(request, "knowledge/room.html", context)
