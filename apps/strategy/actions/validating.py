"""Register the gates, test the version, have the gates evaluated, and promote it."""

from dataclasses import replace
from typing import Annotated

from django.db.models import QuerySet, Sum
from pydantic import Field

from apps.core.acting import software
from apps.core.jobs import defer
from apps.core.models import Principal
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action, after
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Number, Prose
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
from apps.strategy.models import DegradationRule, StrategyVersion
from apps.strategy.models.gates import LEAST_DEFLATED_SHARPE, MOST_CORRELATION
from apps.strategy.models.versions import DEPLOYED

TESTABLE = ("IDEA", "CANDIDATE", "UNDER_REVIEW")
Share = Annotated[Number, Field(gt=0, lt=1)]


class RegisterGates(OfVersion):
    intended_allocation: Annotated[Number, Field(gt=0, le=1e13)] = 1_000_000
    """Gate G: the most that a paper book may allocate to it."""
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
    offered=lambda _, version: version.state in TESTABLE and not version.gates.exists(),
)
def register_gates(actor: Principal, data: RegisterGates) -> StrategyVersion:
    """Fix what this version must show to be validated, and what would degrade it, before it is tested."""
    version = data.version.lock()
    thresholds = {
        "A": data.deflated_sharpe,
        "B": data.benchmark_margin,
        "C": data.correlation,
        "G": data.intended_allocation,
    }
    for letter, (owner, criterion, _) in gates.CRITERIA.items():
        bound = thresholds.get(letter)
        version.gates.create(
            gate=letter, threshold=bound, criterion=criterion.format(bound), owner_charter=owner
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
    offered=lambda _, version: (
        version.state in TESTABLE and version.gates.exists() and not version.design
    ),
)
def test_version(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Register this version as a confirmatory design and run it. Its cells count as trials."""
    version = data.version
    if version.lock().state not in TESTABLE or not version.gates.exists() or version.design:
        message = "A version is tested once, after its gates are registered."
        raise Refused("WRONG_STATE", "version_runs_as_composed", message)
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


def _has_been_measured(_: Principal, version: StrategyVersion) -> bool:
    return bool(version.design and version.design.open_run)


@action(
    "Test it on another desk",
    needs="strategy.StrategyVersion:test",
    on="version",
    offered=_has_been_measured,
)
def port_version(actor: Principal, data: PortVersion) -> Hypothesis:
    """Run this version's judged cell on another desk's prices. Only that verdict makes it ported there."""
    version, desk = data.version, data.dataset.desk
    if not _has_been_measured(actor, version):
        raise Invalid({"version": "Test it on its own desk first."})
    row = version.portability.get(desk=desk)
    if row.status != "UNPROVEN" or desk.status not in Desk.OPEN:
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
    offered=_has_a_verdict,
)
def evaluate_gates(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Have software observe all seven gates in the record as it stands. Earlier evaluations stay."""
    if not _has_a_verdict(actor, data.version):
        raise Invalid({"version": "Its gates can be evaluated once it has a measured verdict."})
    defer("evaluate_gates", version=data.version.pk, asked_by=actor.pk)
    return data.version


def committee_decisions(version: int) -> QuerySet[Decision]:
    sat = {"meeting__about": version, "meeting__type": "STRATEGY_COMMITTEE"}
    return Decision.objects.filter(**sat).order_by("-id")


def committee_approval(version: int) -> QuerySet[Decision]:
    return committee_decisions(version).filter(outcome="APPROVED")


@action(
    "Promote",
    needs="strategy.StrategyVersion:promote",
    on="version",
    offered=lambda _, version: committee_approval(version.pk).exists(),
)
def promote_version(actor: Principal, data: OfVersion) -> StrategyVersion:
    """Make it validated, on the Strategy Committee's decision. Paper books can then hold it."""
    decision = committee_approval(data.version.pk).first()
    # Locks hypotheses before their version, as a verdict does.
    list(
        Hypothesis.objects.filter(version=data.version.pk)
        .order_by("id")
        .select_for_update(no_key=True)
    )
    return lifecycle.move(
        data.version.lock(), "VALIDATED", by=actor, because=decision, promoted_by=decision
    )


@after(decide_in_meeting)
def committee_may_reject(decision: Decision) -> None:
    meeting = decision.meeting
    if meeting and (meeting.type, decision.outcome) == ("STRATEGY_COMMITTEE", "REJECTED"):
        for version in StrategyVersion.objects.filter(pk=meeting.about_id or 0):
            lifecycle.move_if_open(
                version, "REJECTED", decision.rationale, by=decision.created_by, because=decision
            )


class StopVersion(OfVersion):
    reason: Prose


@action(
    "Suspend",
    needs="strategy.StrategyVersion:stop",
    on="version",
    offered=lambda _, version: version.state in DEPLOYED,
)
def suspend_version(actor: Principal, data: StopVersion) -> StrategyVersion:
    """Take it out of every book, whose next cycle closes its positions. It does not come back."""
    return lifecycle.move(data.version.lock(), "SUSPENDED", data.reason, by=actor)


@action(
    "Retire",
    needs="strategy.StrategyVersion:stop",
    on="version",
    offered=lambda _, version: version.state != "RETIRED",
)
def retire_version(actor: Principal, data: StopVersion) -> StrategyVersion:
    """End it for good, with your reason. Any book that holds it closes its positions."""
    if data.version.lock().state == "RETIRED":
        raise Invalid({"version": "It is retired already."})
    return lifecycle.move(data.version, "RETIRED", data.reason, by=actor)
