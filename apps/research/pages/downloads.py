"""The figures behind each chart, and the graveyard's, as CSV or JSON."""

import json
from collections.abc import Iterable
from itertools import zip_longest
from typing import Any

from django.db.models import QuerySet
from django.http import Http404
from django.http.response import HttpResponseBase

from apps.core.models.artifacts import ArtifactDamaged
from apps.core.reads import exports
from apps.core.refusals import Withheld
from apps.research import queries
from apps.research.models import Hypothesis, Run

# Each column of a hypothesis with its verdict, and the path to its value.
JUDGED = {
    "ref": "ref",
    "claim": "claim",
    "state": "state",
    "desk": "desk__code",
    "family": "family__ref",
    "parent": "parent__ref",
    "derivation": "derivation",
    "author": "created_by__username",
    "verdict": "verdict__ref",
    "cause": "verdict__cause",
    "reason": "verdict__reason",
    "split": "verdict__effect__split",
    "effect": "verdict__effect__value",
    "standard_error": "verdict__effect__standard_error",
    "low": "verdict__effect__low",
    "high": "verdict__effect__high",
    "minimum_effect": "minimum_effect",
    "standard_errors_needed": "verdict__bar",
}


def as_csv(name: str, columns: Iterable[str], rows: Iterable[Iterable[Any]]) -> HttpResponseBase:
    lines = exports.csv_of(columns, rows)
    return exports.attachment(lines, f"{name}.csv", "text/csv; charset=utf-8")


def _judged(name: str, hypotheses: QuerySet[Hypothesis]) -> HttpResponseBase:
    return as_csv(name, JUDGED, hypotheses.values_list(*JUDGED.values()).iterator())


def funnel(request: Any) -> HttpResponseBase:
    stages = queries.stages(queries.counts_by_state(request.user))
    return as_csv("funnel", ("stage", "hypotheses"), stages.items())


def effects(request: Any) -> HttpResponseBase:
    measured = Hypothesis.visible_to(request.user).filter(verdict__effect__isnull=False)
    return _judged("effects", measured.order_by("-id"))


def family(request: Any, ref: str) -> HttpResponseBase:
    member = Hypothesis.find(request.user, ref)
    if member is None:
        raise Http404
    members = Hypothesis.visible_to(request.user).filter(family=member.family_id)
    return _judged(f"{member.ref}-family", members.order_by("id"))


def calibration(request: Any) -> HttpResponseBase:
    columns = ("ref", "hypothesis", "by", "probability", "outcome", "happened", "brier_score")
    rows = (
        (
            each.ref,
            each.hypothesis.ref,
            each.created_by.username,
            each.probability,
            each.hypothesis.state,
            int(each.hypothesis.state == Hypothesis.State.CONFIRMED),
            each.brier_score(),
        )
        for each in queries.latest_settled().select_related("hypothesis", "created_by")
    )
    return as_csv("calibration", columns, rows)


def equity(request: Any, ref: str) -> HttpResponseBase:
    run = Run.find(request.user, ref)
    try:
        curve = run and run.artifact and json.loads(run.artifact.read())["curve"]
    except ArtifactDamaged as damage:
        raise Withheld("FILE_DAMAGED", f"{damage} Run `verify`.") from None
    if not (run and curve):
        raise Http404
    columns = ("time", "strategy", "benchmark")
    return as_csv(f"{run.ref}-equity", columns, zip_longest(*(curve[name] for name in columns)))
