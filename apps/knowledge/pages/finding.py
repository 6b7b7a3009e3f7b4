from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from apps.core.models import Record
from apps.core.models.records import REF
from apps.core.pages.lists import wants_fragment
from apps.core.reads import exports
from apps.knowledge import search
from apps.knowledge.prior_art import Precedents, prior_art

PAGE_SIZE, LAST_PAGE = 20, 500
FIRST_FILTERS = ("type", "author", "source", "trust")
PRECEDENT_COLUMNS = (
    "ref",
    "kind",
    "label",
    "outcome",
    "corpus",
    "overlap",
    "is_close",
    "matched_by",
)


def search_page(request: Any) -> HttpResponse:
    words = request.GET.get("q", "").strip()
    if REF.fullmatch(words) and not request.htmx and (record := Record.find(request.user, words)):
        return redirect(record)
    filters = search.Filters(request.GET, Record.visible_to(request.user))
    typed = request.GET.get("page", "")
    number = min(int(typed[:6]) or 1, LAST_PAGE) if typed.isdecimal() else 1
    # One row too many says whether there is a next page, which costs less than counting.
    span = (number - 1) * PAGE_SIZE, number * PAGE_SIZE + 1
    is_asked = words and filters.is_valid()
    records = search.best(words, filters.qs, *span) if is_asked else []
    context = {
        "words": words,
        "form": filters.form,
        "filters": [
            field for field in filters.form if field.name in FIRST_FILTERS or field.value()
        ],
        "hits": search.hits(records[:PAGE_SIZE], words),
        "previous": number - 1,
        "next": number + 1 if len(records) > PAGE_SIZE else 0,
    }
    return render(request, f"knowledge/search.html{'#results' * wants_fragment(request)}", context)


def prior_art_page(request: Any) -> HttpResponseBase:
    claim = request.GET.get(request.htmx.trigger_name or "claim", "").strip()
    found = prior_art(request.user, claim) if claim else Precedents()
    if request.GET.get("format") == "csv":
        return _as_csv(found)
    context = {"claim": claim, "precedents": found}
    return render(request, f"knowledge/prior_art.html{'#found' * wants_fragment(request)}", context)


def _as_csv(found: Precedents) -> HttpResponseBase:
    rows = (
        (
            *(each.entity.ref, each.node.kind, each.node.label, each.node.outcome),
            *(each.node.corpus, each.overlap, each.is_close, found.matched_by),
        )
        for each in found
    )
    lines = exports.csv_of(PRECEDENT_COLUMNS, rows)
    return exports.attachment(lines, "prior-art.csv", "text/csv; charset=utf-8")
