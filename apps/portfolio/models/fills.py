"""What the paper broker writes."""

from decimal import Decimal

from django.db import models
from django.db.models import Q

from apps.core.database.rules import INSERT, UPDATE, Derive, Rule, check, unique
from apps.core.models import Entity
from apps.core.models.fields import Cash, Price, Units
from apps.portfolio.accounting import Holding
from apps.portfolio.models.books import LOCK_BOOK, LOCK_VERSIONS, Portfolio
from apps.portfolio.models.chain import (
    Order,
    TradeProposal,
    book_is_not_halted,
    no_drawdown_is_passed,
    stopped_only_closes,
)
from apps.research.models import Dataset
from apps.strategy.models import StrategyVersion

APPROVAL = "(SELECT approval_id FROM portfolio_order WHERE id = NEW.order_id)"


class Fill(Entity):
    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, db_default=0, related_name="fills", verbose_name="book"
    )
    proposal = models.ForeignKey(TradeProposal, models.PROTECT, db_default=0, related_name="+")
    order = models.OneToOneField(Order, models.PROTECT, related_name="fill")
    bar = models.DateTimeField("at the close of")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    quantity = Units(db_default=0)
    price = Price()
    cost = Cash()
    cash_flow = Cash()
    replayed = models.BooleanField("on a bar that had closed before the order", db_default=False)

    found_sql = "false"
    prefix = "FIL"
    title_sql = "'Fill of ' || (SELECT ref FROM portfolio_order o WHERE o.id = order_id)"

    class Meta:
        constraints = [check("trading_costs_something", Q(cost__gte=0), "A cost is zero or more.")]
        triggers = [
            Derive(
                "terms",
                first="""SELECT portfolio_id, proposal_id, mc_units(side, quantity),
                        NEW.bar + interval '1 day' < created_at
                    INTO NEW.portfolio_id, NEW.proposal_id, NEW.quantity, NEW.replayed
                    FROM portfolio_order WHERE id = NEW.order_id;"""
                + LOCK_BOOK
                + LOCK_VERSIONS,
            ),
            book_is_not_halted("fill"),
            no_drawdown_is_passed("fill"),
            Rule(
                "fill_within_the_limits_in_force",
                require="NEW.order_id NOT IN (SELECT mc_orders_over(NEW.portfolio_id))",
                code="OVER_LIMIT",
                message="This order no longer fits the limits, so it can only be cancelled.",
            ),
            stopped_only_closes("fill", f"NOT mc_adds_to_stopped({APPROVAL}, NEW.quantity)"),
            Rule(
                "fill_rests_on_the_last_assessment",
                require=f"NOT mc_is_overtaken({APPROVAL})",
                code="NOT_ALLOWED",
                message="Risk has since assessed this trade again, or vetoed or shrunk its position.",
            ),
            Rule(
                "fill_stays_within_its_approval",
                require=f"mc_is_within(NEW.quantity, mc_left({APPROVAL}, NEW.order_id))",
                code="OVER_LIMIT",
                message="This order counted on an earlier one that will not fill, "
                "so it no longer leads to the approved position.",
            ),
            Rule(
                "fill_is_on_a_later_bar",
                require="""SELECT status = 'SUBMITTED' AND NEW.bar > after_bar
                        AND abs(NEW.cash_flow + NEW.quantity * NEW.price + NEW.cost) <= 0.005
                    FROM portfolio_order WHERE id = NEW.order_id""",
                code="WRONG_TERMS",
                message="An open order is filled on a bar that was not known when it was placed, "
                "and pays its price and its cost.",
            ),
        ]


class Position(Entity):
    portfolio = models.ForeignKey(
        Portfolio, models.PROTECT, related_name="positions", verbose_name="book"
    )
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="+")
    symbol = models.TextField()
    quantity = Units()
    basis = Cash()
    realised = Cash("realised profit")
    costs = Cash()
    opened_at = models.DateTimeField("opened", null=True)

    found_sql = "false"
    prefix, title_sql = "POS", "'Position in ' || symbol"

    class Meta:
        constraints = [
            unique("one_position_each", "portfolio version symbol", "That position exists.")
        ]
        triggers = [
            Rule(
                "position_is_the_sum_of_its_fills",
                on=INSERT | UPDATE,
                require="""SELECT (sum(f.quantity), sum(f.cost), sum(f.cash_flow))
                        = (NEW.quantity, NEW.costs, NEW.realised - NEW.basis - NEW.costs)
                    FROM portfolio_fill f JOIN portfolio_tradeproposal p ON p.id = f.proposal_id
                    WHERE (p.portfolio_id, p.version_id, p.symbol) = (NEW.portfolio_id,
                    NEW.version_id, NEW.symbol)""",
                code="NOT_AS_FILLED",
                message="A position's quantity, costs and cash are those of its fills.",
            )
        ]

    @property
    def holding(self) -> Holding:
        return Holding(self.quantity, self.basis, self.realised, self.costs)

    def average_price(self) -> float | None:
        return float(self.basis / self.quantity) if self.quantity else None


class PostTradeReport(Entity):
    order = models.OneToOneField(Order, models.PROTECT, related_name="report")
    expected_price = Price()
    fill_price = Price()
    slippage = Cash()
    cost = Cash("paid in costs")
    backtest_gap = models.FloatField("version's lead over its backtest")

    found_sql = "false"
    prefix = "PTR"
    title_sql = "'Report on ' || (SELECT ref FROM portfolio_order o WHERE o.id = order_id)"

    class Meta:
        verbose_name = "post-trade report"
        triggers = [
            Derive(
                "figures",
                first="""SELECT (s.prices->>p.symbol)::numeric, f.price, f.cost,
                        f.quantity * (f.price - (s.prices->>p.symbol)::numeric)
                    INTO NEW.expected_price, NEW.fill_price, NEW.cost, NEW.slippage
                    FROM portfolio_fill f JOIN portfolio_tradeproposal p ON p.id = f.proposal_id
                    JOIN portfolio_sleeve s ON (s.day_id, s.version_id) = (p.day_id, p.version_id)
                    WHERE f.order_id = NEW.order_id;""",
            )
        ]

    def slippage_bps(self) -> float:
        adverse = (self.fill_price / self.expected_price - 1) * (
            1 if self.order.side == "BUY" else -1
        )
        return round(float(adverse * Decimal(10_000)), 2)

    def show_slippage(self) -> str:
        return f"{abs(self.slippage):,.2f} {'gained' if self.slippage < 0 else 'lost'}"

    def show_backtest_gap(self) -> str:
        return f"{self.backtest_gap:+z.3%}".replace("-", "−")
