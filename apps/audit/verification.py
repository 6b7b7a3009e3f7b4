"""Check the whole record: chain, anchors, rows, artifacts and safeguards."""

import json
from collections.abc import Generator, Iterator, Sequence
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
from apps.core.database import definitions, safeguards
from apps.core.database.triggers import payload_sql
from apps.core.models import Artifact, Entity, Record
from apps.core.models.artifacts import ArtifactDamaged
from apps.core.models.base import ledgered_models

LAST = "last-verification.json"
MOST_NAMED = 200
EVENTS = """COPY (SELECT seq, coalesce(mc_chained(e), ''), payload, chain_hash
    FROM core_event e ORDER BY seq) TO STDOUT (FORMAT binary)"""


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
    witness = Witness([*own, *outside])
    yield from chain_damage(witness)
    if not witness.seq:
        yield "The ledger is empty."
    yield from witness.faults()
    key = anchors.signing_key().thumbprint()
    for other in sorted({each.key for each in outside if not witness.holds(each)} - {key}):
        yield f"Your anchor was signed by {other}. It is another company's, or the key was replaced."
    result.seq, result.head = witness.seq, witness.head
    result.gaps, result.assurance = list(witness.gaps()), witness.assurance(outside)
    yield from safeguards.faults()
    yield from _rows()
    yield from _artifacts()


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
    key, sound = anchors.signing_key().thumbprint(), []
    for name in anchors.names():
        try:
            sound.append(statements.read(anchors.text_of(name), statements.ANCHOR))
        except statements.Unreadable as error:
            yield f"The anchor {name}: {error}"
    for other in sorted({each.key for each in sound} - {key}):
        yield f"Anchors were signed by {other}, which is not this home's anchor key."
    return sound


def _ref(record_id: int) -> str:
    return Record.objects.filter(pk=record_id).values_list("ref", flat=True).first() or "no record"


def _rows() -> Iterator[str]:
    for model in ledgered_models():
        kinds = [f"{model._meta.label_lower}.{op}" for op in ("insert", "update", "delete")]
        row_json = f"({payload_sql(model, 't')})"
        # An altered payload may not be JSON at all. The chain check has named it already.
        sound = "CASE WHEN mc_digest(payload) = payload_hash THEN payload::jsonb END"
        row_id = "subject_id" if issubclass(model, Entity) else f"({sound}->'id')::bigint"
        with connection.cursor() as cursor:
            # Nearly every row hashes as its last event does. Of the rest, only the keys that both
            # have are compared, since a migration adds and drops columns.
            # One statement has one snapshot, so a concurrent writer raises no false alarm.
            cursor.execute(
                f"""
                WITH latest AS (
                    SELECT DISTINCT ON (1) {row_id} AS id, seq, kind, subject_id, payload_hash
                    FROM core_event WHERE kind = ANY(%s) ORDER BY 1, seq DESC)
                SELECT coalesce(t.{model.subject_column()}, e.subject_id), t.id IS NULL, e.seq
                FROM {model._meta.db_table} t
                FULL JOIN (SELECT * FROM latest WHERE id IS NOT NULL AND kind <> %s) e ON e.id = t.id
                WHERE CASE WHEN t.id IS NULL OR e.id IS NULL THEN true
                    WHEN mc_digest({row_json}::text) = e.payload_hash THEN false
                    ELSE (SELECT ({row_json} || {sound} = {sound} || {row_json}) IS NOT TRUE
                        FROM core_event WHERE seq = e.seq) END
                """,
                [kinds, kinds[2]],
            )
            faults = cursor.fetchall()
        for subject, missing, seq in faults:
            row = f"{_ref(subject)} ({model._meta.verbose_name})"
            if missing:
                yield f"{row}: the row that event {seq} recorded is gone."
            elif seq is None:
                yield f"{row}: no sound event records this row."
            else:
                yield f"{row}: the row differs from event {seq}, its last."


def _artifacts() -> Iterator[str]:
    for artifact in Artifact.objects.iterator():
        try:
            artifact.open().close()
        except ArtifactDamaged as damage:
            yield str(damage)
