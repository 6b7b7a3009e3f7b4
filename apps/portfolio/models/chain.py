"""Proposal, assessment, approval, order. Exposures are signed shares of the book's equity."""

from django.db import models
from django.db.models import Q

from apps.core.database.rules import Derive, Lifecycle, Rule, check, unique
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown, Share, Units, choices
from apps.portfolio.models.books import LOCK_BOOK, LOCK_VERSIONS, Portfolio, TradingDay
from apps.strategy.models import StrategyVersion

PERMITTING = ("ALLOW", "SHRINK")
PROPOSED = "(SELECT {} FROM portfolio_tradeproposal p WHERE p.id = {})"
SYMBOL = PROPOSED.format("symbol", "proposal_id")
ORDERED = "mc_units(NEW.side, NEW.quantity)"
IS_STOPPED = PROPOSED.format("mc_is_stopped(portfolio_id, version_id)", "NEW.proposal_id")


def _book_of(proposal: str) -> str:
    return f"NEW.portfolio_id := {PROPOSED.format('portfolio_id', proposal)}; {LOCK_BOOK}"


def stopped_only_closes(noun: str, require: str) -> Rule:
    return Rule(
        f"{noun}_adds_nothing_once_stopped",
        require=require,
        code="WRONG_STATE",
        message="Its version is suspended or retired, or its desk has closed, "
        "so its positions can only be closed.",
    )


def _on_the_latest_day(noun: str, day: str) -> Rule:
    return Rule(
        f"{noun}_is_for_the_latest_day",
        require=f"""SELECT id = {day} AND status <> 'MISSED' FROM portfolio_tradingday
            WHERE portfolio_id = NEW.portfolio_id ORDER BY bar DESC LIMIT 1""",
        code="DAY_IS_OVER",
        message="Newer prices have come, so that day is over. Work on the book's latest day.",
    )


def book_is_not_halted(noun: str) -> Rule:
    return Rule(
        f"no_{noun}_while_halted",
        require="NOT EXISTS (SELECT FROM portfolio_halt WHERE portfolio_id = NEW.portfolio_id "
        "AND cleared_at IS NULL)",
        code="HALTED",
        message="This book is halted. A person must clear the halt first.",
    )


def no_drawdown_is_passed(noun: str) -> Rule:
    """A drawdown limit holds from when it is set, and not from when the runtime halts the book."""
    return Rule(
        f"tripwire_stops_the_{noun}",
        require="NOT EXISTS (SELECT FROM mc_tripwires(NEW.portfolio_id) WHERE fall >= max_drawdown)",
        code="HALTED",
        message="This book has reached a drawdown limit, which halts it.",
    )


def _within_the_limits(noun: str) -> Rule:
    day = PROPOSED.format("day_id", "NEW.proposal_id")
    return Rule(
        f"{noun}_within_the_limits_in_force",
        require=f"NEW.proposal_id NOT IN (SELECT mc_outgrown({day}))",
        code="OVER_LIMIT",
        message="What Risk allowed no longer fits the limits. Risk must assess this trade again.",
    )


def assessment_stands(noun: str, assessment: str) -> Rule:
    return Rule(
        f"{noun}_rests_on_the_last_assessment",
        require=f"""SELECT id = {assessment} AND decision IN {PERMITTING} FROM portfolio_riskassessment
            WHERE proposal_id = NEW.proposal_id ORDER BY id DESC LIMIT 1""",
        code="NOT_ALLOWED",
        message="It needs this proposal's own latest assessment, and one that allows or shrinks it.",
    )


def _book() -> models.ForeignKey:
    return models.ForeignKey(
        Portfolio, models.PROTECT, db_default=0, related_name="+", verbose_name="book"
    )


