"""An author submits a design; the Registrar locks it and queues its run in the same breath."""

from typing import Annotated, Any, Literal

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Count, Flag, Input, Line, Prose
from apps.org.actions.inputs import Engine
from apps.org.readiness import wake
from apps.research import preflight, screening
from apps.research.actions.inputs import Criteria, Delay, Grid, OneCell, Symbols
from apps.research.engine.spec import FORMULAS, Spec
from apps.research.models import Dataset, Hypothesis, Registration
from apps.research.preflight import Preflight
from apps.research.registrar import register


class Trading(Input):
    """How formulas become positions."""

    otherwise: Literal["FLAT", "SHORT"] = "FLAT"
    """What to hold where the signal is false, or the score is below the average."""
    grid: Grid = {}
    """The values to try for each parameter, such as: fast = 10, 20; slow = 100, 200"""
    symbols: Symbols = []
    """Which of the dataset's symbols to trade. All but any that behave like cash, if left blank."""
    primary: Annotated[OneCell, Field(title="Primary cell")] = {}
    """The cell to be judged, such as: fast = 10, slow = 200. If none, the best on TRAIN."""
    fully_invested: Flag = False
    """Spread all equity over what is held. Otherwise each symbol has an equal share, held or not."""
    rebalance_every: Annotated[Count, Field(ge=1, le=1000)] = 1
    """In bars. Between rebalances nothing is traded."""
    declared_cells: Count | None = None
    """How many variations you have considered in all. At least the size of the grid."""

    def cells_declared(self, spec: Spec) -> int:
        if (declared := self.declared_cells or len(spec.cells)) < len(spec.cells):
            raise Invalid({"declared_cells": "Declare at least as many cells as the grid has."})
        return declared


class Formulas(Input):
    hypothesis: Hypothesis
    dataset: Dataset
    signal: Line | None = None
    """A condition to be long on, such as mean(close, fast) > mean(close, slow), or a score, such as
    rank(change(close, n)). It may use open, high, low, close, volume, weekday, day and month, with
    mean, sum, std, highest, lowest, ema, lag, change, zscore and rsi as f(x, n), rank(x), top(x, k)
    and more."""


class SubmitDesign(Trading, Formulas):
    filter: Line | None = None
    """A condition without which a symbol is not held, such as: close > 5"""
    entry: Line | None = None
    """A condition that opens a position, such as: close >= highest(close, 55)"""
    exit: Line | None = None
    """A condition that closes it, such as: close <= lowest(close, 20)"""
    sizing: Line | None = None
    """Multiplies each position, such as: 0.01 / std(change(close, 1), 20)"""
    delay: Delay = 0
    """Bars between a signal and its trade. At 0 it trades at the close that gave the signal."""
    kind: Literal["CONFIRMATORY", "EXPLORATORY"] = "CONFIRMATORY"
    """Only a hypothesis's first design can be confirmatory."""
    pass_criteria: Criteria = []
    """Extra conditions for confirming, such as: turnover < 20"""
    fail_criteria: Criteria = []
    """Conditions that refute it outright, such as: max_drawdown > 50%"""
    analysis_plan: Prose | None = None
    engine: Engine | None = None
    """The desk's, if left blank."""
    instructions: Prose | None = None
    """For an outside engine. Without a signal as well, the design is exploratory."""

    folded = (
        "symbols primary fully_invested rebalance_every declared_cells filter entry exit sizing "
        "delay kind pass_criteria fail_criteria analysis_plan engine instructions"
    )
    previewed_at = "/preflight/"

    @classmethod
    def menus(cls, hypothesis: Hypothesis) -> dict[str, Menu]:
        return {"dataset": Menu(desk=hypothesis.desk_id)}

    @classmethod
    def current(cls, hypothesis: Hypothesis) -> dict[str, Any]:
        """The prices that it or its parent was tested on, or else the desk's newest."""
        datasets = hypothesis.desk.datasets.order_by("id")
        earlier = Registration.objects.filter(
            hypothesis__in=[hypothesis.pk, hypothesis.parent_id],
            original=None,
            dataset__in=datasets,
        ).last()
        start = earlier.dataset.latest_version() if earlier else datasets.last()
        return {"dataset": start and start.ref}

    @classmethod
    def relies_on(cls, hypothesis: Hypothesis) -> dict[str, Any]:
        designs = hypothesis.registrations.filter(original=None)
        return {"claim": hypothesis.claim, "number_of_designs": designs.count()}

    @property
    def runner(self) -> Principal:
        assert self.hypothesis.desk.plan, "A hypothesis's desk has been open."
        return self.engine or self.hypothesis.desk.plan.engine


