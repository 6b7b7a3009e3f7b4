"""Give an entry its envelope. What came with it is data, never authority."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from apps.core.provenance import envelope, trust
from apps.knowledge.readers import Unreadable
from apps.knowledge.readers.entries import INDEXED_METADATA, LONGEST_NAME, Entry, storable
from apps.knowledge.readers.files import Line, is_note

ASSIGNED_BY = "ingest:mission-control.import_archive"
MODALITIES = {
    "human": "human-written",
    "assistant": "model-generated",
    "agent": "model-generated",
    "tool": "tool-output",
}
# What an inbound envelope may say of itself. Its trust and digests are always ours.
DESCRIPTIVE = (
    "source",
    "origin",
    "modality",
    "attribution",
    "repository",
    "session",
    "locator",
    "captured_at",
)


class Stamp(NamedTuple):
    envelope: envelope.Envelope
    metadata: dict[str, str]
    tags: list[str]
    attached_text: str
    warning: str


def identity(entry: Entry) -> str:
    """Of its words, whatever their spacing."""
    texts = entry.item.text, entry.item.summary, _attached(entry)
    return envelope.digest(json.dumps([" ".join(text.split()) for text in texts]))


def _attached(entry: Entry) -> str:
    return "\n".join(each.text for each in (*entry.artifacts, *entry.links) if each.text)


@lru_cache(2000)
def shown(text: str) -> str:
    """Names stay in view even under quarantine, so one that gives orders is not kept as a name."""
    return _withheld(text) if trust.scan(text) else text


def shown_file(name: str) -> str:
    """As `shown`, but with the ending that says how to read it."""
    return name if shown(name) == name else shown(name) + (".txt" if is_note(name) else ".jsonl")


def _withheld(text: str) -> str:
    return f"withheld-{envelope.digest(text)[:12]}"


def stamp(line: Line, now: str) -> Stamp:
    entry = line.entry
    assert entry
    item = entry.item
    metadata = {
        key: storable(str(value))[:LONGEST_NAME]
        for key in INDEXED_METADATA
        if isinstance(value := item.metadata.get(key), str | int) and value != ""
    }
    attached, tags = _attached(entry), list(dict.fromkeys(item.tags))
    names = [
        item.external_id,
        item.kind,
        entry.actor.name,
        entry.collection.name,
        *item.tags,
        *metadata.values(),
    ]
    flags = trust.scan("\n".join([item.text, item.summary, attached, *names]))
    # Tags and metadata may give their orders only when read together.
    if flags and trust.scan("\n".join([*tags, *metadata.values()])):
        tags = list(map(_withheld, tags))
        metadata = {key: _withheld(value) for key, value in metadata.items()}
    made = {
        "schema": envelope.SCHEMA,
        "schema_version": 1,
        "source": {
            "system": shown(entry.source.kind),
            "kind": shown(item.kind),
            "producer": "mission-control",
        },
        "origin": line.origin,
        "modality": MODALITIES.get(entry.actor.type, "unknown"),
        "attribution": "declared" if line.origin == "external-service" else "observed",
        "repository": {
            "id": shown(metadata.get("project", entry.source.kind))[:100].strip() or "unknown",
            "revision": None,
        },
        "session": {
            key: shown(metadata[name])[:100] if name in metadata else None
            for key, name in (("id", "session_id"), ("harness", "harness"))
        },
        "collection_id": shown(entry.collection.external_id)[:200],
        "item_id": shown(item.external_id)[:200],
        "locator": {"kind": "uri", "value": f"urn:sha256:{envelope.digest(line.raw)}"},
        "hashes": envelope.hashes(envelope.ITEM_SCOPE, envelope.digest(item.text), line.raw),
        "captured_at": item.created_at and item.created_at.isoformat(),
        "ingested_at": now,
        "trust": envelope.trust("quarantined" if flags else "untrusted", ASSIGNED_BY, now, flags),
    }
    made, warning = (
        _with_inbound(made, item.metadata["provenance"])
        if item.metadata.get("provenance") is not None
        else (made, "")
    )
    if envelope.size(made) > envelope.LARGEST_BYTES:
        raise Unreadable("Its names are too long for a provenance envelope.")
    return Stamp(made, metadata, tags, attached, warning)


def _with_inbound(ours: envelope.Envelope, theirs: Any) -> tuple[envelope.Envelope, str]:
    if faults := envelope.errors(theirs):
        return ours, f"Its envelope was set aside: {' '.join(faults[:3])}"
    described = {key: theirs[key] for key in DESCRIPTIVE if theirs.get(key) is not None}
    claimed, text = theirs["trust"]["label"], json.dumps(described, ensure_ascii=False)
    made = {**ours, **described}
    if (
        storable(text) != text
        or "\\u0000" in text
        or trust.scan(text)
        or envelope.size(made) > envelope.LARGEST_BYTES
    ):
        return ours, "Its envelope was set aside: it holds text that cannot be kept."
    if claimed in ("unknown", "quarantined") and ours["trust"]["label"] == "untrusted":
        made["trust"] = {**ours["trust"], "label": claimed}  # A lower claim is believed.
    if envelope.errors(theirs, inbound=True):
        return made, f"Its claim to be {claimed} was downgraded to {made['trust']['label']}."
    if theirs["hashes"].get("content") not in (None, ours["hashes"]["content"]):
        return made, "Its envelope's digest is not that of its text, and was replaced."
    return made, ""
