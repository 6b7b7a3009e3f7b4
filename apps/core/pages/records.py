"""The page that every record has."""

from collections.abc import Iterator
from typing import Any

from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.text import capfirst
from django_htmx.http import HttpResponseClientRefresh

from apps.core.database.lookup import values_by
from apps.core.kinds import slug_of
from apps.core.models import Artifact, Entity, Event, Principal
from apps.core.models.base import STAMPS
from apps.core.reads import history
from apps.core.reads.cells import STATUS_FIELDS, cell, plain
from apps.core.reads.derived import derived_facts
from apps.core.reads.exports import as_json, part_rows
from apps.core.reads.listings import LISTINGS, Listing, own_fields, with_links
from apps.core.reads.panels import render_panels
from apps.core.reads.records import find, load, serve_artifact
from apps.core.reads.tables import Table
from apps.core.writes.actions import offered_on

RELATED_SHOWN, HISTORY_SHOWN, PARTS_SHOWN = 10, 12, 1000


def record_page(request: Any, ref: str) -> HttpResponse:
    record, entity = load(request.user, ref)
    if request.GET.get("format") == "json":
        return JsonResponse(as_json(entity, request.user))
    if request.htmx:  # A waiting page asks whether it is out of date.
        same = entity.progress_mark() == request.GET.get("mark")
        return HttpResponse(status=204) if same else HttpResponseClientRefresh()
    if record.ref != ref:
        return redirect(record)
    # Asked first, or work that ends meanwhile would leave a stale page that waits for nothing.
    mark, waits = entity.progress_mark(), entity.waits_for()
    if entity.updated_at != values_by(record.model, "pk", record.pk, "updated_at")[0][0]:
        record, entity = find(request.user, ref)
    listing = LISTINGS[record.model]
    events = history.newest_first(Event.objects.filter(subject=record))
    context = {
        "record": record,
        "entity": entity,
        "mark": mark,
        "waits": waits,
        "listing": listing,
        "statuses": _statuses(listing, entity),
        "facts": list(_facts(listing, entity)),
        "actions": offered_on(entity, request.user),
        "panels": render_panels(request, entity),
        "related": list(_related(listing, entity, request.user)),
        "history": history.entries(events[:HISTORY_SHOWN]),
    }
    request.listing = listing
    return render(request, listing.template, context)


def preview(request: Any, ref: str) -> HttpResponse:
    """What its row in a list shows. Unlike opening the record, this does not count as reading it."""
    record, entity = find(request.user, ref)
    listing = LISTINGS[record.model]
    plain_columns = (f for f in listing.columns[1:] if not _is_status(f) and f.name not in STAMPS)
    facts = [
        (capfirst(field.verbose_name), cell(entity, field))
        for field in plain_columns
        if getattr(entity, field.name) not in (None, "", record.title)
    ]
    context = {"record": record, "entity": entity, "statuses": _statuses(listing, entity)}
    return render(request, "core/preview.html", {**context, "facts": facts})


def download(request: Any, ref: str) -> FileResponse:
    artifact = Artifact.find(request.user, ref)
    if artifact is None:
        raise Http404
    return serve_artifact(artifact)


def _is_status(field: Any) -> bool:
    return bool(field.choices) and field.name in STATUS_FIELDS


def _statuses(listing: Listing, entity: Entity) -> list[str]:
    return [cell(entity, f) for f in listing.facts if _is_status(f) and getattr(entity, f.name)]


def _facts(listing: Listing, entity: Entity) -> Iterator[tuple[str, str]]:
    for field in listing.facts:
        if not _is_status(field) and getattr(entity, field.name) not in (None, ""):
            yield capfirst(field.verbose_name), cell(entity, field, in_full=True)
    for name, value in derived_facts(entity, for_page=True).items():
        if value not in (None, []):
            yield capfirst(name.replace("_", " ")), plain(value)


def _related(listing: Listing, entity: Entity, reader: Principal) -> Iterator[dict[str, Any]]:
    for part in (each for each in listing.parts if slug_of(each) not in listing.absorbs):
        fields = [*own_fields(part), *map(part._meta.get_field, ("created_by", "created_at"))]
        if rows := list(with_links(part_rows(part, entity, reader), fields)[:PARTS_SHOWN]):
            yield {"title": capfirst(part._meta.verbose_name_plural), "table": Table(fields, rows)}
    for other, pointer, pointing in listing.pointing_at(entity, reader):
        fields = [field for field in other.columns if field != pointer]
        if other.slug in listing.absorbs or pointer.name in other.paneled_on:
            continue
        if rows := list(with_links(pointing, fields)[: RELATED_SHOWN + 1]):
            named_by_kind = pointer.name in (listing.slug, "target", "about")
            yield {
                "title": other.title
                if named_by_kind
                else f"{other.title}, as {pointer.verbose_name}",
                "table": Table(fields, rows[:RELATED_SHOWN]),
                "more": len(rows) > RELATED_SHOWN and f"{other.url}?{pointer.name}={entity.ref}",
            }
