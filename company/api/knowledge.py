"""Finding things: search, prior art and briefs."""

from dataclasses import asdict
from typing import Annotated, Any

from django.http import HttpResponse
from ninja import Query, Router

from apps.core.models import Record
from apps.knowledge import briefs, search
from apps.knowledge.prior_art import prior_art
from company.api import schemas
from company.api.limits import refuse_bad_filters

router = Router(tags=["Reads"])
Few = Annotated[int, Query(ge=1, le=100)]
Offset = Annotated[int, Query(ge=0, le=10_000)]
Bytes = Annotated[int, Query(ge=briefs.FEWEST_BYTES, le=briefs.MOST_BYTES)]
FILTERS = [
    {"name": name, "in": "query", "description": str(each.label), "schema": {"type": "string"}}
    for name, each in search.Filters.base_filters.items()
]


@router.get("/search", response=list[schemas.Found], openapi_extra={"parameters": FILTERS})
def search_everything(
    request: Any, q: str, limit: Few = 20, offset: Offset = 0
) -> list[dict[str, Any]]:
    """The record and the archive, best match first. Any text is a valid query."""
    filters = search.Filters(request.GET, Record.visible_to(request.auth.principal))
    refuse_bad_filters(request, filters, "q", "limit", "offset")
    hits = search.hits(search.best(q, filters.qs, offset, offset + limit), q)
    request.was_capped = len(hits) == limit
    return [
        {
            "ref": hit.record.ref,
            "record_type": hit.record.kind.partition(".")[2],
            "title": hit.record.title,
            "snippet": hit.snippet,
            "trust": hit.trust,
        }
        for hit in hits
    ]


@router.get("/prior-art", response=list[schemas.Precedent])
def find_prior_art(
    request: Any, response: HttpResponse, claim: str, limit: Few = 8
) -> list[dict[str, Any]]:
    """Have we tried this before? The hypotheses, inherited trials and lessons that are most like it.
    The `Matched-By` header has their `matched_by`, even when there are none."""
    found = prior_art(request.auth.principal, claim, limit)
    response["Matched-By"] = found.matched_by
    return [
        {
            **vars(each.node),
            "ref": each.entity.ref,
            "overlap": each.overlap,
            "is_close": each.is_close,
            "matched_by": found.matched_by,
        }
        for each in found
    ]


@router.get("/brief", response=schemas.Brief)
def get_brief(request: Any, q: str, budget: Bytes = briefs.USUAL_BYTES) -> dict[str, Any]:
    """What the archive has on a subject, as text for a prompt, within a budget of bytes."""
    brief = briefs.brief(request.auth.principal, q, budget)
    request.also_retrieved, request.was_capped = brief.included, any(brief.left_out.values())
    return asdict(brief)
