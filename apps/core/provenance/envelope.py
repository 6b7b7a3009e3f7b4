"""The `brigade.provenance-envelope.v1` envelope: making one, and saying all that is wrong with one."""

import hashlib
import json
import re
from collections.abc import Callable, Iterator
from datetime import datetime
from typing import Any

from apps.core.provenance.trust import ENTITLEMENTS, POLICY

SCHEMA = "brigade.provenance-envelope.v1"
LARGEST_BYTES = 4096
LEGACY_BANNER = "UNKNOWN PROVENANCE - legacy item"
ITEM_SCOPE, MESSAGE_SCOPE = "item.text.utf8.v1", "message.text.utf8.v1"
ORIGINS = (
    "operator-input",
    "workspace",
    "agent-session",
    "external-service",
    "external-web",
    "unknown",
)
MODALITIES = ("human-written", "model-generated", "tool-output", "external-web", "mixed", "unknown")
ATTRIBUTIONS = ("observed", "declared", "inferred")
INJECTION_STATUSES = ("clean", "flagged", "pending", "error")
CLOSED_SETS = {
    "origin": ORIGINS,
    "modality": MODALITIES,
    "attribution": ATTRIBUTIONS,
    "trust.label": tuple(ENTITLEMENTS),
    "trust.injection.status": INJECTION_STATUSES,
    "hashes.content_scope": (ITEM_SCOPE, MESSAGE_SCOPE),
}
LOCATOR_KINDS = ("repo-relative", "uri")

Envelope = dict[str, Any]
# A test of a value, and the words for what passes it.
Kind = tuple[Callable[[Any], Any], str]


def digest(content: str | bytes) -> str:
    """Of the exact bytes: nothing is trimmed or normalised."""
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def trust(label: str, assigned_by: str, at: str, flags: list[str]) -> dict[str, Any]:
    injection = {"status": "flagged" if flags else "clean", "count": len(flags), "rules": flags}
    return {
        "label": label,
        "assigned_by": assigned_by,
        "assigned_at": at,
        "trust_policy": POLICY,
        "injection": injection,
    }


def hashes(scope: str, content_hash: str, raw: bytes | None = None) -> dict[str, Any]:
    return {
        "content_algorithm": "sha256",
        "content_scope": scope,
        "content": content_hash,
        "raw_algorithm": None if raw is None else "sha256",
        "raw_scope": None if raw is None else "exact_bytes",
        "raw": None if raw is None else digest(raw),
    }


def is_legacy(envelope: Envelope | None) -> bool:
    """A missing envelope is a legacy one, and never a trusted one."""
    if envelope is None:
        return True
    marks = ("origin", "modality", "trust.label", "attribution")
    return [_at(envelope, path) for path in marks] == ["unknown", "unknown", "unknown", "inferred"]


def size(envelope: Envelope) -> int:
    compact = json.dumps(envelope, ensure_ascii=False, separators=(",", ":"))
    return len(compact.encode(errors="surrogatepass"))


def errors(
    envelope: Any, *, inbound: bool = False, proof: tuple[str, str] | None = None
) -> list[str]:
    """Every reason that it is invalid. `proof` is who really assigned which label."""
    if not isinstance(envelope, dict):
        return ["An envelope is a JSON object."]
    found = [
        f"{path} must be {words}."
        for path, (passes, words) in _fields(envelope)
        if not passes(_at(envelope, path))
    ]
    found += _locator_errors(_at(envelope, "locator.kind"), _at(envelope, "locator.value"))
    if (bytes_used := size(envelope)) > LARGEST_BYTES:
        found.append(f"Its size is {bytes_used} bytes, and may be at most {LARGEST_BYTES}.")
    claim = _at(envelope, "trust.assigned_by"), _at(envelope, "trust.label")
    if inbound and claim[1] in ("reviewed", "verified") and claim != proof:
        found.append(
            f"trust.label is {claim[1]}, which an inbound envelope has no authority to claim."
        )
    return found


