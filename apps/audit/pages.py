from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path
from django.utils import timezone

from apps.audit import downloads, grounds, queries, traces, verification
from apps.audit.models import Alert, AuditRecord, DaemonReport, Escalation, ToolCall
from apps.core.models import Entity, Principal, Record
from apps.core.reads.listings import LISTINGS, listing, newest
from apps.core.reads.panels import panel
from apps.core.reads.tables import paginate
from apps.core.refusals import Withheld
from apps.org.models import Decision, Participant
from apps.research.models import SealedQuery

SHOWN, TRACES_SHOWN, MOST_FILED = 20, 8, 200

listing(
    AuditRecord,
    "finding target severity status respondent due_at",
    "Auditors' findings, with their answers.",
    start="file_audit_record",
    template="audit/record.html",
    featured="finding response resolution answered_at resolved_at",
)
listing(
    Escalation,
    "message severity status created_by",
    "Calls for a person's attention.",
    start="escalate",
    featured="message",
)
listing(
    DaemonReport,
    "message severity status created_by",
    "How agents' programs say they are doing.",
    featured="message",
)
listing(
    Alert, "message severity source status created_at", "What the monitors saw.", featured="message"
)
listing(ToolCall, "tool target success created_by", "What agents say that they did outside.")


def against_its_grounds(request: Any, entity: Entity) -> dict[str, Any] | None:
    filed = grounds.audit_records(grounds.sections(entity)) & AuditRecord.visible_to(request.user)
    table = LISTINGS[AuditRecord].table(filed, MOST_FILED)
    return {"table": table} if table.rows else None


for subject in grounds.SUBJECTS:
    panel(subject, "audit/against.html", first=True)(against_its_grounds)
    panel(subject, "audit/dossier_link.html", last=True)(lambda *_: {})


@panel(Entity, "audit/had_read.html")
def had_read(request: Any, entity: Entity) -> dict[str, Any] | None:
    """For auditors: on any decision, and on whatever else an agent wrote."""
    is_decision = isinstance(entity, Decision)
    if not request.user.reads_everything or not (is_decision or entity.created_by.kind == "AGENT"):
        return None
    record = Record(id=entity.pk, created_by_id=entity.created_by_id, created_at=entity.created_at)
    latest = list(
        traces.before(request.user, record).select_related("participation")[:TRACES_SHOWN]
    )
    seats = Participant.objects.filter(meeting__decisions=entity.pk).exclude(
        member=entity.created_by_id
    )
    others = [each.member for each in seats.select_related("member")] if is_decision else []
    return {"page": latest, "others": others} if latest or is_decision else None


def traces_page(request: Any) -> HttpResponse:
    record = Record.find(request.user, request.GET.get("before", ""))
    reader = Principal.find(request.user, request.GET.get("by", "")) or (
        record.created_by if record else request.user
    )
    if reader != request.user and not request.user.reads_everything:
        raise Withheld("OUT_OF_SCOPE", "Only auditors see what others have asked for.")
    rows = traces.before(request.user, record, reader)
    context = {
        "record": record,
        "reader": reader,
        "page": paginate(request, rows.select_related("participation")),
    }
    return render(request, "audit/traces.html", context)


def audit(request: Any) -> HttpResponse:
    seed = request.GET.get("seed", "")[:50] or f"{timezone.now():%F}"
    context = {
        "verified": verification.last(),
        "alerts": newest(Alert, request.user, SHOWN, status="OPEN"),
        "queries": newest(SealedQuery, request.user, SHOWN),
        "seed": seed,
        "sample": queries.sample(request.user, seed),
        "refused": queries.refusals_by_agent_and_rule(request.user, SHOWN),
        "open": newest(AuditRecord, request.user, SHOWN, status="OPEN"),
        "answered": newest(AuditRecord, request.user, SHOWN, status="ANSWERED"),
        "resolved": newest(AuditRecord, request.user, SHOWN, status="RESOLVED"),
        "troubles": [
            newest(kind, request.user, SHOWN, status__in=("OPEN", "ACKNOWLEDGED"))
            for kind in (Escalation, DaemonReport)
        ],
    }
    return render(request, "audit/room.html", context)


urlpatterns = [
    path("audit/", audit, name="audit"),
    path("audit/traces/", traces_page, name="traces"),
    path("audit/anchor/", downloads.anchor, name="anchor"),
    path("audit/export/", downloads.ledger, name="ledger_export"),
    path("audit/dossier/<ref>/", downloads.dossier, name="dossier"),
]
