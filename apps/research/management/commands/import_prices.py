import json
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from apps.core.acting import software
from apps.core.management.base import Command as BaseCommand
from apps.org.models import Desk
from apps.research.actions.data import default_name
from apps.research.importer import import_prices, plan_import
from apps.research.prices import AS_FLAGS, Unreadable
from apps.research.prices.reader import ENDINGS, Hints, read_files


class Command(BaseCommand):
    help = "Import price files, or folders of them, as one dataset of a desk."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="PATH")
        parser.add_argument("--desk", required=True, help=", ".join(Desk.Code.values))
        parser.add_argument("--dataset", help="its name; an existing one gets its next version")
        parser.add_argument("--symbol", help="the name of a file's one series")
        parser.add_argument("--dates", choices=["day-first", "month-first"])
        parser.add_argument("--decimal", choices=["point", "comma"])
        parser.add_argument("--dry-run", action="store_true", help="read it, but store nothing")
        parser.add_argument("--json", action="store_true")

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except Unreadable as problem:
            said = str(problem)
            for option, flag in AS_FLAGS.items():
                said = said.replace(option, flag)
            raise CommandError(said) from problem

    def handle(self, *args: Any, paths: list[Path], **options: Any) -> None:
        desk = Desk.find(software("importer"), options["desk"])
        if desk is None:
            raise CommandError(f"--desk is one of {', '.join(Desk.Code.values)}.")
        dates, decimal = (
            options[name] and options[name].upper().replace("-", "_")
            for name in ("dates", "decimal")
        )
        files = [(file.name, file.read_bytes()) for path in paths for file in _files(path)]
        prices = read_files(files, Hints(options["symbol"], dates, decimal))
        summary, result = prices.summary(), "Nothing was stored."
        name = options["dataset"] or default_name(paths[0].resolve().name)
        if options["dry_run"]:
            plan_import(desk, name, prices)  # It refuses whatever the import would.
        else:
            dataset, warnings = import_prices(desk, name, prices)
            summary.update(dataset=dataset.ref, warnings=warnings or prices.warnings)
            verb = "Nothing new for" if warnings is None else "Stored as"
            result = f"{verb} {dataset.ref} ({dataset})."
        if options["json"]:
            return self.stdout.write(json.dumps(summary))
        self.stdout.write(
            f"Read {summary['rows']:,} bars of {', '.join(summary['symbols'][:10])}, "
            f"{summary['first']} to {summary['last']}. {result}"
        )
        for warning in summary["warnings"]:
            self.stdout.write(warning)


def _files(path: Path) -> list[Path]:
    if not path.exists():
        raise CommandError(f"There is no {path}.")
    if not path.is_dir():
        return [path]
    files = [
        f
        for f in sorted(path.iterdir())
        if f.suffix.lower()[1:] in ENDINGS and f.name[0] not in ".~"
    ]
    if not files:
        raise CommandError(f"{path} holds no {', '.join(sorted(ENDINGS))} file.")
    return files
