from datetime import datetime, timedelta
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from django.db import models
from django.db.models import Q, QuerySet

from apps.core.database.rules import UPDATE, Derive, Rule, check, lock_row, unique, written_with
from apps.core.models import Artifact, Entity, Part
from apps.core.models.base import InProgress
from apps.core.models.fields import Cash, Markdown, Share, choices
from apps.research.models import Dataset, Targets
from apps.strategy.models import StrategyVersion

if TYPE_CHECKING:
    from apps.portfolio.models.allocations import Allocation

# Every write along a book's chain takes this lock first, so none of them can cross.
LOCK_BOOK = lock_row("portfolio_portfolio", "NEW.portfolio_id")
# An order or a fill goes on to lock the book's versions, so that none is stopped meanwhile.
LOCK_VERSIONS = """PERFORM FROM strategy_strategyversion WHERE id IN (SELECT version_id
    FROM portfolio_allocation WHERE portfolio_id = NEW.portfolio_id) ORDER BY id FOR NO KEY UPDATE;"""
# A new limit, or a desk's closing, waits for the trades under way in any book.
LOCK_BOOKS = "PERFORM FROM portfolio_portfolio ORDER BY id FOR NO KEY UPDATE;"
OF_BOOK = "(SELECT name FROM portfolio_portfolio p WHERE p.id = portfolio_id)"
STEPS = {
    "TO_PROPOSE": "the Trade Planner to propose its trades",
    "TO_ASSESS": "Risk to assess its trades",
    "TO_APPROVE": "the Trade Approval Agent to approve its trades",
    "TO_ORDER": "the Execution Agent to place its orders",
    "HALTED": "a person to clear the halt",
}
# With fewer bars a year than this, a dataset has at most one on any date.
DAILY_AT_MOST = 400
# A book waits for a dataset that is behind by no more than the longer of these.
DAYS_AWAITED, BARS_AWAITED = 7, 3


class Feed(NamedTuple):
    """An allocation, and the latest prices that there are for it."""

    allocation: Allocation
    dataset: Dataset

    @property
    def bars_a_year(self) -> float:
        return self.allocation.version.design.spec["periods_per_year"]

    @property
    def reach(self) -> datetime:
        """No more bars are to come up to this time. A daily bar covers its date, at whatever hour."""
        is_daily = self.bars_a_year < DAILY_AT_MOST
        last = self.dataset.last
        return datetime.combine(last, datetime.max.time(), last.tzinfo) if is_daily else last

    def has_stalled_by(self, time: datetime) -> bool:
        days = max(DAYS_AWAITED, BARS_AWAITED * 365 / self.bars_a_year)
        return time - self.reach > timedelta(days=days)


def horizon_of(feeds: list[Feed]) -> datetime:
    """As far as all of them go, but for those that have stalled."""
    latest = max(each.dataset.last for each in feeds)
    return min(latest, *(each.reach for each in feeds if not each.has_stalled_by(latest)))


def fall_from(peak: Decimal, equity: Decimal) -> Decimal:
    """Pages do not read the stored drawdown, which in older days counts from a cleared halt."""
    return min(1 - equity / max(peak, Decimal(1)), Decimal(1))


