from apps.org.actions import (
    board,
    changes,
    decisions,
    desks,
    meetings,
    messages,
    objectives,
    policies,
    revisions,
    staffing,
)

__all__ = [
    "board",
    "changes",
    "decisions",
    "desks",
    "meetings",
    "messages",
    "objectives",
    "policies",
    "revisions",
    "staffing",
]
