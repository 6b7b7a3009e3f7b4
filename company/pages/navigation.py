"""What surrounds every page: the rooms, and the pages and lists of the one that you are in."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.conf import settings
from django.urls import reverse

from apps.core.models import Company
from apps.core.reads.inbox import Inbox
from apps.core.reads.listings import LISTINGS, Listing
from company.pages import pulse


@dataclass
class Room:
    title: str
    # Its shortcut is g, then this.
    key: str
    # Hand-made pages, by URL name. The first is its front page.
    pages: dict[str, str]
    # Where the models of its lists are, under `apps`. The most exact claim wins.
    modules: str = ""
    # The lists that get a tab. The others are under "More".
    tabbed: str = ""

    @property
    def name(self) -> str:
        return next(iter(self.pages))

    @cached_property
    def listings(self) -> list[Listing]:
        return [each for each in LISTINGS.values() if _room_of(each) is self]

    @cached_property
    def tabs(self) -> dict[str, str]:
        lists = {each.slug: each for each in self.listings}
        return {
            **{reverse(name): title for name, title in self.pages.items()},
            **{lists[slug].url: lists[slug].title for slug in self.tabbed.split()},
        }

    @property
    def url(self) -> str:
        return next(iter(self.tabs))

    @cached_property
    def more(self) -> list[Listing]:
        others = (each for each in self.listings if each.url not in self.tabs)
        return sorted(others, key=lambda each: each.title)


GROUPS = {
    "": [
        Room("Overview", "o", {"overview": "Overview"}),
        Room(
            "Board",
            "b",
            {"board": "Inbox"},
            "core.models.notices org.models.decisions",
            "decision notice",
        ),
        Room("Timeline", "t", {"timeline": "Timeline", "ledger": "Ledger"}),
    ],
    "Laboratory": [
        Room(
            "Research",
            "r",
            {"research": "Research"},
            "research",
            "hypothesis finding objection run dataset",
        ),
        Room("Graveyard", "g", {"graveyard": "Graveyard"}),
        Room(
            "Knowledge",
            "k",
            {"knowledge": "Knowledge", "prior_art": "Prior art"},
            "knowledge core.models.artifacts",
            "lesson item corpustrial",
        ),
        Room(
            "Strategies", "s", {"strategies": "Strategies"}, "strategy", "strategyversion component"
        ),
        Room("Trading", "p", {"trading": "Books", "risk": "Risk"}, "portfolio", "order position"),
    ],
    "Company": [
        Room("Missions", "m", {"missions": "Missions"}, "missions", "task project workflow"),
        Room(
            "Meetings",
            "e",
            {"meetings": "Meetings", "messages": "Messages"},
            "org.models.meetings org.models.turns org.models.messages",
        ),
        Room(
            "Organisation",
            "c",
            {
                "organisation": "Organisation",
                "governance": "Governance",
                "people": "People",
                "write_scopes": "Write scopes",
            },
            "org core",
            "agent",
        ),
        Room(
            "Audit",
            "a",
            {"audit": "Audit", "traces": "Traces"},
            "audit core.models.ledger",
            "auditrecord alert refusal",
        ),
    ],
}
ROOMS = [room for rooms in GROUPS.values() for room in rooms]


def _room_of(listing: Listing) -> Room:
    module = listing.model.__module__.removeprefix("apps.")
    claims = (
        (each, room) for room in ROOMS for each in room.modules.split() if module.startswith(each)
    )
    return max(claims, key=lambda claim: len(claim[0]))[1]


def _current(request: Any) -> tuple[Room | None, str]:
    """The room, and the address of its tab."""
    if listing := getattr(request, "listing", None):
        own = _room_of(listing)
        return own, own.url if listing.title == own.pages[own.name] else listing.url
    tabs = ((url, room) for room in ROOMS for url in room.tabs)
    within = [(url, room) for url, room in tabs if request.path.startswith(url) and url != "/"]
    url, room = max(within, key=lambda tab: len(tab[0]), default=("/", None))
    return (ROOMS[0] if request.path == "/" else room), url


def frame(request: Any) -> dict[str, Any]:
    # Callables, so that a fragment which shows no frame makes none of its queries.
    return {
        "company": Company.objects.first,
        "waiting_count": lambda: Inbox.of(request).shown_count,
        "room_groups": GROUPS,
        "place": lambda: dict(zip(("room", "tab"), _current(request), strict=True)),
        "pulse_url": lambda: pulse.url_for(getattr(request, "ledger_head", 0)),
        "ref_prefixes": lambda: "|".join(model.prefix for model in LISTINGS),
        "csrf_cookie": settings.CSRF_COOKIE_NAME,
    }
