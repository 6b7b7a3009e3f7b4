"""Compare each constraint in the database with the one that its model declares."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.apps import apps
from django.db import connection, models
from django.db.models.sql import Query

INSTALLED = """
    SELECT conrelid::regclass::text, conname, NULL, pg_get_expr(conbin, conrelid)
    FROM pg_constraint WHERE contype = 'c' AND convalidated AND conrelid <> 0
    UNION ALL
    SELECT indrelid::regclass::text, indexrelid::regclass::text,
        ARRAY(SELECT trim('"' FROM pg_get_indexdef(indexrelid, n, true))
            FROM generate_series(1, indnkeyatts) n ORDER BY n),
        coalesce(pg_get_expr(indpred, indrelid), 'true')
    FROM pg_index WHERE indisunique AND indisvalid"""
ENFORCED_KEYS = """
    SELECT conrelid::regclass::text, attname, confrelid::regclass::text
    FROM pg_constraint c JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
    WHERE contype = 'f' AND convalidated AND c.oid NOT IN (
        SELECT tgconstraint FROM pg_trigger WHERE tgenabled <> 'O')"""
COLUMNS = """
    SELECT attrelid::regclass::text, attname FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
    WHERE relkind = 'r' AND relnamespace = 'public'::regnamespace AND attnum > 0 AND NOT attisdropped"""


class Definition(NamedTuple):
    unique_columns: list[str] | None
    condition: str


def columns() -> dict[str, set[str]]:
    """Those that the database has, by table."""
    tables: dict[str, set[str]] = {}
    with connection.cursor() as cursor:
        for table, column in cursor.execute(COLUMNS).fetchall():
            tables.setdefault(table, set()).add(column)
    return tables


def missing() -> Iterator[str]:
    """While a table or column is gone, no other check can be trusted to run."""
    tables = columns()
    for meta in (model._meta for model in _models()):
        if meta.db_table not in tables:
            yield f"The table {meta.db_table} is missing."
            continue
        for field in meta.local_concrete_fields:
            if field.column not in tables[meta.db_table]:
                yield f"The column {meta.db_table}.{field.column} is missing."


def faults() -> Iterator[str]:
    installed: dict[str, dict[str, Definition]] = {}
    with connection.cursor() as cursor:
        for table, name, *definition in cursor.execute(INSTALLED).fetchall():
            installed.setdefault(table, {})[name] = Definition(*definition)
        keys = set(cursor.execute(ENFORCED_KEYS).fetchall())
        required = set(cursor.execute(f"{COLUMNS} AND attnotnull").fetchall())
    for model in _models():
        own = installed.get(model._meta.db_table, {})
        yield from _constraint_faults(model, own)
        yield from _column_faults(model, own, keys, required)


def _models() -> list[Any]:
    return [each for each in apps.get_models() if each._meta.managed and not each._meta.proxy]


def _constraint_faults(model: Any, installed: dict[str, Definition]) -> Iterator[str]:
    table, present = model._meta.db_table, {}
    for constraint in model._meta.constraints:
        if constraint.name in installed:
            present[constraint.name] = _declared(model, constraint), installed[constraint.name]
        else:
            yield f"The constraint {constraint.name} on {table} is missing or not validated."
    spelled = iter(_spelled(table, [each.condition for both in present.values() for each in both]))
    for name, (declared, found) in present.items():
        if next(spelled) != next(spelled) or declared.unique_columns != found.unique_columns:
            yield f"The constraint {name} on {table} was altered."


def _declared(model: Any, constraint: Any) -> Definition:
    columns, condition = None, "true"
    if isinstance(constraint, models.UniqueConstraint):
        columns = [model._meta.get_field(name).column for name in constraint.fields]
        columns += [f"({constant.value})".lower() for constant in constraint.expressions]  # type: ignore[union-attr]
    if constraint.condition:
        query = Query(model, alias_cols=False)
        compiler = query.get_compiler(connection=connection)
        condition = connection.ops.compose_sql(  # type: ignore[attr-defined]
            *query.build_where(constraint.condition).as_sql(compiler, connection)
        )
    return Definition(columns, condition)


def _spelled(table: str, conditions: list[str]) -> list[str]:
    """PostgreSQL keeps no constraint's text, but its planner spells equal conditions alike."""
    if not conditions:
        return []
    with connection.cursor() as cursor:
        cursor.execute(
            f"EXPLAIN (VERBOSE, FORMAT JSON) SELECT {', '.join(conditions)} FROM {table}"
        )
        return cursor.fetchone()[0][0]["Plan"]["Output"]


def _column_faults(
    model: Any, installed: dict[str, Definition], keys: set[Any], required: set[Any]
) -> Iterator[str]:
    table = model._meta.db_table
    for field in model._meta.local_concrete_fields:
        where = f"{table}.{field.column}"
        if field.unique and Definition([field.column], "true") not in installed.values():
            yield f"{where} is no longer unique."
        if not (field.null or field.generated) and (table, field.column) not in required:
            yield f"{where} can now be empty."
        target = getattr(field, "db_constraint", False) and field.related_model._meta.db_table
        if target and (table, field.column, target) not in keys:
            yield f"The foreign key {where} is missing or disabled."
