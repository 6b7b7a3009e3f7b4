from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.core.management.commands import migrate
from django.db import connection
from django.db.migrations.loader import MigrationLoader

from apps.core.database import schema
from company import backups


class Command(migrate.Command):
    help = "Bring tables, rules, privileges and the roster up to date. Runs as the database owner."

    def handle(self, *args: Any, **options: Any) -> None:
        with connection.cursor() as cursor:
            # Held until the process ends, so two commands starting at once migrate in turn.
            cursor.execute("SELECT pg_advisory_lock(hashtext('mission control: migrate'))")
            cursor.execute(
                "SELECT pg_has_role(%s, current_user, 'MEMBER')", [settings.APPLICATION_ROLE]
            )
            if cursor.fetchone()[0]:
                raise CommandError(
                    "DATABASE_URL logs in with the owner's powers, so no rule would bind it. "
                    "Give the application a role of its own."
                )
        loader = MigrationLoader(connection)
        if loader.applied_migrations.keys() - loader.disk_migrations.keys():
            raise CommandError("A newer Mission Control made this database. Upgrade to open it.")
        is_trial = options["plan"] or options["check_unapplied"]
        is_upgrade = loader.disk_migrations.keys() - loader.applied_migrations.keys()
        if is_upgrade and ("core", "0001_initial") in loader.applied_migrations and not is_trial:
            self.stderr.write(f"Backed up to {backups.make_routine('upgrade')}", style_func=str)
        super().handle(*args, **options)
        if not is_trial:
            schema.install(settings.APPLICATION_ROLE)
