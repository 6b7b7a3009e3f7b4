"""Reads and writes by key that every request makes. Building and planning their SQL takes longer
than running it, so each is compiled once in Python and prepared once in PostgreSQL."""

from functools import cache
from typing import Any

import psycopg
from django.db import connection, models
from django.db.models.fields import related_descriptors

# Stands for the key while the SQL is built. It reads the same as a number and as text.
_KEY = 1_987_654_321


def prepared(sql: str, parameters: Any = ()) -> list[Any]:
    """For a fixed statement whose best plan is the same for any parameters. Gives its rows."""
    connection.ensure_connection()
    # Django's own cursors bind on the client, which cannot be prepared.
    with connection._prepare_cursor(psycopg.Cursor(connection.connection)) as cursor:  # type: ignore[attr-defined]
        cursor.execute(sql, parameters)
        return cursor.fetchall() if cursor.rownumber is not None else []


def values_by(model: Any, lookup: str, key: Any, *paths: str, locking: bool = False) -> list[Any]:
    """`model.objects.filter(**{lookup: key}).order_by("pk").values_list(*paths)`."""
    compiler, sql, parameters, converters = _compiled(model, lookup, paths)
    given = [key if str(each) == str(_KEY) else each for each in parameters]
    rows = prepared(f"{sql} FOR NO KEY UPDATE" if locking else sql, given)
    return list(compiler.apply_converters(rows, converters))


def rows_by[Row: models.Model](
    model: type[Row], lookup: str, key: Any, *, locking: bool = False
) -> list[Row]:
    names = [field.attname for field in model._meta.concrete_fields]
    rows = values_by(model, lookup, key, *names, locking=locking)
    return [model.from_db(connection.alias, names, row) for row in rows]


def row_by[Row: models.Model](
    model: type[Row], lookup: str, key: Any, *, locking: bool = False
) -> Row | None:
    """The newest row that matches."""
    return next(reversed(rows_by(model, lookup, key, locking=locking)), None)


class Link(related_descriptors.ForwardManyToOneDescriptor):
    """Follows a foreign key in the same quick way."""

    def get_object(self, instance: models.Model) -> Any:
        model: Any = self.field.related_model
        if found := row_by(model, "pk", getattr(instance, self.field.attname)):
            return found
        raise model.DoesNotExist


@cache
def _compiled(model: Any, lookup: str, paths: tuple[str, ...]) -> tuple[Any, ...]:
    rows = model._base_manager.filter(**{lookup: str(_KEY)}).order_by("pk").values_list(*paths)
    compiler = rows.query.get_compiler(connection.alias)
    sql, parameters = compiler.as_sql()
    return compiler, sql, parameters, compiler.get_converters([c for c, *_ in compiler.select])
