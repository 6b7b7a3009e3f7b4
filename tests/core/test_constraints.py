"""Each CHECK and UNIQUE, by raw SQL on the demo's rows. Triggers are off, so it stands alone."""

import itertools
import re
from contextlib import suppress

import psycopg
import pytest
from django.contrib.postgres.fields import ArrayField
from django.db import models

from apps.core.models.base import ledgered_models
from apps.org.actions.changes import propose_competence
from tests.support import archive
from tests.support.cast import carried

pytestmark = pytest.mark.company("demo")
CONSTRAINTS = """
    SELECT conname, concat('ALTER TABLE ', conrelid::regclass, ' DROP CONSTRAINT ', conname, ' CASCADE'),
        pg_get_constraintdef(oid)
    FROM pg_constraint WHERE conrelid = %s::regclass AND contype IN ('c', 'u')
    UNION ALL
    SELECT indexrelid::regclass::text, 'DROP INDEX ' || indexrelid::regclass, pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = %s::regclass AND indisunique
        AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)"""
WRONG = {
    models.BooleanField: ["true", "false"],
    models.FloatField: ["'NaN'", "-2", "0", "2", "1e9"],
    models.DecimalField: ["'NaN'", "-2", "0", "2", "1000"],
    models.IntegerField: ["0", "1", "-1", "1000000"],
    models.DateTimeField: ["'1900-01-01'", "'2200-01-01'"],
    ArrayField: ["'{x}'"],
    models.CharField: ["'Not So'"],
    models.TextField: ["''", "'Not So'"],
    models.JSONField: ["'{}'", "'[]'"],
    models.ForeignKey: ["1", "id"],
}


def wrong_values(field):
    own = next((values for kind, values in WRONG.items() if isinstance(field, kind)), [])
    return [*own, *(f"'{value}'" for value, _ in field.choices or ()), *["NULL"] * field.null]


def attempts(model, constraint, definition):
    table, fields = model._meta.db_table, model._meta.concrete_fields
    named = [f for f in fields if re.search(rf"\b{f.column}\b", definition) and not f.generated]
    twice = ""
    if isinstance(constraint, models.UniqueConstraint):
        columns = [f'"{f.column}"' for f in fields if not f.generated]
        others = {'"id"': "-id", '"ref"': "'X' || ref"}
        copied = f"SELECT {', '.join(others.get(each, each) for each in columns)} FROM {table}"
        yield (twice := f"INSERT INTO {table} ({', '.join(columns)}) {copied}")
    for count in (1, 2):
        for changed in itertools.combinations(named, count):
            for values in itertools.product(*map(wrong_values, changed)):
                sets = ", ".join(
                    f'"{f.column}" = {v}' for f, v in zip(changed, values, strict=True)
                )
                yield f"UPDATE {table} SET {sets}; {twice}"


def refuses(owner, model, constraint):
    """With the table's other constraints out of the way, in a transaction that is rolled back."""
    table = model._meta.db_table
    with owner.connection.transaction(force_rollback=True):
        definition = ""
        for name, drop, text in owner(CONSTRAINTS, table, table).fetchall():
            if name == constraint.name[:63]:
                definition = text
            else:
                owner(drop)
        for attempt in attempts(model, constraint, definition):
            with suppress(psycopg.DataError, psycopg.errors.NotNullViolation):
                try:
                    with owner.connection.transaction(force_rollback=True):
                        owner(attempt)
                except (psycopg.errors.CheckViolation, psycopg.errors.UniqueViolation) as error:
                    if error.diag.constraint_name == constraint.name[:63]:
                        return True
    return False


def test_each_refuses_a_row_that_breaks_it(owner):
    carried(propose_competence, agent="quant", competence="Statistics")
    archive.item(actor={"name": "Someone"})
    owner("SET session_replication_role = replica")
    filled = [model for model in ledgered_models() if model.objects.exists()]
    assert len(filled) > 100
    unbroken = [
        each.name
        for model in filled
        for each in model._meta.constraints
        if not refuses(owner, model, each)
    ]
    assert not unbroken, " ".join(unbroken)
