"""Take a database to this release in one transaction, so that a failure changes nothing."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.apps import apps
from django.conf import settings
from django.db import connection, migrations, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.models.signals import pre_migrate

from apps.audit import verification
from apps.core.acting import software_writes
from apps.core.database import definitions, rows, schema, search_index, triggers
from apps.core.database.rules import INSERT
from apps.core.matrix import MATRIX
from apps.core.models import Event, Principal
from apps.core.models.base import ledgered_models
from apps.core.roster import RUNTIME_ID
from company import backups, hosts
from company.errors import CannotStart

FAULTS_SHOWN = 20


def run(migrate: Callable[[], object], say: Callable[[str], None], *, despite_faults: bool) -> None:
    """`migrate` applies Django's migrations."""
    executor = MigrationExecutor(connection)
    loader = executor.loader
    if loader.applied_migrations.keys() - loader.disk_migrations.keys():
        raise CannotStart("A newer Mission Control made this database. Upgrade to open it.")
    is_pending = bool(executor.migration_plan(loader.graph.leaf_nodes()))
    is_stored = holds_a_company()
    with connection.execute_wrapper(_not_concurrently):
        if not is_stored:
            _make_job_queue(executor)
        with transaction.atomic():
            damaged: list[rows.Difference] = []
            if is_stored:
                _stop_writers()
                if is_pending or schema.installed_fingerprint() not in (None, schema.fingerprint()):
                    damaged = _verify(despite_faults)
                    _back_up(say)
            indexed_otherwise = search_index.out_of_date() if is_stored else []
            tables = _tables_of_the_record()
            with _without_rules():
                migrate()
            _refuse_lost_tables(tables | _tables_of_the_record())
            schema.install_rules(settings.APPLICATION_ROLE)
            with software_writes(Event.MIGRATE, "command"):
                changed = _record_changes(damaged) if is_pending else []
                for model in {*changed, *indexed_otherwise}:
                    search_index.rebuild(model)
            with software_writes("install", "command"):
                schema.install_fixed_records()


def holds_a_company() -> bool:
    columns = definitions.columns()
    return any(m._meta.db_table in columns and m._base_manager.exists() for m in (Event, Principal))


def _not_concurrently(execute: Any, sql: Any, *arguments: Any) -> Any:
    """procrastinate builds indexes in a way that no transaction allows. Writers wait here anyway."""
    plain = re.sub(r"\b(CREATE|UNIQUE|DROP) INDEX CONCURRENTLY\b", r"\1 INDEX", str(sql))
    return execute(plain, *arguments)


def _make_job_queue(executor: MigrationExecutor) -> None:
    """Its early migrations add values to an enum, which PostgreSQL wants committed before use."""
    targets = executor.loader.graph.leaf_nodes("procrastinate")
    plan: Any = executor.migration_plan(targets)
    for migration, _ in plan:
        migration.atomic = True
    executor.migrate(targets, plan)


def _tables_of_the_record() -> set[str]:
    return {table for table, columns in definitions.columns().items() if "updated_by_id" in columns}


def _stop_writers() -> None:
    """So that what is verified and backed up is what is migrated. Readers go on."""
    tables = map(connection.ops.quote_name, [*sorted(_tables_of_the_record()), "core_event"])
    with connection.cursor() as cursor:
        cursor.execute(f"LOCK TABLE {', '.join(tables)} IN EXCLUSIVE MODE")


def _verify(despite_faults: bool) -> list[rows.Difference]:
    # The stored functions cannot be compared with the older release's, so none of them is trusted.
    schema.replace_functions(apps.get_app_config("core"))
    damaged = list(rows.differences())
    if despite_faults:
        return damaged
    if faults := list(islice(verification.before_an_upgrade(damaged), FAULTS_SHOWN)):
        advice = (
            "The record does not verify, so it was not upgraded. Restore a sound backup, or run "
            "`migrate --despite-faults`, after which `verify` still names these."
        )
        raise CannotStart("\n".join([*faults, advice]))
    return []


def _back_up(say: Callable[[str], None]) -> None:
    lacking = hosts.lacking()
    say(f"Backed up to {backups.make_routine('upgrade')}")
    if lacking:
        say(f"That backup is without what this host lacks: {', '.join(lacking)}.")


@contextmanager
def _without_rules() -> Iterator[None]:
    """Only two things hold: the ledger cannot be changed, and a new row gets its stamps."""
    schema.remove_triggers()
    kernel = apps.get_app_config("core")
    stamped: set[str] = set()
    if Event._meta.db_table in definitions.columns():
        schema.replace_functions(kernel)
        for trigger in Event._meta.triggers:  # type: ignore[attr-defined]
            trigger.install(Event)

    def stamp_new_rows(*_: Any) -> None:
        schema.replace_functions(kernel)
        tables = _tables_of_the_record() - stamped
        for model in (each for each in ledgered_models() if each._meta.db_table in tables):
            triggers.stamp(model, INSERT).install(model)  # type: ignore[arg-type]
        stamped.update(tables)

    def before_rows_are_written(plan: list, **_: Any) -> None:
        labels = {model._meta.app_label for model in ledgered_models()}
        for steps in (each.operations for each, _ in plan if each.app_label in labels):
            for index in reversed(range(len(steps))):
                if isinstance(steps[index], migrations.RunPython | migrations.RunSQL):
                    steps.insert(index, migrations.RunPython(stamp_new_rows))

    with connection.cursor() as cursor:
        # A table with a foreign key still to be checked cannot be altered.
        cursor.execute(f"SET CONSTRAINTS ALL IMMEDIATE; SET LOCAL mc.actor = {RUNTIME_ID}")
        pre_migrate.connect(before_rows_are_written, sender=kernel)
        yield
        pre_migrate.disconnect(before_rows_are_written, sender=kernel)
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")


def _refuse_lost_tables(tables: set[str]) -> None:
    if lost := sorted(tables - {model._meta.db_table for model in ledgered_models()}):
        raise CannotStart(
            f"No model has the table {lost[0]}, which is part of the record, so nothing was changed. "
            "A model that is renamed keeps its table: set its Meta.db_table."
        )


def _record_changes(damaged: list[rows.Difference]) -> list[Any]:
    """Gives the models whose rows changed. A damaged row gets no event, so it goes on failing."""
    columns, changed = definitions.columns(), []
    for model in ledgered_models():
        spared = [each.row_id for each in damaged if each.model is model]
        if operations := rows.record_differences(model, columns, but=spared):
            changed.append(model)
        may_delete = any(right.operation == "DELETE" for right in MATRIX[model._meta.label])
        if "delete" in operations and not may_delete:
            raise CannotStart(
                f"A migration deletes from {model._meta.db_table}, so nothing was changed. "
                "Nothing is deleted from the record."
            )
    return changed
