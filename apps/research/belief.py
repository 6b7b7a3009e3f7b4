"""Gather a finding's grounds from the record, each time that its confidence is read."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from apps.core.models import Citation, Record
from apps.core.provenance import trust
from apps.knowledge import graph
from apps.knowledge.graph import CORRELATED_ABOVE, Support
from apps.research.engine import confidence as bands
from apps.research.models import (
    Evidence,
    Finding,
    Hypothesis,
    Objection,
    Registration,
    SealedQuery,
    Verdict,
)


@dataclass(frozen=True)
class Belief:
    confidence: bands.Confidence
    support: dict[str, Any]
    evidence: list[Evidence]
    objections: list[Objection]


def belief_in(finding: Finding) -> Belief:
    design, verdict = finding.registration, finding.registration.verdict
    related = ("result__run__registration__dataset", "item")
    evidence = list(
        finding.evidence.exclude(kind="SPECULATION").select_related(*related).order_by("id")
    )
    objections = list(objections_against(design).select_related("created_by").order_by("id"))
    lines = (
        each for each in evidence if each.polarity == "SUPPORTS" and each.kind != "INFERRED_CLAIM"
    )
    own = [_line(each, finding) for each in lines]
    support = graph.count_lines(
        own + [_vetted(each, verdict) for each in graph.supports_of(finding, finding.hypothesis)]
    )
    family = SealedQuery.objects.filter(
        registration__hypothesis__family=finding.hypothesis.family_id
    )
    effect = verdict.effect
    grounds = bands.Grounds(
        independent_lines=support["independent"],
        replications_held=design.replications.filter(outcome="REPLICATED").count(),
        objections=tuple(bands.Doubt(o.ref, o.severity, o.status) for o in objections),
        demoted=verdict.pk != finding.verdict_id,
        exploratory=design.kind == Registration.Kind.EXPLORATORY,
        inconclusive=verdict.outcome == Verdict.Outcome.INCONCLUSIVE,
        interval_wider_than_effect=bool(effect) and effect.high - effect.low > abs(effect.value),
        sealed_queries=family.count(),
    )
    return Belief(bands.confidence(grounds), support, evidence, objections)


def objections_against(design: Registration) -> QuerySet[Objection]:
    """A doubt about its data counts too, while it is unsettled."""
    about_data = Q(target=design.dataset_id, status__in=("OPEN", "EXPIRED"))
    return Objection.objects.filter(Q(registration=design) | about_data)


def _line(evidence: Evidence, finding: Finding) -> Support:
    if item := evidence.item:
        unfit = "" if trust.permits(item.label, "cite") else f"its source is now {item.label}"
        return Support(evidence.record, (item.collection_id, "they quote one collection"), unfit)
    assert evidence.result, "What quotes nothing is an observed fact."
    run = evidence.result.run
    if run.registration == finding.registration:
        return Support(
            evidence.record,
            _prices(run.registration),
            stands_for=(finding.pk, finding.hypothesis_id),
        )
    alike = run.metrics("DEV").get("correlation")
    if alike and abs(alike.value) > CORRELATED_ABOVE:
        window = finding.registration.dataset.window_id
        return Support(evidence.record, (window, f"their returns correlate at {alike.value:.2f}"))
    return Support(evidence.record, _prices(run.registration))


def _prices(registration: Registration) -> tuple[Any, str]:
    return registration.dataset.window_id, "they rest on the same prices"


def _vetted(support: Support, own_verdict: Verdict) -> Support:
    """Anyone can draw an edge. It counts only from a record that has something behind it."""
    record: Record = support.record
    if record.model in (Hypothesis, Finding):
        own = Q(hypothesis=record.pk, attempt=1) | Q(findings=record.pk)
        design = Registration.objects.filter(own).first()
        verdict = design and design.verdict
        if design and verdict and own_verdict.outcome == verdict.outcome != "INCONCLUSIVE":
            return support._replace(origin=_prices(design))
        return support._replace(unfit="it has no verdict that settles things the same way")
    if (
        record.kind == "knowledge.corpustrial"
        or Citation.objects.filter(source=record, role="evidence").exists()
    ):
        return support
    return support._replace(unfit=support.unfit or "it cites no evidence")


def confidence(finding: Finding) -> dict[str, Any]:
    belief = belief_in(finding)
    return {
        "band": belief.confidence.band,
        "cap_reason": belief.confidence.cap_reason,
        "earned": belief.confidence.earned._asdict(),
        "caps": [cap._asdict() for cap in belief.confidence.caps],
        **belief.support,
    }
