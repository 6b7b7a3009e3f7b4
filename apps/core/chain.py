"""Check the ledger's hash chain. The database's `mc_append` writes what this reads."""

from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

GENESIS = "0" * 64
# An event as the bytes that were hashed: seq, chained fields, payload and chain hash.
# A plain tuple, since millions stream past.
Hashed = tuple[int, bytes, bytes | None, str]


class Chained(NamedTuple):
    """What a chain hash covers, one to a line."""

    prev_hash: str
    seq: str
    created_at: str
    actor_id: str
    credential: str
    action: str
    subject_id: str
    kind: str
    payload_hash: str

    @classmethod
    def of(cls, event: Hashed) -> Chained:
        # After tampering there may be more lines than fields, or fewer.
        lines, count = event[1].decode(errors="replace").split("\n"), len(cls._fields)
        return cls(*(lines + [""] * count)[:count])


class Link(NamedTuple):
    """An event as it is exported."""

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

    def hashed(self) -> Hashed:
        chained = "\n".join(str(getattr(self, name)) for name in Chained._fields)
        payload = None if self.payload is None else self.payload.encode(errors="surrogatepass")
        return self.seq, chained.encode(errors="surrogatepass"), payload, str(self.chain_hash)


def damage(events: Iterable[Hashed]) -> Iterator[tuple[Hashed, str]]:
    """Each event that does not hold, with what is wrong with it."""
    last, head = 0, GENESIS
    for event in events:
        seq, chained, payload, chain_hash = event
        text = chained.decode("latin-1")  # The quickest, and only its hashes are read.
        if seq != last + 1:
            yield event, f"it follows event {last}, so events are missing before it"
        elif text[:65] != f"{head}\n":
            yield event, "it does not chain to the event before it"
        if payload is not None and text[-65:] != f"\n{sha256(payload).hexdigest()}":
            yield event, "its payload was altered"
        if sha256(chained).hexdigest() != chain_hash:
            yield event, "its fields no longer match its chain hash"
        last, head = seq, chain_hash
