from datetime import datetime
from typing import Any

from django.db import models
from django.db.models import Func, Q, QuerySet
from django.db.models.fields.json import KT
from django.db.models.functions import Cast
from procrastinate.contrib.django.models import ProcrastinateJob

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    stamp_on_entering,
    unique,
    written_with,
)
from apps.core.models import Entity, Part, Principal, Record
from apps.core.models.base import InProgress
from apps.core.models.fields import Digest, Markdown, choices
from apps.org.models import Decision, Desk
from apps.research.models import Dataset, Registration, Run
from apps.strategy.models.components import Component

MOVES = {
    "IDEA": "CANDIDATE RETIRED",
    "CANDIDATE": "RESEARCHING REJECTED RETIRED",
    "RESEARCHING": "PROMISING REJECTED RETIRED",
    "PROMISING": "UNDER_REVIEW REJECTED RETIRED",
    "UNDER_REVIEW": "VALIDATED REJECTED RETIRED",
    "VALIDATED": "PAPER_TRADING SUSPENDED RETIRED",
    "PAPER_TRADING": "MONITORING SUSPENDED RETIRED",
    "MONITORING": "DEGRADED SUSPENDED RETIRED",
    "DEGRADED": "MONITORING SUSPENDED RETIRED",
    "SUSPENDED": "RETIRED",
    "REJECTED": "RETIRED",
}
State = choices("State", " ".join([*MOVES, "RETIRED"]))
DEPLOYED = ("VALIDATED", "PAPER_TRADING", "MONITORING", "DEGRADED")
STOPPED = ("SUSPENDED", "RETIRED")
TESTABLE = ("IDEA", "CANDIDATE", "UNDER_REVIEW")
# An objection takes the same lock, so it is either seen by a promotion or comes after it.
LOCK_HYPOTHESES = (
    "PERFORM FROM research_hypothesis WHERE version_id = NEW.id ORDER BY id FOR NO KEY UPDATE;"
)


def being_evaluated() -> QuerySet:
    """The ids of the versions whose gates a worker has been asked to evaluate."""
    asked = ProcrastinateJob.objects.filter(
        task_name="evaluate_gates", status__in=("todo", "doing")
    )
    return asked.values(version=Cast(KT("args__version"), models.BigIntegerField()))


