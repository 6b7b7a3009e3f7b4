"""Compare each row of the record with its last event.

It asks the database which tables and columns there are, so it reads an older release's schema too.
"""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from django.db import connection, transaction

from apps.core.database import definitions
from apps.core.database.triggers import PAYLOAD_SETTINGS, payload_sql
from apps.core.kinds import kind_of
from apps.core.models import Entity, Event, Ledgered
from apps.core.models.base import ledgered_models

# An altered payload may not be JSON at all. The check of the chain names that.
SOUND_PAYLOAD = "CASE WHEN mc_digest(payload) = payload_hash THEN payload::jsonb END"


class Difference(NamedTuple):
    model: type[Ledgered]
    row_id: int
    subject_id: int
    # What no event has recorded: insert, update or delete.
    operation: str
    last_event: int | None


def differences() -> Iterator[Difference]:
    columns = definitions.columns()
    for model in ledgered_models():
        if model._meta.db_table in columns:
            found = _select("id, subject, operation, seq", model, columns)
            yield from (Difference(model, *each) for each in found)


def lost_tables() -> list[str]:
    """Those that have events, and are gone."""
    columns = definitions.columns()
    return [
        model._meta.db_table
        for model in ledgered_models()
        if model._meta.db_table not in columns
        and Event.objects.filter(kind=f"{kind_of(model)}.insert").exists()
    ]


def record_differences(model: type[Ledgered], columns: dict, but: Collection[int]) -> set[str]:
    """Give each row that differs an event of the acting principal's. Only the owner can.
    Gives the operations that it recorded."""
    append = f"""operation, mc_append(mc_claimed_actor(), subject, '{kind_of(model)}.' || operation,
        coalesce(payload, (SELECT payload FROM core_event WHERE seq = differing.seq)))"""
    return {operation for operation, _ in _select(append, model, columns, but)}


@transaction.atomic
def _select(what: str, model: type[Ledgered], columns: dict, but: Collection[int] = ()) -> list:
    kind, table = kind_of(model), model._meta.db_table
    row = payload_sql("t", [name for name in model.secret_columns if name in columns[table]])
    row_id = "subject_id" if issubclass(model, Entity) else f"({SOUND_PAYLOAD}->'id')::bigint"
    with connection.cursor() as cursor:
        cursor.execute(";".join(f"SET LOCAL {k} = {v}" for k, v in PAYLOAD_SETTINGS.items()))
        # Nearly every row hashes as its last event does. The rest are compared as JSON, in which
        # 1.0 equals 1.00. One statement has one snapshot, so a writer raises no false alarm.
        cursor.execute(
            f"""
            WITH latest AS (
                SELECT DISTINCT ON (1) {row_id} AS id, seq, kind, subject_id, payload_hash
                FROM core_event WHERE kind IN ('{kind}.insert', '{kind}.update', '{kind}.delete')
                ORDER BY 1, seq DESC)
            SELECT {what} FROM (
                SELECT coalesce(t.id, e.id) AS id, e.seq, {row}::text AS payload,
                    coalesce(({row}->>'{model.subject_column()}')::bigint, e.subject_id) AS subject,
                    CASE WHEN t.id IS NULL THEN 'delete' WHEN e.id IS NULL THEN 'insert'
                        ELSE 'update' END AS operation
                FROM {table} t
                FULL JOIN (SELECT * FROM latest WHERE id IS NOT NULL AND kind <> '{kind}.delete') e
                    ON e.id = t.id
                WHERE coalesce(t.id, e.id) <> ALL(%s::bigint[]) AND CASE
                    WHEN t.id IS NULL OR e.id IS NULL THEN true
                    WHEN mc_digest({row}::text) = e.payload_hash THEN false
                    ELSE (SELECT {row} IS DISTINCT FROM {SOUND_PAYLOAD}
                        FROM core_event WHERE seq = e.seq) END
                ORDER BY 1) differing
            """,
            [list(but)],
        )
        found = cursor.fetchall()
        cursor.execute("SET LOCAL intervalstyle TO DEFAULT")  # psycopg reads no other.
    return found
