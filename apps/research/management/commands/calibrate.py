import json
import math
from typing import Any

from django.core.management import CommandError, CommandParser
from rich.console import Console
from rich.progress import track

from apps.core.management.base import Command as BaseCommand
from apps.research.engine.calibration import TRIALS


class Command(BaseCommand):
    help = (
        "Measure how often verdicts and objections are right, in seeded worlds. It writes nothing."
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--worlds", type=int, default=400)
        parser.add_argument("--first-seed", type=int, default=0)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, worlds: int, first_seed: int, **options: Any) -> None:
        if worlds < 1 or first_seed < 0:
            raise CommandError("--worlds is 1 or more, and --first-seed 0 or more.")
        rates, seeds = [], range(first_seed, first_seed + worlds)
        for name, trial in TRIALS.items():
            tried = track(seeds, name, console=Console(stderr=True), transient=True)
            answers = [answer for seed in tried if (answer := trial(seed)) is not None]
            rates.append({"name": name, "times": sum(answers), "worlds": len(answers)})
            if not options["json"]:
                self.stdout.write(f"{name} in {_share(sum(answers), len(answers))}")
        if options["json"]:
            self.stdout.write(json.dumps(rates))


def _share(times: int, worlds: int) -> str:
    rate = times / max(worlds, 1)
    error = math.sqrt(rate * (1 - rate) / max(worlds, 1))
    return f"{times} of {worlds} worlds: {rate:.1%} (standard error {error:.1%})"
