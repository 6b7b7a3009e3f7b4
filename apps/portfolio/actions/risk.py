"""Risk's word on each trade."""

from decimal import Decimal
from typing import Annotated, Any

from pydantic import Field

from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes, when
from apps.core.writes.forms import Percent
from apps.core.writes.inputs import Input, Prose
from apps.portfolio import cycle, limits
from apps.portfolio.actions.trading import OfDay, at_step, lock_day
from apps.portfolio.models import RiskAssessment, TradeProposal, TradingDay
from apps.portfolio.models.chain import PERMITTING

OfEquity = Annotated[Decimal | None, Field(ge=0, le=100, decimal_places=8), Percent()]
ASSESS = "portfolio.RiskAssessment:add"
NONE_IS_OWN = when(
    lambda actor, day: all(each.created_by_id != actor.pk for each in cycle.to_assess(day)),
    "You proposed some of these trades. It takes someone else in Risk to assess them.",
    "OWN_RECORD",
)


class AssessTrades(OfDay):
    reason: Prose = "Checked against the limits."


@action(
    "Assess the trades",
    needs=ASSESS,
    on="day",
    requires=[*at_step("TO_ASSESS"), NONE_IS_OWN],
    lock=lock_day,
)
def assess_trades(actor: Principal, data: AssessTrades) -> TradingDay:
    """Allow every trade of the day that you have not assessed yet, shrunk where a limit requires it,
    and shrink those that no longer fit the limits. To veto or cut one, assess that one first."""
    proposals, standing = cycle.to_assess(data.day), limits.standing_assessments(data.day)
    allowed = {pk: each.allowed_exposure for pk, each in standing.items()}
    ceilings = limits.ceilings(data.day, proposals, allowed)
    RiskAssessment.objects.bulk_create(
        _within(each, ceilings[each.pk], data.reason)
        # Those that shrink come first, to make the room.
        for each in sorted(proposals, key=lambda each: each.pk not in allowed)
        if ceilings[each.pk].allowed != allowed.get(each.pk)
    )
    cycle.cancel_unfounded_orders(data.day.portfolio)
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
    allowed_size: OfEquity = None
    """To shrink it: the share of equity to allow, without its sign. What the limits allow, if left blank."""
    reason: Prose

    @classmethod
    def relies_on(cls, proposal: TradeProposal) -> dict[str, Any]:
        latest = proposal.assessments.order_by("id").last()
        return {"assessment": latest and f"{latest.ref}, {latest.get_decision_display().lower()}"}


@action(
    "Assess",
    needs=ASSESS,
    on="proposal",
    requires=[
        passes(
            RiskAssessment,
            "assessment_is_of_a_live_trade",
            "assessor_is_not_the_proposer",
            adding=lambda _, proposal: {"proposal_id": proposal.pk},
        )
    ],
    lock=lambda _, proposal: proposal.portfolio.lock_with_versions(),
)
def assess_trade(actor: Principal, data: AssessTrade) -> RiskAssessment:
    """Allow, shrink or veto one trade, or halt its book. This replaces any earlier assessment of it,
    and cancels the open orders that rested on that. If a vetoed position takes up room that the
    day's other trades were given, they are shrunk to fit."""
    proposal, book = data.proposal, data.proposal.portfolio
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
    sizes = {**dict.fromkeys(day.proposals.filter(assessments=None), Decimal(0)), **allowed}
    ceilings = limits.ceilings(day, [*sizes], {each.pk: size for each, size in sizes.items()})
    RiskAssessment.objects.bulk_create(
        _within(each, ceilings[each.pk], f"To make room for the position that {veto.ref} leaves.")
        for each, size in allowed.items()
        if ceilings[each.pk].allowed != size
    )
