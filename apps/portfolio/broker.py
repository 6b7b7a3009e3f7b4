"""The paper broker takes a book through its new bars: it fills, marks, and opens the day."""

import math
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime
from decimal import Decimal
from typing import Any, NamedTuple

from django.db.models import Exists, OuterRef, QuerySet, Subquery

from apps.core.acting import acting_as, software_writes
from apps.portfolio import cycle, exposure, limits, tripwires
from apps.portfolio.accounting import Holding, Trade
from apps.portfolio.models import (
    Allocation,
    Fill,
    Order,
    Portfolio,
    Position,
    PostTradeReport,
    RiskAssessment,
    Sleeve,
    TradeApproval,
    TradeProposal,
    TradingDay,
)
from apps.portfolio.models.books import STEPS, Feed, horizon_of
from apps.research import runner
from apps.research.engine.forward import Bar, Forward
from apps.research.models import Dataset, Targets


class Sizing(NamedTuple):
    """What a position's latest fill was for."""

    weight: Decimal
    targets_id: int | None
    exposure: Decimal


@dataclass
class Account:
    """One version in one book, as the broker walks it forward."""

    allocation: Allocation
    dataset: Dataset
    last: Sleeve | None
    # Whether the book is going on without its dataset.
    is_behind: bool
    forward: Any = None
    # Bars that came after the book had passed them. They count at its next close.
    late: list[Bar] = field(default_factory=list)
    # By symbol, for what it holds.
    sized: dict[str, Sizing] = field(default_factory=dict)

    @property
    def weight(self) -> Decimal:
        return self.allocation.weight_in_force

    @property
    def last_bar(self) -> datetime | None:
        return max(self.forward.bars, default=None)

    @property
    def traded_bar(self) -> datetime | None:
        """The close whose targets can still be traded."""
        return None if self.is_behind else self.last_bar

    @property
    def cost_bps(self) -> Decimal:
        version, plan = self.allocation.version, self.allocation.version.strategy.desk.plan
        return Decimal(str(max(version.spec["cost_bps"], plan.cost_bps if plan else 0)))


class _Undone(Exception):
    """Rolls back days that were closed only to see whether they halt the book."""


def advance(book: Portfolio) -> None:
    exposure.measure_allocations(book)
    feeds = [] if book.mode == Portfolio.Mode.BACKTEST else book.running(book.feeds())
    if not feeds:
        return
    horizon, latest = horizon_of(feeds), max(each.dataset.last for each in feeds)
    _walk(book, feeds, horizon)
    # It waits for a late dataset, unless the prices that it has are enough to halt it.
    if horizon < latest and not cycle.open_halt(book):
        with suppress(_Undone):
            _walk(book, book.running(book.feeds()), latest, only_to_halt=True)


def _walk(
    book: Portfolio, feeds: list[Feed], horizon: datetime, only_to_halt: bool = False
) -> None:
    today = book.today
    if today and today.bar >= horizon:
        return
    accounts = [_account(book, each, today, horizon) for each in feeds]
    times = sorted({time for each in accounts for time in each.forward.bars})
    times = [time for time in times if time > today.bar] if today else times[-1:]
    if not times:
        return
    with software_writes("advance_book", by="broker"):
        if book.lock_with_versions().today != today:
            raise RuntimeError("Another worker has moved this book. The job will be tried again.")
        with acting_as("runtime"):
            book.days.filter(status__in=STEPS).update(status="MISSED")
        tripwires.halt_if_tripped(book)
        for time in times:
            cycle.cancel_unfounded_orders(book)
            today = _close(book, accounts, today, time, is_latest=time == times[-1])
        if only_to_halt and not cycle.open_halt(book):
            raise _Undone
        cycle.move_on(book)


def _account(book: Portfolio, feed: Feed, today: TradingDay | None, horizon: datetime) -> Account:
    version = feed.allocation.version
    last = today.sleeves.filter(version=version).first() if today else None
    account = Account(*feed, last, is_behind=feed.reach < horizon)
    account.forward = _look_forward(book, account, today, horizon)
    if today and last:
        account.late = [bar for time, bar in account.forward.bars.items() if time <= today.bar]
    held = book.positions.filter(version=version).exclude(quantity=0).values("symbol")
    account.sized = _sizings(book.fills.filter(proposal__version=version, order__symbol__in=held))
    return account


