"""An agent's page: what it holds, what it may do, and how it has done."""

from datetime import timedelta
from statistics import fmean
from typing import Any

from django.utils import timezone

from apps.core.actions.credentials import connection_snippets, issue_token
from apps.core.reads.panels import panel
from apps.core.writes.actions import ACTIONS
from apps.org.metrics import METRICS, Window, forecasts
from apps.org.models import Agent, Desk, Role, Team
from apps.org.queries import channels_of

BINS = 5


@panel(Agent, "org/agent.html")
def record_of(request: Any, agent: Agent) -> dict[str, Any]:
    principal = agent.principal
    career = Window(agent.created_at, timezone.now() + timedelta(days=1), [principal.pk])
    return {
        "roles": Role.objects.filter(group__members=principal).order_by("id"),
        "writes": [action for action in ACTIONS.values() if action.within_reach_of(principal)],
        "channels": channels_of(principal),
        "desks": Desk.objects.filter(plan__staff__member=principal).order_by("id"),
        "teams": Team.objects.filter(members__member=principal, status="ACTIVE").order_by("id"),
        "metrics": [(each.label, each.measure(career)) for each in METRICS.values()],
        **_calibration(forecasts(career)),
    }


def _calibration(pairs: list[tuple[float, bool]]) -> dict[str, Any]:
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
            "xaxis": {**axis, "title": {"text": "Chance that it gave"}},
            "yaxis": {**axis, "title": {"text": "Share that happened"}},
            "hovermode": "closest",
        },
    }
    return {"chart": chart if points else None, "points": points}


def _wilson(share: float, count: float, z: float = 1.645) -> tuple[float, float]:
    centre = share + z * z / (2 * count)
    half = z * (share * (1 - share) / count + z * z / (4 * count * count)) ** 0.5
    return (centre - half) / (1 + z * z / count), (centre + half) / (1 + z * z / count)


@panel(Agent, "org/connect.html")
def connect(request: Any, agent: Agent) -> dict[str, Any] | None:
    if not issue_token.within_reach_of(request.user) or agent.lifecycle == "RETIRED":
        return None
    live = [each for each in agent.principal.credentials.order_by("id") if not each.lapse]
    return {"credentials": live, "snippets": connection_snippets("YOUR_TOKEN")}
