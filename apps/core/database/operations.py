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