def _sizings(fills: QuerySet[Fill]) -> dict[str, Sizing]:
    latest = fills.order_by("order__symbol", "-id").distinct("order__symbol")
    sleeve = Sleeve.objects.filter(
        day=OuterRef("proposal__day"), version=OuterRef("proposal__version")
    )
    rows = Fill.objects.filter(pk__in=latest.values("pk")).values_list(
        "order__symbol",
        Subquery(sleeve.values("weight")),
        Subquery(sleeve.values("targets")),
        "order__approval__final_target",
    )
    return {symbol: Sizing(*rest) for symbol, *rest in rows}


def _look_forward(
    book: Portfolio, account: Account, today: TradingDay | None, horizon: datetime
) -> Forward:
    version, last = account.allocation.version, account.last
    targeted = version.sleeves.filter(day__portfolio=book, targets__isnull=False).order_by("id")
    return runner.forward(
        version.design,
        account.dataset,
        since=targeted.values_list("targets__as_of", flat=True).first() or horizon,
        after=min(today.bar, last.dataset.last) if today and last else None,
        until=horizon,
        restating=(last.dataset, last.scales) if last else None,
    )


def _close(
    book: Portfolio,
    accounts: list[Account],
    previous: TradingDay | None,
    time: datetime,
    is_latest: bool,
) -> TradingDay:
    present = [each for each in accounts if each.last or is_latest]
    traded = [_trade(book, each, previous, time) for each in present]
    sleeves, fills = [each for each, _ in traded], [fill for _, own in traded for fill in own]
    if is_latest:
        _set_targets(book, present, sleeves)
    # A version's last close is traded on the book's latest day, which may fall at a later hour.
    is_missed = any(time in each.forward.decides and time != each.traded_bar for each in present)
    closed = book.positions.exclude(version__in=[each.version_id for each in sleeves])
    equity = (
        book.initial_equity
        + sum(s.profit for s in sleeves)
        + sum(p.holding.profit(Decimal(0)) for p in closed)
    )
    day = book.days.create(
        bar=time,
        equity=equity,
        status="MISSED" if is_missed else "DONE",
    )
    for account, sleeve in zip(present, sleeves, strict=True):
        sleeve.day, account.last = day, sleeve
        sleeve.save()
    gaps = {each.version_id: each.gap for each in sleeves}
    PostTradeReport.objects.bulk_create(
        PostTradeReport(order=each.order, backtest_gap=gaps[each.order.proposal.version_id])
        for each in fills
    )
    exposure.take_snapshot(day)
    with acting_as("runtime"):
        tripwires.check(day, sleeves)
    return day


def _fill_orders(book: Portfolio, account: Account, time: datetime) -> list[Fill]:
    bar, version = account.forward.bars.get(time), account.allocation.version
    if bar is None:
        return []
    due = cycle.open_orders(book).filter(
        proposal__version=version, after_bar__lt=time, symbol__in=bar.tradable
    )
    fills = []
    for order in due.select_related("proposal").order_by("id"):
        # An earlier fill may have closed all that a stopped version had left.
        if not account.weight and cycle.unfounded_orders(book).filter(pk=order.pk).exists():
            cycle.cancel_unfounded_orders(book)
        else:
            fills.append(_fill(book, order, account, time))
    return fills


def _fill(book: Portfolio, order: Order, account: Account, time: datetime) -> Fill:
    bar = account.forward.bars[time]
    price = Decimal(bar.prices[order.symbol])
    # A delisted symbol is settled rather than traded, as in the backtest.
    cost_bps = Decimal(0) if order.symbol in bar.delisted else account.cost_bps
    trade = Trade(order.quantity if order.side == "BUY" else -order.quantity, price, cost_bps)
    fill = Fill.objects.create(
        order=order,
        bar=time,
        dataset=account.dataset,
        price=price,
        cost=trade.cost,
        cash_flow=trade.cash_flow,
    )
    order.update(status=Order.Status.FILLED)
    own = {"portfolio": book, "version": account.allocation.version, "symbol": order.symbol}
    position = Position.objects.filter(**own).first()
    before = position.holding if position else Holding()
    after = before.after(trade)
    goes_on = position and before.quantity * after.quantity > 0
    opened_at = position.opened_at if position and goes_on else time if after.quantity else None
    if position:
        position.update(**asdict(after), opened_at=opened_at)
    else:
        Position.objects.create(**own, **asdict(after), opened_at=opened_at)
    return fill


