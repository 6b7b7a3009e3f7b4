"""Each refusal along the chain, against raw SQL, and the races that could get round one."""

from decimal import Decimal

import psycopg
import pytest

from apps.org.actions.staffing import set_charters
from apps.portfolio.actions.restraints import clear_halt, halt_book, set_limits
from apps.portfolio.actions.risk import assess_trade
from apps.portfolio.models import Fill, Order, Portfolio, TradeApproval
from tests.support.cast import fresh, refused, who
from tests.support.sql import racing
from tests.support.trading import allocated, book, composed, momentum, next_day, validated, worked

pytestmark = pytest.mark.company("trading")


@pytest.fixture
def day(db):
    return next_day(Portfolio.objects.get())


def both_sides(day):
    return day.proposals.latest("desired_exposure"), day.proposals.earliest("desired_exposure")


def assess(sql, proposal, decision="ALLOW", allowed=None):
    size = (proposal.desired_exposure if decision == "ALLOW" else 0) if allowed is None else allowed
    columns = {"decision": decision, "allowed_exposure": size, "limits_applied": [], "reason": "So"}
    return sql.insert("portfolio_riskassessment", proposal_id=proposal, **columns)


def approve(sql, proposal, assessment, size=0):
    return sql.insert(
        "portfolio_tradeapproval", proposal_id=proposal, assessment_id=assessment, final_target=size
    )


def order(sql, approval, share="1", **changes):
    terms = {
        "side": "BUY" if approval.quantity > 0 else "SELL",
        "quantity": abs(approval.quantity) * Decimal(share),
    }
    return sql.insert(
        "portfolio_order", approval_id=approval, status="SUBMITTED", **{**terms, **changes}
    )


def test_there_is_no_live_mode(db, sql):
    with sql.refused("pm", "portfolio_portfolio_mode_choice"):
        sql.copy(Portfolio.objects.get(), name="Real", mode="LIVE")


def test_only_risk_assesses_and_never_its_own_proposal(day, sql):
    set_charters(who("board"), person="viewer", charters=["Trade Planner", "Risk Manager"])
    with sql.as_("viewer"):
        sql.insert(
            "portfolio_tradeproposal",
            day_id=day,
            version_id=momentum(),
            symbol="S0",
            desired_exposure=9,
        )
    proposal = day.proposals.get()
    assert float(proposal.desired_exposure) == day.sleeves.get().targets.weights["S0"]
    for outsider in ("trade", "pm", "board", "runtime"):
        with sql.refused(outsider, "add_riskassessment"):
            assess(sql, proposal)
    with sql.refused("viewer", "assessor_is_not_the_proposer"):
        assess(sql, proposal)
    with sql.refused("trade", "proposal_follows_the_targets"):
        sql.copy(proposal, symbol="UNLISTED")


def test_an_assessment_allows_no_more_than_is_desired_or_than_the_limits(day, sql):
    for proposal in both_sides(worked(day, 1)):
        for decision, factor in [
            ("ALLOW", "0.5"),
            ("SHRINK", "2"),
            ("SHRINK", "-0.5"),
            ("VETO", "1"),
        ]:
            with sql.refused("risk", "decision_suits_the_size"):
                assess(sql, proposal, decision, proposal.desired_exposure * Decimal(factor))
    long, short = both_sides(day)
    set_limits(who("risk"), subject=momentum().strategy, max_position="0.01", reason="So")
    with sql.refused("risk", "risk_keeps_within_the_limits"):
        assess(sql, short)
    set_limits(
        who("risk"), subject=momentum().strategy, max_gross=long.desired_exposure, reason="So"
    )
    with sql.refused("risk", "risk_keeps_within_the_limits"):
        assess(sql, long)
        assess(sql, short)


def test_an_approval_rests_on_its_own_latest_permitting_assessment(day, sql):
    one, other = both_sides(worked(day, 2))
    first = one.assessments.get()
    with sql.refused("trade", "approval_rests_on_the_last_assessment"):
        approve(sql, other, first)
    for decision in ("SHRINK", "VETO", "HALT"):
        latest = assess_trade(
            who("risk"),
            proposal=one,
            decision=decision,
            reason="So",
            allowed_size="0" if decision == "SHRINK" else None,
        )
        for assessment in [first, latest][: 1 + (decision != "SHRINK")]:
            with sql.refused("trade", "approval_rests_on_the_last_assessment"):
                approve(sql, one, assessment)
    with sql.refused("trade", "no_approval_while_halted"):
        approve(sql, other, other.assessments.get())


def test_no_size_above_the_allowed_one_short_or_long(day, sql):
    for proposal in both_sides(worked(day, 2)):
        assessment = proposal.assessments.get()
        for factor in ("1.0001", "-0.5", "NaN"):
            with sql.refused("trade", "approval_is_within_what_is_allowed"):
                approve(sql, proposal, assessment, assessment.allowed_exposure * Decimal(factor))
        with sql.as_("trade"):
            approve(sql, proposal, assessment, assessment.allowed_exposure)


