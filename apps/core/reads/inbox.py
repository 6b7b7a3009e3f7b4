"""Everything that waits for one principal. Each app registers the steps that it knows of."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime

from django.db.models import QuerySet, Value

from apps.core.models import Principal, Record
from apps.core.writes.actions import Action

Source = Callable[[Principal], QuerySet]


@dataclass(frozen=True)
class Step:
    action: Action
    text: str
    source: Source


@dataclass(frozen=True)
class Waiting:
    step: Step
    record: Record
    since: datetime

    @property
    def url(self) -> str:
        """The record's page, with the step's form already open."""
        return f"{self.record.get_absolute_url()}?do={self.step.action.name}"


_steps: list[Step] = []


def waits(action: Action, text: str) -> Callable[[Source], Source]:
    """Register `source(principal)`: the records that wait for them to take this action."""

    def register(source: Source) -> Source:
        _steps.append(Step(action, text, source))
        return source

    return register


def _query(principal: Principal) -> QuerySet | None:
    queries = [
        step.source(principal).order_by().values_list("updated_at", "id", Value(number))
        for number, step in enumerate(_steps)
        if step.action.within_reach_of(principal)
    ]
    return queries[0].union(*queries[1:], all=True) if queries else None


def count(principal: Principal) -> int:
    query = _query(principal)
    return 0 if query is None else query.count()


def inbox(principal: Principal, limit: int = 100) -> list[Waiting]:
    """Oldest first."""
    query = _query(principal)
    rows = [] if query is None else list(query.order_by("updated_at", "id")[:limit])
    records = Record.objects.in_bulk([record_id for _, record_id, _ in rows])
    return [Waiting(_steps[step], records[record_id], since) for since, record_id, step in rows]
