"""The export: a header with anchors, and then each event, as a line of JSON."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from apps.audit.proof import statements
from apps.audit.proof.statements import Statement, Unreadable
from apps.audit.proof.witness import Witness
from apps.core import chain

FORMAT = "mission-control-ledger/1"


def lines(anchors: list[str], links: Iterable[chain.Link]) -> Iterator[str]:
    yield json.dumps({"format": FORMAT, "anchors": anchors}) + "\n"
    for link in links:
        yield json.dumps(link._asdict()) + "\n"


class Check:
    """`key` is a thumbprint. Without one, the keys of the anchors that were kept are trusted."""

    def __init__(self, text: Iterable[str], kept: list[Statement], key: str | None) -> None:
        self.lines = enumerate(text, 1)
        self.keys = {key} if key else {each.key for each in kept}
        self.enclosed = self._header()
        self.witness = Witness([*self.enclosed, *kept])
        self.withheld = 0
        # Events that a dossier quotes, by seq, until each has been met.
        self.unmet: dict[int, dict[str, Any]] = {}

    def _header(self) -> list[Statement]:
        try:
            header = json.loads(next(self.lines)[1])
            if header["format"] == FORMAT and header["anchors"]:
                return [statements.read(each, statements.ANCHOR) for each in header["anchors"]]
        except Unreadable as error:
            raise Unreadable(f"An anchor in the export cannot be used. {error}") from None
        except StopIteration, ValueError, KeyError, TypeError, RecursionError:
            pass
        raise Unreadable(f"This is not an export in the format {FORMAT}.")

    def _events(self) -> Iterator[chain.Hashed]:
        for number, line in self.lines:
            if not line.strip():
                continue
            try:
                link = chain.Link(**json.loads(line))
                if type(link.seq) is not int or not isinstance(link.payload, str | None):
                    raise TypeError
            except ValueError, KeyError, TypeError, RecursionError:
                raise Unreadable(
                    f"Line {number} is not an event. Was the file cut short?"
                ) from None
            self.withheld += link.payload is None
            if self.unmet.get(link.seq, {}).get("chain_hash") == link.chain_hash:
                del self.unmet[link.seq]
            yield link.hashed()

    def faults(self) -> Iterator[str]:
        for key in sorted({each.key for each in self.witness.anchors} - self.keys):
            yield f"An anchor was signed by {key}, which is not the key that you trust."
        for event, fault in chain.damage(self.witness.watching(self._events())):
            yield f"Event {event[0]} ({chain.Chained.of(event).kind}): {fault}."
        yield from self.witness.faults()
        if not any(each.hash == self.witness.head for each in self.enclosed):
            yield f"Event {self.witness.seq}, the last, is not signed by an anchor in the export."
        for seq in self.unmet:
            yield f"Event {seq}, as the dossier quotes it, is not in this ledger."