def _at(value: Any, path: str) -> Any:
    for key in path.split("."):
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _one_of(*allowed: Any) -> Kind:
    # By type as well, since True == 1.
    words = " or ".join(json.dumps(each) for each in allowed)
    return lambda value: any(type(value) is type(each) and value == each for each in allowed), words


def _or_null(kind: Kind) -> Kind:
    return lambda value: value is None or kind[0](value), f"{kind[1]}, or null"


def _is_time(value: Any) -> bool:
    try:
        return bool(datetime.fromisoformat(value))
    except TypeError, ValueError:
        return False


TEXT: Kind = (lambda value: isinstance(value, str) and value.strip(), "text that is not empty")
STRING: Kind = (lambda value: isinstance(value, str), "text")
OBJECT: Kind = (lambda value: isinstance(value, dict), "an object")
TIME: Kind = (_is_time, "an ISO 8601 time")
COUNT: Kind = (lambda value: type(value) is int and value >= 0, "a whole number, zero or more")
NAMES: Kind = (
    lambda value: isinstance(value, list) and all(map(TEXT[0], value)),
    "a list of names",
)
HEX: Kind = (
    lambda value: isinstance(value, str) and re.fullmatch("[0-9a-f]{64}", value),
    "64 lower-case hexadecimal digits",
)
ALWAYS: dict[str, Kind] = {
    "schema": _one_of(SCHEMA),
    "schema_version": _one_of(1),
    "source.system": TEXT,
    "source.kind": TEXT,
    "source.producer": TEXT,
    **{path: _one_of(*values) for path, values in CLOSED_SETS.items()},
    "repository.revision": _or_null(STRING),
    "session.id": _or_null(STRING),
    "session.harness": _or_null(STRING),
    "trust.assigned_by": TEXT,
    "trust.assigned_at": _or_null(TIME),
    "trust.trust_policy": (
        lambda policy: policy == POLICY and type(policy["schema_version"]) is int,
        f"exactly {json.dumps(POLICY)}",
    ),
    "trust.injection.count": COUNT,
    "trust.injection.rules": NAMES,
    "hashes.content_algorithm": _one_of("sha256"),
    "hashes.raw": _or_null(HEX),
    "captured_at": _or_null(TIME),
    "ingested_at": _or_null(TIME),
}
UNLESS_LEGACY: dict[str, Kind] = {
    "repository": OBJECT,
    "session": OBJECT,
    "locator": OBJECT,
    "collection_id": TEXT,
    "item_id": TEXT,
    "hashes.content": HEX,
}
WITHIN: dict[str, Kind] = {
    "repository.id": TEXT,
    "locator.kind": _one_of(*LOCATOR_KINDS),
    "locator.value": TEXT,
}


def _fields(envelope: Envelope) -> Iterator[tuple[str, Kind]]:
    yield from ALWAYS.items()
    legacy = is_legacy(envelope)
    yield from ((path, _or_null(kind) if legacy else kind) for path, kind in UNLESS_LEGACY.items())
    for path, kind in WITHIN.items():
        if isinstance(envelope.get(path.partition(".")[0]), dict):
            yield path, kind
    has_raw = _at(envelope, "hashes.raw") is not None
    yield "hashes.raw_algorithm", _one_of("sha256" if has_raw else None)
    yield "hashes.raw_scope", _one_of("exact_bytes" if has_raw else None)


def _locator_errors(kind: Any, value: Any) -> list[str]:
    if not TEXT[0](value):
        return []
    if re.match(r"\s*([/\\]|[a-z]:|file:)", value, re.IGNORECASE):
        return ["locator.value must not be an absolute path or a file: URI."]
    if kind == "repo-relative" and ".." in re.split(r"[/\\]", value):
        return ["locator.value must have no .. segment."]
    if kind == "uri" and not re.match(r"[a-z][a-z0-9+.-]+:", value, re.IGNORECASE):
        return ["locator.value must be a URI, with a scheme."]
    return []
