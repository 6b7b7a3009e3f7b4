"""An author submits a design; the Registrar locks it and queues its run in the same breath."""

import hashlib
from typing import Annotated, Any, Literal

import rfc8785
from pydantic import AfterValidator, BeforeValidator, Field

from apps.core.acting import acting_as
from apps.core.jobs import defer
from apps.core.models import Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Count, Input, Line, Number, Prose
from apps.org.readiness import wake
from apps.research.engine import formula
from apps.research.engine.verdict import CRITERION, METRICS
from apps.research.models import Dataset, Experiment, Hypothesis, Registration

FEWEST_BARS = 50


def _typed_grid(text: Any) -> Any:
    """People type `fast = 10, 20; slow = 100`."""
    if not isinstance(text, str):
        return text
    clauses = [clause.partition("=") for clause in text.split(";") if clause.strip()]
    try:
        grid = {name.strip(): [*map(float, values.split(","))] for name, _, values in clauses}
    except ValueError:
        raise ValueError("Write it like this: fast = 10, 20; slow = 100, 200") from None
    if len(grid) < len(clauses):
        raise ValueError("Name each parameter once")
    return grid


def _typed_cell(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    return {name: values[0] for name, values in _typed_grid(text.replace(",", ";")).items()}


def _criterion(text: str) -> str:
    if match := CRITERION.fullmatch(text.lower()):
        metric, _, bound = match.groups()
        if metric == "max_drawdown" and not 0 < float(bound) < 1:
            raise ValueError("A drawdown is a share between 0 and 1: write 0.2 for 20%")
        return " ".join(match.groups())
    raise ValueError(f"Write a criterion like max_drawdown > 0.5, on one of: {', '.join(METRICS)}")


Parameter = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,29}$")]
Value = Annotated[Number, Field(ge=-1e15, le=1e15)]
Criteria = Annotated[list[Annotated[Line, AfterValidator(_criterion)]], Field(max_length=10)]


class SubmitDesign(Input):
    hypothesis: Hypothesis
    dataset: Dataset
    symbol: Line | None = None
    """Needed only if the dataset holds several."""
    signal: Line
    """When to be long, such as mean(close, fast) > mean(close, slow). It may use open, high, low,
    close and volume, with mean, std, highest, lowest and lag, each as f(x, n)."""
    otherwise: Literal["FLAT", "SHORT"] = "FLAT"
    """What to hold while the signal is false."""
    grid: Annotated[
        dict[Parameter, list[Value]],
        BeforeValidator(_typed_grid, dict[str, list[float]] | str),
        Field(max_length=10),
    ] = {}
    """The values to try for each parameter, such as: fast = 10, 20; slow = 100, 200"""
    primary: Annotated[
        dict[Parameter, Value],
        BeforeValidator(_typed_cell, dict[str, float] | str),
        Field(title="Primary cell"),
    ] = {}
    """The cell to be judged, such as: fast = 10, slow = 200. If none, the best on TRAIN."""
    kind: Registration.Kind = Registration.Kind.CONFIRMATORY
    """Only a hypothesis's first design can be confirmatory."""
    declared_cells: Count | None = None
    """How many variations you have considered in all. At least the size of the grid."""
    pass_criteria: Criteria = []
    """Extra conditions for confirming, such as: turnover < 20"""
    fail_criteria: Criteria = []
    """Conditions that refute it outright, such as: max_drawdown > 0.5"""
    analysis_plan: Prose | None = None

    folded = "primary kind declared_cells pass_criteria fail_criteria analysis_plan"

    @classmethod
    def menus(cls, hypothesis: Hypothesis) -> dict[str, Menu]:
        return {"dataset": Menu(desk=hypothesis.desk_id)}

    @classmethod
    def current(cls, hypothesis: Hypothesis) -> dict[str, Any]:
        latest = hypothesis.desk.datasets.order_by("id").last()
        return {"dataset": latest and latest.ref}


