import json
from collections.abc import Iterator
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase

from apps.core.provenance.trust import permits
from apps.core.reads.exports import attachment
from apps.core.reads.listings import LISTINGS
from apps.core.reads.panels import panel
from apps.core.reads.tables import paginate
from apps.knowledge.models import ArchiveImport, Collection, Item
from apps.knowledge.queries import content

REVEAL = "forensic_content_reveal"
LONGEST_SHOWN = 200_000


@panel(Item, "knowledge/item.html")
def text_of(request: Any, item: Item) -> dict[str, Any]:
    may_reveal = request.user.reads_everything and permits(item.label, REVEAL)
    versions = item.collection.items.filter(external_id=item.external_id).exclude(pk=item.pk)
    return {
        "content": item.content(REVEAL if may_reveal and "reveal" in request.GET else "show"),
        "raw": bytes(item.raw)[:LONGEST_SHOWN].decode(errors="replace"),
        "longest": LONGEST_SHOWN,
        "may_reveal": may_reveal,
        "envelope": item.provenance,
        "versions": versions.only("ref").order_by("-id")[:20],
        "incoming": item.related_from.select_related("item").order_by("id")[:20],
    }


@panel(Collection, "knowledge/collection.html")
def items_of(request: Any, collection: Collection) -> dict[str, Any]:
    items = collection.items.filter(superseded=False).select_related("actor").defer("raw")
    return {"page": paginate(request, items.prefetch_related("occurrences").order_by("id"))}


@panel(ArchiveImport, "knowledge/warnings.html")
def warnings_of(request: Any, run: ArchiveImport) -> dict[str, Any] | None:
    return {} if run.warnings else None


def export(request: Any) -> HttpResponseBase:
    """The items that the list's filters select, one on each line, with what their labels permit."""
    filters = LISTINGS[Item].filtered(request.user, request.GET)
    if not filters.is_valid():
        return HttpResponse(filters.errors.as_text(), "text/plain", status=422)
    return attachment(_lines(filters.qs), "archive.jsonl", "application/jsonl")


def _lines(items: QuerySet[Item]) -> Iterator[str]:
    stated = ("ref", "external_id", "kind", "label", "superseded", "tags", "metadata", "provenance")
    for item in items.select_related("source", "collection").defer("raw").iterator(100):
        place = {"source": item.source.kind, "collection": item.collection.external_id}
        row = {**{name: getattr(item, name) for name in stated}, **place, **content(item)}
        yield json.dumps(row, cls=DjangoJSONEncoder) + "\n"
