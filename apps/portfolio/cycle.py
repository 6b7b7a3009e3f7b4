"""What is left to do on a trading day, and so whose turn it is."""

from decimal import Decimal

from django.db.models import BooleanField, Func, Q, QuerySet
from django.db.models.expressions import RawSQL

from apps.core.acting import acting_as
from apps.core.models.fields import Units
from apps.portfolio.limits import outgrown, priced, standing_assessments, stopped_versions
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
    """Those with no assessment, and those whose assessment no longer fits the limits."""
    waiting = Q(assessments=None) | Q(pk__in=outgrown(day))
    return list(day.proposals.filter(waiting).distinct().order_by("id"))


def to_approve(day: TradingDay) -> list[RiskAssessment]:
    approved = set(
        TradeApproval.objects.filter(proposal__day=day).values_list("assessment", flat=True)
    )
    return [
        a
        for a in standing_assessments(day).values()
        if a.decision in PERMITTING and a.pk not in approved
    ]


def to_order(day: TradingDay) -> list[tuple[TradeApproval, Decimal]]:
    """With the signed quantity that each has left."""
    approvals = TradeApproval.objects.filter(
        assessment__in=standing_assessments(day).values()
    ).annotate(left=Func("id", function="mc_left", output_field=Units()))
    can_fill = Func("id", "left", function="mc_can_fill", output_field=BooleanField())
    return [(each, each.left) for each in approvals.filter(can_fill).order_by("id") if each.left]


def open_orders(book: Portfolio) -> QuerySet[Order]:
    return Order.objects.filter(portfolio=book, status=Order.Status.SUBMITTED)


def unfounded_orders(book: Portfolio) -> QuerySet[Order]:
    """Open ones that a halt, a limit, a later assessment or the stopping of their version has
    overtaken, and those that would miss their approved position without such an order."""
    if open_halt(book):
        return open_orders(book)
    terms = ("id", "approval", "side", "quantity")
    is_founded = Func(*terms, function="mc_is_founded", output_field=BooleanField())
    is_over = Q(pk__in=RawSQL("SELECT mc_orders_over(%s)", [book.pk]))
    return open_orders(book).filter(is_over | ~Q(is_founded))


def cancel_unfounded_orders(book: Portfolio) -> None:
    with acting_as("runtime"):
        while unfounded_orders(book).update(status=Order.Status.CANCELLED):
            pass  # A later order may have counted on one of those.


def open_halt(book: Portfolio) -> Halt | None:
    return book.halts.filter(cleared_at=None).first()


def step_of(day: TradingDay) -> str:
    """Where a book's latest day stands, going by the record as it is now."""
    if open_halt(day.portfolio):
        return "HALTED"
    steps = {
        "TO_PROPOSE": to_propose,
        "TO_ASSESS": to_assess,
        "TO_APPROVE": to_approve,
        "TO_ORDER": to_order,
    }
    return next((name for name, left in steps.items() if left(day)), "DONE")


def move_on(book: Portfolio) -> None:
    day = book.today
    if day and day.status != TradingDay.Status.MISSED:
        with acting_as("runtime"):
            day.update(status=step_of(day))


def halt(book: Portfolio, reason: str, version_id: int | None = None) -> Halt:
    """As whoever is acting. Open orders are cancelled, and positions stay as they are."""
    halted = Halt.objects.create(portfolio=book, reason=reason, version_id=version_id)
    cancel_unfounded_orders(book)
    move_on(book)
    return halted
