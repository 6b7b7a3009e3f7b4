"""A dossier's last line signs all that stands before it."""

import json
import re
from hashlib import sha256
from typing import Any

from joserfc import jwk

from apps.audit.proof import statements
from apps.audit.proof.statements import Unreadable

SEALED = re.compile(rb"(.*)<!-- signed (\S+) -->\s*", re.DOTALL)
EVENTS = re.compile(rb'<script id="events" type="application/json">(.*?)</script>', re.DOTALL)


def sealed(page: bytes, key: jwk.OKPKey, seq: int) -> bytes:
    signed = statements.sign(key, statements.DOSSIER, seq, sha256(page).hexdigest())
    return page + f"<!-- signed {signed.text} -->\n".encode()


def quoted_events(dossier: bytes, keys: set[str]) -> dict[int, dict[str, Any]]:
    parts = SEALED.fullmatch(dossier)
    if parts is None or (events := EVENTS.search(parts[1])) is None:
        raise Unreadable("This is not a dossier as it was downloaded.")
    signed = statements.read(parts[2].decode(errors="replace"), statements.DOSSIER)
    if signed.hash != sha256(parts[1]).hexdigest():
        raise Unreadable("The dossier was altered after it was signed.")
    if signed.key not in keys:
        raise Unreadable(f"The dossier was signed by {signed.key}, not by the key that you trust.")
    return {event["seq"]: event for event in json.loads(events[1])}
