"""What has been spent against a budget. The database's `mc_spend` does the adding."""

from collections import defaultdict
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from apps.core.database.lookup import prepared
from apps.core.models import Principal, Record
from apps.core.reads.cells import dollars
from apps.missions.models import Claim, MeetingCost, Mission, PaymentProfile, Project
from apps.org.models import Meeting, Turn
from apps.org.models.shared import Budgeted


@dataclass(frozen=True)
class Gauge:
    unit: str
    budget: Decimal | int | None
    reported: Decimal
    # Reported, plus what was reserved for work that ended without a report.
    charged: Decimal
    reserved: Decimal
    # How many claims and turns ended without saying what they cost.
    unreported: int
    # The part of the charge that is for leases taken away, whose reports are still to come.
    pending: Decimal

    @property
    def overrun(self) -> Decimal:
        return (
            max(self.charged - self.budget, Decimal(0)) if self.budget is not None else Decimal(0)
        )

    @property
    def assumed(self) -> Decimal:
        return self.charged - self.reported

    @property
    def is_spent(self) -> bool:
        return self.budget is not None and self.charged - self.pending >= self.budget

    @property
    def shown(self) -> dict[str, str]:
        """In words. Of the optional amounts, only those that are not zero."""
        optional = {"reserved": self.reserved, "overrun": self.overrun, "assumed": self.assumed}
        amounts = {
            "budget": self.budget,
            "reported": self.reported,
            "charged": self.charged,
            **{k: v for k, v in optional.items() if v},
        }
        return {
            name: self._in_words(Decimal(value))
            for name, value in amounts.items()
            if value is not None
        }

    def _in_words(self, amount: Decimal) -> str:
        return dollars(amount) if self.unit == "money" else f"{amount:,.0f} tokens"

    @property
    def widths(self) -> dict[str, str]:
        """As percentages of a bar that holds both the budget and everything counted against it."""
        whole = max(self.budget or 0, self.charged + self.reserved) or 1
        ends = {
            "charged": self.charged,
            "reserved": self.charged + self.reserved,
            "budget": self.budget or 0,
        }
        return {name: f"{100 * end / whole:.1f}%" for name, end in ends.items()}


class Spend(NamedTuple):
    money: Gauge
    tokens: Gauge


def spend_of(scope: Budgeted) -> Spend:
    [row] = prepared("SELECT * FROM mc_spend(%s::bigint)", [scope.pk])
    money = Gauge("money", scope.budget_money, *row[:5])
    return Spend(money, Gauge("tokens", scope.budget_tokens, *row[5:]))


def cannot_pay(meeting: Budgeted, speaker: Principal) -> list[Record]:
    """The records whose budgets have nothing left for this speaker's turn."""
    found = prepared("SELECT mc_cannot_pay(%s::bigint, %s::bigint)", [meeting.pk, speaker.pk])
    return list(Record.objects.filter(pk__in=[pk for (pk,) in found]).order_by("id"))


def payers(meeting: Meeting | None) -> tuple[Mission | None, Project | None]:
    about = meeting and meeting.about_id
    found = dict(prepared("SELECT is_mission, id FROM mc_payers(%s::bigint)", [about]))
    return (
        Mission.objects.get(pk=found[True]) if True in found else None,
        Project.objects.get(pk=found[False]) if False in found else None,
    )


class Cost(NamedTuple):
    money: Decimal | None
    tokens: int | None
    unreported: int


def of_the_company() -> dict[str, Cost]:
    """What agents have reported, for their tasks and for their turns in meetings."""
    ended = Claim.objects.exclude(outcome="")
    # The turns that `mc_spend` charges: a person's only if it reports a cost.
    spoken = Turn.objects.filter(Q(created_by__kind="AGENT") | ~Q(money=None, tokens=None))
    tasks, meetings = _cost(ended), _total(_cost(spoken), _cost(MeetingCost.objects.all()))
    return {"tasks": tasks, "meetings": meetings, "whole": _total(tasks, meetings)}


def _total(*parts: Cost) -> Cost:
    money, tokens, unreported = (
        [each for each in column if each is not None] for column in zip(*parts, strict=True)
    )
    return Cost(
        Decimal(sum(money)) if money else None, sum(tokens) if tokens else None, sum(unreported)
    )


def _cost(rows: QuerySet) -> Cost:
    unreported = Count("id", filter=Q(money=None))
    sums = rows.aggregate(Sum("money"), Sum("tokens"), unreported=unreported)
    return Cost(sums["money__sum"], sums["tokens__sum"], sums["unreported"])


def monthly(reader: Principal) -> list[tuple[str, Decimal]]:
    """Recurring costs, by currency."""
    totals: dict[str, Decimal] = defaultdict(Decimal)
    for each in PaymentProfile.visible_to(reader).filter(status="ACTIVE"):
        totals[each.currency] += each.monthly
    return sorted(totals.items())
