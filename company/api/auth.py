"""Who is calling. A request has one credential, and a browser's session is never one."""

from contextlib import suppress
from dataclasses import dataclass
from types import SimpleNamespace
from urllib.parse import quote, urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.encoding import escape_uri_path
from http_message_signatures import HTTPMessageSignaturesException
from ninja.security import HttpBearer

from apps.core import keys
from apps.core.database.lookup import prepared, row_by
from apps.core.models import Credential, Principal, Restoration
from apps.core.models.credentials import token_hash
from apps.core.refusals import Refused
from apps.core.scopes import INACTIVE
from company.api import limits, signatures
from company.api.problems import Rejected


@dataclass(frozen=True)
class Caller:
    principal: Principal
    credential: Credential
    signed: signatures.Signed | None

    def body(self, request: HttpRequest, largest: int) -> bytes:
        content = limits.read_body(request, largest)
        if self.signed:
            try:
                self.signed.check_body(content)
            except HTTPMessageSignaturesException as error:
                raise _bad_signature(error) from error
        return content


class TokenOrSignature(HttpBearer):
    """OpenAPI has no word for signatures, so the schema shows the bearer token."""

    def __call__(self, request: HttpRequest) -> Caller:
        scheme, _, token = request.headers.get("Authorization", "").partition(" ")
        is_signed = "Signature" in request.headers or "Signature-Input" in request.headers
        if is_signed == bool(scheme) or scheme.lower() not in ("", "bearer"):
            raise _unauthorised(
                "NO_CREDENTIAL", "Send either `Authorization: Bearer TOKEN` or a signature."
            )
        caller = _by_signature(request) if is_signed else self.authenticate(request, token.strip())
        if not caller.principal.is_active:
            raise Refused(*INACTIVE)
        if Restoration.is_unreviewed():
            raise Rejected(503, "HELD_AFTER_RESTORE", Restoration.HELD)
        limits.Rate(caller.principal.pk, "requests", settings.REQUESTS_PER_MINUTE).count()
        limits.check_values({**request.GET, "path": request.path})
        return caller

    def authenticate(self, request: HttpRequest, token: str) -> Caller:
        credential = _live("token_hash", token_hash(token))
        return Caller(credential.principal, credential, None)


def _by_signature(request: HttpRequest) -> Caller:
    covering = [*keys.COVERED, *{keys.IDEMPOTENCY_KEY} & {name.lower() for name in request.headers}]
    try:
        thumbprint = signatures.claimed_key(request.headers)
        credential = _live("thumbprint", thumbprint)
        signed = _verified(request, credential, covering)
    except HTTPMessageSignaturesException as error:
        raise _bad_signature(error) from error
    if not signed.nonce:
        raise _unauthorised("BAD_SIGNATURE", "A signature needs a nonce, new for each request.")
    if not _is_first_use(f"{thumbprint}:{signed.nonce}"):
        raise _unauthorised("REPLAYED", "This nonce has been used. Sign again with a new one.")
    return Caller(credential.principal, credential, signed)


def _live(column: str, value: str) -> Credential:
    credential = row_by(Credential, column, value)
    if credential is None or not value:
        raise _unauthorised("UNKNOWN_CREDENTIAL", "No such token or key is registered.")
    if lapse := credential.lapse:
        message = f"This credential is {lapse}. Ask an operator for a new one."
        raise _unauthorised(f"{lapse.upper()}_CREDENTIAL", message)
    return credential


def _verified(request: HttpRequest, key: Credential, covering: list[str]) -> signatures.Signed:
    """The server is given the path decoded, so it cannot see whether the signer wrote & or %26."""

    def verify(path: str) -> signatures.Signed:
        url = _target(request, path)
        message = SimpleNamespace(method=request.method, url=url, headers=request.headers)
        return signatures.verify(message, key.thumbprint, key.public_key or {}, covering)

    lightly, fully = escape_uri_path(request.path), quote(request.path)
    if lightly != fully:
        with suppress(HTTPMessageSignaturesException):
            return verify(fully)
    return verify(lightly)


def _target(request: HttpRequest, path: str) -> str:
    """The URL as the client wrote it. Behind a TLS proxy its scheme is the public URL's."""
    host, public = request.get_host(), urlsplit(settings.PUBLIC_URL)
    scheme = public.scheme if host == public.netloc else request.scheme
    query = request.META.get("QUERY_STRING")
    return f"{scheme}://{host}{path}" + (f"?{query}" if query else "")


def _is_first_use(nonce: str) -> bool:
    # No wait for the disk: any write that follows commits durably, and takes this row with it.
    added = prepared(
        "INSERT INTO company_nonce (digest) SELECT %s "
        "FROM set_config('synchronous_commit', 'off', true) ON CONFLICT DO NOTHING RETURNING true",
        [token_hash(nonce)],
    )
    return bool(added)


def _bad_signature(error: Exception) -> Rejected:
    why = str(error).rstrip(".") or "it was made with another key, or over another request"
    return _unauthorised("BAD_SIGNATURE", f"The signature does not verify: {why}.")


def _unauthorised(code: str, message: str) -> Rejected:
    return Rejected(401, code, message, {"WWW-Authenticate": "Bearer"})
