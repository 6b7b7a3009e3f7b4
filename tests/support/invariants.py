"""Keeps docs/invariants.md true: a test that it names must really meet that rule's refusal.

`./run test -n2 --write-invariants` writes the page afresh from what the whole suite provokes.
"""

import inspect
import re
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import NamedTuple

import psycopg
import pytest

PAGE = Path(__file__).parents[2] / "docs" / "invariants.md"
LIST_STARTS = "<!-- The rest is written by `./run test -n2 --write-invariants`. -->"
ROW = re.compile(r"^\| .* \| \w+ `(\w+)` on `(\w+)` \| `(.+)` \|$", re.MULTILINE)


class Invariant(NamedTuple):
    app: str
    table: str
    name: str
    kind: str
    words: str
    # How PostgreSQL's error names it: a trigger's function, or a constraint.
    signature: str


@cache
def declared():
    from django.apps import apps

    from apps.core.database.rules import Lifecycle, Rule
    from apps.core.database.triggers import every_trigger
    from apps.core.models.base import ledgered_models
    from apps.core.models.fields import column_checks

    found = []

    def add(model, *facts):
        meta = model._meta.concrete_model._meta
        found.append(Invariant(str(meta.app_config.verbose_name), meta.db_table, *facts))

    for model, trigger in every_trigger():
        if isinstance(trigger, Rule | Lifecycle):
            moves = (
                f"Each {model._meta.verbose_name} starts and moves only as its lifecycle allows."
            )
            add(
                model,
                trigger.name,
                "trigger",
                getattr(trigger, "message", moves),
                trigger.get_pgid(model),
            )
    for model in ledgered_models():
        implied = {each.name for each in column_checks(model)}
        for each in (each for each in model._meta.constraints if each.name not in implied):
            add(model, each.name, "constraint", str(each.violation_error_message), each.name)
    order = [str(app.verbose_name) for app in apps.get_app_configs()]
    return sorted(found, key=lambda each: (order.index(each.app), each.table))


@cache
def documented():
    """The test that the page names for each table and rule."""
    return {(table, name): test for name, table, test in ROW.findall(PAGE.read_text())}


def pytest_addoption(parser):
    parser.addoption("--write-invariants", action="store_true", help="rewrite docs/invariants.md")


_met, _RAN = set(), pytest.StashKey()


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_call(item):
    item.stash[_RAN] = True
    _met.clear()  # What a fixture provoked is not the test's doing.


@pytest.fixture(autouse=True)
def refusals_met(request, monkeypatch):
    make = psycopg.IntegrityError.__init__

    def note(error, *arguments, **options):
        make(error, *arguments, **options)
        said = error.diag
        # The innermost trigger is the one that refused.
        _met.add(
            next(iter(re.findall(r"pgtrigger_\w+", said.context or "")), None)
            if said.sqlstate == "23000"
            else said.constraint_name
        )

    monkeypatch.setattr(psycopg.IntegrityError, "__init__", note)
    yield
    # Which side of a race is refused, and by what, is a matter of chance.
    if "together(" not in inspect.getsource(request.function):
        is_raw = bool({"sql", "owner", "connect"} & {*request.fixturenames})
        request.node.user_properties.append(("refusals", (sorted(filter(None, _met)), is_raw)))
    if not request.config.getoption("write_invariants") and request.node.stash.get(_RAN, False):
        test = request.node.nodeid.removeprefix("tests/")
        promised = {
            each for each in declared() if documented().get((each.table, each.name)) == test
        }
        assert not [each.name for each in promised if each.signature not in _met]


_met_by = defaultdict(list)


def pytest_runtest_logreport(report):
    signatures, is_raw = dict(report.user_properties).get("refusals", ((), False))
    for signature in signatures:
        _met_by[signature].append((not is_raw, report.nodeid.removeprefix("tests/")))


def pytest_sessionfinish(session):
    if session.config.getoption("write_invariants") and not hasattr(session.config, "workerinput"):
        PAGE.write_text(PAGE.read_text().partition(LIST_STARTS)[0] + "\n".join(_lines()) + "\n")


def _source(test):
    return (Path(__file__).parents[1] / test.partition("::")[0]).read_text()


def _lines():
    yield LIST_STARTS
    app = None
    for each in declared():
        if app != each.app:
            app = each.app
            yield from (
                "",
                f"## {app}",
                "",
                "| It refuses with | Enforced by | Test |",
                "|---|---|---|",
            )
        before = documented().get((each.table, each.name), "none")
        # Raw SQL first, then a file that names the rule, then the test that is listed already.
        met = [
            (through_actions, each.name not in _source(test), test != before, test)
            for through_actions, test in _met_by[each.signature]
        ]
        enforcer = f"{each.kind} `{each.name}` on `{each.table}`"
        yield f"| {each.words} | {enforcer} | `{min(met)[-1] if met else before}` |"
