"""Random legal and stale actions on books. The limits are worked out here, not asked of the product.

PLAYS=20 in the environment plays that many games, on new seeds.
"""

import os
from collections import defaultdict
from contextlib import contextmanager
from decimal import Decimal

import pytest
from django.db import transaction
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from apps.core.models import Company
from apps.core.refusals import Refused
from apps.core.writes import staleness
from apps.core.writes.actions import ACTIONS, as_sent
from apps.org.models import Desk
from apps.portfolio.models import Fill, Halt, Order, Portfolio, RiskLimit
from tests.support.cast import fresh, who
from tests.support.jobs import work
from tests.support.trading import (
    STEPS,
    allocated,
    book,
    close_desk,
    closes,
    component,
    composed,
    limit,
    momentum,
    next_day,
    plan_desk,
    tested,
    validated,
    worked,
)

pytestmark = pytest.mark.company("trading")
PLAYS = int(os.environ.get("PLAYS", "0"))
SETTINGS = settings(
    max_examples=PLAYS or 2,
    stateful_step_count=25 if PLAYS else 12,
    derandomize=not PLAYS,
    database=None,
    deadline=None,
    phases=[Phase.generate],
    suppress_health_check=list(HealthCheck),
)
ROUNDING = Decimal("1e-6")
BOOKS, VERSIONS = st.sampled_from([0, 0, 1]), st.integers(0, 1)
PICKS = st.integers(0, 100)


def shares(*sizes):
    return st.sampled_from([*sizes, None])


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def limits_on(version):
    """Each as its subject, gross and position."""
    desk = fresh(version.strategy.desk)
    yield desk.pk, Decimal(str(desk.plan.max_gross_exposure)), None
    for subject in (version.strategy_id, desk.pk, Company.objects.get().pk):
        if latest := RiskLimit.objects.filter(subject=subject).order_by("id").last():
            yield subject, latest.max_gross, latest.max_position


def is_stopped(portfolio, version):
    desk, latest = fresh(version.strategy.desk), portfolio.allocations.filter(version=version)
    has_closed = desk.closed_at and desk.closed_at > latest.latest("id").created_at
    return fresh(version).state in ("SUSPENDED", "RETIRED") or desk.status == "CLOSED" or has_closed


def units(order):
    return order.quantity if order.side == "BUY" else -order.quantity


def beyond_a_limit(portfolio):
    """The open orders that must not fill as things stand."""
    orders = list(Order.objects.filter(portfolio=portfolio, status="SUBMITTED").order_by("id"))
    if not orders or portfolio.halts.filter(cleared_at=None):
        return orders
    day, adding = portfolio.today, set()
    sleeves = {each.version_id: each for each in day.sleeves.all()}
    limits = {pk: list(limits_on(each.version)) for pk, each in sleeves.items()}
    stopped = {pk for pk, each in sleeves.items() if is_stopped(portfolio, each.version)}
    held = defaultdict(
        Decimal, {(p.version_id, p.symbol): p.quantity for p in portfolio.positions.all()}
    )
    for order in orders:
        before = held[key := (order.proposal.version_id, order.symbol)]
        held[key] += units(order)
        if not min(before, 0) <= held[key] <= max(before, 0):
            adding.add(order)
    gross = defaultdict(Decimal)
    for (version, symbol), quantity in held.items():
        for subject in {each[0] for each in limits.get(version, ()) if quantity}:
            gross[subject] += abs(quantity * sleeves[version].price(symbol) / day.equity)

    def is_beyond(order):
        version = order.proposal.version_id
        return (order in adding and version in stopped) or any(
            (position is not None and abs(order.approval.final_target) > position)
            or (most is not None and order in adding and gross[subject] > most + ROUNDING)
            for subject, most, position in limits[version]
        )

    return [*filter(is_beyond, orders)]


