"""Bring the record index and its words in step with rows that were written without triggers."""

from typing import Any

from django.db import connection

from apps.core.database.triggers import every_trigger, index_statements
from apps.core.models import Entity


def out_of_date() -> list[type[Entity]]:
    """The entities whose title, audience or words the installed triggers work out in another way."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT proname, prosrc FROM pg_proc WHERE proname ^@ 'pgtrigger_index_'")
        installed = dict(cursor.fetchall())
    return [
        model
        for model, trigger in every_trigger()
        if trigger.name == "index_update"
        and f"$${installed.get(trigger.get_pgid(model))}$$"
        not in trigger.compile(model).install_sql
    ]


def rebuild(model: Any) -> None:
    if not issubclass(model, Entity):
        return
    add, change, words = index_statements(model)
    every_row = f"WITH written AS NOT MATERIALIZED (SELECT * FROM {model._meta.db_table} t"
    with connection.cursor() as cursor:
        cursor.execute(
            f"{every_row} WHERE NOT EXISTS (SELECT FROM core_record WHERE id = t.id)) {add}"
        )
        for statement in filter(None, (change, words)):
            cursor.execute(f"{every_row}) {statement}")
