"""Register the gates, test the version, have the gates evaluated, and promote it."""

from dataclasses import replace
from typing import Annotated, Any

from django.db.models import QuerySet, Sum
from django.db.models.expressions import RawSQL
from pydantic import Field

from apps.core.acting import software
from apps.core.jobs import defer
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import may_change, passes, when
from apps.core.writes.forms import Menu, Percent
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Number
from apps.org.actions.decisions import decide_in_meeting
from apps.org.models import Decision, Desk
from apps.org.readiness import wake
from apps.research import preflight
from apps.research.actions.designs import lock_design
from apps.research.actions.inputs import Symbols
from apps.research.actions.runs import record_run
from apps.research.engine.spec import Spec, narrowed
from apps.research.models import Dataset, Hypothesis, Registration
from apps.strategy import gates, lifecycle
from apps.strategy.actions.composing import OfVersion, OpenDataset
from apps.strategy.models import DegradationRule, PromotionGate, StrategyVersion
from apps.strategy.models.gates import LEAST_DEFLATED_SHARPE, MOST_CORRELATION
from apps.strategy.models.versions import TESTABLE

Share = Annotated[Number, Field(gt=0, lt=1), Percent()]
HAS_GATES = when(
    lambda _, version: version.gates.exists(), "A version is tested after its gates are registered."
)
IS_NOT_RETIRED = when(lambda _, version: version.state != "RETIRED", "This version is retired.")


class RegisterGates(OfVersion):
    intended_allocation: Annotated[Number, Field(gt=0, le=1e13)] = 1_000_000
    """Gate G: the most that all paper books together may allocate to it."""
    deflated_sharpe: Annotated[Number, Field(ge=LEAST_DEFLATED_SHARPE, lt=1)] = (
        LEAST_DEFLATED_SHARPE
    )
    """Gate A: the least that passes."""
    benchmark_margin: Annotated[Number, Field(ge=0, le=100)] = 0
    """Gate B: by how much its Sharpe must exceed the benchmark's."""
    correlation: Annotated[Number, Field(gt=0, le=MOST_CORRELATION)] = MOST_CORRELATION
    """Gate C: the bound on its correlation with each deployed version."""
    max_drawdown: Annotated[Share, Field(title="Drawdown that degrades it")] = 0.15
    max_shortfall: Annotated[Share, Field(title="Shortfall that degrades it")] = 0.05
    """How far its paper growth may trail its backtest's over the same bars."""


@action(
    "Register its gates",
    needs="strategy.PromotionGate:add",
    on="version",
    requires=[
        passes(
            PromotionGate,
            "gate_precedes_the_evidence",
            "gated_version_can_be_tested",
            adding=lambda _, version: {"version_id": version.pk},
        ),
        when(
            lambda _, version: not version.gates.exists(),
            "Its gates are registered already.",
            "ALREADY_EXISTS",
            "gate_is_registered_once",
        ),
    ],
)
def register_gates(actor: Principal, data: RegisterGates) -> StrategyVersion:
    """Fix what this version must show to be validated, and what would degrade it, before it is tested."""
    version = data.version
    thresholds = {
        "A": data.deflated_sharpe,
        "B": data.benchmark_margin,
        "C": data.correlation,
        "G": data.intended_allocation,
    }
    for letter, gate in gates.CRITERIA.items():
        bound = thresholds.get(letter)
        version.gates.create(
            gate=letter,
            threshold=bound,
            criterion=gate.criterion_at(bound),
            owner_charter=gate.owner,
        )
    DegradationRule.objects.create(
        version=version, max_drawdown=data.max_drawdown, max_shortfall=data.max_shortfall
    )
    lifecycle.move_if_open(version, "CANDIDATE", by=actor)
    return version


