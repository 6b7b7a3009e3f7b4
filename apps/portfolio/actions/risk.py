"""Risk's word on each trade, its limits, and halts."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from apps.core.kinds import kind_of
from apps.core.models import Principal, Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input, Prose
from apps.portfolio import cycle, limits
from apps.portfolio.actions.trading import OfDay, at_step
from apps.portfolio.models import (
    Halt,
    Portfolio,
    RiskAssessment,
    RiskLimit,
    TradeProposal,
    TradingDay,
)
from apps.portfolio.models.chain import PERMITTING
from apps.portfolio.models.risk import LIMITED

Multiple = Annotated[Decimal | None, Field(ge=0, le=100, decimal_places=8)]
ASSESS = "portfolio.RiskAssessment:add"


def _can_assess(actor: Principal, day: TradingDay) -> bool:
    return day.status == "TO_ASSESS" and not day.proposals.filter(created_by=actor).exists()


class AssessTrades(OfDay):
    reason: Prose = "Checked against the limits."


@action("Assess the trades", needs=ASSESS, on="day", offered=_can_assess)
def assess_trades(actor: Principal, data: AssessTrades) -> TradingDay:
    """Allow every trade of the day that you have not assessed yet, shrunk where a limit requires it.
    To veto or cut one, assess that one first."""
    proposals = at_step(data.day, cycle.to_assess, "assess")
    ceilings = limits.ceilings(data.day, proposals)
    RiskAssessment.objects.bulk_create(
        _within(each, ceilings[each.pk], data.reason) for each in proposals
    )
    cycle.move_on(data.day.portfolio)
    return data.day


def _within(proposal: TradeProposal, ceiling: limits.Ceiling, reason: str) -> RiskAssessment:
    return RiskAssessment(
        proposal=proposal,
        decision="ALLOW" if ceiling.allowed == proposal.desired_exposure else "SHRINK",
        allowed_exposure=ceiling.allowed,
        limits_applied=ceiling.limits_applied,
        reason=reason,
    )


class AssessTrade(Input):
    proposal: TradeProposal
    decision: RiskAssessment.Decision
    """A veto leaves the position as it is. A halt stops the whole book until a person clears it."""
    allowed_size: Multiple = None
    """To shrink it: the share of equity to allow, without its sign. What the limits allow, if left blank."""
    reason: Prose


def _is_live(proposal: TradeProposal) -> bool:
    return (
        proposal.day == proposal.portfolio.today
        or proposal.orders.filter(status="SUBMITTED").exists()
    )


def _is_still_open(actor: Principal, proposal: TradeProposal) -> bool:
    return _is_live(proposal) and proposal.created_by != actor


@action("Assess", needs=ASSESS, on="proposal", offered=_is_still_open)
def assess_trade(actor: Principal, data: AssessTrade) -> RiskAssessment:
    """Allow, shrink or veto one trade, or halt its book. This replaces any earlier assessment of it,
    and cancels the open orders that rested on that. If a vetoed position takes up room that the
    day's other trades were given, they are shrunk to fit."""
    proposal, book = data.proposal, data.proposal.portfolio.lock()
    if not _is_live(proposal):
        raise Invalid({"proposal": "Its day is over, and it has no open order."})
    if data.allowed_size is not None and data.decision != "SHRINK":
        raise Invalid({"allowed_size": "Give a size only to shrink it."})
    ceiling = limits.Ceiling(
        proposal.desired_exposure if data.decision == "ALLOW" else Decimal(0), []
    )
    if data.allowed_size is not None:
        ceiling = limits.Ceiling(data.allowed_size.copy_sign(proposal.desired_exposure), [])
    elif data.decision == "SHRINK":
        ceiling = limits.ceilings(proposal.day, [proposal])[proposal.pk]
    assessment = _within(proposal, ceiling, data.reason)
    assessment.decision = data.decision
    assessment.save(force_insert=True)
    if data.decision not in PERMITTING and proposal.day == book.today:
        _make_room(actor, assessment)
    cycle.cancel_unfounded_orders(book)
    if data.decision == "HALT" and not cycle.open_halt(book):
        cycle.halt(book, data.reason)
    cycle.move_on(book)
    return assessment


def _make_room(actor: Principal, veto: RiskAssessment) -> None:
    day = veto.proposal.day
    allowed = {
        each.proposal: each.allowed_exposure
        for each in limits.standing_assessments(day).values()
        if each.decision in PERMITTING and each.proposal.created_by_id != actor.pk
    }
    # Those still to be assessed will get what is left.
    sizes = {**dict.fromkeys(cycle.to_assess(day), Decimal(0)), **allowed}
    ceilings = limits.ceilings(day, [*sizes], {each.pk: size for each, size in sizes.items()})
    RiskAssessment.objects.bulk_create(
        _within(each, ceilings[each.pk], f"To make room for the position that {veto.ref} leaves.")
        for each, size in allowed.items()
        if ceilings[each.pk].allowed != size
    )


class SetLimits(Input):
    subject: Record
    """The company, a desk or a strategy."""
    max_gross: Annotated[Multiple, Field(title="Gross exposure")] = None
    """As a multiple of each book's equity. Blank is no limit, beyond the desk's plan."""
    max_position: Annotated[Multiple, Field(title="Any one position")] = None
    max_drawdown: Annotated[
        Decimal | None, Field(gt=0, le=1, decimal_places=8, title="Drawdown")
    ] = None
    """As a share of the peak: 0.1 is 10%. Past it, the book is halted."""
    reason: Prose

    @classmethod
    def current(cls, subject: Record) -> dict[str, Any]:
        standing = RiskLimit.objects.filter(subject=subject).order_by("id")
        return standing.values("max_gross", "max_position", "max_drawdown").last() or {}  # type: ignore[return-value]


@action(
    "Set risk limits",
    needs="portfolio.RiskLimit:add",
    on="subject",
    offered=lambda _, record: kind_of(record) in LIMITED,
)
def set_limits(actor: Principal, data: SetLimits) -> RiskLimit:
    """Replace all the limits of the company, a desk or a strategy. They hold in every book, from its
    next assessment."""
    if data.subject.kind not in LIMITED:
        raise Invalid({"subject": "Limits are set for the company, a desk or a strategy."})
    return RiskLimit.objects.create(**dict(data))


class HaltBook(Input):
    book: Portfolio
    reason: Prose


@action(
    "Halt",
    needs="portfolio.Halt:add",
    on="book",
    offered=lambda _, book: book.mode != "BACKTEST" and not cycle.open_halt(book),
)
def halt_book(actor: Principal, data: HaltBook) -> Halt:
    """Stop this book at once. Its open orders are cancelled, and its positions stay as they are."""
    return cycle.halt(data.book.lock(), data.reason)


class ClearHalt(Input):
    halt: Halt
    reason: Prose


@action(
    "Clear the halt",
    needs="portfolio.Halt:clear",
    on="halt",
    offered=lambda actor, _: actor.kind == "HUMAN",
)
def clear_halt(actor: Principal, data: ClearHalt) -> Halt:
    """Let the book trade again. Its tripwires then measure drawdown from where it stands now."""
    book = data.halt.portfolio.lock()
    data.halt.update(cleared_reason=data.reason)
    cycle.move_on(book)
    return data.halt
