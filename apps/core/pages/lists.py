"""The list that every entity has, and finding records by name."""

from typing import Any

from django.http import Http404, HttpResponse, JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from apps.core.models import Record
from apps.core.reads import exports
from apps.core.reads.listings import LISTINGS, by_slug, matching, shown_in_columns
from apps.core.reads.tables import Table, pages_for, paginate

SUGGESTIONS = 12


def wants_fragment(request: Any) -> bool:
    return bool(request.htmx) and not request.htmx.history_restore_request


def list_page(request: Any, slug: str) -> HttpResponseBase:
    listing = by_slug(slug)
    if listing is None:
        raise Http404
    request.listing = listing
    filters = listing.filtered(request.user, request.GET)
    # django-filter would skip a filter that it cannot read, and show more than was asked for.
    rows = filters.qs if filters.is_valid() else filters.qs.none()
    status = 200 if filters.is_valid() else 422
    wanted = request.GET.get("format") if filters.is_valid() else None
    if wanted == "csv":
        return exports.attachment(exports.csv_lines(rows), f"{slug}.csv", "text/csv; charset=utf-8")
    if wanted == "count":
        return render(request, "core/list.html#total", {"total": rows.count()})
    if wanted == "json":
        count, ids = rows.count(), paginate(request, rows.values_list("pk", flat=True))
        records = exports.as_dicts(rows.filter(pk__in=ids.rows))
        return JsonResponse({"count": count, "pages": pages_for(count), "records": records})
    page = paginate(request, shown_in_columns(rows, listing.columns))
    shown = {"q", *listing.column_names, *listing.always_shown}
    context = {
        "listing": listing,
        "form": filters.form,
        "filters": [f for f in filters.form if f.name != "sort" and (f.name in shown or f.value())],
        "is_filtered": any(f.value() for f in filters.form if f.name != "sort"),
        "page": page,
        "table": Table(listing.columns, page, request.GET.get("sort", "")),
    }
    template = "core/list.html#results" if wants_fragment(request) else "core/list.html"
    return render(request, template, context, status=status)


def catalogue(request: Any) -> HttpResponse:
    groups: dict[str, list] = {}
    for listing in LISTINGS.values():
        groups.setdefault(str(listing.model._meta.app_config.verbose_name), []).append(listing)
    return render(request, "core/catalogue.html", {"groups": groups})


def suggestions(request: Any) -> HttpResponse:
    """Options for a record picker. htmx sends the typed text under the field's own name."""
    records = Record.visible_to(request.user)
    if kind := request.GET.get("kind"):
        records = records.filter(kind=kind)
    words = request.GET.get(request.htmx.trigger_name or "q", "")
    found = matching(records, words).order_by("-id")[:SUGGESTIONS]
    return render(request, "core/widgets/suggestions.html", {"records": found})
