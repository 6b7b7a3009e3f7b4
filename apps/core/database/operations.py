from typing import Any

from django.db import migrations
from django.db.migrations.operations.base import Operation


class CreateModels(Operation):
    """Many tables at once. After each CreateModel alone, Django rebuilds every model that is linked
    to it, and every model here is: a first start would spend most of its time on that."""

    reversible = False

    def __init__(self, models: list[migrations.CreateModel]) -> None:
        self.models = models

    def state_forwards(self, app_label: str, state: Any) -> None:
        state.is_delayed = True
        state.clear_delayed_apps_cache()
        for each in self.models:
            each.state_forwards(app_label, state)
        state.is_delayed = False

    def database_forwards(
        self, app_label: str, editor: Any, from_state: Any, to_state: Any
    ) -> None:
        for each in self.models:
            each.database_forwards(app_label, editor, from_state, to_state)

    def describe(self) -> str:
        return f"Create {len(self.models)} models"


class RewriteRows(Operation):
    """Change stored values in a migration. The rules stand aside, and each row gets its event."""

    reversible = False

    def __init__(self, model_name: str, assignments: str, where: str) -> None:
        self.model_name, self.assignments, self.where = model_name, assignments, where

    def state_forwards(self, app_label: str, state: Any) -> None:
        pass

    def database_forwards(
        self, app_label: str, editor: Any, from_state: Any, to_state: Any
    ) -> None:
        table = to_state.apps.get_model(app_label, self.model_name)._meta.db_table
        with editor.connection.cursor() as cursor:
            cursor.execute(
                "SELECT tgname FROM pg_trigger WHERE tgrelid = %s::regclass "
                "AND tgname ~ '^pgtrigger_(ledger|1_stamp|index_update)_[0-9a-f]+$'",
                [table],
            )
            kept = "".join(f", ENABLE TRIGGER {name}" for (name,) in cursor.fetchall())
            cursor.execute(f"""
                SELECT set_config('mc.actor', id::text, true), set_config('mc.action', 'migrate', true),
                    set_config('mc.credential', 'command', true)
                FROM core_principal WHERE username = 'runtime';
                ALTER TABLE {table} DISABLE TRIGGER USER {kept};
                UPDATE {table} SET {self.assignments} WHERE {self.where};
                SET CONSTRAINTS ALL IMMEDIATE;
                SET CONSTRAINTS ALL DEFERRED;
                ALTER TABLE {table} ENABLE TRIGGER USER
            """)

    def describe(self) -> str:
        return f"Rewrite rows of {self.model_name}"
