"""An operator lets the company's own programs report runs."""

from datetime import timedelta

from apps.core.acting import acting_as
from apps.core.actions.credentials import Days, new_token
from apps.core.actions.people import Username, hold_exactly
from apps.core.charters import SOFTWARE
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import when
from apps.core.writes.inputs import Input, Line
from apps.org.actions.inputs import Engine


class RegisterEngine(Input):
    name: Line
    username: Username
    """Letters, digits, dots and dashes."""
    days: Days = 365


@action("Register an engine", needs="core.Principal:add")
def register_engine(actor: Principal, data: RegisterEngine) -> Outcome:
    """Add a backtester of your own, and get its token. What it reports is taken as fact, so keep
    the token from every agent."""
    if Principal.objects.filter(username=data.username).exists():
        raise Invalid({"username": f"“{data.username}” is taken. An engine is nothing else."})
    with acting_as("runtime"):
        engine = Principal.objects.create(
            username=data.username, name=data.name, kind=Principal.Kind.SOFTWARE
        )
        hold_exactly(engine, "software:", ["software:Engine"])
    return new_token(engine, timedelta(days=data.days))


def _is_outside_engine(_: Principal, engine: Principal) -> bool:
    return engine.is_active and engine.kind == "SOFTWARE" and engine.username not in SOFTWARE


class RetireEngine(Input):
    engine: Engine


@action(
    "Retire this engine",
    needs="core.Principal:activate",
    on="engine",
    requires=[when(_is_outside_engine, "Name an active engine that an operator registered.")],
)
def retire_engine(actor: Principal, data: RetireEngine) -> Principal:
    """End an outside engine's access. Its unfinished experiments come to you to retry."""
    with acting_as("runtime"):
        return data.engine.update(is_active=False)
