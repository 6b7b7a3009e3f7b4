import json
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from apps.core.management.base import Command as BaseCommand
from apps.core.provenance import envelope


class Command(BaseCommand):
    help = "Check a provenance envelope, and print every reason that it is invalid."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="one envelope, or `cases` that each have one")
        parser.add_argument("--inbound", action="store_true", help="it comes from outside")

    def handle(self, *args: Any, file: Path, inbound: bool, **options: Any) -> None:
        try:
            document = json.loads(file.read_bytes())
        except (ValueError, RecursionError) as error:
            raise CommandError(f"{file} is not JSON: {error}.") from error
        cases = document.get("cases") if isinstance(document, dict) else None
        if not (cases and isinstance(cases, list) and all(isinstance(c, dict) for c in cases)):
            cases = [{"envelope": document}]
        reasons = [reason for case in cases for reason in _errors(case, inbound)]
        for reason in reasons:
            self.stdout.write(reason)
        if reasons:
            raise CommandError("The envelope is not valid.")
        legacy = any(envelope.is_legacy(case["envelope"]) for case in cases)
        self.stdout.write(f"Valid. {envelope.LEGACY_BANNER}" if legacy else "Valid.")


def _errors(case: dict[str, Any], inbound: bool) -> list[str]:
    found = envelope.errors(case.get("envelope"), inbound=inbound)
    if not found and isinstance(text := case.get("text"), str):
        stated = case["envelope"]["hashes"].get("content")
        if stated != envelope.digest(text.encode(errors="surrogatepass")):
            found.append("hashes.content is not the digest of its text.")
    return [f"{case['name']}: {reason}" if "name" in case else reason for reason in found]
