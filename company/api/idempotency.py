"""Do a request once, however often it arrives."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable

from cryptography.fernet import Fernet
from django.db import transaction
from django.http import HttpResponse
from django.utils.crypto import salted_hmac

from apps.core.database.lookup import prepared
from apps.core.refusals import Invalid
from company.api.problems import Rejected
from company.models import Reply

LONGEST_KEY = 200
CLAIM = """INSERT INTO company_reply (digest, request_digest) VALUES (%s, %s)
    ON CONFLICT DO NOTHING RETURNING true"""
# Marks a reply that asks for the same request again, and so leaves its key unused.
NOT_FINAL = "no-cache"
Keep = Callable[[HttpResponse], HttpResponse]


def once(
    principal_id: int, key: str, request: bytes, respond: Callable[[Keep], HttpResponse]
) -> HttpResponse:
    """The key is claimed in the action's own transaction, so a twin waits for its outcome.
    `respond` passes its reply through the function that it is given."""
    if not 0 < len(key) <= LONGEST_KEY:
        raise Invalid({"Idempotency-Key": f"It has 1 to {LONGEST_KEY} characters."})
    name = f"{principal_id}:{key}"
    digest, request_digest = _mac("name", name).hex(), _mac("request", request).hex()
    cipher = Fernet(urlsafe_b64encode(_mac("cipher", name)))

    def keep(response: HttpResponse) -> HttpResponse:
        if response.get("Cache-Control") == NOT_FINAL:
            prepared("DELETE FROM company_reply WHERE digest = %s", [digest])
        else:
            kept = json.dumps([response.status_code, response["Content-Type"], response.text])
            sealed = cipher.encrypt(kept.encode())
            prepared("UPDATE company_reply SET sealed = %s WHERE digest = %s", [sealed, digest])
        return response

    with transaction.atomic():
        if prepared(CLAIM, [digest, request_digest]):
            return respond(keep)
    first = Reply.objects.get(digest=digest)
    if first.request_digest != request_digest:
        message = "This Idempotency-Key came with another request before. Use a new key."
        raise Rejected(422, "KEY_REUSED", message)
    status, content_type, text = json.loads(cipher.decrypt(bytes(first.sealed or b"")))
    return HttpResponse(text, content_type, status=status, headers={"Idempotent-Replayed": "true"})


def _mac(purpose: str, value: str | bytes) -> bytes:
    # Keyed, since a request may hold a password.
    return salted_hmac(f"idempotency {purpose}", value, algorithm="sha256").digest()