def _trade(
    book: Portfolio, account: Account, previous: TradingDay | None, time: datetime
) -> tuple[Sleeve, list[Fill]]:
    version, last, forward = account.allocation.version, account.last, account.forward
    bar = forward.bars.get(time if last else account.last_bar)
    # Another dataset's calendar may have brought this day, and then its own prices stand still.
    bars, account.late = [*account.late, *filter(None, [bar])], []
    prices = dict(last.prices if last else {})
    for seen in bars:
        prices.update(seen.prices)
    positions = book.positions.filter(version=version)
    before, was_sized = {p.symbol: p.holding for p in positions.all()}, account.sized
    fills = _fill_orders(book, account, time)
    after = {p.symbol: p.holding for p in positions.all()}
    sized = {**was_sized, **_sizings(book.fills.filter(pk__in=[each.pk for each in fills]))}
    account.sized = {symbol: each for symbol, each in sized.items() if after[symbol].quantity}
    growth, backtest = (last.growth, last.backtest_growth) if last else (1.0, 1.0)
    if last and previous and last.weight and previous.equity > 0:
        # Each amount counts against the allocation that its position was sized for, since a new
        # allocation takes effect only as the positions are traded to it.
        amounts = [
            (before[s].value(Decimal(prices[s])) - before[s].value(last.price(s)), each.weight)
            for s, each in was_sized.items()
        ]
        for fill in fills:
            either = (each.get(fill.order.symbol) for each in (was_sized, sized))
            amounts.append((-fill.cost, max(each.weight for each in either if each)))
        earned = sum(amount / weight for amount, weight in amounts if weight)
        growth *= max(1 + float(earned / previous.equity), 0)
        backtest *= math.prod(1 + each.backtest_return for each in bars)
    sleeve = Sleeve(
        version=version,
        weight=account.weight,
        dataset=account.dataset,
        prices=prices,
        scales=forward.scales,
        profit=sum(
            (each.profit(Decimal(prices.get(s, 0))) for s, each in after.items()), Decimal(0)
        ),
        growth=growth,
        backtest_growth=backtest,
    )
    return sleeve, fills


def _set_targets(book: Portfolio, accounts: list[Account], sleeves: list[Sleeve]) -> None:
    """Between rebalances, a new allocation, a tighter limit or an order that a limit or a halt
    cancelled brings back the last targets traded."""
    over_a_limit = limits.versions_over_a_limit(
        book,
        {
            (account.allocation.version_id, symbol): each.exposure
            for account in accounts
            for symbol, each in account.sized.items()
        },
    )
    for account, sleeve in zip(accounts, sleeves, strict=True):
        if not account.weight:
            continue
        sized = account.sized.values()
        if account.traded_bar in account.forward.decides:
            sleeve.targets = _released(account)
        elif sleeve.version_id in over_a_limit or any(s.weight != account.weight for s in sized):
            sleeve.targets_id = max((s.targets_id for s in sized if s.targets_id), default=None)
        if account.traded_bar and not sleeve.targets_id:
            sleeve.targets_id = _unreached_targets(book, sleeve.version_id)


def _unreached_targets(book: Portfolio, version: int) -> int | None:
    """Its last that were proposed, if Risk allowed a trade whose orders were all cancelled."""
    own = TradeProposal.objects.filter(portfolio=book, version=version)
    day = own.order_by("id").values_list("day", flat=True).last()
    reassessed = RiskAssessment.objects.filter(
        proposal=OuterRef("proposal"), pk__gt=OuterRef("assessment")
    )
    standing = TradeApproval.objects.filter(~Exists(reassessed), proposal__in=own.filter(day=day))
    if standing.filter(orders__status="CANCELLED").exclude(
        orders__status__in=("SUBMITTED", "FILLED")
    ):
        return Sleeve.objects.get(day=day, version=version).targets_id
    return None


def _released(account: Account) -> Targets:
    terms = {"dataset": account.dataset, "weights": account.forward.targets}
    released = account.allocation.version.design.targets
    with acting_as("custodian"):
        return released.get_or_create(as_of=account.last_bar, defaults=terms)[0]
