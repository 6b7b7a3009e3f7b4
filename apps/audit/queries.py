from django.db.models import Q, QuerySet

from apps.audit.actions import answer_audit_record, resolve_audit_record
from apps.audit.models import AuditRecord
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
