from apps.missions.actions import (
    claims,
    execution,
    handovers,
    meetings,
    payments,
    steering,
    tasks,
    undertakings,
    workflows,
)

__all__ = [
    "claims",
    "execution",
    "handovers",
    "meetings",
    "payments",
    "steering",
    "tasks",
    "undertakings",
    "workflows",
]
