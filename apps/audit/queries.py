from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db.models import Count, Max, Q, QuerySet, Value
from django.db.models.functions import MD5, Concat
from django.utils import timezone

from apps.audit import grounds
from apps.audit.actions.alerts import acknowledge_alert
from apps.audit.actions.records import answer_audit_record, resolve_audit_record
from apps.audit.actions.reports import acknowledge_trouble, resolve_trouble
from apps.audit.models import Alert, AuditRecord, DaemonReport, Escalation
from apps.core.kinds import model_of
from apps.core.models import Entity, Principal, Record, Refusal
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.core.writes.grants import granted

RECENT, SAMPLED, DRAWN_FROM = timedelta(days=30), 8, 2000
WORK = (
    "research.hypothesis",
    "research.finding",
    "research.objection",
    "org.decision",
    "strategy.strategyversion",
    "portfolio.riskassessment",
    "knowledge.lesson",
)


def sample(reader: Principal, seed: str) -> QuerySet[Record]:
    """The same seed draws the same records, so another auditor can repeat it."""
    first, *rest = (
        model_of(kind).objects.order_by("-id").values("id")[:DRAWN_FROM] for kind in WORK
    )
    recent = Record.visible_to(reader).filter(
        pk__in=first.union(*rest, all=True), created_at__gt=timezone.now() - RECENT
    )
    drawn = recent.order_by(MD5(Concat(Value(f"{seed} "), "ref")))
    return drawn.select_related("created_by")[:SAMPLED]


def refusals_by_agent_and_rule(reader: Principal, most: int) -> list[tuple[Refusal, int]]:
    """The latest of each pair, and how many there were."""
    recent = Refusal.visible_to(reader).filter(created_at__gt=timezone.now() - RECENT)
    pairs = recent.values("principal", "rule").annotate(times=Count("id"), latest=Max("id"))
    times = dict(pairs.order_by("-times", "-latest").values_list("latest", "times")[:most])
    latest = Refusal.objects.select_related("principal").in_bulk(times)
    return [(latest[pk], count) for pk, count in times.items()]


@derived(*grounds.SUBJECTS, shown=False)
def audit_records(subject: Entity) -> list[AuditRecord]:
    """Against it or what it rests on, of those that the whole company may read."""
    return list(grounds.audit_records(grounds.sections(subject)).filter(target__audience=None))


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


@waits(acknowledge_alert, "Acknowledge an alert")
def open_alerts(reader: Principal) -> QuerySet[Alert]:
    return Alert.objects.filter(status="OPEN")
