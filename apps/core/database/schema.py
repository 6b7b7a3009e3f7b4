"""What `migrate` installs after the tables: functions, triggers, permissions and the roster."""

import hashlib
import pkgutil
from collections.abc import Callable
from pathlib import Path

import pgtrigger
from django.apps import apps
from django.db import connection, transaction

from apps.core.acting import flush_ledger
from apps.core.charters import CHARTERS
from apps.core.database import privileges
from apps.core.database.triggers import OwnersTrigger, every_trigger, ref_sequence
from apps.core.matrix import MATRIX, OPERATIONAL
from apps.core.models.base import entities
from apps.core.roster import install_groups, install_software

# pgtrigger lets any connection switch a trigger off through this function, and puts its own
# version back whenever it installs one.
NEVER_IGNORE = "SELECT false"
# What a payload's text depends on. A session could otherwise change how its rows are recorded.
PAYLOAD_SETTINGS = {"timezone": "'UTC'", "extra_float_digits": "1", "intervalstyle": "iso_8601"}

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


def is_current() -> bool:
    with connection.cursor() as cursor:
        cursor.execute("SELECT obj_description(to_regclass('core_event'), 'pg_class')")
        return cursor.fetchone()[0] == fingerprint()


@transaction.atomic
def install(application_role: str) -> None:
    """One transaction, so the application never sees a table without its rules."""
    with connection.cursor() as cursor:
        for functions in function_files():
            cursor.execute(functions)
        for entity in entities():
            cursor.execute(f"CREATE SEQUENCE IF NOT EXISTS {ref_sequence(entity)}")
        pgtrigger.prune()  # The kernel's go too, as pgtrigger does not know them.
        for model, trigger in every_trigger():
            trigger.install(model)
        install_groups()
        install_software()
        for install_records in _installers:
            install_records()
        flush_ledger()
        _harden_functions()
        privileges.grant(application_role)
        cursor.execute(f"COMMENT ON TABLE core_event IS '{fingerprint()}'")


def function_files() -> list[str]:
    files = (Path(app.path) / "functions.sql" for app in apps.get_app_configs())
    return [file.read_text() for file in files if file.exists()]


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
