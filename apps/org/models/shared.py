from typing import Any

from django.db import models

from apps.core.database.rules import INSERT, Rule
from apps.core.models import Entity
from apps.core.models.fields import Money, choices

Priority = choices("Priority", "LOW NORMAL HIGH URGENT")
WORK_ITEMS = (
    "missions.task",
    "missions.project",
    "research.hypothesis",
    "strategy.strategyversion",
)


class Budgeted(Entity):
    """Unset is unlimited, and zero is zero. The missions app counts what is spent against it."""

    budget_money = Money("budget", null=True)
    budget_tokens = models.PositiveBigIntegerField("budget in tokens", null=True)

    when_empty = {"budget_money": "no limit", "budget_tokens": "no limit"}

    class Meta:
        abstract = True


def asked_of(function: str, column: str = "id", answer: Any = models.TextField) -> models.Func:
    """What one of this app's SQL functions says of a row."""
    return models.Func(models.F(column), function=function, output_field=answer())


def by_org_change(what: str, require: str, on: Any = INSERT, only_if: str = "true") -> Rule:
    return Rule(
        f"{what}_takes_an_org_change",
        on=on,
        only_if=only_if,
        require=require,
        code="NOT_DECIDED",
        message="This follows only from an org change that the board has approved. Propose one.",
    )


def as_approved(kind: str, change: str, **columns: str) -> str:
    """SQL: the row's change is being applied, and each of these columns is as that change has it."""
    same = " AND ".join(f"NEW.{own} = c.{theirs}" for own, theirs in columns.items())
    return f"SELECT mc_applying('{kind}', c.id) AND {same} FROM org_orgchange c WHERE c.id = NEW.{change}"
