"""Compare a chain, as it streams past, with the anchors that were signed for it."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress

from apps.audit.proof import statements
from apps.audit.proof.statements import Statement
from apps.core.chain import Chained, Hashed

# The kind's line, which comes just before the payload's hash.
RESTORED = b"\ncore.restoration.insert\n"


class Witness:
    def __init__(self, anchors: Iterable[Statement]) -> None:
        self.anchors = sorted(set(anchors), key=lambda each: (each.seq, each.at))
        self.hashes = dict.fromkeys((each.seq for each in self.anchors), "")
        self.restores: list[Statement] = []
        self.seq, self.head = 0, ""

    def watching(self, events: Iterable[Hashed]) -> Iterator[Hashed]:
        seq, chain_hash = self.seq, self.head
        for event in events:
            seq, chained, _, chain_hash = event
            if seq in self.hashes:
                self.hashes[seq] = chain_hash
            if chained.endswith(RESTORED, 0, -64):
                self._note_restore(event)
            yield event
        self.seq, self.head = seq, chain_hash

    def _note_restore(self, event: Hashed) -> None:
        """One that is unsigned, or was signed for another place in a chain, excuses nothing."""
        with suppress(ValueError, KeyError, TypeError):
            signed = json.loads(event[2] or "")["statement"]
            restore = statements.read(signed, statements.RESTORE)
            if restore.hash == Chained.of(event).prev_hash:
                self.restores.append(restore)

    def holds(self, anchor: Statement) -> bool:
        return self.hashes[anchor.seq] == anchor.hash

    def _lost_in(self, restore: Statement) -> list[Statement]:
        return [
            each
            for each in self.anchors
            if each.key == restore.key and each.seq > restore.seq and each.at < restore.at
        ]

    def faults(self) -> Iterator[str]:
        declared = {each for restore in self.restores for each in self._lost_in(restore)}
        broken = [each for each in self.anchors if not (self.holds(each) or each in declared)]
        if rewritten := next((each for each in broken if each.seq <= self.seq), None):
            yield (
                f"Event {rewritten.seq} is not the one that was anchored at {_when(rewritten)}: "
                "the chain was rewritten at or before it."
            )
        if broken and broken[-1].seq > self.seq:
            yield (
                f"The ledger ends at event {self.seq}, but event {broken[-1].seq} was anchored at "
                f"{_when(broken[-1])}: its tail was cut."
            )

    def gaps(self) -> Iterator[str]:
        for restore in self.restores:
            lost = [each.seq for each in self._lost_in(restore) if not self.holds(each)]
            extent = (
                f" At least {max(lost) - restore.seq:,} later events were lost." if lost else ""
            )
            yield (
                f"Declared gap: at {_when(restore)} it was restored from a backup that ended at "
                f"event {restore.seq}.{extent}"
            )

    def assurance(self, outside: Iterable[Statement]) -> str:
        if seq := max((each.seq for each in outside if self.holds(each)), default=0):
            return f"It is independently anchored up to event {seq:,}."
        return "It is not independently anchored: no anchor that was kept outside vouches for it."


def _when(statement: Statement) -> str:
    return f"{statement.at:%Y-%m-%d %H:%M} UTC"