class Books(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.game = undone()
        self.game.__enter__()
        self.books = list(Portfolio.objects.order_by("id"))
        self.versions = [each.version for each in self.books[0].standing_allocations()]
        self.prices, self.left_open, self.turn = closes().copy(), [], 0
        self.people = {name: who(name) for name in ("board", "risk", "trade")}

    def teardown(self):
        self.game.__exit__(None, None, None)

    def other_moves(self, portfolio):
        """Who might try what on which record, with valid input, besides the day's own steps."""
        why, days = {"reason": "So"}, list(portfolio.days.order_by("-bar")[:2])
        yield "risk", "halt_book", portfolio, why
        yield from ((name, action.name, days[1], {}) for name, action in STEPS)
        for proposal in (each for day in days for each in day.proposals.order_by("id")[:1]):
            yield "risk", "assess_trade", proposal, {"decision": "VETO", **why}
        for halt in portfolio.halts.order_by("-id")[:1]:
            yield from ((name, "clear_halt", halt, why) for name in ("board", "risk"))
        yield from self.stops()

    def stops(self):
        for version in self.versions:
            for verb in ("suspend", "retire"):
                yield "risk", f"{verb}_version", version, {"reason": "So"}
                yield "board", f"{verb}_strategy", version.strategy, {"reason": "So"}

    def attempt(self, name, action_name, subject, values, opened_on=""):
        actor, action, subject = self.people[name], ACTIONS[action_name], fresh(subject)
        is_fresh = opened_on in ("", staleness.mark(action.input, subject) if opened_on else "")
        expected = is_fresh and action.is_offered(actor, subject)
        try:
            sent = as_sent({action.on: subject, **values})
            action.perform(actor, sent, "session", opened_on=opened_on)
        except Refused as refusal:
            assert not expected, f"{action_name} is offered on {subject.ref}: {refusal.message}"
        else:
            assert expected, f"{action_name} is not offered on {subject.ref}, yet was accepted"
        return expected

    @rule(which=BOOKS, steps=st.sampled_from([4, 4, 3, 2, 1]))
    def work_the_day(self, which, steps):
        worked(self.books[which].today, steps)

    @rule(
        move=st.sampled_from([1, 1, 0.93, 1.05]),
        gap=st.sampled_from([None, 0, 1]),
        steps=st.sampled_from([4, 4, 2, 0]),
    )
    def new_prices(self, move, gap, steps):
        doomed = [order for each in self.books for order in beyond_a_limit(each)]
        last = self.versions[0].dataset.latest_version().last.replace(tzinfo=None)
        bar = self.prices.index.searchsorted(last, "right")
        self.prices.iloc[bar:, :3] *= move
        if gap is not None:
            self.prices.iloc[bar, gap] = None
        next_day(self.books[0], table=self.prices)
        assert not Fill.objects.filter(order__in=doomed)
        for each in self.books:
            worked(each.today, steps)

    @rule(
        scope=st.integers(0, 3),
        gross=shares("0", "0.3", "0.7"),
        position=shares("0.02", "0.1"),
        drawdown=shares("0.01", "0.5", None),
    )
    def set_limits(self, scope, gross, position, drawdown):
        subjects = [None, self.desk(), *(each.strategy for each in self.versions)]
        limit(subjects[scope], max_gross=gross, max_position=position, max_drawdown=drawdown)

    @rule(which=BOOKS, pick=PICKS, decision=st.sampled_from(["VETO", "VETO", "SHRINK", "HALT"]))
    def assess_one(self, which, pick, decision):
        days = self.books[which].days.order_by("-bar")[:2]
        proposals = [
            p for day in days for p in day.proposals.exclude(desired_exposure=0).order_by("id")
        ]
        if proposals:
            size = {"allowed_size": "0"} if decision == "SHRINK" else {}
            terms = {"decision": decision, "reason": "So", **size}
            self.attempt("risk", "assess_trade", proposals[pick % len(proposals)], terms)

    @rule(which=BOOKS)
    def halt_or_clear(self, which):
        if halt := Halt.objects.filter(cleared_at=None).order_by("id").first():
            self.attempt("board", "clear_halt", halt, {"reason": "So"})
        else:
            self.attempt("risk", "halt_book", self.books[which], {"reason": "So"})

    @rule(gross=st.sampled_from([0.4, 1, 2, None]))
    def the_board_decides(self, gross):
        if gross or self.desk().status == "CLOSED":
            plan_desk(max_gross_exposure=gross or 1)
        else:
            close_desk()

    @precondition(lambda self: self.turn > 5)
    @rule(pick=PICKS)
    def stop(self, pick):
        stops = list(self.stops())
        self.attempt(*stops[pick % len(stops)])
        work()

    @rule(
        which=st.integers(0, 1), version=VERSIONS, weight=st.sampled_from(["0", "0.2", "0.5", "1"])
    )
    def allocate(self, which, version, weight):
        try:
            allocated(self.books[which], self.versions[version], weight)
        except Refused as refusal:
            assert refusal.code in ("OVER_LIMIT", "NOT_VALIDATED", "WRONG_STATE", "DESK_NOT_ACTIVE")
        in_force = [
            each.weight
            for each in self.books[which].standing_allocations()
            if not is_stopped(self.books[which], each.version)
        ]
        assert sum(in_force) <= 1

    @rule(pick=PICKS)
    def send_a_form_left_open(self, pick):
        if self.left_open:
            self.attempt(*self.left_open[pick % len(self.left_open)])
            work()  # A job cancels a stopped version's orders.

    def desk(self):
        return Desk.objects.get(code="EQUITIES")

    @invariant()
    def no_open_order_is_beyond_a_limit(self):
        assert not [order for each in self.books for order in beyond_a_limit(each)]

    @invariant()
    def what_is_offered_is_accepted_and_nothing_else(self):
        """Each of the day's steps, and two of the other moves in rotation."""
        self.turn += 1
        portfolio = self.books[self.turn % 3 == 0]
        day, others = portfolio.today, list(self.other_moves(portfolio))
        moves = [(name, action.name, day, {}) for name, action in STEPS]
        moves += [others[(self.turn + n * 7) % len(others)] for n in range(2)]
        accepted = []
        for move in moves:
            with undone():
                accepted += [move] * self.attempt(*move)
        for name, action_name, subject, values in accepted:
            mark = staleness.mark(ACTIONS[action_name].input, subject)
            self.left_open.append((name, action_name, subject, values, mark))
        # The status is what puts a day in an inbox.
        steps = [f"TO_{move[1].partition('_')[0].upper()}" for move in accepted if move[2] == day]
        assert [each.replace("PLACE", "ORDER") for each in steps] == [
            day.status
        ] * day.status.startswith("TO_")


def test_no_order_passes_a_limit_and_every_button_tells_the_truth(db):
    holder = tested(composed(component("close > 0"), symbols=["S0, S1, S2"], rebalance_every=2))
    blend = allocated(
        allocated(Portfolio.objects.get(), validated(momentum()), "0.5"), holder, "0.5"
    )
    paper = allocated(book("Paper", "PAPER"), momentum(), "0.8")
    for _ in range(2):
        worked(next_day(blend)), worked(paper.today)
    run_state_machine_as_test(Books, settings=SETTINGS)
