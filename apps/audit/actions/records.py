from datetime import timedelta
from typing import Annotated

from django.utils import timezone
from pydantic import Field

from apps.audit.models import AuditRecord
from apps.audit.models.records import USUAL_DAYS
from apps.core.actions.notices import notify
from apps.core.models import Citation, Principal, Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import may_change
from apps.core.writes.forms import Menu
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Count, Input, Prose, Records
from apps.org.models import Agent

CAN_ANSWER = {"kind__in": ("HUMAN", "AGENT"), "is_active": True}


class FileAuditRecord(Input):
    target: Record = Field(title="Against")
    severity: AuditRecord.Severity
    finding: Prose
    respondent: Annotated[Principal | None, Menu(**CAN_ANSWER)] = None
    """Who must answer. If none is named: the person or agent that it is against, or else the
    record's author. If they cannot answer, the Governance Director."""
    evidence: Records = []
    days: Annotated[Count, Field(ge=1, le=365, title="Days to answer")] = USUAL_DAYS


@action("File an audit record", needs="audit.AuditRecord:add", on="target")
def file_audit_record(actor: Principal, data: FileAuditRecord) -> AuditRecord:
    """Put a finding against any record. It stays open until an auditor resolves it."""
    respondent = data.respondent or _natural_respondent(data.target, actor)
    filed = AuditRecord.objects.create(
        target=data.target,
        severity=data.severity,
        finding=data.finding,
        respondent=respondent,
        due_at=timezone.now() + timedelta(days=data.days),
    )
    Citation.add(filed, data.evidence)
    grant("respondent", respondent, filed)
    if data.target.audience_id:
        grant("reader", respondent, filed)
    return filed


def _natural_respondent(target: Record, auditor: Principal) -> Principal:
    able = Principal.objects.filter(**CAN_ANSWER).exclude(pk=auditor.pk).order_by("id")
    found = able.filter(pk=_answerable_for(target)).first()
    found = found or able.filter(groups__name="charter:Governance Director").first()
    if found is None:
        raise Invalid({"respondent": "Name someone who can answer for it."})
    return found


def _answerable_for(target: Record) -> int:
    if target.model is Agent:
        return target.entity().principal_id
    return target.pk if target.model is Principal else target.created_by_id


class AnswerAuditRecord(Input):
    audit_record: AuditRecord
    response: Prose
    """You answer once; it cannot be edited."""


@action("Answer", needs="audit.AuditRecord:answer", on="audit_record")
def answer_audit_record(actor: Principal, data: AnswerAuditRecord) -> AuditRecord:
    """Answer a finding that names you as its respondent."""
    return data.audit_record.update(response=data.response)


class ResolveAuditRecord(Input):
    audit_record: AuditRecord
    resolution: Prose


@action(
    "Resolve",
    needs="audit.AuditRecord:resolve",
    on="audit_record",
    requires=[may_change("respondent_does_not_resolve", to=lambda *_: {"resolution": "Any"})],
)
def resolve_audit_record(actor: Principal, data: ResolveAuditRecord) -> AuditRecord:
    """Close a finding and say how it ended. If it was never answered, the record shows that."""
    resolved = data.audit_record.update(resolution=data.resolution)
    notify(resolved.respondent_id, resolved, f"Resolved: the audit finding {resolved.ref}")
    return resolved
