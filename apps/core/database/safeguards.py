"""Ask PostgreSQL whether the rules still bind the role that this process logs in as."""

import re
from collections.abc import Iterator
from typing import Any

import pgtrigger
from django.apps import apps
from django.contrib.auth.models import Group
from django.db import connection

from apps.core.database import privileges
from apps.core.database.schema import NEVER_IGNORE, function_files
from apps.core.roster import group_permissions


def faults() -> list[str]:
    return [
        *_role_faults(),
        *_privilege_faults(),
        *_trigger_faults(),
        *_function_faults(),
        *_constraint_faults(),
        *_matrix_faults(),
    ]


def _rows(sql: str, *parameters: Any) -> list[Any]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def _role_faults() -> Iterator[str]:
    powers = {
        "act as the tables' owner": """pg_has_role(
            (SELECT relowner FROM pg_class WHERE oid = 'core_event'::regclass), 'MEMBER')""",
        "create roles": "(SELECT rolcreaterole FROM pg_roles WHERE rolname = current_user)",
        "create temporary tables": "has_database_privilege(current_database(), 'TEMP')",
        "create schemas": "has_database_privilege(current_database(), 'CREATE')",
        "create tables": "has_schema_privilege('public', 'CREATE')",
        "skip triggers": "has_parameter_privilege('session_replication_role', 'SET')",
    }
    for power, held in zip(powers, _rows(f"SELECT {', '.join(powers.values())}")[0], strict=True):
        if held:
            yield f"The application's role can {power}."


def _privilege_faults() -> Iterator[str]:
    allowed = privileges.by_table()
    for table, privilege in _rows(
        "SELECT t, p FROM unnest(%s::text[]) t, unnest(%s::text[]) p WHERE has_table_privilege(t, p)",
        list(allowed),
        list(privileges.ALL),
    ):
        if privilege not in allowed[table]:
            yield f"The application's role has {privilege} on {table}."


def _trigger_faults() -> Iterator[str]:
    ignore = _rows("SELECT prosrc FROM pg_proc WHERE proname = '_pgtrigger_should_ignore'")
    if ignore != [(NEVER_IGNORE,)]:
        yield "Triggers can be switched off with pgtrigger.ignore."
    installed = dict(
        _rows("""
            SELECT tgname, prosrc FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
            WHERE NOT tgisinternal AND tgenabled = 'O'
        """)
    )
    for model, trigger in pgtrigger.registered():
        source = installed.get(trigger.get_pgid(model))
        where = f"The trigger {trigger.name} on {model._meta.db_table}"
        if source is None:
            yield f"{where} is missing or disabled."
        elif f"$${source}$$" not in trigger.compile(model).install_sql:
            yield f"{where} was altered."


def _function_faults() -> Iterator[str]:
    written = "\n".join(function_files())
    installed = _rows("SELECT proname, prosrc FROM pg_proc WHERE proname ^@ 'mc_'")
    for name, source in installed:
        if not re.search(rf"FUNCTION {name}\([^$]*\$\${re.escape(source)}\$\$", written):
            yield f"The function {name} was altered."
    for name in sorted(set(re.findall(r"FUNCTION (mc_\w+)\(", written)) - dict(installed).keys()):
        yield f"The function {name} is missing."


def _constraint_faults() -> Iterator[str]:
    installed = _rows("""
        SELECT conrelid::regclass::text, conname FROM pg_constraint WHERE convalidated
        UNION SELECT indrelid::regclass::text, indexrelid::regclass::text FROM pg_index
            WHERE indisunique AND indisvalid""")
    declared = {
        (model._meta.db_table, constraint.name)
        for model in apps.get_models()
        if model._meta.managed
        for constraint in model._meta.constraints
    }
    for table, name in sorted(declared - set(installed)):
        yield f"The constraint {name} on {table} is missing or not validated."


def _matrix_faults() -> Iterator[str]:
    live = Group.permissions.through.objects.values_list("group__name", "permission__codename")
    for group, codename in sorted(set(live) ^ group_permissions()):
        yield f"The permission {codename} of {group} differs from the write-scope matrix."
