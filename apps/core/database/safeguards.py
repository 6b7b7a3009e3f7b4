"""Ask PostgreSQL whether the rules still bind the role that this process logs in as."""

import re
from collections.abc import Iterator
from typing import Any

import pgtrigger
from django.contrib.auth.models import Group
from django.db import connection

from apps.core.database import definitions, privileges
from apps.core.database.schema import NEVER_IGNORE, function_files
from apps.core.database.triggers import every_trigger
from apps.core.matrix import group_permissions


def faults() -> list[str]:
    return [*definitions.missing()] or [
        *_role_faults(),
        *_privilege_faults(),
        *_trigger_faults(),
        *_function_faults(),
        *definitions.faults(),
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
    installed = {
        name: rest
        for name, *rest in _rows("""
            SELECT tgname, tgrelid::regclass::text, prosrc, tgtype, tginitdeferred,
                tgqual IS NULL AND tgattr = '' AND proconfig[1] ^@ 'search_path=pg_catalog, public'
            FROM pg_trigger JOIN pg_proc ON pg_proc.oid = tgfoid
            WHERE NOT tgisinternal AND tgenabled = 'O' AND NOT tgname ^@ 'procrastinate_'
        """)
    }
    for model, trigger in every_trigger():
        where = f"The trigger {trigger.name} on {model._meta.db_table}"
        if (found := installed.pop(trigger.get_pgid(model), None)) is None:
            yield f"{where} is missing or disabled."
            continue
        table, source, *firing = found
        is_deferred = trigger.timing == pgtrigger.Deferred
        if f"$${source}$$" not in trigger.compile(model).install_sql or [table, *firing] != [
            model._meta.db_table,
            _type_bits(trigger),
            is_deferred,
            True,
        ]:
            yield f"{where} was altered."
    for name, (table, *_) in sorted(installed.items()):
        yield f"The trigger {name} on {table} is not one of Mission Control's."


def _type_bits(trigger: pgtrigger.Trigger) -> int:
    """As pg_trigger.tgtype has them."""
    bits = {"ROW": 1, "BEFORE": 2, "INSERT": 4, "DELETE": 8, "UPDATE": 16, "TRUNCATE": 32}
    words = f"{trigger.level} {trigger.when} {trigger.operation}".split()
    return sum(bits.get(word, 0) for word in words)


def _function_faults() -> Iterator[str]:
    written = "\n".join(function_files())
    installed = _rows("SELECT proname, prosrc FROM pg_proc WHERE proname ^@ 'mc_'")
    for name, source in installed:
        if not re.search(rf"FUNCTION {name}\([^$]*\$\${re.escape(source)}\$\$", written):
            yield f"The function {name} was altered."
    for name in sorted(set(re.findall(r"FUNCTION (mc_\w+)\(", written)) - dict(installed).keys()):
        yield f"The function {name} is missing."


def _matrix_faults() -> Iterator[str]:
    live = Group.permissions.through.objects.values_list("group__name", "permission__codename")
    for group, codename in sorted(set(live) ^ group_permissions()):
        yield f"The permission {codename} of {group} differs from the write-scope matrix."
