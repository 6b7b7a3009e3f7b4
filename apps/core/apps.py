from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class CoreConfig(AppConfig):
    name = "apps.core"
    verbose_name = "Kernel"

    def ready(self) -> None:
        from apps.core.database.triggers import kernel_triggers
        from apps.core.models.base import ledgered_models

        for model in ledgered_models():
            for trigger in kernel_triggers(model):
                trigger.register(model)  # type: ignore[arg-type]
        autodiscover_modules("roster", "actions", "queries")