@action(
    "Test it",
    needs="strategy.StrategyVersion:test",
    on="version",
    requires=[
        when(lambda _, version: not version.design, "A version is tested once, and this has been."),
        when(lambda _, version: version.state in TESTABLE, "This version is rejected or retired."),
        HAS_GATES,
        when(
            lambda _, version: version.strategy.desk.status in Desk.OPEN,
            "Its desk is not open. The board can open it again.",
            "DESK_NOT_ACTIVE",
        ),
    ],
)
def test_version(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Register this version as a confirmatory design and run it. Its cells count as trials."""
    version = data.version
    dataset = version.dataset.latest_version()
    on_data = preflight.on_dataset(dataset, version.spec["symbols"], dataset.desk)
    spec = Spec(**{**on_data, **preflight.on_desk(dataset.desk), **version.spec})
    earlier = (
        Hypothesis.objects.filter(version__in=version.strategy.versions.values("pk"))
        .order_by("id")
        .last()
    )
    design = _register(
        actor, version, spec, dataset, version.declared_cells, earlier, "SPECIALISATION"
    )
    lifecycle.move_if_open(version, "RESEARCHING", by=actor, because=design)
    return version


def _register(
    author: Principal,
    version: StrategyVersion,
    spec: Spec,
    dataset: Dataset,
    cells: int,
    parent: Hypothesis | None,
    derivation: str,
) -> Registration:
    usable = preflight.check(spec, dataset)
    wake(dataset.desk)
    hypothesis = Hypothesis.objects.create(
        desk=dataset.desk,
        claim=f"{version} has an effect on {dataset.name}",
        rationale=version.strategy.thesis,
        version=version.record,
        **{"parent": parent, "derivation": derivation} if parent else {},
    )
    grant("author", author, hypothesis)
    lifetime = (
        cells + Registration.objects.aggregate(cells=Sum("declared_cells", default=0))["cells"]
    )
    flight = preflight.Preflight(
        hypothesis, dataset, replace(spec, company_trials=lifetime), "CONFIRMATORY", cells, usable
    )
    return lock_design(author, hypothesis, flight, software("engine"))


class PortVersion(OfVersion):
    dataset: OpenDataset
    """Prices of the other desk."""
    symbols: Symbols = []
    """All of them, if left blank."""

    @classmethod
    def menus(cls, version: StrategyVersion) -> dict[str, Any]:
        return {"dataset": Menu(desk__in=_desks_to_try(version))}


def _desks_to_try(version: StrategyVersion) -> QuerySet[Desk]:
    unproven = version.portability.filter(status="UNPROVEN").values("desk")
    return Desk.objects.filter(pk__in=unproven, status__in=Desk.OPEN)


def _has_been_measured(_: Principal, version: StrategyVersion) -> bool:
    return bool(version.design and version.design.open_run)


@action(
    "Test it on another desk",
    needs="strategy.StrategyVersion:test",
    on="version",
    requires=[
        IS_NOT_RETIRED,
        when(_has_been_measured, "Test it on its own desk first."),
        when(
            lambda _, version: _desks_to_try(version).exists(),
            "No other desk is open where it is unproven. The board can open one.",
        ),
    ],
)
def port_version(actor: Principal, data: PortVersion) -> Hypothesis:
    """Run this version's judged cell on another desk's prices. Only that verdict makes it ported there."""
    version, desk = data.version, data.dataset.desk
    if desk not in _desks_to_try(version):
        row = version.portability.get(desk=desk)
        where = f"On the {desk} desk it is {row.get_status_display().lower()}. {row.reason}"
        raise Invalid({"dataset": f"Choose an open desk where it is unproven. {where}".strip()})
    terms = {
        **version.spec,
        **preflight.on_dataset(data.dataset, data.symbols, desk),
        **preflight.on_desk(desk),
    }
    spec = narrowed(Spec(**terms), version.design.open_run.judged_cell)
    return _register(
        actor, version, spec, data.dataset, 1, version.design.hypothesis, "GENERALISATION"
    ).hypothesis


after(record_run)(lifecycle.follow_verdict)


def _has_a_verdict(actor: Principal, version: StrategyVersion) -> bool:
    return _has_been_measured(actor, version) and bool(version.design.verdict)


@action(
    "Evaluate its gates",
    needs="strategy.GateEvaluation:ask_for",
    on="version",
    requires=[
        IS_NOT_RETIRED,
        when(_has_a_verdict, "Its gates can be evaluated once it has a measured verdict."),
    ],
)
def evaluate_gates(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Have software observe all seven gates in the record as it stands. Earlier evaluations stay."""
    defer("evaluate_gates", version=data.version.pk, asked_by=actor.pk)
    return data.version


def committee_decisions(version: int) -> QuerySet[Decision]:
    sat = {"meeting__about": version, "meeting__type": "STRATEGY_COMMITTEE"}
    return Decision.objects.filter(**sat).order_by("-id")


def _approval_of(version: StrategyVersion) -> Decision | None:
    sound = RawSQL("SELECT mc_committee_approvals(%s)", [version.pk])
    return Decision.objects.filter(pk__in=sound).order_by("id").last()


def _promoted(_: Principal, version: StrategyVersion) -> dict[str, Any]:
    decision = _approval_of(version)
    return {"state": "VALIDATED", "promoted_by_id": decision and decision.pk}


def _lock_for_promotion(_: Principal, version: StrategyVersion) -> None:
    """Hypotheses before their version, as a verdict does."""
    tests = Hypothesis.objects.filter(version=version.pk).order_by("id")
    list(tests.select_for_update(no_key=True))
    version.lock()


@action(
    "Promote",
    needs="strategy.StrategyVersion:promote",
    on="version",
    requires=[
        may_change(
            "no_critical_objection_is_open",
            "validation_takes_every_gate",
            "validation_takes_the_committee",
            to=_promoted,
        )
    ],
    lock=_lock_for_promotion,
)
def promote_version(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Make it validated, on the Strategy Committee's decision. Paper books can then hold it."""
    decision = _approval_of(data.version)
    return lifecycle.move(
        data.version, "VALIDATED", by=actor, because=decision, promoted_by=decision
    )


@after(decide_in_meeting)
def committee_may_reject(decision: Decision) -> None:
    meeting = decision.meeting
    if meeting and (meeting.type, decision.outcome) == ("STRATEGY_COMMITTEE", "REJECTED"):
        for version in StrategyVersion.objects.filter(pk=meeting.about_id or 0):
            lifecycle.move_if_open(
                version, "REJECTED", decision.rationale, by=decision.created_by, because=decision
            )
