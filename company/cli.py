"""The entry point: find a database for the command, then hand over to Django."""

import io
import os
import re
import signal
import sys
from importlib.metadata import version
from pathlib import Path

from company import database, loading
from company.errors import CannotStart
from company.home import default_home

HELP = """usage: mission-control COMMAND [--help]

  demo            Build the demo company once, and serve it
  serve           Run a real company: web server and worker
  worker          Run jobs only
  login_link      Print a one-time sign-in link
  token           Issue a bearer token
  import_prices   Import price files
  import_archive  Import adapter records, agent transcripts or notes
  import_corpus   Import the trials of another organisation
  check_envelope  Check a provenance envelope
  calibrate       Measure how often verdicts are right, in seeded worlds
  show_iban       Print a payment profile's IBAN
  verify          Check the record
  anchor          Sign the ledger's head
  export_ledger   Write the ledger to a file
  backup          Write the company to one file
  restore         Restore a backup into an empty home
  adopt           Make this host's keys and storage the company's
  database_url    Print a connection URL
  migrate         Bring the database up to date
  bench           Measure a large company beside its peers
  test            Run the test suite

With no database:

  verify_export   Check an exported ledger, or a dossier
  mcp             Serve the agent's tools over stdio
  work            Run a command whenever the agent's inbox has something
  new_key         Make a signing key"""
BESIDE_AN_AGENT = {"mcp", "work", "new_key"}
FROM_ANY_HOST = {"adopt", "database_url", "verify"}
# On a mistyped home, these would vouch for an empty company, or back one up.
OF_WHAT_EXISTS = {"anchor", "backup", "export_ledger", "verify"}
OF_ANY_RELEASE = {"backup", "database_url"}
AS_OWNER = {"migrate", "makemigrations", "showmigrations", "sqlmigrate"}
COMMANDS = {*re.findall(r"^  (\w+)", HELP, re.MULTILINE), *AS_OWNER, "check", "shell", "dbshell"}


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        # nohup ignores SIGHUP on purpose.
        if stop != signal.SIGHUP or signal.getsignal(stop) != signal.SIG_IGN:
            signal.signal(stop, _interrupt)
    try:
        _dispatch(sys.argv[1] if sys.argv[1:] else "help", sys.argv[2:])
    except KeyboardInterrupt:
        sys.exit(130)
    except FileNotFoundError as error:
        sys.exit(f"There is no file {error.filename}." if error.filename else str(error))
    except (CannotStart, OSError) as error:
        sys.exit(str(error))


def _interrupt(*_: object) -> None:
    # Only the first signal interrupts: a second Ctrl-C must not cut the clean-up short.
    for stop in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(stop, signal.SIG_IGN)
    raise KeyboardInterrupt


def _dispatch(name: str, arguments: list[str]) -> None:
    if name in ("help", "--help", "-h"):
        return print(HELP)
    if name in ("version", "--version"):
        return print(version("mission-control"))
    if name not in COMMANDS:
        raise CannotStart(f"There is no command {name}. See `mission-control help`.")
    if name in BESIDE_AN_AGENT:
        from company.agent import commands

        return commands.main([name, *arguments])
    if name == "verify_export":
        from apps.audit.proof import command

        return command.main(arguments)
    if name == "test":
        os.chdir(Path(__file__).parent.parent)
        if not Path("tests/conftest.py").exists():
            raise CannotStart("The tests are in the checkout. Run `./run test` there.")
        parallel = (
            [] if arguments else ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal"]
        )
        os.execv(sys.executable, [sys.executable, "-m", "pytest", *parallel, *arguments])
    if name in ("demo", "bench") and not os.environ.get("MISSION_CONTROL_HOME"):
        os.environ["MISSION_CONTROL_HOME"] = str(default_home(f"mission-control-{name}"))
    os.environ["DJANGO_SETTINGS_MODULE"] = "company.settings"

    import django
    import psycopg
    from django import db
    from django.core.management import execute_from_command_line

    command_line = ["mission-control", name, *arguments]
    if name == "check_envelope" or {"-h", "--help"} & set(arguments):
        return execute_from_command_line(command_line)
    try:
        with database.available(may_create=name not in OF_WHAT_EXISTS):
            if name in AS_OWNER:
                database.become_owner()
            elif name not in ("check", "restore"):
                if database.unfinished_restore().exists():
                    raise CannotStart(
                        "A restore into this home did not finish. Restore into a new one."
                    )
                with loading.for_good():
                    django.setup()
                _make_ready(name)
            execute_from_command_line(command_line)
    except (db.OperationalError, psycopg.OperationalError) as error:
        raise CannotStart(f"The database (DATABASE_URL) cannot be used: {error}") from error


def _make_ready(name: str) -> None:
    from apps.core.database import schema
    from company import hosts

    # A company that cannot be upgraded can still be backed up, and reached with psql.
    if not (name in OF_ANY_RELEASE and schema.installed_fingerprint()):
        database.bring_schema_up_to_date()
    if name not in FROM_ANY_HOST:
        hosts.check()
