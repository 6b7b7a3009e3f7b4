"""What each close can set off: a halt of the book, or the degradation of a version."""

from decimal import Decimal

from django.db.models import Max, QuerySet

from apps.portfolio import cycle
from apps.portfolio.limits import SMALLEST_SHARE, limits_of
from apps.portfolio.models import Portfolio, Sleeve, TradingDay
from apps.strategy import lifecycle
from apps.strategy.models import StrategyVersion


def _watched_days(book: Portfolio) -> QuerySet[TradingDay]:
    """From the day on which a halt was last cleared, or the same fall would halt it again at once."""
    cleared = book.halts.aggregate(at=Max("cleared_at"))["at"]
    then = cleared and book.days.filter(created_at__lt=cleared).order_by("bar").last()
    return book.days.filter(bar__gte=then.bar) if then else book.days.all()


def drawdown_of(book: Portfolio, equity: Decimal) -> Decimal:
    peak = max(
        _watched_days(book).aggregate(peak=Max("equity", default=0))["peak"], equity, Decimal(1)
    )
    return min(1 - equity / peak, Decimal(1)).quantize(SMALLEST_SHARE)


def _fall(sleeve: Sleeve, days: QuerySet[TradingDay]) -> float:
    peak = Sleeve.objects.filter(version=sleeve.version_id, day__in=days).aggregate(
        top=Max("growth")
    )["top"]
    return 1 - sleeve.growth / peak if peak else 1


def check(day: TradingDay, sleeves: list[Sleeve]) -> None:
    book = day.portfolio
    for sleeve in sleeves:
        for limit in limits_of(sleeve.version_id):
            is_own = limit.scope == "strategy"
            if limit.max_drawdown is None or cycle.open_halt(book):
                continue
            fall = _fall(sleeve, _watched_days(book)) if is_own else day.drawdown
            if fall >= limit.max_drawdown:
                whose = sleeve.version.ref if is_own else "The book"
                words = f"the {limit.scope}'s limit of {limit.max_drawdown:.1%}"
                cycle.halt(
                    book, f"{whose} is {fall:.1%} below its peak on {day.ref}, past {words}."
                )
        if book.mode == Portfolio.Mode.PAPER and sleeve.weight:
            _follow_degradation(sleeve, day)


def _follow_degradation(sleeve: Sleeve, day: TradingDay) -> None:
    version = sleeve.version.lock()
    if (
        version.state == "PAPER_TRADING"
        and day.portfolio.positions.filter(version=version).exists()
    ):
        lifecycle.move(version, "MONITORING", because=day)
    if breach := version.degradation_rule.breach(
        _fall(sleeve, day.portfolio.days.all()), -sleeve.gap
    ):
        lifecycle.move_if_open(version, "DEGRADED", breach, because=day)
    elif version.state == "DEGRADED" and _was_degraded_in(day.portfolio, version):
        lifecycle.move(
            version, "MONITORING", "It is within its degradation rule again.", because=day
        )


def _was_degraded_in(book: Portfolio, version: StrategyVersion) -> bool:
    """Doing well in one book does not make up for another."""
    return book.days.filter(
        pk=version.lineage.filter(act="MOVED").latest("id").because_id or 0
    ).exists()
