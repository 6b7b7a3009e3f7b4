import uuid
from contextlib import contextmanager

import httpx2
import pytest
from django.core.handlers.wsgi import WSGIHandler

from apps.core import keys
from apps.core.acting import software
from apps.core.actions.credentials import TOKEN_LABEL, issue_token, register_key
from company.client import Client, Problem

URL = "http://localhost"


def token(username):
    outcome = issue_token.perform(software("runtime"), {"principal": username}, "command")
    return outcome.secrets[TOKEN_LABEL]


def key(username, folder, made=None):
    made, file = made or keys.generate(), folder / f"{uuid.uuid4()}.pem"
    file.write_bytes(made.as_pem(private=True))
    register_key("runtime", principal=username, public_key=made.as_dict(private=False))
    return {"key": file}


def transport():
    return httpx2.WSGITransport(WSGIHandler())


def client(**credential):
    return Client(URL, transport=transport(), **credential)


def http(**headers):
    """For requests that the client would never make."""
    return httpx2.Client(base_url=f"{URL}/api/v1/", transport=transport(), headers=headers)


def bearing(username):
    return http(Authorization=f"Bearer {token(username)}")


@contextmanager
def problem(status, code):
    with pytest.raises(Problem) as caught:
        yield caught
    assert (caught.value.status, caught.value.code) == (status, code), caught.value
