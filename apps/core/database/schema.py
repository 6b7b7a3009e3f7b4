"""What `migrate` installs after the tables: functions, triggers, permissions and the roster."""

import hashlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

from django.apps import AppConfig, apps
from django.db import connection

from apps.core.acting import flush_ledger
from apps.core.charters import CHARTERS
from apps.core.database import privileges
from apps.core.database.triggers import (
    PAYLOAD_SETTINGS,
    OwnersTrigger,
    every_trigger,
    ref_sequence,
)
from apps.core.matrix import MATRIX, OPERATIONAL
from apps.core.models.base import entities
from apps.core.roster import install_groups, install_software

# pgtrigger lets any connection switch a trigger off through this function, and puts its own
# version back whenever it installs one.
NEVER_IGNORE = "SELECT false"
OUR_TRIGGERS = """
    SELECT format('DROP TRIGGER %I ON %s', tgname, tgrelid::regclass)
    FROM pg_trigger JOIN pg_class c ON c.oid = tgrelid
    WHERE relnamespace = 'public'::regnamespace AND NOT tgisinternal AND NOT tgname ^@ 'procrastinate_'"""
FUNCTIONS_NAMED = """
    SELECT 'DROP ROUTINE ' || oid::regprocedure FROM pg_proc
    WHERE pronamespace = 'public'::regnamespace AND proname ^@ '{}'"""

_installers: list[Callable[[], None]] = []


def installer(function: Callable[[], None]) -> Callable[[], None]:
    """Run after each migration, to put an app's fixed records in place. Must be repeatable."""
    _installers.append(function)
    return function


def fingerprint() -> str:
    parts = [repr((MATRIX, OPERATIONAL, CHARTERS, PAYLOAD_SETTINGS)), *function_files()]
    parts += [trigger.compile(model).hash for model, trigger in every_trigger()]
    for app in apps.get_app_configs():
        folder = str(Path(app.path) / "migrations")
        parts += [f"{app.label}.{module.name}" for module in pkgutil.iter_modules([folder])]
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()


def installed_fingerprint() -> str | None:
    """None in a new database, and in one that has just been restored."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT obj_description(to_regclass('core_event'), 'pg_class')")
        return cursor.fetchone()[0]


def is_current() -> bool:
    return installed_fingerprint() == fingerprint()


def function_files(*only: AppConfig) -> list[str]:
    files = (Path(app.path) / "functions.sql" for app in only or apps.get_app_configs())
    return [file.read_text() for file in files if file.exists()]


def replace_functions(*only: AppConfig) -> None:
    """Leaves none but those of these apps, or of every app, as this release has them."""
    _drop(FUNCTIONS_NAMED.format("mc_"))
    with connection.cursor() as cursor:
        # Before its migrations have run, a function may name a column that is not there yet.
        cursor.execute(f"SET LOCAL check_function_bodies = {not only}")
        for functions in function_files(*only):
            cursor.execute(functions)
        for entity in entities():
            cursor.execute(f"CREATE SEQUENCE IF NOT EXISTS {ref_sequence(entity)}")


def remove_triggers() -> None:
    _drop(OUR_TRIGGERS)
    _drop(FUNCTIONS_NAMED.format("pgtrigger_"))


def _drop(query: str) -> None:
    with connection.cursor() as cursor:
        if statements := [statement for (statement,) in cursor.execute(query).fetchall()]:
            cursor.execute(";".join(statements))


def install_rules(application_role: str) -> None:
    """In the open transaction, so that the application never sees a table without its rules."""
    remove_triggers()
    replace_functions()
    for model, trigger in every_trigger():
        trigger.install(model)
    install_groups()
    install_software()
    _harden_functions()
    privileges.grant(application_role)
    with connection.cursor() as cursor:
        cursor.execute(f"COMMENT ON TABLE core_event IS '{fingerprint()}'")


def install_fixed_records() -> None:
    for install_records in _installers:
        install_records()
    flush_ledger()


def _harden_functions() -> None:
    with connection.cursor() as cursor:
        cursor.execute(
            "CREATE OR REPLACE FUNCTION _pgtrigger_should_ignore(trigger_name name) "
            f"RETURNS boolean AS '{NEVER_IGNORE}' LANGUAGE sql IMMUTABLE"
        )
        for model, trigger in every_trigger():
            options = "SET search_path = pg_catalog, public, pg_temp"
            if isinstance(trigger, OwnersTrigger):
                options += " SECURITY DEFINER"
            if trigger.name == "ledger":
                options += "".join(f" SET {k} = {v}" for k, v in PAYLOAD_SETTINGS.items())
            function = f"FUNCTION {trigger.get_pgid(model)}()"
            cursor.execute(f"ALTER {function} {options}; REVOKE ALL ON {function} FROM PUBLIC")
