"""Object, replicate, critique. Software runs the first two, and says how they came out."""

from contextlib import suppress
from dataclasses import replace
from datetime import date
from typing import Annotated, Any

from django.db.models import Q
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.kinds import kind_of
from apps.core.models import Entity, Principal, Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import action, after
from apps.core.writes.inputs import Count, Day, Input, Line, Number, Prose
from apps.org.actions.inputs import Engine
from apps.org.models import Meeting
from apps.research import variations
from apps.research.actions.data import store_dataset
from apps.research.actions.inputs import Criterion, Delay, OneCell, Symbols
from apps.research.conclusions import follow_review
from apps.research.engine import formula
from apps.research.engine.defects import MARKET_DEFECTS
from apps.research.engine.spec import Spec, narrowed
from apps.research.engine.verdict import FEWEST_BARS, criteria_met
from apps.research.models import (
    Critique,
    Dataset,
    Finding,
    Hypothesis,
    Objection,
    Registration,
    Replication,
)
from apps.research.models.review import CRITIQUED

# The way from a design to each kind of record that can stand for it.
STANDS_FOR = {
    "research.hypothesis": lambda pk: Q(hypothesis=pk, attempt=1),
    "research.finding": lambda pk: Q(findings=pk),
    "research.run": lambda pk: Q(runs=pk),
    "research.dataset": lambda pk: Q(dataset=pk),
    "strategy.strategyversion": lambda pk: Q(hypothesis__version=pk, attempt=1),
}
REPLICATED = (*CRITIQUED, "strategy.strategyversion")
WORDS = {
    "dataset": "the data {}",
    "symbols": "the symbols {}",
    "cell": "{}",
    "cost_multiple": "{:g} times the cost",
    "delay": "a delay of {}",
    "since": "bars since {}",
    "until": "bars until {}",
    "engine": "the engine {}",
}


class Variation(Input):
    dataset: Dataset | None = None
    """Run it on other prices. They may be another desk's."""
    symbols: Symbols = []
    """Run it on these symbols instead."""
    cell: OneCell = {}
    """Other values for the judged cell's parameters, such as: fast = 15"""
    cost_multiple: Annotated[Number | None, Field(ge=1.5, le=100)] = None
    delay: Delay | None = None
    """Bars between a signal and its trade."""
    since: Day | None = None
    """Count only the DEV bars from this day on."""
    until: Day | None = None
    engine: Engine | None = None
    """Have another engine run it."""

    def applied_to(self, design: Registration, **more: Any) -> tuple[Spec, Dataset]:
        original, dataset = variations.judged_spec(design), self.dataset or design.dataset
        if unknown := self.cell.keys() - original.primary.keys():
            raise Invalid({"cell": f"The design has no parameter “{min(unknown)}”."})
        spec = narrowed(original, {**original.primary, **self.cell})
        spec = variations.on_other_data(spec, dataset, self.symbols)
        self._check_period(spec)
        days = {name: str(day) for name in ("since", "until") if (day := getattr(self, name))}
        if spec.sized_at_signal and self.delay == 0:
            raise Invalid({"delay": "A strategy's version trades at least a bar after its signal."})
        changes = {"delay": self.delay, **days, **more}
        spec = replace(
            spec,
            cost_bps=spec.cost_bps * (self.cost_multiple or 1),
            **{name: value for name, value in changes.items() if value is not None},
        )
        if spec == original and self.engine in (None, design.open_run.created_by):
            raise Invalid({"input": "This would repeat the design as it is. Vary something."})
        return spec, dataset

    def _check_period(self, spec: Spec) -> None:
        first, end = (
            date.fromisoformat(spec.window[cut][:10]) for cut in ("dev_start", "sealed_start")
        )
        days = (min(self.until or end, end) - max(self.since or first, first)).days + 1
        is_enough = days / 365.25 * spec.periods_per_year > FEWEST_BARS
        if (self.since or self.until) and not (is_enough and days <= 0.8 * (end - first).days):
            problem = (
                f"DEV runs from {first} to {end}. Keep over {FEWEST_BARS} bars of it, and at "
                "most four fifths."
            )
            raise Invalid({"since" if self.since else "until": problem})

    def in_words(self) -> str:
        shown = {"symbols": ", ".join(self.symbols[:10]), "cell": formula.label(self.cell)}
        given = {name: shown.get(name, v) for name in WORDS if (v := getattr(self, name)) or v == 0}
        return " and ".join(WORDS[name].format(value) for name, value in given.items())


def design_behind(record: Any) -> Registration | None:
    """The measured design that a hypothesis, finding, run or dataset stands for."""
    kind = record.kind if isinstance(record, Record) else kind_of(record)
    if kind not in STANDS_FOR:
        return None
    measured = Registration.objects.filter(
        STANDS_FOR[kind](record.pk), verdicts__effect__isnull=False
    )
    # A dataset's latest design, but a version's first: its later ones are on other desks.
    return measured.order_by("-id" if kind == "research.dataset" else "id").first()


class Doubt(Input):
    target: Record
    """A hypothesis, a finding, a strategy version, a run or a dataset."""
    type: Objection.Type
    """From survivorship on, these are market defects, which the runtime tests by itself. For any
    other, describe a test in the further options."""
    severity: Objection.Severity = Objection.Severity.MAJOR
    """If a major or critical one is upheld, a confirmation is demoted."""
    statement: Prose
    meeting: Annotated[Meeting | None, Field(title="Raised in")] = None
    """A meeting that you are sitting in. Its page then shows the test and how it came out."""
    upheld_if: Criterion | None = None
    """What your test must show, such as: effect < 0.5. The design itself must not show it."""


