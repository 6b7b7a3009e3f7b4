"""Answer an action, and do a request that has an idempotency key once, however often it arrives."""

import json
from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet
from django.http import HttpResponse, JsonResponse
from django.utils.crypto import salted_hmac

from apps.core.database.lookup import prepared
from apps.core.reads.exports import facts
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import Outcome, Receipt
from company.api.problems import Rejected, problem
from company.models import Reply

LONGEST_KEY = 200
CLAIM = """INSERT INTO company_reply (digest, request_digest) VALUES (%s, %s)
    ON CONFLICT DO NOTHING RETURNING true"""


class Answer(Receipt):
    """Made inside the action's transaction, so it shows the record as that left it."""

    response: HttpResponse

    def end(self, settled: Outcome | Refused) -> None:
        if isinstance(settled, Refused):
            self.response = problem(settled)
        else:
            secrets = {"secrets": settled.secrets} if settled.secrets else {}
            self.response = JsonResponse({**facts(settled.record), **secrets})


class Answered(Exception):
    """The key was used before."""

    def __init__(self, response: HttpResponse) -> None:
        self.response = response


class KeptAnswer(Answer):
    """The key is claimed in the action's own transaction, so a twin waits for its outcome."""

    def __init__(self, principal_id: int, key: str, request: bytes) -> None:
        if not 0 < len(key) <= LONGEST_KEY:
            raise Invalid({"Idempotency-Key": f"It has 1 to {LONGEST_KEY} characters."})
        name = f"{principal_id}:{key}"
        self.digest, self.request_digest = _mac("name", name).hex(), _mac("request", request).hex()
        self.cipher = Fernet(urlsafe_b64encode(_mac("cipher", name)))

    def begin(self) -> None:
        if not prepared(CLAIM, [self.digest, self.request_digest]):
            raise Answered(self._first())

    def end(self, settled: Outcome | Refused) -> None:
        super().end(settled)
        kept = [self.response.status_code, self.response["Content-Type"], self.response.text]
        sealed = self.cipher.encrypt(json.dumps(kept).encode())
        prepared("UPDATE company_reply SET sealed = %s WHERE digest = %s", [sealed, self.digest])

    def _first(self) -> HttpResponse:
        first = Reply.objects.get(digest=self.digest)
        if first.request_digest != self.request_digest:
            message = "This Idempotency-Key came with another request before. Use a new key."
            return problem(Rejected(422, "KEY_REUSED", message))
        status, content_type, text = json.loads(self.cipher.decrypt(bytes(first.sealed or b"")))
        headers = {"Idempotent-Replayed": "true"}
        return HttpResponse(text, content_type, status=status, headers=headers)


def _mac(purpose: str, value: str | bytes) -> bytes:
    # Keyed, since a request may hold a password.
    return salted_hmac(f"idempotency {purpose}", value, algorithm="sha256").digest()
