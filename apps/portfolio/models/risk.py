from django.db import models
from django.db.models import Q

from apps.core.database.rules import INSERT, UPDATE, Derive, Rule, check, points_at, unique
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown, Share
from apps.org.models import Desk
from apps.portfolio.models.books import LOCK_BOOK, LOCK_BOOKS, OF_BOOK, Portfolio, TradingDay
from apps.strategy.models import StrategyVersion

LIMITED = ("core.company", "org.desk", "strategy.strategy")
# The runtime halts a book only for a drawdown.
IS_TRIPPED = "mc_kind(NEW.created_by_id) = 'SOFTWARE'"


class RiskLimit(Entity):
    """In shares of each book's equity. The latest for each subject stands."""

    subject = models.ForeignKey(Record, models.PROTECT, related_name="+")
    max_gross = Share("gross exposure", null=True)
    max_position = Share("any one position", null=True)
    max_drawdown = Share("drawdown", null=True)
    reason = Markdown()

    prefix = "LIM"
    title_sql = "'Limits of ' || (SELECT title FROM core_record r WHERE r.id = subject_id)"
    when_empty = dict.fromkeys(("max_gross", "max_position", "max_drawdown"), "no limit")

    class Meta:
        verbose_name = "risk limit"
        constraints = [
            check(
                "risk_limits_are_in_range",
                Q(max_gross__gte=0, max_position__gte=0, max_drawdown__gt=0, max_drawdown__lte=1),
                "Limits are zero or more, and a drawdown limit is above 0 and at most 1.",
            )
        ]
        triggers = [Derive("after_trades", first=LOCK_BOOKS), points_at("subject", *LIMITED)]


class TradingDesk(Desk):
    """Carries this app's lock on a lower app's table: a new plan or a closure is a new limit."""

    class Meta:
        proxy = True
        triggers = [
            Derive(
                "after_trades",
                on=UPDATE,
                first=f"IF NEW.status = 'CLOSED' OR NEW.plan_id <> OLD.plan_id THEN {LOCK_BOOKS} END IF;",
            )
        ]


class Halt(Entity):
    """Latches: nothing in its book is approved, ordered or filled until a person clears it."""

    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, related_name="halts", verbose_name="book"
    )
    reason = Markdown()
    cleared_reason = Markdown("cleared because", blank=True)
    cleared_at = models.DateTimeField("cleared", null=True)
    # Set if a version's own drawdown halted the book, and not the book's.
    version = models.ForeignKey(
        StrategyVersion, models.PROTECT, null=True, related_name="+", db_index=False
    )
    counts_from = models.ForeignKey(
        TradingDay,
        models.PROTECT,
        null=True,
        related_name="+",
        db_index=False,
        verbose_name="drawdown limit now counts from",
    )

    prefix, title_sql = "HLT", f"'Halt of ' || {OF_BOOK}"
    when_empty = {"cleared_at": "in force"}

    class Meta:
        constraints = [
            unique(
                "halted_once",
                "portfolio",
                "This book is halted already.",
                condition=Q(cleared_at=None),
            )
        ]
        triggers = [
            Derive(
                "clearing",
                on=INSERT | UPDATE,
                first=LOCK_BOOK,
                cleared_at="CASE WHEN NEW.cleared_reason <> '' "
                "THEN coalesce(OLD.cleared_at, NEW.updated_at) END",
                version_id=f"CASE WHEN {IS_TRIPPED} THEN NEW.version_id END",
                counts_from_id=f"CASE WHEN NEW.cleared_reason <> '' AND {IS_TRIPPED} "
                "THEN coalesce(OLD.counts_from_id, mc_today(NEW.portfolio_id)) END",
            ),
            Rule(
                "halt_is_of_a_book_that_trades",
                require="SELECT mode <> 'BACKTEST' FROM portfolio_portfolio WHERE id = NEW.portfolio_id",
                code="WRONG_STATE",
                message="A backtest book places no orders, so there is nothing to halt.",
            ),
            Rule(
                "a_person_clears_a_halt",
                on=INSERT | UPDATE,
                only_if="NEW.cleared_reason <> ''",
                require="TG_OP = 'UPDATE' AND mc_kind(NEW.updated_by_id) = 'HUMAN'",
                code="OUT_OF_SCOPE",
                message="Only a person clears a halt: a board member, or one who holds a Risk charter.",
            ),
        ]

    def waits_for(self) -> str:
        return "" if self.cleared_at else "a person to clear it, with a reason"
