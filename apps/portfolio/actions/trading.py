"""The day's three steps in Trading Operations, each one action for a whole book."""

from collections.abc import Callable
from decimal import ROUND_DOWN, Decimal
from typing import Annotated

from pydantic import Field

from apps.core.models import Principal
from apps.core.refusals import Refused
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input
from apps.portfolio import cycle
from apps.portfolio.limits import SMALLEST_SHARE, stopped_versions
from apps.portfolio.models import Order, TradeApproval, TradeProposal, TradingDay


class OfDay(Input):
    day: TradingDay


def at_step(day: TradingDay, left_to_do: Callable[[TradingDay], list], verb: str) -> list:
    if day != day.portfolio.lock().today:
        message = "Newer prices have come, so that day is over. Work on the book's latest day."
        raise Refused("DAY_IS_OVER", "cycle_is_in_order", message)
    if not (left := left_to_do(day)):
        waiting = f" It waits for {words}." if (words := day.lock().waits_for()) else ""
        raise Refused(
            "WRONG_STATE", "cycle_is_in_order", f"This day has nothing to {verb}.{waiting}"
        )
    return left


def _while(status: str) -> Callable[[Principal, TradingDay], bool]:
    return lambda _, day: day.status == status


@action(
    "Propose the trades",
    needs="portfolio.TradeProposal:add",
    on="day",
    offered=_while("TO_PROPOSE"),
)
def propose_trades(actor: Principal, data: OfDay) -> TradingDay:
    """Turn the day's targets into proposals. Each one's size is its target times its allocation."""
    wanted = at_step(data.day, cycle.to_propose, "propose")
    TradeProposal.objects.bulk_create(
        TradeProposal(day=data.day, version_id=v, symbol=s) for v, s in wanted
    )
    cycle.move_on(data.day.portfolio)
    return data.day


class ApproveTrades(OfDay):
    share: Annotated[Decimal, Field(ge=0, le=1, decimal_places=8)] = Decimal(1)
    """How much of each allowed size to take, from 0 to 1."""


@action(
    "Approve the trades",
    needs="portfolio.TradeApproval:add",
    on="day",
    offered=_while("TO_APPROVE"),
)
def approve_trades(actor: Principal, data: ApproveTrades) -> TradingDay:
    """Approve every trade of the day that Risk has allowed or shrunk. Those of a version that has
    since been suspended or retired close its positions."""
    assessments, stopped = (
        at_step(data.day, cycle.to_approve, "approve"),
        stopped_versions(data.day),
    )
    TradeApproval.objects.bulk_create(
        TradeApproval(
            proposal_id=each.proposal_id,
            assessment=each,
            final_target=0
            if each.proposal.version_id in stopped
            else (each.allowed_exposure * data.share).quantize(SMALLEST_SHARE, ROUND_DOWN),
        )
        for each in assessments
    )
    cycle.move_on(data.day.portfolio)
    return data.day


@action("Place the orders", needs="portfolio.Order:add", on="day", offered=_while("TO_ORDER"))
def place_orders(actor: Principal, data: OfDay) -> TradingDay:
    """Send each approved trade to the paper broker, which fills it at the next bar's close."""
    Order.objects.bulk_create(
        Order(approval=approval, side="BUY" if units > 0 else "SELL", quantity=abs(units))
        for approval, units in at_step(data.day, cycle.to_order, "order")
    )
    cycle.move_on(data.day.portfolio)
    return data.day
