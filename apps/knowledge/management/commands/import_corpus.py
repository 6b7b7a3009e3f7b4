import json
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from apps.core.management.base import Command as BaseCommand
from apps.knowledge.actions.corpora import import_corpus

REPORTED = (
    "ref",
    "digest",
    "entries",
    "claimed_total",
    "documented_total",
    "unallocated",
    "unallocated_reason",
)


class Command(BaseCommand):
    help = "Import another organisation's trials from TOML or CSV, exactly as published."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", required=True, help="the corpus's name")
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, file: Path, name: str, **options: Any) -> None:
        corpus = import_corpus(
            "importer", name=name, file={"name": file.name, "content": file.read_bytes()}
        )
        if options["json"]:
            return self.stdout.write(json.dumps({key: getattr(corpus, key) for key in REPORTED}))
        self.stdout.write(
            f"{corpus.ref} is imported. Entries: {corpus.entries:,}. "
            f"Trials documented: {corpus.documented_total:,}."
        )
        if corpus.unallocated:
            reason = corpus.unallocated_reason or "The source gives no reason."
            self.stdout.write(
                f"Of {corpus.claimed_total:,} claimed, {corpus.unallocated:,} are unallocated. {reason}"
            )
