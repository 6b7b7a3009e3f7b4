"""Reads by key that every request makes. The ORM takes longer to build their SQL than to run it."""

from functools import cache
from typing import Any, TypeVar

from django.db import connection, models

Row = TypeVar("Row", bound=models.Model)
# Stands for the key while the SQL is built. It reads the same as a number and as text.
_KEY = 7_654_321_987


def values_by(model: Any, lookup: str, key: Any, *paths: str) -> list[Any]:
    """`model.objects.filter(**{lookup: key}).order_by("pk").values_list(*paths)`, compiled once."""
    compiler, sql, parameters, converters = _compiled(model, lookup, paths)
    with connection.cursor() as cursor:
        cursor.execute(sql, [key if str(each) == str(_KEY) else each for each in parameters])
        return list(compiler.apply_converters(cursor.fetchall(), converters))


def row_by(model: type[Row], lookup: str, key: Any) -> Row | None:
    """The newest row that matches."""
    names = [field.attname for field in model._meta.concrete_fields]
    rows = values_by(model, lookup, key, *names)
    return model.from_db(connection.alias, names, rows[-1]) if rows else None


@cache
def _compiled(model: Any, lookup: str, paths: tuple[str, ...]) -> tuple[Any, ...]:
    rows = model._base_manager.filter(**{lookup: str(_KEY)}).order_by("pk").values_list(*paths)
    compiler = rows.query.get_compiler(connection.alias)
    sql, parameters = compiler.as_sql()
    return compiler, sql, parameters, compiler.get_converters([c for c, *_ in compiler.select])