class Strategy(Entity):
    """Its stored state is its latest version's. It stands where its leading version does."""

    name = models.TextField()
    thesis = Markdown()
    desk = models.ForeignKey(Desk, models.PROTECT, related_name="strategies")
    current_version = models.OneToOneField(
        "StrategyVersion", models.PROTECT, null=True, related_name="+"
    )
    state = models.TextField(choices=State, db_default="IDEA")

    prefix, title_sql, known_as = "STR", "name", "name"

    class Meta:
        verbose_name_plural = "strategies"
        constraints = [
            unique("strategy_is_named_once", "name", "A strategy has that name already.")
        ]
        triggers = [
            Rule(
                "strategy_follows_its_last_version",
                on=INSERT | UPDATE,
                require="""CASE WHEN NEW.current_version_id IS NULL
                    THEN (TG_OP, NEW.state) = ('INSERT', 'IDEA')
                    ELSE (SELECT (id, state) = (NEW.current_version_id, NEW.state)
                        FROM strategy_strategyversion WHERE strategy_id = NEW.id
                        ORDER BY n DESC LIMIT 1) END""",
                code="WRONG_STATE",
                message="A strategy records its latest version, and that version's state.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def status_expression(cls) -> Func:
        return Func("id", function="mc_strategy_state", output_field=models.TextField())

    @property
    def leading_version(self) -> StrategyVersion | None:
        """The one that has come furthest and is still going."""
        leader = Func(self.pk, function="mc_leading_version", output_field=models.BigIntegerField())
        return self.versions.filter(pk=leader).first()

    @property
    def revisable_version(self) -> StrategyVersion | None:
        return self.versions.exclude(state="RETIRED").order_by("n").last()

    def lock_with_versions(self) -> Strategy:
        """Versions first, as when one of them moves."""
        list(self.versions.order_by("id").select_for_update(no_key=True).values("pk"))
        return self.lock()


class StrategyVersion(Entity):
    """What its components make. Its spec and components are fixed from the start, so a result can
    never come to describe something else."""

    strategy = models.ForeignKey(Strategy, models.PROTECT, related_name="versions")
    n = models.PositiveIntegerField("version", db_default=0)
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    state = models.TextField(choices=State, default=State.IDEA)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    spec = models.JSONField()
    spec_digest = Digest(db_default="")
    declared_cells = models.PositiveIntegerField()
    known_weaknesses = Markdown(blank=True)
    risk_assumptions = Markdown(blank=True)
    constraints = Markdown(blank=True)
    promoted_by = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="+")
    promoted_at = models.DateTimeField("promoted", null=True)
    reason = Markdown("stands here because", blank=True)
    retired_at = models.DateTimeField("retired", null=True)

    prefix = "VER"
    title_sql = (
        "(SELECT name FROM strategy_strategy s WHERE s.id = strategy_id) || ', version ' || n"
    )

    class Meta:
        verbose_name = "strategy version"
        constraints = [
            unique("version_is_numbered_once", "strategy n", "That version exists."),
            check(
                "stopping_has_a_reason",
                ~Q(state__in=(*STOPPED, "REJECTED"), reason=""),
                "Say why it is rejected, suspended or retired.",
            ),
            check(
                "a_change_starts_under_review",
                Q(n=1) | ~Q(state__in=("IDEA", "CANDIDATE", "RESEARCHING", "PROMISING")),
                "A material change starts under review.",
            ),
        ]
        triggers = [
            Derive(
                "number",
                first="""PERFORM FROM strategy_strategyversion WHERE strategy_id = NEW.strategy_id
                    ORDER BY id FOR NO KEY UPDATE;"""
                + lock_row("strategy_strategy", "NEW.strategy_id"),
                n="(SELECT count(*) + 1 FROM strategy_strategyversion WHERE strategy_id = NEW.strategy_id)",
                supersedes_id="(SELECT max(id) FROM strategy_strategyversion "
                "WHERE strategy_id = NEW.strategy_id AND state <> 'RETIRED')",
                spec_digest="mc_digest(NEW.spec::text)",
                promoted_by_id="NULL",
            ),
            Derive(
                "times",
                on=INSERT | UPDATE,
                promoted_at=stamp_on_entering("state", "VALIDATED", "promoted_at"),
                retired_at=stamp_on_entering("state", "RETIRED", "retired_at"),
            ),
            Lifecycle("state", "IDEA UNDER_REVIEW", MOVES),
            Rule(
                "retired_strategy_stays_retired",
                require="mc_strategy_state(NEW.strategy_id) <> 'RETIRED'",
                code="WRONG_STATE",
                message="This strategy is retired, which is for good. Compose a new one.",
            ),
            Rule(
                "version_is_what_its_components_make",
                at_commit=True,
                require="""SELECT bool_and(strpos(NEW.spec->>lower(c.kind), c.formula) > 0)
                        AND array_agg(DISTINCT lower(c.kind)) @> ARRAY(
                            SELECT role FROM unnest(ARRAY['signal', 'filter', 'entry', 'exit', 'sizing']) role
                            WHERE NEW.spec->>role <> '')
                        AND (NEW.n > 1 OR NEW.state = 'IDEA')
                    FROM strategy_versioncomponent vc JOIN strategy_component c ON c.id = vc.component_id
                    WHERE vc.version_id = NEW.id""",
                code="NOT_COMPOSED",
                message="A version is composed of components, and a strategy's first starts as an idea.",
            ),
            Rule(
                "version_lists_every_desk",
                at_commit=True,
                require="""NOT EXISTS (SELECT id FROM org_desk
                    EXCEPT SELECT desk_id FROM strategy_portability WHERE version_id = NEW.id)""",
                code="NOT_COMPOSED",
                message="A version says from the start how it stands on every desk.",
            ),
            Rule(
                "no_critical_objection_is_open",
                on=UPDATE,
                only_if="NEW.state = 'VALIDATED' AND OLD.state <> 'VALIDATED'",
                first=LOCK_HYPOTHESES,
                require="NOT EXISTS (SELECT FROM mc_objections(NEW.id) "
                "WHERE severity = 'CRITICAL' AND (status = 'OPEN' "
                "OR status = 'RESOLVED_UPHELD' AND target_id = NEW.dataset_id))",
                code="OBJECTION_OPEN",
                message="A critical objection is open against this version, or was upheld against "
                "its data. Settle it, or revise the version onto sound data.",
            ),
            Rule(
                "validation_takes_every_gate",
                on=UPDATE,
                only_if="NEW.state = 'VALIDATED' AND OLD.state <> 'VALIDATED'",
                first="PERFORM pg_advisory_xact_lock(hashtext('mission control: promotion'));",
                require="""SELECT mc_gates_are_passed(NEW.id) AND mc_gates_are_fresh(NEW.id)
                        AND (SELECT h.state = 'CONFIRMED' FROM research_hypothesis h
                            JOIN strategy_strategy s ON s.desk_id = h.desk_id
                            WHERE h.version_id = NEW.id AND s.id = NEW.strategy_id)""",
                code="GATE_NOT_PASSED",
                message="It takes a verdict that still stands and all seven gates passed, "
                "in an evaluation made since any other version was promoted.",
            ),
            Rule(
                "validation_takes_the_committee",
                on=UPDATE,
                only_if="NEW.state = 'VALIDATED' OR NEW.promoted_by_id IS DISTINCT FROM OLD.promoted_by_id",
                require="NEW.state = 'VALIDATED' "
                "AND NEW.promoted_by_id IN (SELECT mc_committee_approvals(NEW.id))",
                code="NOT_DECIDED",
                message="It takes a Strategy Committee's approval of this version, "
                "in a meeting where Risk and Audit have each spoken.",
            ),
        ]

    def __str__(self) -> str:
        return f"{self.strategy.name}, version {self.n}"

    @property
    def is_validated(self) -> bool:
        return self.state in DEPLOYED

    def was_validated_by(self, time: datetime) -> bool:
        return self.promoted_at is not None and self.promoted_at <= time

    @property
    def design(self) -> Any:
        """Its locked registration on its own desk, once it has been tested."""
        own = {"hypothesis__version": self.pk, "hypothesis__desk": self.strategy.desk_id}
        return Registration.objects.filter(**own, attempt=1).first()

    def failed_gates(self) -> list[str]:
        latest = self.gates.order_by("gate", "-evaluations__id").distinct("gate")
        return [
            g for g, passed in latest.values_list("gate", "evaluations__passed") if passed is False
        ]

    def waits_for(self) -> str:
        if being_evaluated().filter(version=self.pk).exists():
            return InProgress("a worker to evaluate its gates")
        if self.state not in ("IDEA", "CANDIDATE", "RESEARCHING", "PROMISING", "UNDER_REVIEW"):
            return ""
        if not self.gates.exists():
            return "the Validation Researcher to register its gates"
        if (design := self.design) is None:
            return "the Strategy Architect to test it"
        if design.verdict is None:
            return design.waits_for()
        if not self.gates.filter(evaluations__isnull=False).exists():
            return "the Validation Researcher to have its gates evaluated"
        if failed := self.failed_gates():
            letters = " and ".join(failed)
            return f"a new evaluation, a revision or its retirement, since it failed gate {letters}"
        return "a Strategy Committee's approval, and then its promotion"


class VersionComponent(Part):
    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="pieces")
    component = models.ForeignKey(Component, models.PROTECT, related_name="uses")
    position = models.PositiveIntegerField()
    weight = models.FloatField(default=1)

    part_of = "version"

    class Meta:
        verbose_name = "component"
        constraints = [unique("used_once", "version component", "That component is in it already.")]
        triggers = [written_with("version", "strategy_strategyversion")]