def checked(data: SubmitDesign) -> Preflight:
    hypothesis, dataset, desk = data.hypothesis, data.dataset, data.hypothesis.desk
    if dataset.desk_id != desk.pk:
        raise Invalid({"dataset": f"Choose a dataset of the {desk} desk."})
    authored = {*FORMULAS, *Trading.model_fields, "delay", "instructions"} - {
        "symbols",
        "declared_cells",
    }
    spec = Spec(
        **data.model_dump(include=authored, exclude_none=True),
        **preflight.on_dataset(dataset, data.symbols, desk),
        **preflight.on_desk(desk),
        minimum_effect=hypothesis.minimum_effect,
    )
    is_built_in = data.runner.username == "engine"
    if spec.instructions and is_built_in:
        raise Invalid(
            {"instructions": "The built-in engine follows formulas only. Choose another."}
        )
    if not (spec.has_formula or spec.instructions):
        raise Invalid({"signal": "Give a signal, such as close > mean(close, 50), or an entry."})
    usable = preflight.check(spec, dataset)
    can_confirm = spec.has_formula and not hypothesis.registrations.exists()
    kind = data.kind if can_confirm else "EXPLORATORY"
    return Preflight(hypothesis, dataset, spec, kind, data.cells_declared(spec), usable)


def foresee(data: SubmitDesign) -> dict[str, Any]:
    """What submitting this would lock, with nothing written."""
    hypothesis, flight = data.hypothesis, checked(data)
    joins = hypothesis.state == "DRAFT" and hypothesis.family_id == hypothesis.pk
    twin = screening.look(hypothesis, flight.spec, data.dataset)[1] if joins else None
    flight = flight.with_trials(hypothesis.family_id, *([twin.family_id] if twin else []))
    return {**flight.summary(), "near_duplicate_of": twin and twin.ref}


@action(
    "Submit a design",
    needs="research.Hypothesis:design",
    on="hypothesis",
    requires=[
        passes(
            Registration,
            "shelved_is_not_registered",
            "version_has_one_design",
            "closed_desk_tests_nothing",
            "spent_project_tests_nothing",
            adding=lambda _, hypothesis: {"hypothesis_id": hypothesis.pk},
        )
    ],
)
def submit_design(actor: Principal, data: SubmitDesign) -> Hypothesis:
    """Fix how your hypothesis will be tested. The Registrar locks the design for good and
    queues its run; the verdict follows from the results."""
    lock_design(actor, data.hypothesis, checked(data), data.runner, **_promises(data))
    return data.hypothesis


def _promises(data: SubmitDesign) -> dict[str, Any]:
    return data.model_dump(
        include={"analysis_plan", "pass_criteria", "fail_criteria"}, exclude_none=True
    )


def lock_design(
    author: Principal, hypothesis: Hypothesis, flight: Preflight, engine: Principal, **terms: Any
) -> Registration:
    wake(hypothesis.desk)
    if hypothesis.state == Hypothesis.State.DRAFT:
        with acting_as("runtime"):
            screening.screen(hypothesis, flight.spec, flight.dataset)
    flight = flight.with_trials(hypothesis.family.lock().pk)
    return register(
        flight.spec,
        engine,
        hypothesis=hypothesis,
        author=author,
        kind=flight.kind,
        dataset=flight.dataset,
        declared_cells=flight.declared_cells,
        **terms,
    )