def test_orders_need_an_approval_and_together_stay_within_it(day, sql):
    for proposal in both_sides(worked(day, 3)):
        approval = proposal.approvals.get()
        with sql.as_("trade"):
            order(sql, approval, "0.6")
        for wrong in (
            {"share": "0.41"},
            {"share": "0.1", "side": "SELL" if approval.quantity > 0 else "BUY"},
        ):
            with sql.refused("trade", "orders_stay_within_their_approval"):
                order(sql, approval, **wrong)
    with pytest.raises(psycopg.IntegrityError), sql.as_("trade"):
        sql.insert("portfolio_order", approval_id=None, side="BUY", quantity=1, status="SUBMITTED")
    worked(day)
    assert sum(each.quantity for each in approval.orders.all()) == abs(approval.quantity)


def test_a_veto_racing_an_approval_lets_nothing_through(day, connect):
    proposal, risk, trade = both_sides(worked(day, 2))[0], connect(), connect()
    assessment = proposal.assessments.get()

    def rival():
        with trade.as_("trade"):
            approve(trade, proposal, assessment, assessment.allowed_exposure)

    with racing(risk, "risk", rival) as outcome:
        assess(risk, proposal, "VETO")
    assert outcome[0].diag.constraint_name == "approval_rests_on_the_last_assessment"


def test_an_approval_that_wins_the_race_is_still_stopped_by_the_veto(day, connect):
    proposal, trade = both_sides(worked(day, 2))[0], connect()
    assessment = proposal.assessments.get()
    with racing(
        trade,
        "trade",
        lambda: assess_trade(who("risk"), proposal=proposal, decision="VETO", reason="No"),
    ):
        approve(trade, proposal, assessment, assessment.allowed_exposure)
    with trade.refused("trade", "order_rests_on_the_last_assessment"):
        order(trade, TradeApproval.objects.get())


def test_a_halt_racing_an_order_lets_nothing_through_in_either_order(day, connect):
    approval, board, trade = both_sides(worked(day, 3))[0].approvals.get(), connect(), connect()

    def rival():
        with trade.as_("trade"):
            order(trade, approval)

    with racing(board, "board", rival) as outcome:
        board.insert("portfolio_halt", portfolio_id=day.portfolio, reason="Stop", cleared_reason="")
    assert outcome[0].diag.constraint_name == "no_order_while_halted"
    clear_halt(who("board"), halt=day.portfolio.halts.get(), reason="Fine")
    with racing(
        trade, "trade", lambda: halt_book(who("board"), book=day.portfolio, reason="Again")
    ):
        order(trade, approval)
    next_day(day.portfolio)
    assert (Order.objects.get().status, Fill.objects.count()) == ("CANCELLED", 0)


def test_two_orders_at_once_do_not_exceed_their_approval(day, connect):
    approval, first, second = both_sides(worked(day, 3))[1].approvals.get(), connect(), connect()

    def rival():
        with second.as_("trade"):
            order(second, approval, "0.6")

    with racing(first, "trade", rival) as outcome:
        order(first, approval, "0.6")
    assert outcome[0].diag.constraint_name == "orders_stay_within_their_approval"


def test_only_the_broker_fills_only_later_and_for_good(day, sql):
    later = worked(next_day(worked(day).portfolio))
    fill, waiting = Fill.objects.first(), Order.objects.filter(status="SUBMITTED").first()
    with sql.refused("trade", "add_fill"):
        sql.copy(fill, order_id=waiting)
    with sql.refused("broker", "fill_is_on_a_later_bar"):
        sql.copy(fill, order_id=waiting)
    with sql.refused("broker", "fill_is_immutable"):
        sql.update(fill, price=1)
    with sql.refused("broker", "position_is_the_sum_of_its_fills"):
        sql.update(day.portfolio.positions.first(), realised=1000)
    with sql.refused("broker", "days_go_forward"):
        sql.copy(day)
    with sql.refused("trade", "proposal_is_for_the_latest_day"):
        sql.copy(day.proposals.first())
    with sql.as_("risk"):
        assess(sql, waiting.proposal, "VETO")
    with sql.refused("broker", "fill_rests_on_the_last_assessment"):
        sql.copy(fill, order_id=waiting, bar="2030-01-01", price=0, cost=0, cash_flow=0)
    next_day(later.portfolio)
    assert fresh(waiting).status == "CANCELLED"


def test_an_allocation_is_decided_and_paper_takes_validated(db, sql):
    version, simulation, paper = momentum(), Portfolio.objects.get(), book("Paper", "PAPER")
    with sql.refused("pm", "allocation_is_decided_in_a_meeting"):
        sql.copy(simulation.allocations.get())
    with refused("NOT_VALIDATED"):
        allocated(paper, version)
    with refused("WRONG_STATE", "has been tested"):
        allocated(paper, composed())
    validated(version)
    with refused("OVER_LIMIT", "capacity"):
        allocated(book("Large", "PAPER", initial_equity="2000000"), version)
    allocated(paper, version)
    assert fresh(version).state == "PAPER_TRADING"


def test_a_halt_of_one_trade_halts_its_book(day, sql):
    worked(day, 1)
    with sql.refused("risk", "halt_stops_the_book"):
        assess(sql, both_sides(day)[0], "HALT")
