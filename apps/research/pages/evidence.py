"""The panels that lead from a claim down to the hash of its report."""

import json
from typing import Any

from apps.core.models import Citation, Record
from apps.core.models.artifacts import ArtifactDamaged
from apps.core.reads.panels import panel
from apps.research import preflight
from apps.research.belief import belief_in, objections_against
from apps.research.engine.confidence import BANDS
from apps.research.engine.verdict import CONFIRMING_ERRORS, METRICS
from apps.research.models import Evidence, Finding, Hypothesis, Registration, Run
from apps.research.models.findings import INFERRED_FROM
from apps.research.models.runs import FINAL
from apps.research.pages import charts
from apps.research.pages.intervals import Interval, Mark, intervals

FAMILY_SHOWN, DESIGNS_SHOWN = 60, 20


@panel(Finding, "research/belief.html")
def belief(request: Any, finding: Finding) -> dict[str, Any]:
    found = belief_in(finding)
    parents = Citation.objects.filter(
        source__in=[each.pk for each in found.evidence], role=INFERRED_FROM
    )
    refs = list(parents.values_list("source", "cited__ref"))
    return {
        "belief": found,
        "bands": BANDS,
        "ladder": [(each, [ref for pk, ref in refs if pk == each.pk]) for each in found.evidence],
        "speculations": finding.evidence.filter(kind="SPECULATION").count(),
    }


@panel(Evidence, "research/discredited.html")
def no_longer_counted(request: Any, evidence: Evidence) -> dict[str, Any] | None:
    return {} if evidence.discredited else None


@panel(Finding, "research/evidence.html")
def design_behind_it(request: Any, finding: Finding) -> dict[str, Any]:
    return {**evidence(request, finding.registration), "findings": []}


@panel(Hypothesis, "research/evidence.html")
def first_design(request: Any, hypothesis: Hypothesis) -> dict[str, Any] | None:
    registration = hypothesis.registrations.filter(attempt=1).first()
    if registration is None:
        return None
    return {**evidence(request, registration), "designs": _later_designs(hypothesis)}


def _later_designs(hypothesis: Hypothesis) -> list[tuple[Registration, Any, Interval | None]]:
    later = hypothesis.registrations.filter(attempt__gt=1).select_related("dataset")
    verdicts = {
        design: design.verdict
        for design in later.prefetch_related("findings").order_by("-attempt")[:DESIGNS_SHOWN]
    }
    marks = {
        design: Mark(verdict.effect, hypothesis.minimum_effect)
        for design, verdict in verdicts.items()
        if verdict and verdict.effect
    }
    drawn = dict(zip(marks, intervals(list(marks.values())), strict=True))
    return [(design, verdict, drawn.get(design)) for design, verdict in verdicts.items()]


@panel(Registration, "research/evidence.html")
def evidence(request: Any, registration: Registration) -> dict[str, Any]:
    spec, verdict = registration.design, registration.verdict
    final = registration.runs.filter(status__in=FINAL).select_related("artifact", "created_by")
    runs = list(final.prefetch_related("reproductions").order_by("id"))
    results = {(each.metric, each.split): each for each in registration.judged_results()}
    splits = [name for name in ("TRAIN", "DEV", "SEALED") if any(s == name for _, s in results)]
    table = {
        words: [results.get((metric, split)) for split in splits]
        for metric, words in METRICS.items()
    }
    bar = (verdict and verdict.bar) or CONFIRMING_ERRORS
    effects = [results[key] for split in splits if (key := ("effect", split)) in results]
    drawn = intervals([Mark(each, spec.minimum_effect, bar) for each in effects])
    for each in drawn:
        each.effect.decimals = each.decimals
    return {
        "registration": registration,
        "spec": spec,
        "verdict": verdict,
        "screening": getattr(registration.hypothesis, "screening", None),
        "runs": runs,
        "splits": splits,
        "metrics": {words: row for words, row in table.items() if any(row)},
        "intervals": drawn,
        "chances": preflight.chances(spec, registration.dataset, bar),
        "findings": [
            (each, belief_in(each).confidence) for each in registration.findings.order_by("-id")[:5]
        ],
        "objections": objections_against(registration).select_related("created_by").order_by("id"),
        "replications": registration.replications.select_related("created_by").order_by("id"),
        "targets": registration.targets.order_by("as_of").last(),
        **(_figures(runs[0]) if runs and runs[0].artifact else {}),
    }


def _figures(run: Run) -> dict[str, Any]:
    assert run.artifact, "The caller has checked."
    spec = run.registration.design
    try:
        curve = json.loads(run.artifact.read())["curve"]
    except ArtifactDamaged as damage:
        return {"damage": damage}
    return {"chart": curve and charts.equity(curve, spec), "heat_maps": charts.heat_maps(run, spec)}


@panel(Hypothesis, "research/family.html")
def family(request: Any, hypothesis: Hypothesis) -> dict[str, Any]:
    """Its family as a tree, its prior art and its forecasts."""
    members = list(
        Hypothesis.objects.filter(family=hypothesis.family_id).order_by("id")[:FAMILY_SHOWN]
    )
    paths: dict[Any, tuple[int, ...]] = {}
    for each in members:
        paths[each.pk] = (*paths.get(each.parent_id, ()), each.pk)
    screening = getattr(hypothesis, "screening", None)
    tree = [(each, len(paths[each.pk]) - 1) for each in sorted(members, key=lambda h: paths[h.pk])]
    return {
        "tree": tree,
        "chart": len(tree) > 1 and charts.genealogy(tree),
        "declared": preflight.declared_by(hypothesis.family_id),
        "prior_art": Citation.of(screening, "prior art", Record) if screening else [],
        "forecasts": hypothesis.forecasts.select_related("created_by").order_by("id"),
    }
