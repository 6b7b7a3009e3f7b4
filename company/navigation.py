"""What surrounds every page."""

from typing import Any

from django.urls import reverse

from apps.core.models import Company
from apps.core.reads import inbox

ROOMS = {
    "overview": "Overview",
    "board": "Board",
    "research": "Research",
    "graveyard": "Graveyard",
    "organisation": "Organisation",
    "audit": "Audit",
    "ledger": "Ledger",
    "people": "People",
    "catalogue": "All records",
}


def frame(request: Any) -> dict[str, Any]:
    # Callables, so that a fragment which shows no frame makes none of its queries.
    return {
        "company": Company.objects.first,
        "waiting_count": lambda: inbox.count(request.user),
        "rooms": lambda: [(reverse(name), name, title) for name, title in ROOMS.items()],
    }
