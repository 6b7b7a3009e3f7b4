"""What each close can set off: a halt of the book, or the degradation of a version."""

from decimal import Decimal
from typing import NamedTuple

from django.db.models import Max

from apps.core.acting import acting_as
from apps.core.database.lookup import prepared
from apps.portfolio import cycle
from apps.portfolio.models import Portfolio, Sleeve, TradingDay
from apps.strategy import lifecycle
from apps.strategy.models import StrategyVersion


class Tripwire(NamedTuple):
    """A drawdown limit, and the fall that it watches: a version's, or else the book's."""

    version_id: int | None
    scope: str
    limit: Decimal
    fall: Decimal
    counts_from_id: int | None

    @property
    def whose(self) -> str:
        return (
            StrategyVersion.objects.get(pk=self.version_id).ref if self.version_id else "The book"
        )

    @property
    def counts_from(self) -> TradingDay | None:
        return TradingDay.objects.get(pk=self.counts_from_id) if self.counts_from_id else None


def tripwires_of(book: Portfolio) -> list[Tripwire]:
    """The nearest to its limit first."""
    question = (
        "SELECT * FROM mc_tripwires(%s::bigint) ORDER BY max_drawdown - fall, version_id, scope"
    )
    return [*map(Tripwire._make, prepared(question, [book.pk]))]


def halt_if_tripped(book: Portfolio) -> None:
    wire = next((each for each in tripwires_of(book) if each.fall >= each.limit), None)
    if wire is None or cycle.open_halt(book) or not (today := book.today):
        return
    peak = f"its peak since {wire.counts_from.ref}" if wire.counts_from else "its peak"
    reason = (
        f"{wire.whose} is {wire.fall:.1%} below {peak} on {today.ref}, "
        f"which reaches the {wire.scope}'s limit of {wire.limit:.1%}."
    )
    with acting_as("runtime"):
        cycle.halt(book, reason, wire.version_id)


def check(day: TradingDay, sleeves: list[Sleeve]) -> None:
    halt_if_tripped(day.portfolio)
    for sleeve in sleeves:
        if day.portfolio.mode == Portfolio.Mode.PAPER and sleeve.weight:
            _follow_degradation(sleeve, day)


def _fall(sleeve: Sleeve, book: Portfolio) -> float:
    own = Sleeve.objects.filter(version=sleeve.version_id, day__portfolio=book)
    peak = own.aggregate(top=Max("growth"))["top"]
    return 1 - sleeve.growth / peak if peak else 1


def _follow_degradation(sleeve: Sleeve, day: TradingDay) -> None:
    version = sleeve.version.lock()
    if (
        version.state == "PAPER_TRADING"
        and day.portfolio.positions.filter(version=version).exists()
    ):
        lifecycle.move(version, "MONITORING", because=day)
    if breach := version.degradation_rule.breach(_fall(sleeve, day.portfolio), -sleeve.gap):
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
