"""Check the whole record: chain, anchors, rows, artifacts and safeguards."""

import json
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import datetime
from itertools import islice, repeat

from django.core.files.base import ContentFile
from django.core.files.storage import storages
from django.db import connection
from django.utils import timezone

from apps.audit import anchors
from apps.audit.proof import statements
from apps.audit.proof.statements import Statement
from apps.audit.proof.witness import Witness
from apps.core import chain
from apps.core.database import definitions, rows, safeguards
from apps.core.models import Artifact, Record
from apps.core.models.artifacts import ArtifactDamaged

LAST = "last-verification.json"
MOST_NAMED = 200
EVENTS = """COPY (SELECT seq, coalesce(mc_chained(e), ''), payload, chain_hash
    FROM core_event e ORDER BY seq) TO STDOUT (FORMAT binary)"""

DIFFERENCES = {
    "insert": "no sound event records this row",
    "update": "the row differs from event {}, its last",
    "delete": "the row that event {} recorded is gone",
}


@dataclass
class Result:
    at: str
    seq: int = 0
    head: str = ""
    fault_count: int = 0
    faults: list[str] = field(default_factory=list)
    gaps: list[str] = field(default_factory=list)
    assurance: str = ""

    @property
    def began(self) -> datetime:
        return datetime.fromisoformat(self.at)


def run(outside: Sequence[Statement] = ()) -> Result:
    """It writes nothing to the database, whose owner could forge a result there."""
    result = Result(timezone.now().isoformat())
    for fault in _damage(result, outside):
        result.fault_count += 1
        if result.fault_count <= MOST_NAMED:
            result.faults.append(fault)
    storages["anchors"].save(LAST, ContentFile(json.dumps(asdict(result)).encode()))
    return result


def last() -> Result | None:
    return Result(**json.loads(anchors.text_of(LAST))) if storages["anchors"].exists(LAST) else None


def _damage(result: Result, outside: Sequence[Statement]) -> Iterator[str]:
    if gone := list(definitions.missing()):
        yield from gone
        return
    # Anchors are read first, so that none is newer than the events.
    own = yield from _own_anchors()
    key = anchors.signing_key().thumbprint()
    for other in sorted({each.key for each in own} - {key}):
        yield f"Anchors were signed by {other}, which is not this home's anchor key."
    witness = Witness([*own, *outside])
    yield from _ledger_damage(witness)
    for other in sorted({each.key for each in outside if not witness.holds(each)} - {key}):
        yield f"Your anchor was signed by {other}. It is another company's, or the key was replaced."
    result.seq, result.head = witness.seq, witness.head
    result.gaps, result.assurance = list(witness.gaps()), witness.assurance(outside)
    yield from safeguards.faults()
    yield from _described(rows.differences())
    yield from _artifacts()


def before_an_upgrade(differences: Iterable[rows.Difference]) -> Iterator[str]:
    """What is wrong with the ledger and the rows, in any release's schema."""
    own = yield from _own_anchors()
    yield from _ledger_damage(Witness(own))
    yield from (f"The table {table} is missing." for table in rows.lost_tables())
    yield from _described(differences)


def _ledger_damage(witness: Witness) -> Iterator[str]:
    yield from chain_damage(witness)
    if not witness.seq:
        yield "The ledger is empty."
    yield from witness.faults()


def chain_damage(witness: Witness) -> Iterator[str]:
    """Hashed here and not in SQL, so that the database cannot vouch for itself."""
    with connection.cursor() as cursor, cursor.copy(EVENTS) as events:
        events.set_types(["int8", "bytea", "bytea", "text"])
        faults = chain.damage(witness.watching(iter(events.read_row, None)))
        named, more = list(islice(faults, MOST_NAMED)), sum(1 for _ in faults)
    for event, fault in named:
        said = chain.Chained.of(event)
        subject = _ref(int(said.subject_id) if said.subject_id.isdecimal() else 0)
        yield f"Event {event[0]} ({said.kind}, {subject}): {fault}."
    yield from repeat("Another event does not hold.", more)


def _own_anchors() -> Generator[str, None, list[Statement]]:
    sound = []
    for name in anchors.names():
        try:
            sound.append(statements.read(anchors.text_of(name), statements.ANCHOR))
        except statements.Unreadable as error:
            yield f"The anchor {name}: {error}"
    return sound


def _ref(record_id: int) -> str:
    return Record.objects.filter(pk=record_id).values_list("ref", flat=True).first() or "no record"


def _described(differences: Iterable[rows.Difference]) -> Iterator[str]:
    for each in differences:
        said = DIFFERENCES[each.operation].format(each.last_event)
        yield f"{_ref(each.subject_id)} ({each.model._meta.verbose_name}): {said}."


def _artifacts() -> Iterator[str]:
    for artifact in Artifact.objects.iterator():
        try:
            artifact.open().close()
        except ArtifactDamaged as damage:
            yield str(damage)
