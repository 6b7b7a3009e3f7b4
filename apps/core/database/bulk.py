"""Insert many rows with COPY. Every trigger still fires, and Django compiles no statement."""

from collections.abc import Iterable

from django.db import connections

from apps.core.models.base import STAMPS, Ledgered


def copy_in(rows: Iterable[Ledgered]) -> None:
    """The rows are of one model. They learn nothing back, not even their ids."""
    if not (rows := list(rows)):
        return
    meta, connection = rows[0]._meta, connections["default"]
    fields = [f for f in meta.concrete_fields if f.name not in STAMPS and not f.generated]
    columns = ", ".join(connection.ops.quote_name(str(field.column)) for field in fields)
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {meta.db_table} ({columns}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(
                [f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields]
            )
