"""Every room, list, record page, form and API read, on the demo and on the large company."""

import os
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from django.conf import settings
from django.db import connection

from apps.core.acting import software
from apps.core.actions.credentials import TOKEN_LABEL, issue_token
from apps.core.models import Principal, Record
from apps.core.reads.listings import LISTINGS
from apps.core.writes.actions import ACTIONS
from company.bench import ours
from company.bench.figures import Figure
from company.bench.load import Caller, Request, milliseconds
from company.children import python
from company.pages.navigation import ROOMS
from company.pages.stories import TOPICS
from company.postgres.cluster import OWNER, Cluster

DEMO, ALLOWED = "demo", 3
CLAIM = "Slow+momentum+pays+in+oil"
# The widest reader and the narrowest, of people and of agents; and those who have forms.
BROWSING, CALLING, FILLING_IN = ("auditor", "viewer"), ("audit", "quant"), ("board", "strat")


@contextmanager
def _on(database: str) -> Iterator[None]:
    before = connection.settings_dict["NAME"]
    connection.close()
    connection.settings_dict["NAME"] = database
    try:
        yield
    finally:
        connection.close()
        connection.settings_dict["NAME"] = before


def _refs(reader: Principal) -> list[str]:
    """The first of each kind, which the demo has too."""
    return list(
        Record.visible_to(reader)
        .order_by("kind", "id")
        .distinct("kind")
        .values_list("ref", flat=True)
    )


def _addresses() -> Iterator[tuple[str, str]]:
    for name in (*BROWSING, *CALLING, *FILLING_IN):
        reader = Principal.objects.get(username=name)
        if name in BROWSING:
            paths = [url for room in ROOMS for url in room.tabs]
            paths += [each.url for each in LISTINGS.values()]
            paths += [f"/r/{ref}/" for ref in _refs(reader)]
            paths += [f"/timeline/?topic={topic}" for topic in TOPICS]
            paths += ["/search/?q=oil", f"/prior-art/?claim={CLAIM}", "/suggestions/?q=oil"]
            paths += ["/list/hypothesis/?q=oil", "/list/hypothesis/?sort=-created_at"]
        elif name in CALLING:
            reads = [
                "me",
                "actions",
                "events",
                "search?q=oil",
                "brief?q=futures",
                f"prior-art?claim={CLAIM}",
            ]
            reads += [f"lists/{each.slug}" for each in LISTINGS.values()]
            paths = [
                f"/api/v1/{read}" for read in (*reads, *(f"records/{ref}" for ref in _refs(reader)))
            ]
        else:
            paths = [
                "/",
                "/board/",
                *(each.url for each in ACTIONS.values() if each.within_reach_of(reader)),
            ]
        yield from ((name, path) for path in dict.fromkeys(paths))


def _demo_environment() -> dict[str, str]:
    cluster = Cluster(settings.HOME)
    return {
        "DATABASE_URL": cluster.url(database=DEMO),
        "MISSION_CONTROL_ANCHORS": str(settings.HOME / "demo-anchors"),
    }


def _times(database: str, addresses: list[tuple[str, str]]) -> list[float]:
    with _on(database):
        headers = {name: ours.signed_in(name) for name in (*BROWSING, *FILLING_IN)}
        for name in CALLING:
            issued = issue_token.perform(software("runtime"), {"principal": name}, "command")
            headers[name] = {"Authorization": f"Bearer {issued.secrets[TOKEN_LABEL]}"}
    with (
        ours.serving(1, **_demo_environment() if database == DEMO else {}) as server,
        closing(Caller(server.port)) as call,
    ):
        requests = (Request("GET", path, headers=headers[name]) for name, path in addresses)
        return [milliseconds(partial(call, request), 3) for request in requests]


def wide() -> Iterator[Figure]:
    """The peer is the demo. Slowest first, by ratio."""
    as_owner = {"DATABASE_OWNER_URL": Cluster(settings.HOME).url(OWNER, DEMO)}
    adopt = python("company", "adopt")  # Like any command, it migrates first.
    subprocess.run(
        adopt, env={**os.environ, **_demo_environment(), **as_owner}, check=True, stdout=sys.stderr
    )
    with _on(DEMO):
        addresses = list(_addresses())
    times = zip(
        addresses,
        _times(connection.settings_dict["NAME"], addresses),
        _times(DEMO, addresses),
        strict=True,
    )
    figures = [
        Figure(f"{path} as {name}", big, small, "ms", round(1 / ALLOWED, 2))
        for (name, path), big, small in times
    ]
    yield from sorted(figures, key=lambda each: each.ratio)