class Portfolio(Entity):
    """A book. No mode moves real money."""

    Mode = choices("Mode", "BACKTEST SIMULATION PAPER")

    name = models.TextField()
    mode = models.TextField(choices=Mode)
    base_currency = models.TextField(default="USD")
    initial_equity = Cash()
    constraints = Markdown(blank=True)

    prefix, title_sql, known_as = "BOK", "name", "name"

    class Meta:
        verbose_name = "book"
        constraints = [
            unique("book_is_named_once", "name", "A book has that name already."),
            check(
                "book_has_equity", Q(initial_equity__gte=100), "A book starts with at least 100."
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def lock_with_versions(self) -> Portfolio:
        """In the order in which an order or a fill does."""
        self.lock()
        held = StrategyVersion.objects.filter(pk__in=self.allocations.values("version"))
        list(held.order_by("id").select_for_update(no_key=True).values("pk"))
        return self

    def standing_allocations(self) -> QuerySet[Allocation]:
        related = self.allocations.select_related(
            "version__strategy__desk__plan", "version__dataset"
        )
        return related.order_by("version", "-id").distinct("version")

    def feeds(self) -> list[Feed]:
        """But for versions with no weight and nothing left to close."""
        ordering = self.days.filter(proposals__orders__status="SUBMITTED")
        busy = {
            *self.positions.exclude(quantity=0).values_list("version", flat=True),
            *ordering.values_list("proposals__version", flat=True),
        }
        return [
            Feed(each, each.version.dataset.latest_version())
            for each in self.standing_allocations()
            if each.weight_in_force or each.version_id in busy
        ]

    def running(self, feeds: list[Feed]) -> list[Feed]:
        """A version joins once its FORWARD bars reach the book, and holds nothing up before that.
        It then stays, however far behind they fall."""
        today = self.today
        joined = set(today.sleeves.values_list("version", flat=True)) if today else set()
        return [
            each
            for each in feeds
            if each.allocation.version_id in joined
            or (each.dataset.calendar["FORWARD"] and (today is None or each.reach >= today.bar))
        ]

    @property
    def today(self) -> TradingDay | None:
        return self.days.order_by("bar").last()

    def is_measured(self) -> bool:
        """Whether a snapshot has been taken of its allocations as they stand."""
        newest = self.allocations.latest("id").created_at
        return self.snapshots.filter(day=None, created_at__gt=newest).exists()

    def waits_for(self) -> str:
        if not self.allocations.exists():
            return "a meeting to allocate it"
        if not self.is_measured():
            return InProgress("a worker to measure its allocations")
        if self.mode == self.Mode.BACKTEST:
            return ""
        today = self.today
        if today and today.waits_for():
            return today.waits_for()
        feeds = self.feeds()
        if not feeds:
            return "a meeting to allocate it"
        running = self.running(feeds)
        latest = max((each.dataset.last for each in running), default=None)
        awaited = [each for each in running if latest and not each.has_stalled_by(latest)]
        least = min((each.reach for each in awaited), default=None)
        behind = {f.dataset.name for f in feeds if f not in awaited or f.reach == least}
        return f"newer prices, imported under {' and '.join(f'“{n}”' for n in sorted(behind))}"

    def progress_mark(self) -> str:
        return f"{self.waits_for()} {self.today}"


class TradingDay(Entity):
    """One FORWARD bar of a book: how it stood at that close, and how far its cycle came."""

    Status = choices("Status", f"{' '.join(STEPS)} DONE MISSED")

    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, related_name="days", verbose_name="book"
    )
    bar = models.DateTimeField("at the close of")
    status = models.TextField(choices=Status)
    cash = Cash(db_default=0)
    equity = Cash()
    peak = Cash("highest equity so far", db_default=0)
    drawdown = Share(db_default=0)

    found_sql = "false"
    prefix, title_sql = "DAY", f"{OF_BOOK} || ' on ' || (bar AT TIME ZONE 'UTC')::date"

    class Meta:
        verbose_name = "trading day"
        indexes = [models.Index("status", condition=Q(status__in=list(STEPS)), name="open_days")]
        constraints = [unique("one_day_for_each_bar", "portfolio bar", "That day exists.")]
        triggers = [
            Derive(
                "cash",
                first=LOCK_BOOK,
                cash="""(SELECT initial_equity FROM portfolio_portfolio WHERE id = NEW.portfolio_id)
                    + (SELECT coalesce(sum(cash_flow), 0) FROM portfolio_fill
                    WHERE portfolio_id = NEW.portfolio_id)""",
                peak="""(SELECT greatest(max(equity), NEW.equity) FROM portfolio_tradingday
                    WHERE portfolio_id = NEW.portfolio_id)""",
                drawdown="least(1 - NEW.equity / greatest(NEW.peak, 1), 1)",
            ),
            Rule(
                "days_go_forward",
                require="""SELECT mode <> 'BACKTEST' AND NOT EXISTS (SELECT FROM portfolio_tradingday
                        WHERE portfolio_id = NEW.portfolio_id AND bar >= NEW.bar)
                    FROM portfolio_portfolio WHERE id = NEW.portfolio_id""",
                code="WRONG_STATE",
                message="A simulation or paper book goes forward a bar at a time, and never back.",
            ),
            Rule(
                "missed_stays_missed",
                on=UPDATE,
                require="OLD.status <> 'MISSED' OR NEW.status = 'MISSED'",
                code="WRONG_STATE",
                message="A missed day cannot be traded afterwards.",
            ),
        ]

    def waits_for(self) -> str:
        return STEPS.get(self.status, "")

    def show_drawdown(self) -> str:
        return f"{fall_from(self.peak, self.equity):.1%}"


class Sleeve(Part):
    """One version's part of a trading day."""

    day = models.ForeignKey(TradingDay, models.PROTECT, related_name="sleeves")
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="sleeves")
    weight = Share()
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    targets = models.ForeignKey(Targets, models.PROTECT, null=True, related_name="+")
    prices = models.JSONField()
    # By how much each symbol's prices are multiplied, to undo splits since the book first saw them.
    scales = models.JSONField(default=dict)
    profit = Cash()
    growth = models.FloatField("growth of 1")
    backtest_growth = models.FloatField("backtest's growth of 1")

    part_of = "day"

    class Meta:
        constraints = [unique("one_sleeve_a_day", "day version", "That sleeve exists.")]
        triggers = [written_with("day", "portfolio_tradingday")]

    @property
    def was_validated(self) -> bool:
        return self.version.was_validated_by(self.created_at)

    def price(self, symbol: str) -> Decimal:
        return Decimal(self.prices[symbol])

    @property
    def gap(self) -> float:
        """How far it is ahead of its backtest over the same bars."""
        return self.growth / self.backtest_growth - 1 if self.backtest_growth else 0


class ExposureSnapshot(Entity):
    """What a book held at a close. One with no day is of its allocations, when they were made."""

    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, related_name="snapshots", verbose_name="book"
    )
    day = models.OneToOneField(TradingDay, models.PROTECT, null=True, related_name="snapshot")
    gross = Share()
    net = Share()
    concentration = Share("largest position")
    by_desk = models.JSONField("gross by desk", default=dict)
    by_factor = models.JSONField("beta to each market", default=dict)
    correlations = models.ForeignKey(Artifact, models.PROTECT, related_name="+")

    found_sql = "false"
    prefix, title_sql = "XPS", f"'Exposure of ' || {OF_BOOK}"

    class Meta:
        verbose_name = "exposure snapshot"