@action(
    "Submit a design",
    needs="research.Hypothesis:design",
    on="hypothesis",
    offered=lambda _, hypothesis: hypothesis.state != Hypothesis.State.SHELVED,
)
def submit_design(actor: Principal, data: SubmitDesign) -> Hypothesis:
    """Fix how your hypothesis will be tested. The Registrar locks the design for good and
    queues its run; the verdict follows from the results."""
    hypothesis = data.hypothesis.lock()
    spec = _preflight(data)
    wake(hypothesis.desk)
    with acting_as("registrar"):
        registration = Registration.objects.create(
            hypothesis=hypothesis,
            author=actor,
            kind=data.kind,
            dataset=data.dataset,
            spec=spec,
            analysis_plan=data.analysis_plan or "",
            # Derived from the spec, so nobody can shop for a lucky seed.
            seed_root=int(hashlib.sha256(rfc8785.dumps(spec)).hexdigest()[:12], 16),
            declared_cells=data.declared_cells or len(formula.cells(data.grid)),
            pass_criteria=data.pass_criteria,
            fail_criteria=data.fail_criteria,
        )
    with acting_as("runtime"):
        advance(registration, "DRAFT", "SCREENED", "REGISTERED", "DESIGNED")
        queue_experiment(registration)
    return hypothesis


def advance(registration: Registration, *path: str) -> None:
    """Move the hypothesis along this path, if it stands at its start. Later designs move nothing."""
    hypothesis = registration.hypothesis
    if registration.attempt == 1 and hypothesis.lock().state == path[0]:
        for state in path[1:]:
            hypothesis.update(state=state)


def queue_experiment(registration: Registration) -> Experiment:
    plan = registration.hypothesis.desk.plan
    assert plan, "An active desk has a plan."
    experiment = Experiment.objects.create(registration=registration, engine_id=plan.engine_id)
    defer("run_experiment", experiment=experiment.pk)
    return experiment


def _preflight(data: SubmitDesign) -> dict[str, Any]:
    """Check formula and coverage without looking at a price, and return the spec to lock."""
    dataset, desk = data.dataset, data.hypothesis.desk
    if dataset.desk_id != desk.pk or desk.plan is None:
        raise Invalid({"dataset": f"Choose a dataset of the {desk} desk."})
    if dataset.window is None:
        raise Invalid({"dataset": "It has too few bars to be split. Import a longer history."})
    symbol = _symbol(dataset, data.symbol)
    covered = dataset.coverage[symbol]
    signals = _signals(data)
    if missing := signals[0].series - set(covered["series"]):
        raise Invalid({"signal": f"{symbol} has no {' or '.join(sorted(missing))} series."})
    if day := covered["not_positive_on"]:
        raise Invalid(
            {"symbol": f"{symbol} closed at or below zero on {day}; no return spans that."}
        )
    warm_up = 1 + max(signal.warm_up for signal in signals)
    for split, bars in covered["bars"].items():
        usable = max(bars - warm_up, 0) if split == "TRAIN" else bars
        if usable < FEWEST_BARS:
            problem = (
                f"{symbol} has {usable} usable bars in {split}, and each split needs {FEWEST_BARS}"
            )
            raise Invalid({"dataset": f"{problem}. Use shorter windows or a longer history."})
    cuts = ("dev_start", "sealed_start", "sealed_end")
    return {
        **data.model_dump(include={"signal", "otherwise", "grid", "primary"}),
        "symbol": symbol,
        "benchmark": f"Holding {symbol}",
        "cost_bps": desk.plan.cost_bps,
        "periods_per_year": covered["periods_per_year"],
        "minimum_effect": data.hypothesis.minimum_effect,
        "data_fingerprint": dataset.fingerprint,
        "window": {name: getattr(dataset.window, name).isoformat() for name in cuts},
    }


def _symbol(dataset: Dataset, wanted: str | None) -> str:
    symbols = sorted(dataset.coverage)
    symbol = wanted.upper() if wanted else symbols[0] if len(symbols) == 1 else ""
    if symbol not in symbols:
        raise Invalid({"symbol": f"Name one of this dataset's symbols: {', '.join(symbols[:30])}."})
    return symbol


def _signals(data: SubmitDesign) -> list[formula.Node]:
    field = "grid"
    try:
        cells = formula.cells(data.grid)
        if data.primary and data.primary not in cells:
            raise Invalid({"primary": "The primary cell must be one of the grid's cells."})
        field = "signal"
        return [formula.parse(data.signal, cell) for cell in cells]
    except formula.BadFormula as error:
        raise Invalid({field: str(error)}) from error
