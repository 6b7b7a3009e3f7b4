"""The panels that lead from a claim down to the hash of its report."""

import json
from typing import Any

from apps.core.models.artifacts import ArtifactDamaged
from apps.core.reads.panels import panel
from apps.research.engine import formula
from apps.research.engine.verdict import detectable_effect
from apps.research.models import Dataset, Hypothesis, Registration, Result, Run
from apps.research.models.runs import FINAL
from apps.research.pages.intervals import intervals

CELLS_SHOWN = 40


@panel(Hypothesis, "research/evidence.html")
def first_design(request: Any, hypothesis: Hypothesis) -> dict[str, Any] | None:
    registration = hypothesis.registrations.filter(attempt=1).first()
    return evidence(request, registration) if registration else None


@panel(Registration, "research/evidence.html")
def evidence(request: Any, registration: Registration) -> dict[str, Any]:
    runs = registration.runs.filter(status__in=FINAL).select_related("artifact").order_by("id")
    results = list(Result.objects.filter(run__in=runs).order_by("id"))
    splits = list(dict.fromkeys(result.split for result in results))
    by_metric: dict[str, dict[str, Result]] = {}
    for result in results:
        by_metric.setdefault(result.get_metric_display(), {})[result.split] = result
    spec = registration.spec
    sealed_bars = registration.dataset.coverage[spec["symbol"]]["bars"]["SEALED"]
    return {
        "registration": registration,
        "verdict": getattr(registration, "verdict", None),
        "runs": runs,
        "splits": splits,
        "metrics": {name: [row.get(split) for split in splits] for name, row in by_metric.items()},
        "intervals": intervals(
            [(r, spec["minimum_effect"]) for r in results if r.metric == "effect"]
        ),
        "detectable": detectable_effect(sealed_bars / spec["periods_per_year"]),
        **(_report(runs[0], spec) if runs else {}),
    }


def _report(run: Run, spec: dict[str, Any]) -> dict[str, Any]:
    try:
        details = json.loads(run.artifact.read())["details"] if run.artifact else {}
    except ArtifactDamaged as damage:
        return {"damage": damage}
    grid = [
        {**row, "label": formula.label(row["cell"]), "judged": row["cell"] == run.judged_cell}
        for row in details.get("grid", [])
    ]
    grid.sort(key=lambda row: (not row["judged"], row["TRAIN"] is None, -(row["TRAIN"] or 0)))
    return {
        "judged_cell": formula.label(run.judged_cell),
        "grid": grid[:CELLS_SHOWN],
        "cells": len(grid),
        "chart": _equity_chart(details["curve"], spec) if "curve" in details else None,
    }


def _equity_chart(curve: dict[str, list], spec: dict[str, Any]) -> dict[str, Any]:
    line = {"x": curve["time"], "mode": "lines", "line": {"width": 1.5}, "yhoverformat": ".2f"}
    dev = {"x0": spec["window"]["dev_start"][:19], "x1": curve["time"][-1], "y0": 0, "y1": 1}
    shading = {"type": "rect", "yref": "paper", "fillcolor": "#8882", "line": {"width": 0}}
    return {
        "data": [
            {**line, "y": curve["strategy"], "name": "Strategy, after costs"},
            {**line, "y": curve["benchmark"], "name": "Benchmark"},
        ],
        "layout": {
            "yaxis": {"title": {"text": "Growth of 1 (log scale)"}, "type": "log"},
            "shapes": [{**dev, **shading, "label": {"text": "DEV", "textposition": "top left"}}],
        },
    }


@panel(Dataset, "research/coverage.html")
def coverage(request: Any, dataset: Dataset) -> dict[str, Any]:
    return {"symbols": sorted(dataset.coverage.items())}
