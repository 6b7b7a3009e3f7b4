"""The ledger in words."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.db.models import Func, QuerySet, TextField

from apps.core.kinds import model_of
from apps.core.models import Event

VERBS = {"insert": "wrote", "update": "changed", "delete": "removed"}
PART_VERBS = {"insert": "added", "update": "changed", "delete": "removed"}


@dataclass(frozen=True)
class Entry:
    event: Event

    @property
    def words(self) -> str:
        label, _, operation = self.event.kind.rpartition(".")
        is_part = label != self.event.subject.kind
        verb = (PART_VERBS if is_part else VERBS)[operation]
        if (self.event.action, operation) == (Event.MIGRATE, "update"):
            verb = "upgraded"
        return f"{verb} {model_of(label)._meta.verbose_name}{' on' * is_part}"


def entries(events: Iterable[Event]) -> list[Entry]:
    return [Entry(event) for event in events]


def newest_first(events: QuerySet) -> QuerySet:
    status = Func("payload", function="mc_status", output_field=TextField())
    return events.select_related("actor", "subject").annotate(status=status).order_by("-seq")


def before_and_after(event: Event) -> list[tuple[str, Any, Any]]:
    """Each column of the row with its previous value and this one."""
    label, _, operation = event.kind.rpartition(".")
    row = event.row()
    if operation != "update":
        return [(k, v, None) if operation == "delete" else (k, None, v) for k, v in row.items()]
    earlier = event.subject.events.filter(seq__lt=event.seq, kind__startswith=f"{label}.")
    payloads = (each.row() for each in earlier.order_by("-seq").iterator())
    before: dict = next((each for each in payloads if each["id"] == row["id"]), {})
    return [(column, before.get(column), value) for column, value in row.items()]
