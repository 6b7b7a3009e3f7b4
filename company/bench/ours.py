"""Our own server, and the ways in that people and programs have."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx2
from django.conf import settings
from django.test import Client

from apps.core import keys
from apps.core.actions.credentials import register_key
from apps.core.models import Principal
from apps.core.pages.sign_in import BACKEND
from company.bench import servers
from company.bench.load import HOST, Request, free_port
from company.children import python
from company.client import Signer


@contextmanager
def serving(workers: int = servers.WORKERS, **environment: str) -> Iterator[servers.Server]:
    port = free_port()
    command = python("company", "serve", "--port", port, "--workers", workers)
    # Without the owner's login it starts no backup in the middle of a measurement.
    own = {k: v for k, v in os.environ.items() if k != "DATABASE_OWNER_URL"}
    with servers.running(command, port, "/healthz", {**own, **environment}) as server:
        yield server


class Signing:
    """Makes the requests that the public client would, idempotency key and all."""

    def __init__(self, username: str) -> None:
        key = keys.generate()
        register_key("runtime", principal=username, public_key=key.as_dict(private=False))
        self._signer = Signer(key)

    def __call__(self, port: int, action: str, **values: Any) -> Request:
        path, once = f"/api/v1/actions/{action}", {keys.IDEMPOTENCY_KEY: secrets.token_urlsafe(16)}
        unsigned = httpx2.Request("POST", f"http://{HOST}:{port}{path}", json=values, headers=once)
        signed = next(self._signer.auth_flow(unsigned))
        return Request("POST", path, signed.content, dict(signed.headers))


def signed_in(username: str) -> dict[str, str]:
    """A browser's headers."""
    client = Client()
    client.force_login(Principal.objects.get(username=username), BACKEND)
    name = settings.SESSION_COOKIE_NAME
    return {"Cookie": f"{name}={client.cookies[name].value}", "Accept": "text/html"}