class TradeProposal(Entity):
    portfolio = _book()
    day = models.ForeignKey(TradingDay, models.PROTECT, related_name="proposals")
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="+")
    symbol = models.TextField()
    desired_exposure = Share(db_default=0)
    rationale = models.ForeignKey(
        Record, models.PROTECT, db_default=0, related_name="+", db_index=False
    )

    found_sql = "false"
    prefix, title_sql = (
        "TRD",
        "'Take ' || symbol || ' to ' || round(desired_exposure * 100, 1) || '%'",
    )

    class Meta:
        verbose_name = "trade proposal"
        constraints = [
            unique("proposed_once", "day version symbol", "That trade is proposed already.")
        ]
        triggers = [
            Derive(
                "desire",
                first="NEW.portfolio_id := (SELECT portfolio_id FROM portfolio_tradingday "
                "WHERE id = NEW.day_id);" + LOCK_BOOK,
                desired_exposure="""(SELECT CASE
                        WHEN s.weight = 0 OR mc_is_stopped(NEW.portfolio_id, s.version_id) THEN 0
                        WHEN t.id IS NOT NULL
                        THEN trunc(s.weight * coalesce((t.weights->NEW.symbol)::numeric, 0), 8) END
                    FROM portfolio_sleeve s LEFT JOIN research_targets t ON t.id = s.targets_id
                    WHERE (s.day_id, s.version_id) = (NEW.day_id, NEW.version_id)
                    AND (NEW.version_id, NEW.symbol) IN (SELECT * FROM mc_priced(NEW.day_id)))""",
                # What asks for the trade: what stopped the version, its targets, or an allocation of nothing.
                rationale_id="""(SELECT coalesce(mc_stopped_by(NEW.portfolio_id, s.version_id), s.targets_id,
                        (SELECT max(id) FROM portfolio_allocation
                        WHERE (portfolio_id, version_id, weight) = (NEW.portfolio_id, s.version_id, 0)),
                        -- Its desk closed, and it has been allocated again since this day began.
                        NEW.day_id)
                    FROM portfolio_sleeve s
                    WHERE (s.day_id, s.version_id) = (NEW.day_id, NEW.version_id))""",
            ),
            Rule(
                "proposal_follows_the_targets",
                require="NEW.desired_exposure IS NOT NULL",
                code="NO_TARGET",
                message="A proposal takes its size from the day's targets, for a symbol that has a price.",
            ),
            _on_the_latest_day("proposal", "NEW.day_id"),
        ]


class RiskAssessment(Entity):
    """The latest for each proposal stands."""

    Decision = choices("Decision", "ALLOW SHRINK VETO HALT")

    portfolio = _book()
    proposal = models.ForeignKey(TradeProposal, models.PROTECT, related_name="assessments")
    decision = models.TextField(choices=Decision)
    desired_exposure = Share(db_default=0)
    allowed_exposure = Share()
    limits_applied = models.JSONField(default=list)
    reason = Markdown()

    found_sql = "false"
    prefix, title_sql = "RSK", f"initcap(decision) || ' ' || {SYMBOL}"

    class Meta:
        verbose_name = "risk assessment"
        triggers = [
            Derive(
                "desire",
                first=_book_of("NEW.proposal_id"),
                desired_exposure=PROPOSED.format("desired_exposure", "NEW.proposal_id"),
            ),
            Rule(
                "assessor_is_not_the_proposer",
                require=f"{PROPOSED.format('created_by_id', 'NEW.proposal_id')} <> NEW.created_by_id",
                code="OWN_RECORD",
                message="Nobody assesses their own proposal. It takes someone else in Risk.",
            ),
            Rule(
                "assessment_is_of_a_live_trade",
                require=PROPOSED.format(
                    """day_id = mc_today(portfolio_id) OR EXISTS (SELECT FROM portfolio_order
                        WHERE proposal_id = p.id AND status = 'SUBMITTED')""",
                    "NEW.proposal_id",
                ),
                code="DAY_IS_OVER",
                message="This trade's day is over, and it has no open order.",
            ),
            Rule(
                "decision_suits_the_size",
                require="""CASE NEW.decision WHEN 'ALLOW' THEN NEW.allowed_exposure = NEW.desired_exposure
                    WHEN 'SHRINK' THEN NEW.allowed_exposure <> NEW.desired_exposure
                        AND mc_is_within(NEW.allowed_exposure, NEW.desired_exposure)
                    ELSE NEW.allowed_exposure = 0 END""",
                code="INVALID_VALUE",
                message="To allow is to allow what is desired. To shrink is to allow less, on the same "
                "side. A veto or a halt allows nothing.",
            ),
            Rule(
                "halt_stops_the_book",
                only_if="NEW.decision = 'HALT'",
                at_commit=True,
                require="EXISTS (SELECT FROM portfolio_halt "
                "WHERE portfolio_id = NEW.portfolio_id AND cleared_at IS NULL)",
                code="INVALID_VALUE",
                message="To answer a trade with a halt is to halt its whole book.",
            ),
            stopped_only_closes("assessment", f"NEW.allowed_exposure = 0 OR NOT {IS_STOPPED}"),
            # Vetoes can leave a book over its gross limit, and shrinking must stay possible then.
            Rule(
                "risk_keeps_within_the_limits",
                only_if="NEW.allowed_exposure <> 0",
                require="""NOT EXISTS (SELECT FROM portfolio_tradeproposal p,
                        mc_limits(p.portfolio_id, p.version_id) l
                    WHERE p.id = NEW.proposal_id AND (abs(NEW.allowed_exposure) > l.max_position
                        OR l.max_gross IS NOT NULL AND abs(NEW.allowed_exposure)
                            + mc_gross_beside(p.id, l.subject) > l.max_gross
                        AND NOT (NEW.decision = 'SHRINK' AND mc_is_within(NEW.allowed_exposure,
                            (SELECT size FROM mc_standing(p.day_id) own
                            WHERE (own.version_id, own.symbol) = (p.version_id, p.symbol))))))""",
                code="OVER_LIMIT",
                message="That would pass the version's capacity, or a limit of its strategy, "
                "its desk or the company. Allow less.",
            ),
        ]


