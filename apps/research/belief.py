"""Gather a finding's grounds from the record, each time that its confidence is read."""

from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet

from apps.core.models import Citation, Record
from apps.core.provenance import trust
from apps.knowledge import graph
from apps.knowledge.graph import CORRELATED_ABOVE, Support
from apps.knowledge.models import CorpusTrial, Item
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
    related = ("result__run__registration__dataset", "item", "observation")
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
        objections=tuple(
            bands.Doubt(o.ref, o.severity, o.status, o.registration_id != design.pk)
            for o in objections
        ),
        demoted=verdict.pk != finding.verdict_id,
        exploratory=design.kind == Registration.Kind.EXPLORATORY,
        inconclusive=verdict.outcome == Verdict.Outcome.INCONCLUSIVE,
        interval_wider_than_effect=bool(effect) and effect.high - effect.low > abs(effect.value),
        sealed_queries=family.count(),
    )
    return Belief(bands.confidence(grounds), support, evidence, objections)


def objections_against(design: Registration) -> QuerySet[Objection]:
    """A doubt about its data counts too, unless a test has rejected it, or it expired before
    there was any design to test it on."""
    is_over = Q(status="RESOLVED_REJECTED") | Q(status="EXPIRED", registration=None)
    about_data = Q(target=design.dataset_id) & ~is_over
    return Objection.objects.filter(Q(registration=design) | about_data)


def _line(evidence: Evidence, finding: Finding) -> Support:
    if item := evidence.item:
        origin = item.collection_id, "they quote one collection"
        return Support(evidence.record, origin, evidence.discredited)
    if evidence.observation:
        # Nobody reviews an observation, and its source is its author's word: all make one line.
        shared = "observed", "they are the company's own observations"
        return Support(evidence.record, shared, evidence.discredited)
    assert evidence.result, "What has no source is an observed fact."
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
    """Anyone can draw an edge. It counts only for what stands behind the record that it comes from."""
    record: Record = support.record
    if record.model is CorpusTrial:
        corpus = CorpusTrial.objects.get(pk=record.pk).corpus_id
        return support._replace(origin=(corpus, "they are of one corpus"))
    is_claim = record.model in (Hypothesis, Finding)
    cited = Citation.objects.filter(source=record, role="evidence").values_list("cited", flat=True)
    grounds = [record.pk] if is_claim else list(cited)
    origins = [
        *(_prices(design) for design in _agreeing(grounds, own_verdict)),
        *(
            (item.collection_id, "they quote one collection")
            for item in Item.objects.filter(pk__in=grounds)
            .only("collection", "label")
            .order_by("id")
            if trust.permits(item.label, "cite")
        ),
    ]
    if not origins:
        lack = "has no verdict" if is_claim else "cites no reviewed source, and no verdict"
        return support._replace(
            unfit=support.unfit or f"it {lack} that settles things the same way"
        )
    # What rests on the finding's own prices at all is not independent of them.
    own = _prices(own_verdict.registration)
    return support._replace(origin=own if own in origins else origins[0])


def _agreeing(records: list[int], own_verdict: Verdict) -> list[Registration]:
    """The designs behind these hypotheses, findings, verdicts and results that came out the same."""
    ways = ("hypothesis", "findings", "verdicts", "runs__results")
    first = Registration.objects.filter(attempt=1)
    designs = (
        each for way in ways for each in first.filter(**{f"{way}__in": records}).order_by("id")
    )
    return [
        each
        for each in designs
        if (verdict := each.verdict) and own_verdict.outcome == verdict.outcome != "INCONCLUSIVE"
    ]


def confidence(finding: Finding) -> dict[str, Any]:
    belief = belief_in(finding)
    return {
        "band": belief.confidence.band,
        "cap_reason": belief.confidence.cap_reason,
        "earned": belief.confidence.earned._asdict(),
        "caps": [cap._asdict() for cap in belief.confidence.caps],
        **belief.support,
    }
