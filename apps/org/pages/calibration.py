"""Forecasts against what then happened."""

from statistics import fmean
from typing import Any

BINS = 5


def calibration(pairs: list[tuple[float, bool]]) -> dict[str, Any]:
    bins: dict[int, list[tuple[float, bool]]] = {}
    for pair in pairs:
        bins.setdefault(min(int(pair[0] * BINS), BINS - 1), []).append(pair)
    points = [
        {
            "said": fmean(p for p, _ in group),
            "happened": fmean(h for _, h in group),
            "count": len(group),
        }
        for _, group in sorted(bins.items())
    ]
    bounds = [_wilson(point["happened"], point["count"]) for point in points]
    errors = {
        "array": [high - p["happened"] for p, (_, high) in zip(points, bounds, strict=True)],
        "arrayminus": [p["happened"] - low for p, (low, _) in zip(points, bounds, strict=True)],
    }
    seen = {
        "x": [p["said"] for p in points],
        "y": [p["happened"] for p in points],
        "error_y": errors,
    }
    axis = {"range": [-0.03, 1.03], "tickformat": ".0%"}
    chart = {
        "data": [
            {**seen, "mode": "markers", "marker": {"size": 9}, "name": "Forecasts, 90% interval"},
            {
                "x": [0, 1],
                "y": [0, 1],
                "mode": "lines",
                "line": {"dash": "dot", "width": 1},
                "name": "Perfect",
            },
        ],
        "layout": {
            "xaxis": {**axis, "title": {"text": "Chance that was given"}},
            "yaxis": {**axis, "title": {"text": "Share that happened"}},
            "hovermode": "closest",
        },
    }
    return {"chart": chart, "points": points} if points else {}


def _wilson(share: float, count: float, z: float = 1.645) -> tuple[float, float]:
    centre = share + z * z / (2 * count)
    half = z * (share * (1 - share) / count + z * z / (4 * count * count)) ** 0.5
    return (centre - half) / (1 + z * z / count), (centre + half) / (1 + z * z / count)
