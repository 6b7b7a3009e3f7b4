"""Check an RFC 9421 signature."""

from collections.abc import Sequence
from datetime import timedelta
from functools import lru_cache
from typing import Any

import http_sf
from http_message_signatures import (
    HTTPMessageVerifier,
    InvalidSignature,
    MappingKeyResolver,
    VerifyResult,
)

from apps.core import keys

# In both directions, for a signer whose clock is ahead or behind.
FRESH_FOR = timedelta(minutes=2)


class _Verifier(HTTPMessageVerifier):
    max_clock_skew = FRESH_FOR


def claimed_key(headers: Any) -> str:
    try:
        signatures: Any = http_sf.parse(headers["Signature-Input"].encode(), tltype="dictionary")
        ((_, parameters),) = signatures.values()
        return str(parameters["keyid"])
    except (KeyError, ValueError, TypeError, http_sf.StructuredFieldError) as error:
        raise InvalidSignature("Signature-Input must hold one signature, with a keyid") from error


def verify(
    message: Any,
    key_id: str,
    public_key: dict[str, str],
    covering: Sequence[str] = (),
    max_age: timedelta | None = timedelta(0),
) -> Signed:
    # The registered key decides the algorithm, never the request.
    verifier = _Verifier(
        signature_algorithm=keys.ALGORITHMS[public_key["crv"]],
        key_resolver=MappingKeyResolver(
            public_keys={key_id: _loaded(tuple(public_key.items()))}, private_keys={}
        ),
    )
    (result,) = verifier.verify(message, max_age=max_age, require_components=covering)
    return Signed(verifier, message, result)


class Signed:
    """Headers that have verified. The body is read, and checked, only after that."""

    def __init__(self, verifier: HTTPMessageVerifier, message: Any, result: VerifyResult) -> None:
        self.nonce = result.nonce
        self.check_body = lambda body: verifier.verify_body(message, [result], body)


@lru_cache(1024)
def _loaded(members: tuple[tuple[str, str], ...]) -> Any:
    return keys.load(dict(members)).public_key
