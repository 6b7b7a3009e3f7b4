from collections.abc import Callable
from typing import Any

from django.db.models import Q, QuerySet

from apps.audit.actions.records import answer_audit_record, resolve_audit_record
from apps.audit.actions.reports import acknowledge_trouble, resolve_trouble
from apps.audit.models import AuditRecord, DaemonReport, Escalation
from apps.core.models import Principal
from apps.core.reads.inbox import waits
from apps.core.writes.grants import granted


@waits(answer_audit_record, "Answer an audit finding")
def to_answer(respondent: Principal) -> QuerySet[AuditRecord]:
    return AuditRecord.objects.filter(pk__in=granted("respondent", respondent), status="OPEN")


@waits(resolve_audit_record, "Resolve an audit finding")
def to_resolve(auditor: Principal) -> QuerySet[AuditRecord]:
    ready = Q(status="ANSWERED") | Q(status="OPEN", respondent__is_active=False)
    mine = Q(created_by=auditor) | Q(created_by__is_active=False)
    return AuditRecord.objects.filter(ready, mine).exclude(respondent=auditor)


def _troubles(model: Any, status: str) -> Callable[[Principal], QuerySet]:
    return lambda _: model.objects.filter(status=status)


for kind, noun in ((Escalation, "escalation"), (DaemonReport, "error")):
    waits(acknowledge_trouble, f"Acknowledge this {noun}")(_troubles(kind, "OPEN"))
    waits(resolve_trouble, f"Resolve this {noun}")(_troubles(kind, "ACKNOWLEDGED"))
