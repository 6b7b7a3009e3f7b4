"""Insert many rows with COPY. Every trigger still fires, and Django compiles no statement."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db import connections

from apps.core.models.base import STAMPS, Ledgered


def copy_in(rows: Iterable[Ledgered]) -> None:
    """The rows are of one model. They learn nothing back, not even their ids."""
    if not (rows := list(rows)):
        return
    meta, connection = rows[0]._meta, connections["default"]
    fields = [f for f in meta.concrete_fields if f.name not in STAMPS and not f.generated]
    values = (
        [f.get_db_prep_save(getattr(row, f.attname), connection) for f in fields] for row in rows
    )
    copy_values(type(rows[0]), [str(field.column) for field in fields], values)


def copy_values(model: type[Ledgered], columns: list[str], rows: Iterable[Sequence[Any]]) -> None:
    """For thousands of rows at once, where making a model of each would take most of the time."""
    connection = connections["default"]
    listed = ", ".join(map(connection.ops.quote_name, columns))
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        cursor.copy(f"COPY {model._meta.db_table} ({listed}) FROM STDIN") as copy,
    ):
        for row in rows:
            copy.write_row(row)
