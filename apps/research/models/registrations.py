from functools import cached_property
from typing import Any

from django.apps import apps
from django.db import models
from django.db.models import Q

from apps.core.database.lookup import rows_by
from apps.core.database.rules import Derive, Rule, check, lock_row, unique
from apps.core.models import Entity, Principal
from apps.core.models.fields import Digest, Markdown, choices
from apps.research.engine.spec import Spec
from apps.research.engine.verdict import Terms
from apps.research.models.data import Dataset
from apps.research.models.hypotheses import UNTESTED, Hypothesis

DESIGNS = ("CONFIRMATORY", "EXPLORATORY")
IS_A_DESIGN = "NEW.original_id IS NULL"


class Registration(Entity):
    """What will count as success, locked as it is written. The matrix lets no column change.

    It is an author's design, or else a variation that tests the `original` design.
    """

    Kind = choices("Kind", f"{' '.join(DESIGNS)} REPLICATION OBJECTION_TEST")

    hypothesis = models.ForeignKey(Hypothesis, models.PROTECT, related_name="registrations")
    author = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    attempt = models.PositiveIntegerField("design number", null=True)
    kind = models.TextField(choices=Kind, db_default="CONFIRMATORY")
    original = models.ForeignKey("self", models.PROTECT, null=True, related_name="variations")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="registrations")
    spec = models.JSONField()
    spec_hash = Digest(db_default="")
    shape = Digest("digest of its formulas' shape", db_index=True)
    analysis_plan = Markdown(blank=True)
    seed_root = models.PositiveBigIntegerField()
    declared_cells = models.PositiveIntegerField()
    pass_criteria = models.JSONField(default=list)
    fail_criteria = models.JSONField(default=list)
    locked_at = models.DateTimeField("locked", db_default=models.functions.Now())

    prefix = "REG"
    title_sql = """CASE WHEN original_id IS NULL THEN '' ELSE initcap(replace(kind, '_', ' ')) || ': ' END
        || coalesce(nullif(spec->>'signal', ''), nullif(spec->>'entry', ''), spec->>'instructions')
        || ' on ' || CASE jsonb_array_length(spec->'symbols') WHEN 1 THEN spec#>>'{symbols,0}'
            ELSE jsonb_array_length(spec->'symbols') || ' symbols' END"""

    class Meta:
        constraints = [
            unique("numbered_once", "hypothesis attempt", "That design exists."),
            check(
                "only_a_design_adds_cells",
                Q(kind__in=DESIGNS, original=None)
                | ~Q(kind__in=DESIGNS) & Q(original__isnull=False, declared_cells=0),
                "A replication or an objection's test names its original, and adds no cells.",
            ),
        ]
        triggers = [
            Derive(
                "lock",
                first=lock_row("research_hypothesis", "NEW.hypothesis_id"),
                locked_at="NEW.created_at",
                spec_hash="mc_digest(NEW.spec::text)",
                attempt=f"""CASE WHEN {IS_A_DESIGN} THEN (SELECT count(attempt) + 1
                    FROM research_registration WHERE hypothesis_id = NEW.hypothesis_id) END""",
                # The Custodian runs formulas only, so nothing else can be confirmed.
                kind="""CASE WHEN NEW.attempt > 1
                    OR NEW.attempt = 1 AND concat(NEW.spec->>'signal', NEW.spec->>'entry') = ''
                    THEN 'EXPLORATORY' ELSE NEW.kind END""",
            ),
            Rule(
                "design_is_the_authors",
                only_if=IS_A_DESIGN,
                require="""mc_holds(NEW.author_id, 'design_hypothesis')
                    AND mc_granted(NEW.author_id, 'author', NEW.hypothesis_id)""",
                code="OUT_OF_SCOPE",
                message="The Registrar locks a design only for the hypothesis's author.",
            ),
            Rule(
                "shelved_is_not_registered",
                require=f"SELECT state NOT IN {UNTESTED} FROM research_hypothesis "
                "WHERE id = NEW.hypothesis_id",
                code="WRONG_STATE",
                message="This hypothesis is shelved, revised or abandoned. Propose a child of it.",
            ),
            Rule(
                "closed_desk_tests_nothing",
                only_if=IS_A_DESIGN,
                require="""SELECT d.status IN ('ACTIVE', 'DORMANT') FROM org_desk d
                    JOIN research_hypothesis h ON h.desk_id = d.id WHERE h.id = NEW.hypothesis_id""",
                code="DESK_NOT_ACTIVE",
                message="This desk is not open. The board can open it again.",
            ),
            Rule(
                "spent_project_tests_nothing",
                only_if=IS_A_DESIGN,
                first=lock_row(
                    "missions_project",
                    "(SELECT project_id FROM research_hypothesis WHERE id = NEW.hypothesis_id)",
                    "SHARE",
                ),
                require="""NOT EXISTS (SELECT FROM research_hypothesis h
                    JOIN missions_project p ON p.id = h.project_id
                    WHERE h.id = NEW.hypothesis_id AND p.status = 'BUDGET_EXHAUSTED')""",
                code="BUDGET_EXHAUSTED",
                message="This hypothesis's project has no budget left. Propose a child outside it.",
            ),
            Rule(
                "version_has_one_design",
                only_if=IS_A_DESIGN,
                require="""NOT EXISTS (SELECT FROM research_hypothesis h
                    JOIN research_registration r ON r.hypothesis_id = h.id
                    WHERE h.id = NEW.hypothesis_id AND h.version_id IS NOT NULL)""",
                code="WRONG_STATE",
                message="This hypothesis is the test of a strategy's version, which fixes its design. "
                "Revise the version instead.",
            ),
            Rule(
                "declared_cells_cover_the_grid",
                only_if=IS_A_DESIGN,
                require="""NEW.declared_cells >= (
                    SELECT round(exp(coalesce(sum(ln(jsonb_array_length(value))), 0)))
                    FROM jsonb_each(NEW.spec->'grid'))""",
                code="TOO_FEW_CELLS",
                message="Declare at least as many cells as the grid has.",
            ),
            Rule(
                "trials_count_the_family",
                only_if=IS_A_DESIGN,
                first=lock_row(
                    "research_hypothesis",
                    "(SELECT family_id FROM research_hypothesis WHERE id = NEW.hypothesis_id)",
                ),
                require="""SELECT (NEW.spec->'trials')::bigint
                        >= NEW.declared_cells + coalesce(sum(r.declared_cells), 0)
                    FROM research_hypothesis own JOIN research_hypothesis h ON h.family_id = own.family_id
                    JOIN research_registration r ON r.hypothesis_id = h.id
                    WHERE own.id = NEW.hypothesis_id""",
                code="TOO_FEW_CELLS",
                message="Sharpe is deflated against every cell that the family has declared.",
            ),
            Rule(
                "spec_states_the_real_terms",
                require=f"""SELECT (w.dev_start, w.sealed_start, w.sealed_end) = (
                            (NEW.spec#>>'{{window,dev_start}}')::timestamptz,
                            (NEW.spec#>>'{{window,sealed_start}}')::timestamptz,
                            (NEW.spec#>>'{{window,sealed_end}}')::timestamptz)
                        AND NEW.spec->'periods_per_year' = CASE jsonb_array_length(NEW.spec->'symbols')
                            WHEN 1 THEN d.coverage->(NEW.spec#>>'{{symbols,0}}') ELSE d.calendar
                            END->'periods_per_year'
                        AND NEW.spec->>'data_fingerprint' = d.fingerprint
                        AND (NEW.spec->'minimum_effect')::float8 = h.minimum_effect
                        AND CASE WHEN {IS_A_DESIGN}
                            THEN d.desk_id = h.desk_id AND (NEW.spec->'cost_bps')::float8 >= p.cost_bps
                            ELSE (SELECT o.hypothesis_id = h.id AND o.original_id IS NULL
                                    AND NEW.spec->'cost_bps' >= o.spec->'cost_bps'
                                FROM research_registration o WHERE o.id = NEW.original_id) END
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

    @cached_property
    def design(self) -> Spec:
        return Spec(**self.spec)

    @property
    def terms(self) -> Terms:
        return Terms(
            self.kind == self.Kind.CONFIRMATORY,
            self.spec["minimum_effect"],
            self.pass_criteria,
            self.fail_criteria,
        )

    @property
    def verdict(self) -> Any:
        """The one that stands now."""
        return self.verdicts.order_by("id").last()

    @property
    def open_run(self) -> Any:
        runs = rows_by(apps.get_model("research.Run"), "registration", self.pk)
        return next((r for r in runs if (r.computed_by, r.status) == ("ENGINE", "COMPLETED")), None)

    def judged_results(self) -> models.QuerySet:
        results = apps.get_model("research.Result").objects
        return results.filter(run__registration=self, judged=True).order_by("id")

    def waits_for(self) -> str:
        under_way = self.experiments.filter(progress__isnull=False).first()
        return under_way.waits_for() if under_way else ""

    def show_seed_root(self) -> str:
        return str(self.seed_root)
