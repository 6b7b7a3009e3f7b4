"""A limit, a closure or a stop that comes after Risk's word still holds at the order and the fill."""

from datetime import timedelta
from decimal import Decimal

import pytest

from apps.core.models import Company
from apps.org.actions.desks import propose_desk_closure
from apps.portfolio.actions.restraints import clear_halt, halt_book
from apps.portfolio.actions.trading import place_orders
from apps.portfolio.jobs import review_busy_books
from apps.portfolio.models import Fill, Order, Portfolio, RiskLimit
from apps.strategy.actions.stopping import retire_version
from tests.portfolio.test_chain import approve, assess, both_sides, order
from tests.portfolio.test_cycle import run
from tests.support.cast import fresh, refused, vote, waiting, who
from tests.support.forms import submit
from tests.support.sql import racing
from tests.support.trading import (
    BARS,
    allocated,
    book,
    close_desk,
    closes,
    component,
    composed,
    form_at,
    form_of,
    holding_all,
    limit,
    momentum,
    next_day,
    plan_desk,
    tested,
    validated,
    words_on,
    worked,
)

pytestmark = pytest.mark.company("trading")


@pytest.fixture
def simulation(db):
    return Portfolio.objects.get()


def open_orders(portfolio):
    return Order.objects.filter(portfolio=portfolio, status="SUBMITTED")


def limit_in_sql(sql, **limits):
    sql.insert("portfolio_risklimit", subject_id=Company.objects.get(), reason="So", **limits)


def fill_in_sql(sql, placed):
    sql.insert(
        "portfolio_fill",
        order_id=placed,
        bar=placed.after_bar + timedelta(days=1),
        dataset_id=momentum().dataset_id,
        price=0,
        cost=0,
        cash_flow=0,
    )


def test_a_limit_set_during_a_halt_holds_when_it_is_cleared(simulation, browse):
    day = worked(next_day(simulation))
    halt = halt_book(who("risk"), book=simulation, reason="Too large")
    limit(max_position="0.1")
    clear_halt(who("board"), halt=halt, reason="Limited")
    assert (
        "It waits for Risk to assess"
        in browse("trade").get(f"/do/place_orders/?day={day.ref}").text
    )
    with refused("WRONG_STATE", "waits for Risk"):
        place_orders(who("trade"), day=day)
    assert (day.ref, "assess_trades") in waiting("risk") and worked(day).status == "DONE"
    next_day(simulation)
    assert max(abs(each.order.approval.final_target) for each in Fill.objects.all()) == Decimal(
        "0.1"
    )


@pytest.mark.parametrize("steps", [2, 3, 4])
@pytest.mark.parametrize(
    "tighten",
    [lambda: limit(max_gross="0.4"), lambda: plan_desk(max_gross_exposure=0.4)],
    ids=["risk", "board"],
)
def test_a_tighter_gross_limit_sends_the_day_back_to_risk(db, steps, tighten):
    portfolio, _ = holding_all()
    run(portfolio, 1)
    day = worked(next_day(portfolio), steps)
    tighten()
    assert fresh(day).status == "TO_ASSESS" and not open_orders(portfolio)
    worked(day)
    assert {each.approval.final_target for each in open_orders(portfolio)} == {Decimal("0.1")}
    assert float(next_day(portfolio).snapshot.gross) == pytest.approx(0.4, abs=0.01)


def test_an_order_that_waits_from_an_earlier_day_is_cancelled_by_a_tighter_limit(db):
    (portfolio, version), table = holding_all(rebalance_every=20), closes().copy()
    table.iloc[BARS + 1, 0] = None
    run(allocated(portfolio, version, "0.8"), 2, table)
    (left,) = open_orders(portfolio)
    limit(max_position="0.3")
    assert fresh(left).status == "SUBMITTED"
    limit(max_position="0.1")
    assert fresh(left).status == "CANCELLED"


def test_an_order_that_drift_takes_past_a_limit_is_proposed_again_before_the_rebalance(db):
    (portfolio, _), table = holding_all(rebalance_every=20), closes().copy()
    table.iloc[BARS + 1, 0] = None
    table.iloc[BARS + 1, 1:] = table.iloc[BARS, 1:] * 1.02
    run(portfolio, 4, table)
    assert (
        Order.objects.filter(portfolio=portfolio, symbol="S0").earliest("id").status == "CANCELLED"
    )
    assert portfolio.positions.exclude(quantity=0).count() == 4
    assert not portfolio.today.proposals.exists()


