"""Check the ledger's hash chain. The database's `mc_append` writes what this reads."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

GENESIS = "0" * 64


class Link(NamedTuple):
    seq: int
    # As it was hashed, such as 2027-01-02T13:26:05.123456Z.
    created_at: str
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


def chain_hash(link: Link) -> str:
    seq, time, actor, credential, action, subject, kind, _, payload_hash, prev_hash, _ = link
    return _digest(
        f"{prev_hash}\n{seq}\n{time}\n{actor}\n{credential}\n{action}\n{subject}\n{kind}\n{payload_hash}"
    )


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
