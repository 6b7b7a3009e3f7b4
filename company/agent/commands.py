"""The commands that run beside an agent. They use the API, and neither Django nor the database."""

import argparse
import json
import os
from pathlib import Path

from apps.core import keys
from company.client import Client, Problem
from company.errors import CannotStart

CREDENTIALS = "It reads MISSION_CONTROL_URL, and MISSION_CONTROL_TOKEN or MISSION_CONTROL_KEY."


def main(arguments: list[str]) -> None:
    options = _parser().parse_args(arguments)
    if options.name == "new_key":
        return _new_key(options.file)
    try:
        client = Client()
    except ValueError as error:
        raise CannotStart(f"{error}.") from error
    try:
        with client:
            if options.name == "mcp":
                from company.agent.tools import serve

                serve(client)
            else:
                from company.agent.work import Shift

                Shift(client, options.command, options.timeout, options.poll).run(once=options.once)
    except Problem as problem:
        raise CannotStart(str(problem)) from problem


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="mission-control")
    commands = parser.add_subparsers(dest="name")
    commands.add_parser("mcp", description=f"Serve this agent's tools over stdio. {CREDENTIALS}")
    work = commands.add_parser(
        "work", description=f"Run COMMAND whenever this agent's inbox has something. {CREDENTIALS}"
    )
    work.add_argument("--timeout", type=_seconds, default=1800, help="seconds for one run (1800)")
    work.add_argument("--poll", type=_seconds, default=5, help="seconds between looks (5)")
    work.add_argument("--once", action="store_true", help="look once, run if needed, and exit")
    work.add_argument("command", nargs="+", metavar="-- COMMAND")
    new_key = commands.add_parser(
        "new_key", description="Write a new private key to FILE, and print its public half."
    )
    new_key.add_argument("file", type=Path, metavar="FILE")
    return parser


def _seconds(text: str) -> float:
    if not 0 < float(text) < 10**7:
        raise argparse.ArgumentTypeError("give a number of seconds above zero")
    return float(text)


def _new_key(file: Path) -> None:
    key = keys.generate()
    try:
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as private:
            private.write(key.as_pem(private=True))
    except FileExistsError:
        raise CannotStart(f"{file} exists, and a key is never overwritten.") from None
    print(json.dumps(key.as_dict(private=False)))