@pytest.mark.parametrize(
    "tighter", [{"max_position": Decimal("0.01")}, {"max_gross": Decimal("0.01")}], ids=str
)
def test_the_database_holds_each_step_to_the_limits_in_force(simulation, sql, tighter):
    day = worked(next_day(simulation), 2)
    assessed, approved, ordered = day.proposals.order_by("id")[:3]
    with sql.as_("trade"):
        for each in (approved, ordered):
            approve(sql, each, each.assessments.get(), each.desired_exposure)
    with sql.as_("trade"):
        order(sql, ordered.approvals.get())
    with sql.as_("risk"):
        limit_in_sql(sql, **tighter)
    with sql.refused("trade", "approval_within_the_limits_in_force"):
        approve(sql, assessed, assessed.assessments.get(), assessed.desired_exposure)
    with sql.refused("trade", "order_within_the_limits_in_force"):
        order(sql, approved.approvals.get())
    with sql.refused("broker", "fill_within_the_limits_in_force"):
        fill_in_sql(sql, ordered.orders.get())
    review_busy_books()
    assert fresh(day).status == "TO_ASSESS" and not open_orders(simulation)


def test_a_veto_in_sql_leaves_no_other_trade_beyond_the_gross_limit(sql):
    portfolio, version = holding_all()
    run(portfolio, 2)
    limit(max_gross="1")
    day = worked(next_day(portfolio), 1)
    smallest = min(
        portfolio.positions.all(), key=lambda p: p.quantity * day.sleeves.get().price(p.symbol)
    )
    largest = max(
        portfolio.positions.all(), key=lambda p: p.quantity * day.sleeves.get().price(p.symbol)
    )
    worked(day)
    purchase = open_orders(portfolio).get(symbol=smallest.symbol, side="BUY")
    with sql.as_("risk"):
        assess(sql, day.proposals.get(symbol=largest.symbol, version=version), "VETO")
    with sql.refused("broker", "fill_within_the_limits_in_force"):
        fill_in_sql(sql, purchase)
    next_day(portfolio)
    assert fresh(purchase).status == "CANCELLED"


@pytest.mark.parametrize(
    ("actor", "restraint", "rule"),
    [
        (
            "risk",
            lambda sql: limit_in_sql(sql, max_position=Decimal("0.01")),
            "order_within_the_limits_in_force",
        ),
        (
            "runtime",
            lambda sql: sql.update(momentum(), state="RETIRED", reason="So"),
            "order_adds_nothing_once_stopped",
        ),
    ],
    ids=["limit", "retirement"],
)
def test_an_order_waits_for_a_restraint_under_way(simulation, connect, actor, restraint, rule):
    approval = both_sides(worked(next_day(simulation), 3))[0].approvals.get()
    first, trade = connect(), connect()

    def rival():
        with trade.as_("trade"):
            order(trade, approval)

    with racing(first, actor, rival) as outcome:
        restraint(first)
    assert outcome[0].diag.constraint_name == rule


def test_a_fill_waits_for_a_limit_under_way(simulation, connect):
    placed, risk, broker = (
        both_sides(worked(next_day(simulation)))[0].orders.get(),
        connect(),
        connect(),
    )

    def rival():
        with broker.as_("broker"):
            fill_in_sql(broker, placed)

    with racing(risk, "risk", rival) as outcome:
        limit_in_sql(risk, max_position=Decimal("0.01"))
    assert outcome[0].diag.constraint_name == "fill_within_the_limits_in_force"


@pytest.mark.parametrize("restraint", ["limit", "closure"])
def test_a_restraint_waits_for_an_order_under_way_and_cancels_it(simulation, connect, restraint):
    approval, trade = both_sides(worked(next_day(simulation), 3))[0].approvals.get(), connect()
    terms = {"desk": "EQUITIES", "justification": "Why", "predicted_effect": "What"}
    closure = propose_desk_closure(who("cio"), **terms)
    rivals = {
        "limit": lambda: limit(max_position="0.01"),
        "closure": lambda: vote("board", closure),
    }
    with racing(trade, "trade", rivals[restraint]) as outcome:
        order(trade, approval)
    assert outcome == [None] and Order.objects.get().status == "CANCELLED"


