"""One strategy fails its gates on real prices. Another reaches a paper book on invented ones."""

from typing import Any

from apps.core.models import Company
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import convene_meeting, take_turn
from apps.org.models import Meeting
from apps.portfolio import broker
from apps.portfolio.actions.books import allocate, open_book
from apps.portfolio.actions.restraints import clear_halt, halt_book, set_limits
from apps.portfolio.actions.risk import assess_trade, assess_trades
from apps.portfolio.actions.trading import approve_trades, place_orders, propose_trades
from apps.portfolio.models import Portfolio
from apps.research.actions.review import replicate
from apps.research.models import Hypothesis
from apps.strategy import evaluator
from apps.strategy.actions.composing import compose_strategy, revise_version, write_component
from apps.strategy.actions.validating import promote_version, register_gates, test_version
from apps.strategy.models import Component, StrategyVersion
from company.demo import synthetic
from company.demo.cast import run_what_is_queued, who
from company.demo.research import OIL


def trade() -> None:
    _fail_on_real_prices()
    version = _validate_on_invented_prices()
    book = _open(
        "Synthetic paper book",
        "PAPER",
        {version: "1"},
        "All seven gates passed, and it is the only candidate.",
    )
    set_limits(
        who("risk"),
        subject=Company.objects.get(),
        max_gross="1",
        max_position="0.25",
        max_drawdown="0.1",
        reason="No one asset should be able to decide a month.",
    )
    _simulate_a_blend(version)
    _run_days(book)


def _invent(**terms: str) -> Component:
    review = Meeting.objects.filter(type="RESEARCH_REVIEW").earliest("id")
    return write_component(who("strat"), origin="INVENTED", cites=[review], **terms)


def _fail_on_real_prices() -> None:
    slow = write_component(
        who("strat"),
        name="Slow trend",
        kind="SIGNAL",
        formula="close > mean(close, n)",
        rationale="The crossovers lost to whipsaws. One slow average turns less often.",
        desk="COMMODITIES",
        origin="DERIVED_FROM_FAILURE",
        cites=[Hypothesis.objects.get(claim__contains="Following the trend")],
    )
    version = compose_strategy(
        who("strat"),
        name="Slow oil trend",
        thesis="If crude oil trends at all, it does so over years.",
        dataset=OIL,
        components=[slow],
        grid={"n": [250, 500]},
        known_weaknesses="It runs on spot prices, which nobody can hold.",
    )
    _test(version)
    evaluator.evaluate(version, who("valid"))
    steady = _invent(
        name="Steady risk",
        kind="SIZING",
        formula="0.015 / std(change(close, 1), 60)",
        rationale="Most of the loss came in wild markets.",
        desk="COMMODITIES",
    )
    revise_version(who("strat"), version=version, components=[slow, steady])


def _validate_on_invented_prices() -> StrategyVersion:
    leaders = _invent(
        name="Relative momentum",
        kind="SIGNAL",
        formula="rank(close / ema(close, n))",
        rationale="The invented market's drifts last for weeks.",
        desk="EQUITIES",
    )
    version = compose_strategy(
        who("strat"),
        name="Synthetic momentum (invented market)",
        thesis="Hold the leaders and short the laggards. The edge was planted, so this shows the way "
        "to a paper book and says nothing of any real market.",
        dataset=synthetic.FIRST,
        components=[leaders],
        otherwise="SHORT",
        grid={"n": [40, 80]},
        known_weaknesses="Its market does not exist.",
    )
    _test(version)
    replicate(who("valid"), target=version, dataset=synthetic.SECOND)
    run_what_is_queued()
    evaluator.evaluate(version, who("valid"))
    _sit_the_committee(version)
    return promote_version(who("strat"), version=version)


def _test(version: StrategyVersion) -> None:
    register_gates(who("valid"), version=version)
    test_version(who("strat"), version=version)
    run_what_is_queued()


def _sit_the_committee(version: StrategyVersion) -> None:
    said = {
        "strat": "It has passed all seven gates.",
        "risk": "I can hold it within the limits.",
        "audit": "Its gates were registered before its test, and its replication is not its author's.",
    }
    meeting = convene_meeting(
        who("strat"),
        type="STRATEGY_COMMITTEE",
        about=version,
        subject=f"Validate {version}",
        participants=["risk", "audit"],
    )
    for speaker, body in said.items():
        take_turn(who(speaker), meeting=meeting, kind="POSITION", stance="SUPPORTS", body=body)
    decide_in_meeting(
        who("strat"), meeting=meeting, outcome="APPROVED", rationale="Nothing stands against it."
    )


def _open(name: str, mode: str, weights: dict[StrategyVersion, str], why: str) -> Portfolio:
    book = open_book(who("pm"), name=name, mode=mode)
    for version, weight in weights.items():
        meeting = convene_meeting(
            who("pm"), type="RISK_COMMITTEE", about=book, subject=f"Allocate {name}"
        )
        allocate(who("pm"), meeting=meeting, version=version, weight=weight, rationale=why)
    return book


def _simulate_a_blend(momentum: StrategyVersion) -> None:
    losers = _invent(
        name="Yesterday's losers",
        kind="SIGNAL",
        formula="rank(-change(close, n))",
        rationale="It should gain when momentum loses.",
        desk="EQUITIES",
    )
    reversal = compose_strategy(
        who("strat"),
        name="Synthetic reversal (invented market)",
        thesis="Buy what fell yesterday. No such edge was planted.",
        dataset=synthetic.FIRST,
        components=[losers],
        otherwise="SHORT",
        grid={"n": [1]},
        known_weaknesses="It trades almost everything, every day.",
    )
    _test(reversal)
    why = "To see whether the two offset each other."
    broker.advance(_open("Synthetic blend", "BACKTEST", {momentum: "0.8", reversal: "0.2"}, why))


def _next_day(book: Portfolio, forward_bars: int) -> Any:
    synthetic.store(synthetic.FIRST, slice(synthetic.BARS, synthetic.BARS + forward_bars))
    broker.advance(book)
    return book.today


def _tighten_a_limit(day: Any) -> None:
    """After the orders are placed, so those beyond it are cancelled and go round again."""
    set_limits(
        who("risk"),
        subject=Company.objects.get(),
        max_gross="1",
        max_position="0.2",
        max_drawdown="0.1",
        reason="Smaller positions, while days can still be missed.",
    )
    assess_trades(who("risk"), day=day)
    approve_trades(who("trade"), day=day)
    place_orders(who("trade"), day=day)


def _run_days(book: Portfolio) -> None:
    # Nobody comes on the third day, so it is missed.
    for forward_bars in (1, 2, 4):
        day = _next_day(book, forward_bars)
        propose_trades(who("trade"), day=day)
        if forward_bars == 2:
            shortest = day.proposals.earliest("desired_exposure")
            assess_trade(
                who("risk"),
                proposal=shortest,
                decision="VETO",
                reason="Its lender has recalled the stock.",
            )
        assess_trades(who("risk"), day=day)
        approve_trades(who("trade"), day=day)
        place_orders(who("trade"), day=day)
    _tighten_a_limit(day)
    _next_day(book, synthetic.FORWARD_BARS)
    halted = halt_book(who("board"), book=book, reason="A day was missed. Stop until we know why.")
    clear_halt(who("board"), halt=halted, reason="The planner was not running. It is now.")
