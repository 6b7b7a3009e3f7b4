from decimal import Decimal
from functools import cached_property

from django.db import models
from django.db.models import Q

from apps.core.database.lookup import prepared
from apps.core.database.rules import Derive, Rule, check, lock_row
from apps.core.models import Entity
from apps.core.models.fields import Share
from apps.org.models import Decision, Desk
from apps.portfolio.models.books import LOCK_BOOK, OF_BOOK, Portfolio
from apps.strategy.models import StrategyVersion
from apps.strategy.models.versions import DEPLOYED, STOPPED

# Lowering a weight is always possible, whatever else has come to be wrong.
IS_RAISED = """NEW.weight > coalesce((SELECT weight FROM mc_allocated()
    WHERE (portfolio_id, version_id) = (NEW.portfolio_id, NEW.version_id)), 0)"""
# Every version of the dataset that the allocated version trades.
ITS_PRICES = """SELECT same.id FROM strategy_strategyversion v
    JOIN research_dataset d ON d.id = v.dataset_id
    JOIN research_dataset same ON (same.desk_id, same.name) = (d.desk_id, d.name)
    WHERE v.id = NEW.version_id"""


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
                first=LOCK_BOOK + lock_row("strategy_strategyversion", "NEW.version_id"),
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
                "book_runs_open_desks",
                only_if="NEW.weight > 0",
                require="""SELECT NOT mc_is_closed(d) FROM strategy_strategyversion v
                    JOIN strategy_strategy s ON s.id = v.strategy_id JOIN org_desk d ON d.id = s.desk_id
                    WHERE v.id = NEW.version_id""",
                code="DESK_NOT_ACTIVE",
                message="This version's desk is closed. The board must open it again first.",
            ),
            Rule(
                "allocation_is_within_gate_g",
                only_if=IS_RAISED,
                require="""NOT EXISTS (SELECT FROM portfolio_portfolio p, strategy_promotiongate g
                    WHERE p.id = NEW.portfolio_id AND (g.version_id, g.gate) = (NEW.version_id, 'G')
                    AND p.mode = 'PAPER' AND NEW.weight * p.initial_equity + (SELECT coalesce(sum(claim), 0)
                        FROM mc_claims(NEW.version_id) WHERE portfolio_id <> p.id) > g.threshold)""",
                code="OVER_LIMIT",
                message="With what other paper books give it, that is more than the allocation "
                "for which its capacity was checked. Give it less, here or there.",
            ),
            Rule(
                "prices_have_one_currency",
                only_if=IS_RAISED,
                first=lock_row("research_dataset", f"({ITS_PRICES} AND same.version = 1)"),
                require=f"""NOT EXISTS (SELECT FROM mc_allocated() a
                    JOIN strategy_strategyversion held ON held.id = a.version_id
                    JOIN portfolio_portfolio other ON other.id = a.portfolio_id
                    JOIN portfolio_portfolio own ON own.id = NEW.portfolio_id
                    WHERE held.dataset_id IN ({ITS_PRICES}) AND other.base_currency <> own.base_currency
                    AND (a.weight > 0 OR EXISTS (SELECT FROM portfolio_position
                        WHERE (portfolio_id, version_id) = (other.id, held.id) AND quantity <> 0)))""",
                code="WRONG_CURRENCY",
                message="Another book runs on these prices in another currency, and nothing is "
                "converted. Use a book in that currency.",
            ),
            Rule(
                "weights_add_up_to_one_at_most",
                only_if=IS_RAISED,
                require="""SELECT NEW.weight + coalesce(sum(weight), 0) <= 1 FROM mc_allocated()
                    WHERE portfolio_id = NEW.portfolio_id AND version_id <> NEW.version_id""",
                code="OVER_LIMIT",
                message="A book's weights add up to 100% at most. Lower another first.",
            ),
        ]

    @cached_property
    def stopped_by(self) -> StrategyVersion | Desk | None:
        """Its version, if that is suspended or retired, or its desk, if that has closed since."""
        question = "SELECT mc_stopped_by(%s::bigint, %s::bigint)"
        ((stopper,),) = prepared(question, [self.portfolio_id, self.version_id])
        if stopper is None:
            return None
        return self.version if stopper == self.version_id else self.version.strategy.desk

    @property
    def weight_in_force(self) -> Decimal:
        return Decimal(0) if self.stopped_by else self.weight
