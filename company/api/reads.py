"""Everything that a principal may read."""

from typing import Annotated, Any

from django.http import FileResponse, Http404, HttpResponse, JsonResponse
from ninja import Query, Router

from apps.core.charters import CHARTERS
from apps.core.models import Artifact, Event
from apps.core.reads import exports, inbox
from apps.core.reads.listings import LISTINGS, by_slug
from apps.core.reads.records import load, serve_artifact
from apps.knowledge.queries import standing_rules_for
from apps.missions.execution import governing
from apps.missions.models import ExecutionPolicy
from apps.org import guidance
from company.api import cursors, schemas
from company.api.auth import Caller
from company.api.limits import refuse_bad_filters
from company.api.problems import Rejected
from company.api.writes import within_reach

router = Router(tags=["Reads"])
Limit = Annotated[int, Query(ge=1, le=schemas.LARGEST_PAGE)]
Seq = Annotated[int, Query(ge=0, le=2**62)]


@router.get("/me", response=schemas.Me)
def me(request: Any) -> dict[str, Any]:
    """Who you are, what you may read and write, and what waits for you."""
    caller: Caller = request.auth
    principal = caller.principal
    return {
        **{name: getattr(principal, name) for name in ("ref", "username", "name", "kind")},
        "credential": caller.credential.label,
        "credential_expires_at": caller.credential.expires_at,
        "roles": principal.roles,
        "charters": {
            c.name: c.remit for c in CHARTERS.values() if c.group in principal.group_names
        },
        "playbooks": {each.role.name: each.text for each in guidance.playbooks_of(principal)},
        "definition": guidance.definition_of(principal),
        "objective": guidance.described(guidance.objective_of(principal)),
        "policies": list(
            guidance.policies_of(principal).values(
                "ref", "kind", "action", "applies_when", "description"
            )
        ),
        "execution_policies": exports.as_dicts(
            ExecutionPolicy.objects.filter(pk__in=governing(principal))
        ),
        "standing_rules": {
            each.ref: each.statement for each in standing_rules_for(principal)[:100]
        },
        "may_read": [listing.slug for listing in LISTINGS.values()],
        "reads_private_records": principal.reads_everything,
        "may_write": [action.name for action in within_reach(caller)],
        "inbox": [
            {
                "ref": item.record.ref,
                "title": item.record.title,
                "step": item.step.text,
                "action": item.step.action.name,
                "since": item.since,
            }
            for item in inbox.Inbox(principal)
        ],
    }


@router.get("/records/{ref}", response=schemas.Record)
def get_record(request: Any, ref: str) -> HttpResponse:
    """One record, with its parts, the records that point at it, and the actions open to you."""
    reader = request.auth.principal
    try:
        return JsonResponse(exports.as_json(load(reader, ref)[1], reader))
    except Http404:
        raise _not_found(ref) from None


@router.get("/lists", response=list[schemas.RecordType])
def list_record_types(request: Any) -> list[dict[str, Any]]:
    """Each type of record, with the filters that its list takes."""
    return [
        {"name": each.slug, "description": each.about, "filters": schemas.filters(each)}
        for each in LISTINGS.values()
    ]


# The schema lists it once for each type.
@router.get("/lists/{record_type}", include_in_schema=False)
def list_records(request: Any, record_type: str, cursor: str = "", limit: Limit = 50) -> Any:
    listing = by_slug(record_type)
    if listing is None:
        raise Rejected(404, "UNKNOWN_TYPE", "There is no such type. GET /lists names them all.")
    filters = listing.filtered(request.auth.principal, request.GET)
    refuse_bad_filters(request, filters, "cursor", "limit")
    records = exports.as_dicts(cursors.after(filters.qs, cursor)[: limit + 1])
    following = records[limit - 1]["ref"] if len(records) > limit else None
    return JsonResponse({"records": records[:limit], "next_cursor": following})


@router.get("/events", response=schemas.Events)
def list_events(request: Any, after: Seq = 0, limit: Limit = 100) -> dict[str, Any]:
    """The ledger after a given seq, oldest first. Events commit in seq order, so none is missed.
    Those about records that you may not read are left out."""
    visible = Event.visible_to(request.auth.principal).filter(seq__gt=after).order_by("seq")
    plain = ("seq", "created_at", "credential", "action", "kind", "payload_hash", "chain_hash")
    events = list(
        visible.values(*plain, "payload", "subject_id", "actor__ref", "subject__ref")[:limit]
    )
    for event in events:
        event.update(actor=event["actor__ref"], subject=event["subject__ref"])
        stored = Event(kind=event["kind"], subject_id=event["subject_id"], payload=event["payload"])
        event.update(row=stored.row())
    request.also_retrieved = [event["subject"] for event in events]
    return {"events": events, "next_after": events[-1]["seq"] if events else after}


@router.get(
    "/artifacts/{ref}", tags=["Artifacts"], openapi_extra={"responses": {200: schemas.BINARY}}
)
def download_artifact(request: Any, ref: str) -> FileResponse:
    """An artifact's bytes. Sealed ones are served to nobody."""
    artifact = Artifact.find(request.auth.principal, ref)
    if artifact is None:
        raise _not_found(ref)
    request.also_retrieved = [] if artifact.sealed else [artifact.ref]
    return serve_artifact(artifact)


def _not_found(ref: str) -> Rejected:
    return Rejected(404, "NOT_FOUND", f"No record that you can see is called “{ref[:40]}”.")
