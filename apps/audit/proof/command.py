"""`verify_export`, which needs no database and no home."""

import argparse
import sys
from pathlib import Path

from apps.audit.proof import dossier, export, statements

MOST_NAMED = 100


def main(arguments: list[str]) -> None:
    parser = argparse.ArgumentParser("verify_export", description="Check an exported ledger.")
    parser.add_argument("export", type=Path)
    parser.add_argument(
        "--anchor", type=Path, action="append", default=[], help="a file of anchors that you kept"
    )
    parser.add_argument("--public-key", help="the anchor key's thumbprint")
    parser.add_argument("--dossier", type=Path, help="also check this dossier against the ledger")
    given = parser.parse_args(arguments)
    if not (given.anchor or given.public_key):
        parser.error("Give --anchor or --public-key. An export cannot vouch for itself.")
    try:
        _verify(given)
    except statements.Unreadable as error:
        sys.exit(str(error))


def _verify(given: argparse.Namespace) -> None:
    kept = [anchor for path in given.anchor for anchor in statements.anchors_in(path)]
    with given.export.open(encoding="utf-8-sig", errors="replace") as text:
        check = export.Check(text, kept, given.public_key)
        if given.dossier:
            check.unmet = dossier.quoted_events(given.dossier.read_bytes(), check.keys)
        count = 0
        for count, fault in enumerate(check.faults(), 1):
            if count <= MOST_NAMED:
                print(fault)
    if count:
        sys.exit(f"The export does not verify. Faults found: {count}.")
    witness = check.witness
    print(
        f"The export is consistent: {witness.seq:,} events, {check.withheld:,} payloads withheld."
    )
    print(*witness.gaps(), witness.assurance(kept), sep="\n")
    if given.dossier:
        print("The dossier is as it was signed, and each event that it quotes is in this ledger.")
