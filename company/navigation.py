"""What surrounds every page."""

from typing import Any

from django.urls import reverse

from apps.core.models import Company
from apps.core.reads.inbox import Inbox

ROOMS = {
    "overview": "Overview",
    "board": "Board",
    "missions": "Missions",
    "research": "Research",
    "graveyard": "Graveyard",
    "strategies": "Strategies",
    "trading": "Books",
    "risk": "Risk",
    "knowledge": "Knowledge",
    "meetings": "Meetings",
    "messages": "Messages",
    "organisation": "Organisation",
    "governance": "Governance",
    "audit": "Audit",
    "ledger": "Ledger",
    "catalogue": "All records",
}


def frame(request: Any) -> dict[str, Any]:
    # Callables, so that a fragment which shows no frame makes none of its queries.
    return {
        "company": Company.objects.first,
        "waiting_count": lambda: len(Inbox.of(request)),
        "rooms": lambda: [(reverse(name), name, title) for name, title in ROOMS.items()],
    }
