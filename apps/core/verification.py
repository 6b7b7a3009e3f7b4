"""Check the whole record: chain, rows, artifacts and safeguards."""

import hashlib
from collections.abc import Iterator

from django.db import connection

from apps.core import chain
from apps.core.database import safeguards
from apps.core.database.triggers import payload_sql
from apps.core.models import Artifact, Event, Record
from apps.core.models.base import ledgered_models


def damage() -> Iterator[str]:
    yield from _chain()
    yield from _rows()
    yield from _artifacts()
    yield from safeguards.faults()


def _ref(record_id: int) -> str:
    return Record.objects.filter(pk=record_id).values_list("ref", flat=True).first() or "no record"


def _chain() -> Iterator[str]:
    rows = Event.objects.order_by("seq").values_list(*chain.Link._fields).iterator(5000)
    for link, fault in chain.damage(map(chain.Link._make, rows)):
        yield f"Event {link.seq} ({link.kind}, {_ref(link.subject_id)}): {fault}."


def _rows() -> Iterator[str]:
    for model in ledgered_models():
        kinds = [f"{model._meta.label_lower}.{op}" for op in ("insert", "update", "delete")]
        with connection.cursor() as cursor:
            # One statement has one snapshot, so a concurrent writer raises no false alarm.
            # An altered payload may not be JSON at all; the chain check has named it already.
            cursor.execute(
                f"""
                WITH sound AS MATERIALIZED (
                    SELECT seq, kind, subject_id, payload FROM core_event
                    WHERE kind = ANY(%s) AND mc_digest(payload) = payload_hash),
                latest AS (
                    SELECT DISTINCT ON (id) * FROM (
                        SELECT (payload::jsonb->'id')::bigint AS id, seq, kind, subject_id,
                            payload::jsonb AS payload FROM sound) events
                    ORDER BY id, seq DESC)
                SELECT coalesce(t.{model.subject_column()}, e.subject_id), t.id IS NULL, e.seq
                FROM {model._meta.db_table} t
                FULL JOIN (SELECT * FROM latest WHERE kind <> %s) e ON e.id = t.id
                WHERE t.id IS NULL OR e.id IS NULL OR {payload_sql(model, "t")} <> e.payload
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
                yield f"{row}: the row differs from event {seq}, its last sound one."


def _artifacts() -> Iterator[str]:
    for artifact in Artifact.objects.iterator():
        try:
            with artifact.open() as file:
                digest = hashlib.sha256()
                for chunk in file.chunks():
                    digest.update(chunk)
        except FileNotFoundError:
            yield f"{artifact.ref} (artifact): its file is missing."
        else:
            if digest.hexdigest() != artifact.hash:
                yield f"{artifact.ref} (artifact): its file does not match its hash."
