"""What the anchor key signs: a compact JWS that carries its own public key."""

import json
import quopri
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from joserfc import jwk, jws
from joserfc.errors import JoseError

ALGORITHM = "Ed25519"
ANCHOR, RESTORE, DOSSIER = "anchor", "restore", "dossier"


class Unreadable(ValueError):
    pass


@dataclass(frozen=True)
class Statement:
    type: str
    seq: int
    hash: str
    at: datetime
    key: str
    text: str = field(repr=False)


def sign(key: jwk.OKPKey, type: str, seq: int, hash: str) -> Statement:
    header: dict[str, Any] = {"alg": ALGORITHM, "jwk": key.as_dict(private=False)}
    said = {"type": type, "seq": seq, "hash": hash, "at": datetime.now(UTC).isoformat()}
    return read(jws.serialize_compact(header, json.dumps(said), key, [ALGORITHM]), type)


def read(text: str, type: str) -> Statement:
    """This shows only that its own key signed it. Whose key that is, the caller must know."""
    try:
        key = jwk.OKPKey.import_key(jws.extract_compact(text.encode()).headers()["jwk"])
        said = json.loads(jws.deserialize_compact(text, key, [ALGORITHM]).payload)
        if said["type"] == type:
            at = datetime.fromisoformat(said["at"])
            return Statement(type, int(said["seq"]), said["hash"], at, key.thumbprint(), text)
    except JoseError, ValueError, KeyError, TypeError, AttributeError:
        pass
    raise Unreadable(f"It is not a signed {type}, or it was altered.")


def anchors_in(path: Path) -> list[Statement]:
    """Also from a saved message: words without the shape of a JWS are passed over."""
    # E-mail wraps long lines as quoted-printable.
    words = quopri.decodestring(path.read_bytes()).decode("utf-8-sig", errors="replace").split()
    try:
        found = [read(word, ANCHOR) for word in words if word.startswith("eyJ")]
    except Unreadable as error:
        raise Unreadable(f"An anchor in {path} cannot be used. {error}") from None
    if not found:
        raise Unreadable(f"{path} holds no anchor.")
    return found
