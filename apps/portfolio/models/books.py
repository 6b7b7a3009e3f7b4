from datetime import datetime, timedelta
from decimal import Decimal
from typing import NamedTuple

from django.db import models
from django.db.models import Q, QuerySet

from apps.core.database.rules import UPDATE, Derive, Rule, check, lock_row, unique, written_with
from apps.core.models import Artifact, Entity, Part
from apps.core.models.base import InProgress
from apps.core.models.fields import Cash, Markdown, Share, choices
from apps.org.models import Decision
from apps.research.models import Dataset, Targets
from apps.strategy.models import StrategyVersion
from apps.strategy.models.versions import DEPLOYED, STOPPED

# Every write along a book's chain takes this lock first, so none of them can cross.
LOCK_BOOK = lock_row("portfolio_portfolio", "NEW.portfolio_id")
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


class Allocation(Entity):
    """A version's share of a book's equity. The latest for each version stands."""

    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, related_name="allocations", verbose_name="book"
    )
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="allocations")
    weight = Share()
    capacity = models.FloatField(null=True)
    decision = models.OneToOneField(Decision, models.PROTECT, related_name="+")

    prefix = "ALC"
    title_sql = f"""round(weight * 100, 1) || '% of ' || {OF_BOOK} || ' to '
        || (SELECT ref FROM strategy_strategyversion v WHERE v.id = version_id)"""

    class Meta:
        constraints = [check("weight_is_a_share", Q(weight__range=(0, 1)), "A weight is 0 to 1.")]
        triggers = [
            Derive(
                "capacity",
                first=LOCK_BOOK + lock_row("strategy_strategyversion", "NEW.version_id", "SHARE"),
                # What gate G reads. Ports and replications carry the same version.
                capacity="""(SELECT e.value FROM research_result e
                    JOIN research_run run ON run.id = e.run_id
                    JOIN research_registration r ON r.id = run.registration_id AND r.attempt = 1
                    JOIN research_hypothesis h ON h.id = r.hypothesis_id
                    JOIN strategy_strategyversion v ON v.id = e.version_id
                    JOIN strategy_strategy s ON (s.id, s.desk_id) = (v.strategy_id, h.desk_id)
                    WHERE e.version_id = NEW.version_id AND e.metric = 'capacity' AND e.judged
                    ORDER BY e.id DESC LIMIT 1)""",
            ),
            Rule(
                "allocation_is_decided_in_a_meeting",
                require="""SELECT (d.outcome, m.about_id) = ('APPROVED', NEW.portfolio_id)
                        AND mc_is_new(d.id, d.created_by_id)
                    FROM org_decision d JOIN org_meeting m ON m.id = d.meeting_id
                    WHERE d.id = NEW.decision_id""",
                code="NOT_DECIDED",
                message="An allocation is the decision of a meeting about its book, written by its chair.",
            ),
            Rule(
                "book_runs_frozen_versions",
                require=f"""SELECT (v.state NOT IN {STOPPED} OR NEW.weight = 0) AND EXISTS (
                        SELECT FROM research_run run
                        JOIN research_registration r ON r.id = run.registration_id AND r.attempt = 1
                        JOIN research_hypothesis h ON h.id = r.hypothesis_id AND h.verdict_id IS NOT NULL
                        JOIN strategy_strategy s ON s.desk_id = h.desk_id AND s.id = v.strategy_id
                        WHERE run.version_id = v.id
                        AND (run.status, run.computed_by) = ('COMPLETED', 'ENGINE'))
                    FROM strategy_strategyversion v WHERE v.id = NEW.version_id""",
                code="WRONG_STATE",
                message="A book runs a version that has been tested, which fixes its parameters, "
                "and that is neither suspended nor retired.",
            ),
            Rule(
                "paper_takes_validated",
                only_if="NEW.weight > 0 AND (SELECT mode FROM portfolio_portfolio "
                "WHERE id = NEW.portfolio_id) = 'PAPER'",
                require=f"SELECT state IN {DEPLOYED} FROM strategy_strategyversion WHERE id = NEW.version_id",
                code="NOT_VALIDATED",
                message="A paper book takes validated versions. Run this one in a simulation book.",
            ),
            Rule(
                "allocation_is_within_gate_g",
                require="""NOT EXISTS (SELECT FROM portfolio_portfolio p, strategy_promotiongate g
                    WHERE p.id = NEW.portfolio_id AND (g.version_id, g.gate) = (NEW.version_id, 'G')
                    AND p.mode = 'PAPER' AND NEW.weight * p.initial_equity > g.threshold)""",
                code="OVER_LIMIT",
                message="That is more than the allocation for which its capacity was checked.",
            ),
            Rule(
                "weights_add_up_to_one_at_most",
                require="""SELECT NEW.weight + coalesce(sum(weight), 0) <= 1 FROM (
                    SELECT DISTINCT ON (version_id) weight FROM portfolio_allocation
                    WHERE portfolio_id = NEW.portfolio_id AND version_id <> NEW.version_id
                    ORDER BY version_id, id DESC) standing""",
                code="OVER_LIMIT",
                message="A book's weights add up to 1 at most. Lower another first.",
            ),
        ]

    @property
    def weight_in_force(self) -> Decimal:
        return Decimal(0) if self.version.state in STOPPED else self.weight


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
    drawdown = Share()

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
