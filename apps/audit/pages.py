from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from apps.audit.models import AuditRecord
from apps.core.models import Refusal
from apps.core.reads.listings import LISTINGS, listing

SHOWN = 20

listing(
    AuditRecord,
    "finding target severity status respondent",
    "Auditors' findings, with their answers.",
    start="file_audit_record",
    template="audit/record.html",
    featured="finding response resolution answered_at resolved_at",
)


def audit(request: Any) -> HttpResponse:
    records = AuditRecord.visible_to(request.user).order_by("-id")
    context = {
        "open": LISTINGS[AuditRecord].table(records.filter(status="OPEN"), SHOWN),
        "answered": LISTINGS[AuditRecord].table(records.filter(status="ANSWERED"), SHOWN),
        "resolved": LISTINGS[AuditRecord].table(records.filter(status="RESOLVED"), SHOWN),
        "refusals": LISTINGS[Refusal].table(
            Refusal.visible_to(request.user).order_by("-id"), SHOWN
        ),
    }
    return render(request, "audit/room.html", context)


urlpatterns = [path("audit/", audit, name="audit")]