class TradeApproval(Entity):
    portfolio = _book()
    proposal = models.ForeignKey(TradeProposal, models.PROTECT, related_name="approvals")
    assessment = models.OneToOneField(RiskAssessment, models.PROTECT, related_name="approval")
    final_target = Share()
    final_quantity = Units("position to reach", db_default=0)
    quantity = Units("quantity to trade, when approved", db_default=0)

    found_sql = "false"
    prefix, title_sql = "APR", f"'Approval for ' || {SYMBOL}"

    class Meta:
        verbose_name = "trade approval"
        triggers = [
            Derive(
                "quantity",
                first=_book_of("NEW.proposal_id"),
                final_quantity="""(SELECT trunc(NEW.final_target * greatest(d.equity, 0) /
                    (s.prices->>p.symbol)::numeric, 8)
                    FROM portfolio_tradeproposal p JOIN portfolio_tradingday d ON d.id = p.day_id
                    JOIN portfolio_sleeve s ON (s.day_id, s.version_id) = (d.id, p.version_id)
                    WHERE p.id = NEW.proposal_id)""",
                quantity="NEW.final_quantity - mc_committed(NEW.proposal_id, NULL)",
            ),
            assessment_stands("approval", "NEW.assessment_id"),
            Rule(
                "approval_is_within_what_is_allowed",
                require="""SELECT mc_is_within(NEW.final_target, allowed_exposure)
                    FROM portfolio_riskassessment WHERE id = NEW.assessment_id""",
                code="OVER_LIMIT",
                message="The final size is on the side that Risk allowed, and no larger.",
            ),
            book_is_not_halted("approval"),
            _within_the_limits("approval"),
            stopped_only_closes("approval", f"NEW.final_target = 0 OR NOT {IS_STOPPED}"),
            _on_the_latest_day("approval", PROPOSED.format("day_id", "NEW.proposal_id")),
        ]


class Order(Entity):
    Side = choices("Side", "BUY SELL")
    Status = choices("Status", "SUBMITTED FILLED CANCELLED")

    portfolio = _book()
    proposal = models.ForeignKey(TradeProposal, models.PROTECT, db_default=0, related_name="orders")
    approval = models.ForeignKey(TradeApproval, models.PROTECT, related_name="orders")
    symbol = models.TextField(db_default="")
    side = models.TextField(choices=Side)
    quantity = Units()
    after_bar = models.DateTimeField("last bar known", db_default=models.functions.Now())
    status = models.TextField(choices=Status, default=Status.SUBMITTED)

    found_sql = "false"
    prefix, title_sql = (
        "ORD",
        "initcap(side) || ' ' || trim_scale(round(quantity, 4)) || ' ' || symbol",
    )

    class Meta:
        indexes = [
            models.Index("portfolio", "symbol", condition=Q(status="SUBMITTED"), name="open_orders")
        ]
        constraints = [check("order_has_a_size", Q(quantity__gt=0), "A quantity is above zero.")]
        triggers = [
            Derive(
                "terms",
                first="NEW.proposal_id := (SELECT proposal_id FROM portfolio_tradeapproval "
                "WHERE id = NEW.approval_id);" + _book_of("NEW.proposal_id") + LOCK_VERSIONS,
                symbol=PROPOSED.format("symbol", "NEW.proposal_id"),
                # Not the day's bar: prices may have come in that the book has not reached yet.
                after_bar="""(SELECT max(later.last) FROM portfolio_tradeproposal p
                    JOIN strategy_strategyversion v ON v.id = p.version_id
                    JOIN research_dataset d ON d.id = v.dataset_id
                    JOIN research_dataset later ON (later.desk_id, later.name) = (d.desk_id, d.name)
                    WHERE p.id = NEW.proposal_id)""",
            ),
            Lifecycle("status", "SUBMITTED", {"SUBMITTED": "FILLED CANCELLED"}),
            book_is_not_halted("order"),
            no_drawdown_is_passed("order"),
            _within_the_limits("order"),
            stopped_only_closes("order", f"NOT mc_adds_to_stopped(NEW.approval_id, {ORDERED})"),
            assessment_stands(
                "order",
                "(SELECT assessment_id FROM portfolio_tradeapproval WHERE id = NEW.approval_id)",
            ),
            _on_the_latest_day("order", PROPOSED.format("day_id", "NEW.proposal_id")),
            Rule(
                "orders_stay_within_their_approval",
                require=f"mc_is_within({ORDERED}, mc_left(NEW.approval_id))",
                code="OVER_LIMIT",
                message="An approval's orders go toward its position, and together no further.",
            ),
        ]

    def waits_for(self) -> str:
        return (
            "the next bar, at whose close the paper broker fills it"
            if self.status == "SUBMITTED"
            else ""
        )