class Lineage(Part):
    Act = choices("Act", "COMPOSED MATERIAL_CHANGE COSMETIC_CHANGE MOVED")

    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="lineage")
    act = models.TextField(choices=Act)
    detail = models.TextField()
    author = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="+")
    because = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")

    part_of = "version"

    class Meta:
        verbose_name_plural = "lineage"


class Portability(Part):
    Status = choices("Status", "NATIVE UNPROVEN PORTED REFUTED_HERE INAPPLICABLE")

    version = models.ForeignKey(StrategyVersion, models.PROTECT, related_name="portability")
    desk = models.ForeignKey(Desk, models.PROTECT, related_name="+")
    status = models.TextField(choices=Status)
    reason = models.TextField(blank=True)
    evidence = models.ForeignKey(Run, models.PROTECT, null=True, related_name="+")

    part_of = "version"

    class Meta:
        verbose_name_plural = "portability"
        constraints = [unique("one_row_for_each_desk", "version desk", "That desk has its row.")]
        triggers = [
            Rule(
                "portability_is_shown_on_that_desk",
                on=INSERT | UPDATE,
                require="""CASE WHEN NEW.status IN ('PORTED', 'REFUTED_HERE')
                    THEN OLD.status <> 'INAPPLICABLE'
                        AND EXISTS (SELECT FROM research_run run
                            JOIN research_registration r ON r.id = run.registration_id AND r.attempt = 1
                            JOIN research_hypothesis h ON h.id = r.hypothesis_id
                            WHERE run.id = NEW.evidence_id
                            AND (h.version_id, h.desk_id) = (NEW.version_id, NEW.desk_id)
                            AND h.state = CASE NEW.status WHEN 'PORTED' THEN 'CONFIRMED' ELSE 'REFUTED' END)
                    ELSE OLD.status IS DISTINCT FROM 'INAPPLICABLE' END
                    AND (NEW.status = 'NATIVE') = (SELECT s.desk_id = NEW.desk_id FROM strategy_strategy s
                        JOIN strategy_strategyversion v ON v.strategy_id = s.id
                        WHERE v.id = NEW.version_id)""",
                code="NOT_AS_MEASURED",
                message="A version is native to one desk. It is ported to another, or refuted there, "
                "only by the verdict on its own run on that desk.",
            )
        ]


