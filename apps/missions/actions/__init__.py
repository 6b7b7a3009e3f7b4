from apps.missions.actions import (
    claims,
    execution,
    handovers,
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
    "payments",
    "steering",
    "tasks",
    "undertakings",
    "workflows",
]
