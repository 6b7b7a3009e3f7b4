"""Signing keys, shared by the server and the client. A key's name is its RFC 7638 thumbprint."""

import hashlib
import json
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from http_message_signatures import algorithms
from joserfc import jwk
from joserfc.errors import JoseError

ALGORITHMS = {"Ed25519": algorithms.ED25519, "P-256": algorithms.ECDSA_P256_SHA256}
# What every signature must cover. The library adds the body's digest.
COVERED = ("@method", "@target-uri")
IDEMPOTENCY_KEY = "idempotency-key"

Key = jwk.OKPKey | jwk.ECKey


def load(written: str | dict[str, Any]) -> Key:
    """From a JWK or PEM, public or private."""
    for kind in (jwk.OKPKey, jwk.ECKey):
        try:
            is_json = isinstance(written, str) and written.lstrip().startswith("{")
            key: Any = kind.import_key(json.loads(written) if is_json else written)  # type: ignore[arg-type]
            # Through the key's own numbers, so one key cannot be spelled into two thumbprints.
            key = kind.import_key(key.as_pem(private=key.is_private))
            if key.curve_name in ALGORITHMS:
                return key
        except JoseError, ValueError, TypeError, KeyError, RecursionError:
            continue
    raise ValueError("This is not an Ed25519 or P-256 key in JWK or PEM form")


def generate() -> Key:
    return jwk.OKPKey.generate_key("Ed25519")


def from_secret(secret: str) -> jwk.OKPKey:
    seed = hashlib.sha256(secret.encode()).digest()
    return jwk.OKPKey.import_key(Ed25519PrivateKey.from_private_bytes(seed))