class VersionRegistration(Registration):
    """Carries this app's rule about a lower app's table."""

    class Meta:
        proxy = True
        triggers = [
            Rule(
                "version_runs_as_composed",
                only_if="""NEW.original_id IS NULL
                    AND (SELECT version_id FROM research_hypothesis
                    WHERE id = NEW.hypothesis_id) IS NOT NULL""",
                first=lock_row(
                    "strategy_strategyversion",
                    "(SELECT version_id FROM research_hypothesis WHERE id = NEW.hypothesis_id)",
                ),
                require=f"""SELECT NEW.attempt = 1 AND v.state <> 'RETIRED'
                        AND (v.state IN {TESTABLE} OR s.desk_id <> h.desk_id)
                        AND (SELECT count(*) FROM strategy_promotiongate WHERE version_id = v.id) = 7
                        AND (NEW.spec->'company_trials')::bigint
                            >= NEW.declared_cells + (SELECT coalesce(sum(declared_cells), 0)
                            FROM research_registration)
                        AND NOT EXISTS (SELECT FROM jsonb_each(v.spec) WHERE value IS DISTINCT
                        FROM NEW.spec->key
                            AND (s.desk_id = h.desk_id OR key NOT
                            IN ('symbols', 'cost_bps', 'grid', 'primary')))
                    FROM research_hypothesis h JOIN strategy_strategyversion v ON v.id = h.version_id
                    JOIN strategy_strategy s ON s.id = v.strategy_id WHERE h.id = NEW.hypothesis_id""",
                code="WRONG_TERMS",
                message="A version is tested once on each desk, exactly as it was composed, after its "
                "gates are registered, and against all the company's trials.",
            )
        ]
