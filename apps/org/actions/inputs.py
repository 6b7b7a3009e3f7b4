"""Inputs and conditions that several actions share."""

from typing import Annotated, Any

from pydantic import Field

from apps.core.models import Principal
from apps.core.writes.conditions import may_change
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Dollars, Input, Line, Tokens

AT_WORK = Menu(kind__in=("AGENT", "HUMAN"), is_active=True)
Colleague = Annotated[Principal, AT_WORK]
Colleagues = Annotated[list[Principal], AT_WORK, Field(max_length=100)]
Engine = Annotated[Principal, Menu(groups__name="software:Engine", is_active=True)]
Claims = Annotated[list[Line], Field(max_length=20)]
IS_NOT_RETIRED = may_change("retired_agent_stays_as_it_was", to=lambda *_: {})


class Budget(Input):
    budget_money: Annotated[Dollars | None, Field(title="Budget in dollars")] = None
    """Unset is unlimited, and zero is zero."""
    budget_tokens: Annotated[Tokens | None, Field(title="Budget in tokens")] = None

    def budget(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in Budget.model_fields}


class NewBudget(Budget):
    @classmethod
    def current(cls, subject: Any) -> dict[str, Any]:
        return {name: getattr(subject, name) for name in Budget.model_fields}


class Cost(Input):
    money: Annotated[Dollars | None, Field(title="Cost in dollars")] = None
    """What this cost you. Leave it out if you do not know; it is then unknown, not zero."""
    tokens: Tokens | None = None
