import json
import os
import sys
from collections.abc import Iterator
from typing import Any

import psycopg
from django.conf import settings
from django.core.management import CommandError, CommandParser
from django.db import connection
from rich.console import Console
from rich.table import Table

from apps.core import contained
from apps.core.management.base import Command as BaseCommand
from apps.core.models import Company
from company import demo
from company.bench import computing, large, peers, tracking, wide
from company.bench.figures import Figure
from company.database import owner_url
from company.postgres.cluster import APPLICATION, DATABASE, Cluster

PARTS = ("starting", "tracking", "grid", "chain", "importing", "searching")


class Command(BaseCommand):
    help = "Build a large company once, and measure it beside MLflow, vectorbt and others."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--only",
            action="append",
            choices=(*PARTS, "wide"),
            help="wide times every page and API read against the demo's, and is run only when named",
        )
        parser.add_argument("--scale", type=float, default=1, help="of the large company")

    def handle(self, *args: Any, only: list[str] | None, scale: float, **options: Any) -> None:
        self._build(scale)
        figures = [each.as_json() for part in only or PARTS for each in self._measure(part, scale)]
        if options["json"]:
            return self.stdout.write(json.dumps(figures, indent=2))
        table = Table("Work", "Ours", "Peer", "Unit", "Ratio", "Target", box=None)
        for each in figures:
            cells = (each[key] for key in ("name", "ours", "peer", "unit", "ratio", "target"))
            table.add_row(*(cell if isinstance(cell, str) else f"{cell:,g}" for cell in cells))
        Console(file=sys.stdout, markup=False, width=120).print(table)

    def _say(self, words: str) -> None:
        self.stderr.write(f"{words} ...", style_func=str)

    def _build(self, scale: float) -> None:
        marker, is_private = (
            settings.HOME / "bench",
            os.environ["DATABASE_URL"] == Cluster(settings.HOME).url(),
        )
        if not is_private or (Company.objects.exists() and not marker.exists()):
            raise CommandError(
                "The benchmark writes a million invented results, so it needs a home of its own. "
                "Unset MISSION_CONTROL_HOME and DATABASE_URL."
            )
        marker.touch()
        if not Company.objects.exists():
            self._say("Building the demo company")
            demo.build()
            contained.rest()
        connection.close()
        with psycopg.connect(owner_url(), dbname="postgres", autocommit=True) as admin:
            if not admin.execute(
                "SELECT FROM pg_database WHERE datname = %s", [wide.DEMO]
            ).rowcount:
                admin.execute(f"CREATE DATABASE {wide.DEMO} TEMPLATE {DATABASE}")
            admin.execute(f"REVOKE ALL ON DATABASE {wide.DEMO} FROM PUBLIC")
            admin.execute(f"GRANT CONNECT ON DATABASE {wide.DEMO} TO {APPLICATION}")
        large.grow(scale, self._say)

    def _measure(self, part: str, scale: float) -> Iterator[Figure]:
        self._say(f"Measuring {part}")
        if part in ("starting", "tracking"):
            peers.seed_mlflow(int(large.HYPOTHESES * scale))
            return getattr(tracking, part)()
        if part == "wide":
            return wide.wide()
        return computing.importing(scale) if part == "importing" else getattr(computing, part)()
