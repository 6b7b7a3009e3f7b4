"""The paper broker takes a book through its new bars: it fills, marks, and opens the day."""

from dataclasses import asdict, dataclass
from datetime import datetime
from decimal import Decimal
from typing import Any

from apps.core.acting import acting_as, software_writes
from apps.portfolio import cycle, exposure, tripwires
from apps.portfolio.accounting import Holding, Trade
from apps.portfolio.models import (
    Allocation,
    Fill,
    Order,
    Portfolio,
    Position,
    PostTradeReport,
    Sleeve,
    TradingDay,
)
from apps.portfolio.models.books import STEPS
from apps.research import runner
from apps.research.engine.forward import Forward
from apps.research.models import Dataset, Targets
from apps.strategy.models.versions import STOPPED


@dataclass
class Account:
    """One version in one book, as the broker walks it forward."""

    allocation: Allocation
    dataset: Dataset
    last: Sleeve | None
    forward: Any = None

    @property
    def weight(self) -> Decimal:
        return Decimal(0) if self.allocation.version.state in STOPPED else self.allocation.weight

    @property
    def cost_bps(self) -> Decimal:
        version, plan = self.allocation.version, self.allocation.version.strategy.desk.plan
        return Decimal(str(max(version.spec["cost_bps"], plan.cost_bps if plan else 0)))


def advance(book: Portfolio) -> None:
    exposure.measure_allocations(book)
    today = book.today
    accounts = [] if book.mode == Portfolio.Mode.BACKTEST else _accounts(book, today)
    if not accounts or not all(each.dataset.calendar["FORWARD"] for each in accounts):
        return
    # It goes only as far as all its datasets do.
    horizon = min(each.dataset.last for each in accounts)
    if today and today.bar >= horizon:
        return
    for each in accounts:
        each.forward = _look_forward(book, each, today, horizon)
    times = (
        sorted({time for each in accounts for time in each.forward.bars}) if today else [horizon]
    )
    with software_writes("advance_book", by="broker"):
        if book.lock().today != today:
            raise RuntimeError("Another worker has moved this book. The job will be tried again.")
        with acting_as("runtime"):
            book.days.filter(status__in=STEPS).update(status="MISSED")
            cycle.unfounded_orders(book).update(status=Order.Status.CANCELLED)
        for time in times:
            today = _close(book, accounts, today, time, is_latest=time == times[-1])
        cycle.move_on(book)


def _accounts(book: Portfolio, today: TradingDay | None) -> list[Account]:
    """A version with no weight and nothing left to close no longer holds the book up."""
    sleeves = {each.version_id: each for each in today.sleeves.all()} if today else {}
    busy = {
        *book.positions.exclude(quantity=0).values_list("version", flat=True),
        *cycle.open_orders(book).values_list("proposal__version", flat=True),
    }
    accounts = (
        Account(each, each.version.dataset.latest_version(), sleeves.get(each.version_id))
        for each in book.standing_allocations()
    )
    return [each for each in accounts if each.weight or each.allocation.version_id in busy]


def _look_forward(
    book: Portfolio, account: Account, today: TradingDay | None, horizon: datetime
) -> Forward:
    version, last = account.allocation.version, account.last
    first = (
        version.sleeves.filter(day__portfolio=book, targets__isnull=False).order_by("id").first()
    )
    return runner.forward(
        version.design,
        account.dataset,
        since=first.day.bar if first else horizon,
        after=today.bar if today and last else None,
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
    fills = [fill for each in accounts for fill in _fill_orders(book, each, time)]
    present = [each for each in accounts if each.last or is_latest]
    sleeves = [_sleeve(book, each, previous, time, is_latest) for each in present]
    closed = book.positions.exclude(version__in=[each.version_id for each in sleeves])
    equity = (
        book.initial_equity
        + sum(s.profit for s in sleeves)
        + sum(p.holding.profit(Decimal(0)) for p in closed)
    )
    day = book.days.create(
        bar=time,
        equity=equity,
        drawdown=tripwires.drawdown_of(book, equity),
        status="DONE"
        if is_latest or not any(time in each.forward.decides for each in present)
        else "MISSED",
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
    return [
        _fill(book, order, account, time, Decimal(bar.prices[order.symbol]))
        for order in due.select_related("proposal").order_by("id")
    ]


def _fill(book: Portfolio, order: Order, account: Account, time: datetime, price: Decimal) -> Fill:
    trade = Trade(
        order.quantity if order.side == "BUY" else -order.quantity, price, account.cost_bps
    )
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


def _sleeve(
    book: Portfolio, account: Account, previous: TradingDay | None, time: datetime, is_latest: bool
) -> Sleeve:
    version, last, forward = account.allocation.version, account.last, account.forward
    bar = forward.bars.get(time)
    # Another dataset's calendar may have brought this day, and then its own prices stand still.
    prices = {**(last.prices if last else {}), **(bar.prices if bar else {})}
    positions = book.positions.filter(version=version)
    profit = sum(
        (p.holding.profit(Decimal(prices.get(p.symbol, 0))) for p in positions), Decimal(0)
    )
    growth, backtest = (last.growth, last.backtest_growth) if last else (1.0, 1.0)
    if last and previous and last.weight and previous.equity > 0:
        growth *= max(1 + float((profit - last.profit) / (last.weight * previous.equity)), 0)
        backtest *= 1 + (bar.backtest_return if bar else 0)
    return Sleeve(
        version=version,
        weight=account.weight,
        dataset=account.dataset,
        targets=_targets(account, time) if is_latest and account.weight else None,
        prices=prices,
        scales=forward.scales,
        profit=profit,
        growth=growth,
        backtest_growth=backtest,
    )


def _targets(account: Account, time: datetime) -> Targets | None:
    if time not in account.forward.decides:
        return None
    with acting_as("custodian"):
        terms = {"dataset": account.dataset, "weights": account.forward.targets}
        return account.allocation.version.design.targets.get_or_create(as_of=time, defaults=terms)[
            0
        ]
