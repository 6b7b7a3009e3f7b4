"""What is left to do on a trading day, and so whose turn it is."""

from decimal import Decimal

from django.db.models import BooleanField, Func, Q, QuerySet, Sum

from apps.core.acting import acting_as
from apps.portfolio.limits import priced, standing_assessments, stopped_versions
from apps.portfolio.models import (
    Halt,
    Order,
    Portfolio,
    RiskAssessment,
    TradeApproval,
    TradeProposal,
    TradingDay,
)
from apps.portfolio.models.chain import PERMITTING


def to_propose(day: TradingDay) -> list[tuple[int, str]]:
    """Each version and symbol that has a target, or a position or order that no target keeps."""
    book, wanted = day.portfolio, set()
    held = {
        *book.positions.exclude(quantity=0).values_list("version", "symbol"),
        *open_orders(book).values_list("proposal__version", "symbol"),
    }
    stopped = stopped_versions(day)
    for sleeve in day.sleeves.select_related("targets"):
        is_closing = not sleeve.weight or sleeve.version_id in stopped
        if is_closing or sleeve.targets:
            wanted |= {(version, s) for version, s in held if version == sleeve.version_id}
        if sleeve.targets and not is_closing:
            wanted |= {(sleeve.version_id, symbol) for symbol in sleeve.targets.weights}
    return sorted((wanted & priced(day)) - set(day.proposals.values_list("version", "symbol")))


def to_assess(day: TradingDay) -> list[TradeProposal]:
    return list(day.proposals.filter(assessments=None).order_by("id"))


def to_approve(day: TradingDay) -> list[RiskAssessment]:
    approved = set(
        TradeApproval.objects.filter(proposal__day=day).values_list("assessment", flat=True)
    )
    return [
        a
        for a in standing_assessments(day).values()
        if a.decision in PERMITTING and a.pk not in approved
    ]


def _can_fill(approval: str) -> Func:
    return Func(approval, "quantity", function="mc_can_fill", output_field=BooleanField())


def to_order(day: TradingDay) -> list[tuple[TradeApproval, Decimal]]:
    """With the quantity that each has left."""
    placed = Sum("orders__quantity", filter=~Q(orders__status="CANCELLED"), default=0)
    approvals = TradeApproval.objects.filter(
        _can_fill("id"), assessment__in=standing_assessments(day).values()
    )
    left = (
        (each, abs(each.quantity) - each.placed)
        for each in approvals.annotate(placed=placed).order_by("id")
    )
    return [(approval, quantity) for approval, quantity in left if quantity > 0]


def open_orders(book: Portfolio) -> QuerySet[Order]:
    return Order.objects.filter(portfolio=book, status=Order.Status.SUBMITTED)


def unfounded_orders(book: Portfolio) -> QuerySet[Order]:
    """Open ones that a halt, a later assessment or the stopping of their version has overtaken."""
    orders = open_orders(book)
    return orders if open_halt(book) else orders.exclude(_can_fill("approval"))


def cancel_unfounded_orders(book: Portfolio) -> None:
    with acting_as("runtime"):
        unfounded_orders(book).update(status=Order.Status.CANCELLED)


def open_halt(book: Portfolio) -> Halt | None:
    return book.halts.filter(cleared_at=None).first()


def move_on(book: Portfolio) -> None:
    day = book.today
    if day is None or day.status == TradingDay.Status.MISSED:
        return
    steps = {
        "TO_PROPOSE": to_propose,
        "TO_ASSESS": to_assess,
        "TO_APPROVE": to_approve,
        "TO_ORDER": to_order,
    }
    status = (
        "HALTED"
        if open_halt(book)
        else next((name for name, left in steps.items() if left(day)), "DONE")
    )
    with acting_as("runtime"):
        day.update(status=status)


def halt(book: Portfolio, reason: str) -> Halt:
    """As whoever is acting. Open orders are cancelled, and positions stay as they are."""
    halted = Halt.objects.create(portfolio=book, reason=reason)
    cancel_unfounded_orders(book)
    move_on(book)
    return halted