class RaiseObjection(Variation, Doubt):
    signal: Line | None = None
    """Run this signal in place of the design's."""
    control: Line | None = None
    """A rival signal. What it explains is removed before the effect is measured."""
    trials: Annotated[Count | None, Field(ge=1)] = None
    """Deflate Sharpe against this many trials."""
    reseed: Annotated[Count | None, Field(ge=1)] = None
    """Any number gives the run another seed."""
    design: Hypothesis | None = None
    """Against a dataset: the hypothesis to test it on. The latest, if left blank."""

    folded = f"upheld_if {' '.join(Variation.model_fields)} signal control trials reseed design"


@action(
    "Object",
    needs="research.Objection:add",
    on="target",
    offered=lambda _, record: design_behind(record) is not None,
)
def raise_objection(actor: Principal, data: RaiseObjection) -> Objection:
    """State a doubt that a run can settle. While it is open it lowers confidence. Its test is run
    at once, on DEV, and never reads the sealed bars."""
    on_data = data.design and data.target.model is Dataset
    design = design_behind(data.design if on_data else data.target)
    if design is None:
        raise Invalid(
            {"target": "Name a hypothesis, finding, run or dataset that has a measured verdict."}
        )
    if on_data and design.dataset_id != data.target.pk:
        raise Invalid(
            {"design": f"That hypothesis was tested on {design.dataset.ref}, not on this data."}
        )
    design.hypothesis.lock()
    own = data.model_dump(
        exclude={*Doubt.model_fields, "design"} - {"upheld_if"}, exclude_defaults=True
    )
    if data.type in MARKET_DEFECTS and own:
        raise Invalid({min(own): "Leave this out. The runtime builds the test of a market defect."})
    objection = Objection.objects.create(
        **data.model_dump(
            include=set(Doubt.model_fields) - {"target", "meeting"}, exclude_none=True
        ),
        target=data.target,
        meeting=data.meeting,
        registration=design,
        test=None if data.type in MARKET_DEFECTS else _own_test(actor, design, data),
    )
    with acting_as("runtime"):
        if objection.test is None:
            _test_market_defect(objection)
        _under_review(data.target, "IN_REVIEW")
        follow_review(design)
    return objection


def _own_test(actor: Principal, design: Registration, data: RaiseObjection) -> Registration:
    if data.upheld_if is None:
        raise Invalid(
            {"upheld_if": "Say what your test must show, such as effect < 0.5, and what it varies."}
        )
    if criteria_met([data.upheld_if], design.open_run.metrics("DEV")):
        raise Invalid({"upheld_if": "The design itself shows that on DEV, so no test could tell."})
    if data.upheld_if.startswith("benchmark"):
        raise Invalid({"upheld_if": "A test measures the design, not its benchmark."})
    more = data.model_dump(include={"signal", "control", "trials", "reseed"})
    spec, dataset = data.applied_to(design, **more)
    return variations.register_variation(
        design, spec, dataset, data.engine, kind=Registration.Kind.OBJECTION_TEST, author=actor
    )


def _test_market_defect(objection: Objection) -> None:
    design = objection.registration
    if built := variations.market_test(design, objection.type):
        terms = {"kind": Registration.Kind.OBJECTION_TEST, "author": objection.created_by}
        objection.update(test=variations.register_variation(design, *built, **terms))


@after(store_dataset)
def new_data_may_settle_an_objection(dataset: Dataset) -> None:
    waiting = Objection.objects.filter(status="OPEN", test=None)
    for objection in waiting.filter(registration__dataset__window=dataset.window_id):
        with suppress(Invalid):  # These prices cannot run the design, so it goes on waiting.
            _test_market_defect(objection)


def _under_review(target: Record, status: str) -> None:
    Finding.objects.filter(pk=target.pk).exclude(status="REVIEWED").update(status=status)


class Original(Input):
    target: Record
    """The hypothesis, finding or strategy version to replicate."""


class Replicate(Variation, Original):
    reason: Prose | None = None

    folded = "cost_multiple delay since until engine"


def _can_be_replicated(_: Principal, record: Entity) -> bool:
    return kind_of(record) in REPLICATED and design_behind(record) is not None


@action("Replicate", needs="research.Replication:add", on="target", offered=_can_be_replicated)
def replicate(actor: Principal, data: Replicate) -> Replication:
    """Run the judged cell again with a variation that you declare now. It runs on DEV, adds no
    trials and makes no sealed query."""
    design = design_behind(data.target) if data.target.kind in REPLICATED else None
    if design is None:
        raise Invalid({"target": "Name a hypothesis or a finding that has a measured verdict."})
    test = variations.register_variation(
        design,
        *data.applied_to(design),
        data.engine,
        kind=Registration.Kind.REPLICATION,
        author=actor,
    )
    return Replication.objects.create(
        registration=design, test=test, varied=data.in_words(), reason=data.reason or ""
    )


class WriteCritique(Input):
    target: Record
    """A finding or a hypothesis."""
    assessment: Critique.Assessment
    text: Prose


@action(
    "Critique",
    needs="research.Critique:add",
    on="target",
    offered=lambda actor, record: kind_of(record) in CRITIQUED and record.created_by != actor,
)
def write_critique(actor: Principal, data: WriteCritique) -> Critique:
    """Review someone else's work. A finding that you find sound counts as reviewed. To challenge
    a verdict, object instead."""
    critique = Critique.objects.create(**dict(data))
    with acting_as("runtime"):
        _under_review(data.target, "REVIEWED" if data.assessment == "SOUND" else "IN_REVIEW")
        if design := design_behind(data.target):
            follow_review(design)
    return critique