def test_limits_open_filled_in_and_are_typed_as_they_are_shown(simulation, browse):
    limit(max_gross="1.5", max_drawdown="0.125")
    worked(next_day(simulation))
    risk, company = browse("risk"), Company.objects.get()
    assert f"/do/set_limits/?subject={company.ref}" in risk.get("/risk/").text
    assert [each.name for each in form_at(risk, "/do/set_limits/").shown] == ["subject"]
    url, form = form_of(risk, "set_limits", subject=company)
    assert form.controls["max_drawdown"].values == ["12.5"]
    assert (
        "less than or equal to 100" in submit(risk, url, form, max_drawdown="150", reason="So").text
    )
    said = risk.get(submit(risk, url, form, max_position="5", max_gross="", reason="So").url).text
    standing = RiskLimit.objects.values_list("max_gross", "max_position", "max_drawdown").latest(
        "id"
    )
    assert standing == (None, Decimal("0.05"), Decimal("0.125"))
    assert "Days sent back to Risk: 1." in said and "Orders cancelled" in said
    assert "has changed since you opened" in submit(risk, url, form, reason="Again").text


@pytest.mark.parametrize("steps", [0, 2, 4])
def test_a_closed_desk_opens_nothing_and_closes_what_it_holds(simulation, browse, steps):
    run(simulation, 1)
    day = worked(next_day(simulation), steps)
    closure = close_desk()
    worked(day)
    assert {each.approval.final_target for each in open_orders(simulation)} == {0}
    if not steps:
        traced = words_on(browse("viewer"), open_orders(simulation).first())
        assert f"Its desk closed {closure.ref}" in traced
    assert next_day(simulation).snapshot.gross == 0
    assert "ended when the Equities desk closed" in words_on(browse("viewer"), simulation)


def test_a_desk_that_opens_again_trades_only_on_a_new_allocation(simulation, sql):
    approval = both_sides(worked(next_day(simulation), 3))[0].approvals.get()
    close_desk()
    with sql.refused("trade", "order_adds_nothing_once_stopped"):
        order(sql, approval)
    plan_desk()
    with sql.refused("trade", "order_adds_nothing_once_stopped"):
        order(sql, approval)
    assert simulation.waits_for() and not simulation.feeds()
    assert run(allocated(simulation, momentum()), 2).snapshot.gross > 0.9


def test_a_retired_version_gives_up_its_weight(simulation, browse, api):
    other, old = tested(composed(component("close > 0"))), simulation.allocations.get()
    retire_version(who("strat"), version=momentum(), reason="Enough")
    allocated(simulation, other)
    assert simulation.snapshots.latest("id").gross == 1
    assert "Its 100.0% ended when it was stopped. 0.0%" in words_on(
        browse("viewer"), simulation
    ).replace(".0.0", ". 0.0")
    seen = api("pm").record(old.ref)
    assert (seen["ended_by"], float(seen["weight_in_force"])) == (momentum().ref, 0)


def test_closing_every_position_has_to_be_asked_for(simulation, browse):
    run(simulation, 1)
    day, trade = worked(next_day(simulation), 2), browse("trade")
    url, form = form_of(trade, "approve_trades", day=day)
    assert form.controls["share"].values == ["100"]
    assert "A share of 0 closes the positions" in submit(trade, url, form, share="0").text
    assert "give a share of 0" in submit(trade, url, form, close_positions="on").text
    submit(trade, url, form, share="0", close_positions="on")
    assert {each.approvals.get().final_target for each in day.proposals.all()} == {0}


def test_paper_books_that_have_grown_share_the_measured_capacity(owner):
    version = validated(momentum())
    large, small = (book(name, "PAPER") for name in ("Large", "Small"))
    allocated(large, version, "0.75"), allocated(small, version, "0.25")
    # As if the books had grown to twice what the market can take.
    with owner.connection.transaction():
        owner("SET LOCAL session_replication_role = replica")
        owner("UPDATE portfolio_allocation SET capacity = 500000")
    next_day(large)
    for each, share in ((large, 0.375), (small, 0.125)):
        worked(each.today)
        assert float(sum(abs(o.approval.final_target) for o in open_orders(each))) == pytest.approx(
            share, abs=1e-6
        )
    assert (
        "share of the version's capacity"
        in open_orders(small)[0].approval.assessment.limits_applied[0]
    )
