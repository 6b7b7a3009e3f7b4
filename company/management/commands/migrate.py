from functools import partial
from typing import Any

from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.core.management.commands import migrate
from django.db import connection

from company import upgrade
from company.errors import CannotStart


class Command(migrate.Command):
    help = (
        "Verify and back up the record, then bring tables, rules, privileges and the roster up to "
        "date. Runs as the database owner."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--despite-faults",
            action="store_true",
            help="upgrade a record that does not verify; what is damaged stays named by verify",
        )

    def handle(self, *args: Any, despite_faults: bool, **options: Any) -> None:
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
        apply = partial(super().handle, *args, **options)
        if options["plan"] or options["check_unapplied"]:
            apply()
            return
        try:
            say = partial(self.stderr.write, style_func=str)
            upgrade.run(apply, say, despite_faults=despite_faults)
        except CannotStart, CommandError:
            raise
        except Exception as error:  # A migration can raise anything.
            raise CommandError(
                f"The migration failed, and the company is as it was. {type(error).__name__}: {error}"
            ) from error
