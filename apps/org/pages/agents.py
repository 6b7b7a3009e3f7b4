"""An agent's page: what it holds, what it may do, and how it has done."""

from typing import Any

from django.db.models import prefetch_related_objects

from apps.core.actions.credentials import connection_snippets, issue_token
from apps.core.reads.panels import panel
from apps.core.writes.actions import ACTIONS
from apps.org.metrics import forecasts, measured, since
from apps.org.models import Agent, Desk, Role, Team
from apps.org.pages.calibration import calibration
from apps.org.queries import channels_of


@panel(Agent, "org/agent.html")
def record_of(request: Any, agent: Agent) -> dict[str, Any]:
    principal = agent.principal
    prefetch_related_objects([agent], "competences")
    career = since(agent.created_at, [principal.pk])
    return {
        "roles": [(role, agent.lacks_for(role)) for role in Role.held_by(principal)],
        "writes": [action for action in ACTIONS.values() if action.within_reach_of(principal)],
        "channels": channels_of(principal),
        "desks": Desk.objects.filter(plan__staff__member=principal).order_by("id")
        if agent.lifecycle != "RETIRED"
        else [],
        "teams": Team.of(principal).order_by("id"),
        "metrics": measured(career),
        "calibration": calibration(forecasts(career)),
    }


@panel(Agent, "org/connect.html")
def connect(request: Any, agent: Agent) -> dict[str, Any] | None:
    if not issue_token.within_reach_of(request.user) or agent.lifecycle == "RETIRED":
        return None
    live = [each for each in agent.principal.credentials.order_by("id") if not each.lapse]
    return {"credentials": live, "snippets": connection_snippets("YOUR_TOKEN")}
