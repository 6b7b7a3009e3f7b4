"""All that stands behind a finding or a strategy, and the audit records against any of it."""

from typing import Any

from django.db.models import Case, Q, QuerySet, When

from apps.audit.models import AuditRecord
from apps.core.models import Entity, Record
from apps.org.models import Decision
from apps.research import models as research
from apps.strategy import models as strategy

SUBJECTS = (research.Finding, strategy.Strategy, strategy.StrategyVersion)
# What a piece of evidence rests on.
SOURCES = ("result", "artifact", "item", "observation")


def sections(subject: Entity | Record) -> dict[str, list[Any]]:
    versions = strategy.StrategyVersion.objects.filter(Q(pk=subject.pk) | Q(strategy=subject.pk))
    claims = research.Hypothesis.objects.filter(
        Q(findings=subject.pk) | Q(version__in=ids(versions))
    )
    designs = research.Registration.objects.filter(hypothesis__in=claims)
    findings = research.Finding.objects.filter(hypothesis__in=claims)
    about = [subject.pk, *(pk for rows in (versions, claims, findings) for pk in ids(rows))]
    return {
        "Claim": [
            Record.objects.filter(pk=subject.pk),
            versions,
            strategy.Component.objects.filter(uses__version__in=versions),
            claims,
            findings,
        ],
        "Registration": [designs, research.Dataset.objects.filter(registrations__in=designs)],
        "Verdicts": [
            research.Verdict.objects.filter(registration__in=designs),
            research.SealedQuery.objects.filter(registration__in=designs),
        ],
        "Results of the judged cells": [
            research.Result.objects.filter(run__registration__in=designs, judged=True)
        ],
        "Runs and evidence": [
            research.Run.objects.filter(registration__in=designs),
            research.Evidence.objects.filter(finding__in=findings).exclude(kind="SPECULATION"),
        ],
        "Objections": [
            research.Objection.objects.filter(
                Q(registration__in=designs)
                | Q(target__in=designs.values("dataset"))
                | Q(target__in=about)
            ),
            research.Replication.objects.filter(registration__in=designs),
            research.Critique.objects.filter(target__in=about),
        ],
        "Gates and decisions": [
            strategy.PromotionGate.objects.filter(version__in=versions),
            strategy.GateEvaluation.objects.filter(gate__version__in=versions),
            Decision.objects.filter(meeting__about__in=about),
        ],
    }


def ids(rows: QuerySet) -> list[int]:
    return list(rows.order_by("pk").values_list("pk", flat=True))


def audit_records(grounds: dict[str, list[QuerySet]]) -> QuerySet[AuditRecord]:
    """Unresolved ones first, and the gravest of those."""
    parts = [rows for section in grounds.values() for rows in section]
    (evidence,) = (rows for rows in parts if rows.model is research.Evidence)
    first, *rest = [*(rows.values("pk") for rows in parts), *map(evidence.values, SOURCES)]
    gravity = Case(*(When(severity=s, then=n) for n, s in enumerate(AuditRecord.Severity.values)))
    against = AuditRecord.objects.filter(target__in=first.union(*rest, all=True))
    return against.order_by(Case(When(status="RESOLVED", then=1), default=0), gravity.desc(), "id")
