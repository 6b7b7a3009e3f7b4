from collections.abc import Callable
from decimal import Decimal
from typing import Any

from django.db.models import QuerySet

from apps.core.acting import software
from apps.core.models import Entity, Principal
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.portfolio.actions import restraints, risk, trading
from apps.portfolio.models import (
    Allocation,
    Halt,
    Order,
    Portfolio,
    Position,
    PostTradeReport,
    TradeProposal,
    TradingDay,
)


def _days(status: str) -> Callable[[Principal], QuerySet[TradingDay]]:
    return lambda _: TradingDay.objects.filter(status=status)


waits(trading.propose_trades, "Propose the day's trades")(_days("TO_PROPOSE"))
waits(trading.approve_trades, "Approve the day's trades")(_days("TO_APPROVE"))
waits(trading.place_orders, "Place the day's orders")(_days("TO_ORDER"))
waits(risk.assess_trades, "Assess the day's trades")(_days("TO_ASSESS"))


@waits(restraints.clear_halt, "Look into the halt, then clear it")
def halts(_: Principal) -> QuerySet[Halt]:
    return Halt.objects.filter(cleared_at=None)


def chain_of(proposals: QuerySet[TradeProposal]) -> list[dict[str, Any]]:
    """Each with the assessment that stands, and the approval and orders that rest on that."""
    related = proposals.select_related("version").prefetch_related(
        "assessments__approval__orders__fill"
    )
    rows = []
    for proposal in related.order_by("id"):
        assessment = max(proposal.assessments.all(), key=lambda each: each.pk, default=None)
        approval = getattr(assessment, "approval", None)
        orders = list(approval.orders.all()) if approval else []
        rows.append(
            {"proposal": proposal, "assessment": assessment, "approval": approval, "orders": orders}
        )
    return rows


def _sizes(row: dict[str, Any]) -> dict[str, Any]:
    proposal, assessment, approval = row["proposal"], row["assessment"], row["approval"]
    return {
        "proposal": proposal.ref,
        "version": proposal.version.ref,
        "symbol": proposal.symbol,
        "desired_exposure": proposal.desired_exposure,
        "decision": assessment and assessment.decision,
        "allowed_exposure": assessment and assessment.allowed_exposure,
        "final_target": approval and approval.final_target,
        "orders": [each.ref for each in row["orders"]],
    }


@derived(TradingDay, shown=False)
def trades(day: TradingDay) -> list[dict[str, Any]]:
    return [_sizes(row) for row in chain_of(day.proposals.all())]


@derived(TradeProposal, shown=False)
def sizes(proposal: TradeProposal) -> dict[str, Any]:
    return _sizes(chain_of(TradeProposal.objects.filter(pk=proposal.pk))[0])


@derived(Portfolio, shown=False)
def latest_day(book: Portfolio) -> TradingDay | None:
    return book.today


@derived(Allocation, shown=False)
def weight_in_force(allocation: Allocation) -> Decimal:
    return Decimal(0) if ended_by(allocation) else allocation.weight


@derived(Allocation)
def ended_by(allocation: Allocation) -> Entity | None:
    """A later allocation, the stopping of its version or the closing of its desk."""
    later = allocation.portfolio.allocations.filter(
        version=allocation.version, pk__gt=allocation.pk
    )
    return later.order_by("id").first() or allocation.stopped_by


@derived(Order)
def broker(_: Order) -> Principal:
    """Every order goes to the one principal that may write a fill."""
    return software("broker")


derived(Position)(Position.average_price)
derived(PostTradeReport)(PostTradeReport.slippage_bps)
