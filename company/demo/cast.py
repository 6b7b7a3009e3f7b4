import tempfile
from collections.abc import Iterator
from contextlib import contextmanager

import httpx2
from django.core.handlers.wsgi import WSGIHandler
from django.core.signals import request_finished, request_started
from django.db import close_old_connections

from apps.core import keys
from apps.core.actions.credentials import register_key
from apps.core.models import Entity, Principal
from apps.org.actions.board import cast_vote
from apps.org.models import Meeting
from apps.research import runner
from apps.research.models import Progress, Reproduction
from company.client import Client


def who(username: str) -> Principal:
    return Principal.objects.get(username=username)


def vote(proposal: Entity, choice: str, reason: str) -> None:
    meeting = Meeting.objects.filter(about=proposal.pk, type="BOARD").latest("id")
    cast_vote(who("board"), meeting=meeting, choice=choice, reason=reason)
    proposal.refresh_from_db()


def approve(proposal: Entity, reason: str) -> None:
    vote(proposal, "FOR", reason)


def run_what_is_queued() -> None:
    """What a worker would do, done here because it cannot see this transaction."""
    for _ in ("engine", "custodian"):
        for queued in Progress.objects.order_by("pk"):
            runner.step(queued.experiment)
    for reproduction in Reproduction.objects.filter(status="QUEUED"):
        runner.reproduce(reproduction)


@contextmanager
def signed_in(username: str) -> Iterator[Client]:
    """The real API, in this process and this transaction, under a key that is then thrown away."""
    key = keys.generate()
    register_key("runtime", principal=username, public_key=key.as_dict(private=False))
    for signal in (request_started, request_finished):
        signal.disconnect(close_old_connections)
    try:
        with tempfile.NamedTemporaryFile() as file:
            file.write(key.as_pem(private=True))
            file.flush()
            yield Client(
                "http://localhost", key=file.name, transport=httpx2.WSGITransport(WSGIHandler())
            )
    finally:
        for signal in (request_started, request_finished):
            signal.connect(close_old_connections)
