from django.db import models

from apps.core.database.rules import Derive, Rule, lock_row, unique
from apps.core.models import Entity, Principal
from apps.core.models.fields import Digest, Markdown, choices
from apps.research.engine.verdict import Terms
from apps.research.models.data import Dataset
from apps.research.models.hypotheses import Hypothesis


class Registration(Entity):
    """What will count as success, locked as it is written. The matrix lets no column change."""

    Kind = choices("Kind", "CONFIRMATORY EXPLORATORY")

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="registrations")
    author = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    attempt = models.PositiveIntegerField("design number", db_default=0)
    kind = models.TextField(choices=Kind, db_default="CONFIRMATORY")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="registrations")
    spec = models.JSONField()
    spec_hash = Digest(db_default="")
    analysis_plan = Markdown(blank=True)
    seed_root = models.PositiveBigIntegerField()
    declared_cells = models.PositiveIntegerField()
    pass_criteria = models.JSONField(default=list)
    fail_criteria = models.JSONField(default=list)
    locked_at = models.DateTimeField("locked", db_default=models.functions.Now())

    prefix, title_sql = "REG", "spec->>'signal' || ' on ' || (spec->>'symbol')"

    class Meta:
        constraints = [unique("numbered_once", "hypothesis attempt", "That design exists.")]
        triggers = [
            Derive(
                "lock",
                first=lock_row("research_hypothesis", "NEW.hypothesis_id"),
                locked_at="NEW.created_at",
                spec_hash="mc_digest(NEW.spec::text)",
                attempt="""(SELECT count(*) + 1 FROM research_registration
                    WHERE hypothesis_id = NEW.hypothesis_id)""",
                kind="CASE WHEN NEW.attempt > 1 THEN 'EXPLORATORY' ELSE NEW.kind END",
            ),
            Rule(
                "design_is_the_authors",
                require="""mc_holds(NEW.author_id, 'design_hypothesis')
                    AND mc_granted(NEW.author_id, 'author', NEW.hypothesis_id)""",
                code="OUT_OF_SCOPE",
                message="The Registrar locks a design only for the hypothesis's author.",
            ),
            Rule(
                "shelved_is_not_registered",
                require="SELECT state <> 'SHELVED' FROM research_hypothesis "
                "WHERE id = NEW.hypothesis_id",
                code="WRONG_STATE",
                message="This hypothesis is shelved. Propose a child of it instead.",
            ),
            Rule(
                "closed_desk_tests_nothing",
                require="""SELECT d.status IN ('ACTIVE', 'DORMANT') FROM org_desk d
                    JOIN research_hypothesis h ON h.desk_id = d.id WHERE h.id = NEW.hypothesis_id""",
                code="DESK_NOT_ACTIVE",
                message="This desk is not open. The board can open it again.",
            ),
            Rule(
                "declared_cells_cover_the_grid",
                require="""NEW.declared_cells >= (
                    SELECT round(exp(coalesce(sum(ln(jsonb_array_length(value))), 0)))
                    FROM jsonb_each(NEW.spec->'grid'))""",
                code="TOO_FEW_CELLS",
                message="Declare at least as many cells as the grid has.",
            ),
            Rule(
                "spec_states_the_real_terms",
                require="""SELECT d.desk_id = h.desk_id
                        AND (w.dev_start, w.sealed_start, w.sealed_end) = (
                            (NEW.spec#>>'{window,dev_start}')::timestamptz,
                            (NEW.spec#>>'{window,sealed_start}')::timestamptz,
                            (NEW.spec#>>'{window,sealed_end}')::timestamptz)
                        AND NEW.spec->'periods_per_year'
                            = d.coverage->(NEW.spec->>'symbol')->'periods_per_year'
                        AND NEW.spec->>'data_fingerprint' = d.fingerprint
                        AND (NEW.spec->'minimum_effect')::float8 = h.minimum_effect
                        AND (NEW.spec->'cost_bps')::float8 >= p.cost_bps
                    FROM research_dataset d JOIN research_window w ON w.id = d.window_id,
                        research_hypothesis h
                    JOIN org_desk desk ON desk.id = h.desk_id
                    JOIN org_deskplan p ON p.id = desk.plan_id
                    WHERE d.id = NEW.dataset_id AND h.id = NEW.hypothesis_id""",
                code="WRONG_TERMS",
                message="A design uses its desk's data and window, at least its desk's costs, "
                "and its hypothesis's minimum effect.",
            ),
        ]

    @property
    def terms(self) -> Terms:
        return Terms(
            self.kind == self.Kind.CONFIRMATORY,
            self.spec["minimum_effect"],
            self.pass_criteria,
            self.fail_criteria,
        )

    def waits_for(self) -> str:
        if hasattr(self, "verdict"):
            return ""
        latest = self.experiments.order_by("id").last()
        return latest.waits_for() if latest else ""

    def show_seed_root(self) -> str:
        return str(self.seed_root)
