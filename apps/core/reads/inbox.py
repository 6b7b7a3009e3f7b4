"""Everything that waits for one principal. Each app registers the steps that it knows of."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db import connection
from django.db.models import QuerySet, Value

from apps.core.database.lookup import prepared
from apps.core.models import Principal, Record
from apps.core.writes.actions import Action

LONGEST = 100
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


@lru_cache(256)
def _sql(database: str, principal: Principal, rights: frozenset[str]) -> str:
    """Built once for each principal, so a source reads the time with Now(), not from Python."""
    first, *rest = [
        step.source(principal).order_by().values_list("updated_at", "id", Value(number))
        for number, step in enumerate(_steps)
        if step.action.codename in rights
    ]
    union = first.union(*rest, all=True).order_by("updated_at", "id")
    # With its values written in, so that it is planned once. Planning takes longer than running it.
    return connection.ops.compose_sql(*union[:LONGEST].query.sql_with_params())  # type: ignore[attr-defined]


def _without_refused(principal: Principal, rows: list[Any]) -> list[Any]:
    """A step that its action would refuse waits for someone else, or for later."""
    refused = set()
    for number in {step for *_, step in rows if _steps[step].action.requires}:
        action, model = _steps[number].action, _steps[number].source(principal).model
        for entity in model.objects.filter(pk__in=[pk for _, pk, step in rows if step == number]):
            if action.applies_to(entity) and action.refusal_on(principal, entity):
                refused.add((entity.pk, number))
    return [row for row in rows if tuple(row[1:]) not in refused]


class Inbox:
    """Oldest first. Its size and its items come from one query, so they cannot disagree."""

    def __init__(self, principal: Principal) -> None:
        self.rows: list[Any] = []
        self.is_cut = False
        if any(step.action.within_reach_of(principal) for step in _steps):
            database = connection.settings_dict["NAME"]
            found = prepared(_sql(database, principal, principal.rights), None)
            self.is_cut = len(found) == LONGEST
            self.rows = _without_refused(principal, found)

    @classmethod
    def of(cls, request: Any) -> Inbox:
        if not hasattr(request, "inbox"):
            request.inbox = cls(request.user)
        return request.inbox

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def shown_count(self) -> str:
        return f"{len(self) or ''}{'+' * self.is_cut}"

    def __iter__(self) -> Iterator[Waiting]:
        records = Record.objects.in_bulk([record_id for _, record_id, _ in self.rows])
        return (Waiting(_steps[step], records[pk], since) for since, pk, step in self.rows)
