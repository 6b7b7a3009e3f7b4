"""Check the ledger's hash chain. The database's `mc_append` writes what this reads."""

from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from hashlib import sha256
from typing import NamedTuple

GENESIS = "0" * 64


class Link(NamedTuple):
    seq: int
    created_at: datetime
    actor_id: int
    credential: str
    action: str
    subject_id: int
    kind: str
    # None where an export withholds it.
    payload: str | None
    payload_hash: str
    prev_hash: str
    chain_hash: str


def time_text(time: datetime) -> str:
    return time.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ")


def chain_hash(link: Link) -> str:
    time = time_text(link.created_at)
    fields = (link.prev_hash, link.seq, time, link.actor_id, link.credential, link.action)
    lines = map(str, (*fields, link.subject_id, link.kind, link.payload_hash))
    return _digest("\n".join(lines))


def _digest(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()


def damage(links: Iterable[Link]) -> Iterator[tuple[Link, str]]:
    """Each event that does not hold, with what is wrong with it."""
    seq, head = 0, GENESIS
    for link in links:
        if link.seq != seq + 1:
            yield link, f"it follows event {seq}, so events are missing before it"
        elif link.prev_hash != head:
            yield link, "it does not chain to the event before it"
        if link.payload is not None and _digest(link.payload) != link.payload_hash:
            yield link, "its payload was altered"
        if chain_hash(link) != link.chain_hash:
            yield link, "its fields no longer match its chain hash"
        seq, head = link.seq, link.chain_hash
