"""The day's three steps in Trading Operations, each one action for a whole book."""

from decimal import ROUND_DOWN, Decimal
from typing import Annotated, Any

from pydantic import Field

from apps.core.models import Principal
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action
from apps.core.writes.conditions import Condition, passes
from apps.core.writes.forms import Percent
from apps.core.writes.inputs import Flag, Input
from apps.portfolio import cycle
from apps.portfolio.limits import SMALLEST_SHARE
from apps.portfolio.models import Order, RiskAssessment, TradeApproval, TradeProposal, TradingDay
from apps.portfolio.models.books import STEPS

IS_THE_LATEST = passes(
    TradeProposal,
    "proposal_is_for_the_latest_day",
    adding=lambda _, day: {"portfolio_id": day.portfolio_id, "day_id": day.pk},
)


class OfDay(Input):
    day: TradingDay


def lock_day(_: Principal, day: TradingDay) -> None:
    day.portfolio.lock_with_versions()
    day.lock()


def at_step(step: str) -> list[Condition]:
    def is_its_turn(_: Principal, day: TradingDay) -> Refused | None:
        if (now := cycle.step_of(day)) == step:
            return None
        waiting = f" It waits for {STEPS[now]}." if now in STEPS else ""
        message = f"This day has nothing to {step.removeprefix('TO_').lower()} now.{waiting}"
        return Refused("HALTED" if now == "HALTED" else "WRONG_STATE", "cycle_is_in_order", message)

    return [IS_THE_LATEST, is_its_turn]


@action(
    "Propose the trades",
    needs="portfolio.TradeProposal:add",
    on="day",
    requires=at_step("TO_PROPOSE"),
    lock=lock_day,
)
def propose_trades(actor: Principal, data: OfDay) -> TradingDay:
    """Turn the day's targets into proposals. Each one's size is its target times its allocation."""
    wanted = cycle.to_propose(data.day)
    TradeProposal.objects.bulk_create(
        TradeProposal(day=data.day, version_id=v, symbol=s) for v, s in wanted
    )
    cycle.move_on(data.day.portfolio)
    return data.day


class ApproveTrades(OfDay):
    share: Annotated[Decimal, Field(ge=0, le=1, decimal_places=8), Percent()] = Decimal(1)
    """How much of each allowed position to hold. It scales the position and not the trade, so a
    small share sells most of what the book holds."""
    close_positions: Annotated[Flag, Field(title="Close every position in these trades")] = False
    """Confirms a share of 0."""

    folded = "close_positions"

    @classmethod
    def relies_on(cls, day: TradingDay) -> dict[str, Any]:
        assessments = RiskAssessment.objects.filter(proposal__day=day).order_by("id")
        return {"latest_assessment": assessments.values_list("ref", flat=True).last()}


@action(
    "Approve the trades",
    needs="portfolio.TradeApproval:add",
    on="day",
    requires=at_step("TO_APPROVE"),
    lock=lock_day,
)
def approve_trades(actor: Principal, data: ApproveTrades) -> TradingDay:
    """Approve every trade of the day that Risk has allowed or shrunk."""
    if data.close_positions and data.share:
        raise Invalid({"share": "To close the positions, give a share of 0."})
    if not (data.share or data.close_positions):
        problem = "A share of 0 closes the positions. Confirm that, or leave the day unapproved."
        raise Invalid({"close_positions": problem})
    TradeApproval.objects.bulk_create(
        TradeApproval(
            proposal_id=each.proposal_id,
            assessment=each,
            final_target=(each.allowed_exposure * data.share).quantize(SMALLEST_SHARE, ROUND_DOWN),
        )
        for each in cycle.to_approve(data.day)
    )
    cycle.move_on(data.day.portfolio)
    return data.day


@action(
    "Place the orders",
    needs="portfolio.Order:add",
    on="day",
    requires=at_step("TO_ORDER"),
    lock=lock_day,
)
def place_orders(actor: Principal, data: OfDay) -> TradingDay:
    """Send each approved trade to the paper broker, which fills it at the next bar's close."""
    Order.objects.bulk_create(
        Order(approval=approval, side="BUY" if units > 0 else "SELL", quantity=abs(units))
        for approval, units in cycle.to_order(data.day)
    )
    cycle.move_on(data.day.portfolio)
    return data.day
