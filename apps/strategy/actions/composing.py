"""Components, and the versions that they make. Nothing here takes a hypothesis or a result."""

import math
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from apps.core.acting import acting_as
from apps.core.models import Citation, Principal, Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes, when
from apps.core.writes.forms import Menu, Options
from apps.core.writes.inputs import Input, Line, Number, Prose
from apps.org.models import Desk
from apps.research import preflight
from apps.research.actions.designs import Trading
from apps.research.engine.spec import CONDITIONS, Spec
from apps.research.models import Dataset
from apps.strategy import composition, lifecycle
from apps.strategy.composition import FEATURES, Piece
from apps.strategy.models import (
    Component,
    Lineage,
    Portability,
    Strategy,
    StrategyVersion,
    VersionComponent,
)
from apps.strategy.models.components import ORIGIN

Feature = Annotated[
    str, Options(lambda: {name: name.replace("_", " ").capitalize() for name in FEATURES})
]
OpenDataset = Annotated[Dataset, Menu(desk__status__in=Desk.OPEN)]
NOTES = ("known_weaknesses", "risk_assumptions", "constraints")
TERMS = ("otherwise", "grid", "primary", "fully_invested", "rebalance_every")


def _readable(formula: str) -> str:
    composition.parsed(formula)
    return formula


class WriteComponent(Input):
    name: Line
    kind: Component.Kind
    formula: Annotated[Line, AfterValidator(_readable)]
    """In the language of designs. Its parameters get their values from a version's grid."""
    rationale: Prose
    desk: Desk
    origin: Component.Origin
    cites: Annotated[list[Record], Field(min_length=1, max_length=20)]
    """Invented: a meeting or task. Derived from failure: a refuted hypothesis. Adapted: an inherited
    trial. Refined: one component. Combined: two or more."""
    assumes: Annotated[list[Feature], Field(max_length=len(FEATURES))] = []
    """What a market must have for it to make sense."""


@action("Write a component", needs="strategy.Component:add")
def write_component(actor: Principal, data: WriteComponent) -> Component:
    """State one piece of a strategy, and where it came from. It never changes afterwards."""
    node = composition.parsed(data.formula)
    if data.kind.lower() in CONDITIONS and not node.is_condition:
        raise Invalid({"formula": "It must be true or false, such as close > mean(close, 50)."})
    assumes = sorted({*data.assumes, *["TRADED_VOLUME"] * ("volume" in node.uses)})
    component = Component.objects.create(**data.given(but=("cites", "assumes")), assumes=assumes)
    Citation.add(component, data.cites, ORIGIN)
    return component


class Pieces(Input):
    dataset: OpenDataset
    """Its desk is the strategy's own."""
    components: Annotated[list[Component], Field(min_length=1, max_length=12)]
    """At least one signal or entry."""


class Composition(Trading, Pieces):
    weights: Annotated[list[Annotated[Number, Field(gt=0, le=1000)]], Field(max_length=12)] = []
    """One for each signal, in order. Equal, if left blank."""
    cost_bps: Annotated[Number | None, Field(gt=0, le=1000, title="Cost per trade")] = None
    """In basis points, if it should pay more than its desk does."""
    known_weaknesses: Prose | None = None
    risk_assumptions: Prose | None = None
    constraints: Prose | None = None

    folded = (
        "symbols primary fully_invested rebalance_every declared_cells weights cost_bps "
        "risk_assumptions constraints"
    )

    def pieces(self) -> list[tuple[Component, float]]:
        signals = [each for each in self.components if each.kind == "SIGNAL"]
        if len(set(self.components)) < len(self.components):
            raise Invalid({"components": "Name each component once."})
        if len(self.weights) not in (0, len(signals)):
            raise Invalid({"weights": f"Give one weight for each signal: {len(signals)} in all."})
        weights = dict(zip(signals, self.weights, strict=False))
        return [(each, weights.get(each, 1.0)) for each in self.components]

    def spec(self, desk: Desk) -> dict[str, Any]:
        """Checked by the same preflight as any design."""
        if self.dataset.desk != desk or desk.plan is None:
            raise Invalid({"dataset": f"Choose a dataset of the {desk} desk, which must be open."})
        if lacking := composition.unmet(self.assumptions(), desk.code):
            raise Invalid(
                {"components": f"They assume {_in_words(lacking)}, which this desk lacks."}
            )
        on_data = preflight.on_dataset(self.dataset, self.symbols, desk)
        own = {
            **composition.compose(
                [Piece(c.kind, c.formula, weight) for c, weight in self.pieces()]
            ),
            **self.model_dump(include=set(TERMS)),
            "symbols": on_data["symbols"],
            "cost_bps": max(self.cost_bps or 0, desk.plan.cost_bps),
            # As a book trades: orders are sized at one close, and filled at the next.
            "delay": 1,
            "sized_at_signal": True,
        }
        spec = Spec(**{**on_data, **own})
        if not spec.has_formula:
            raise Invalid({"components": "A version needs a signal or an entry."})
        preflight.check(spec, self.dataset)
        return {**own, "declared_cells": self.cells_declared(spec)}

    def assumptions(self) -> set[str]:
        shorts = {"SHORT_SALES"} if self.otherwise == "SHORT" else set()
        return shorts.union(*(each.assumes for each in self.components))

    def notes(self) -> dict[str, str]:
        return {name: getattr(self, name) or "" for name in NOTES}


def _in_words(features: list[str]) -> str:
    return " and ".join(each.replace("_", " ").lower() for each in features)


class Named(Input):
    name: Line
    thesis: Prose


class ComposeStrategy(Composition, Named):
    pass


@action("Compose a strategy", needs="strategy.StrategyVersion:add")
def compose_strategy(actor: Principal, data: ComposeStrategy) -> StrategyVersion:
    """Make a strategy's first version from components. It trades a bar after each signal, as a book does."""
    strategy = Strategy.objects.create(name=data.name, thesis=data.thesis, desk=data.dataset.desk)
    version = _add_version(strategy, data, "IDEA")
    lifecycle.note(version, Lineage.Act.COMPOSED, f"From {len(data.components)} components.", actor)
    return version


def _add_version(strategy: Strategy, data: Composition, state: str) -> StrategyVersion:
    spec = data.spec(strategy.desk)
    cells = spec.pop("declared_cells")
    version = strategy.versions.create(
        state=state, dataset=data.dataset, spec=spec, declared_cells=cells, **data.notes()
    )
    VersionComponent.objects.bulk_create(
        VersionComponent(version=version, component=component, position=place, weight=weight)
        for place, (component, weight) in enumerate(data.pieces(), 1)
    )
    with acting_as("runtime"):
        strategy.update(current_version=version, state=state)
        for desk in Desk.objects.order_by("id"):
            lacking = composition.unmet(data.assumptions(), desk.code)
            status = (
                "NATIVE" if desk == strategy.desk else "INAPPLICABLE" if lacking else "UNPROVEN"
            )
            reason = f"It assumes {_in_words(lacking)}." if lacking else ""
            Portability.objects.create(version=version, desk=desk, status=status, reason=reason)
    return version.lock()


class OfVersion(Input):
    version: StrategyVersion


class ReviseVersion(Composition, OfVersion):
    """Whatever is left out stays as it is."""

    dataset: OpenDataset | None = None  # type: ignore[assignment]
    components: Annotated[list[Component], Field(max_length=12)] = []

    required_in_forms = "dataset components"

    @classmethod
    def menus(cls, version: StrategyVersion) -> dict[str, Any]:
        return {"dataset": Menu(desk=version.strategy.desk_id)}

    @classmethod
    def current(cls, version: StrategyVersion) -> dict[str, Any]:
        now = _as_it_stands(version)
        typed = {
            "grid": "; ".join(
                f"{n} = {', '.join(_as_typed(v) for v in values)}"
                for n, values in now["grid"].items()
            ),
            "primary": ", ".join(
                f"{name} = {_as_typed(value)}" for name, value in now["primary"].items()
            ),
            "components": [f"{each.ref} · {each.name}" for each in now["components"]],
            "dataset": version.dataset.ref,
            # Left blank where it is only the grid's size, so that it follows a new grid.
            "declared_cells": version.declared_cells
            if version.declared_cells > math.prod(map(len, now["grid"].values()))
            else None,
        }
        return {**now, **typed}


def _as_typed(value: float) -> str:
    return f"{Decimal(repr(value)).normalize():f}"


def _as_it_stands(version: StrategyVersion) -> dict[str, Any]:
    pieces = list(version.pieces.select_related("component").order_by("position"))
    weights = [each.weight for each in pieces if each.component.kind == "SIGNAL"]
    return {
        **{name: version.spec[name] for name in (*TERMS, "symbols", "cost_bps")},
        **{name: getattr(version, name) for name in (*NOTES, "dataset")},
        "components": [each.component for each in pieces],
        "weights": weights if set(weights) - {1} else [],
    }


def _with_its_weights(old: StrategyVersion, data: ReviseVersion) -> ReviseVersion:
    """A signal keeps its weight unless new ones are given, and order alone is no change."""
    was = {each.component: each.weight for each in old.pieces.order_by("position")}
    signals = [each for each in data.components if each.kind == "SIGNAL"]
    # A form sends the old weights back, even when a signal has been added or taken out.
    is_stale = len(data.weights) != len(signals) and data.weights == _as_it_stands(old)["weights"]
    if is_stale or "weights" not in data.model_fields_set:
        data = data.model_copy(update={"weights": [was.get(each, 1.0) for each in signals]})
    if dict(data.pieces()) != was:
        return data
    return data.model_copy(update={n: _as_it_stands(old)[n] for n in ("components", "weights")})


def differences(
    old: StrategyVersion, spec: dict[str, Any], dataset: Dataset, components: list
) -> dict[str, tuple]:
    """Everything material that differs, each as it was and as it is."""
    was = {
        **old.spec,
        "dataset": old.dataset.name,
        "components": sorted(p.component.ref for p in old.pieces.all()),
    }
    now = {**spec, "dataset": dataset.name, "components": sorted(each.ref for each in components)}
    return {name: (was[name], now[name]) for name in was if was[name] != now[name]}


@action(
    "Revise",
    needs="strategy.StrategyVersion:add",
    on="version",
    requires=[
        passes(
            StrategyVersion,
            "retired_strategy_stays_retired",
            adding=lambda _, version: {"strategy_id": version.strategy_id},
        ),
        when(
            lambda _, version: version == version.strategy.revisable_version,
            lambda version: (
                f"Revise {version.strategy.revisable_version.ref}, "
                "the strategy's latest version that is not retired."
            ),
        ),
    ],
    lock=lambda _, version: (version.strategy.lock_with_versions(), version.lock()),
)
def revise_version(actor: Principal, data: ReviseVersion) -> StrategyVersion:
    """Change a version. The system decides what that amounts to: a change to its universe, formulas,
    parameters or costs makes a new version under review, and any other is noted on this one."""
    old = data.version
    kept = {
        name: value
        for name, value in _as_it_stands(old).items()
        if name not in {*data.model_fields_set, "weights"}
    }
    data = data.model_copy(update={**kept, "dataset": data.dataset or old.dataset})
    data = _with_its_weights(old, data)
    assert data.dataset, "It has just been set."
    if changed := differences(old, data.spec(old.strategy.desk), data.dataset, data.components):
        version = _add_version(old.strategy, data, "UNDER_REVIEW")
        detail = f"Changed: {', '.join(changed).replace('_', ' ')}."
        lifecycle.note(version, Lineage.Act.MATERIAL_CHANGE, detail, actor, old)
        return version
    if data.declared_cells not in (None, old.declared_cells):
        problem = "This changes only with a new version, and nothing else here would make one."
        raise Invalid({"declared_cells": problem})
    reworded = {name: text for name, text in data.notes().items() if text != getattr(old, name)}
    if not reworded:
        raise Invalid({"input": "That changes nothing."})
    lifecycle.note(
        old,
        Lineage.Act.COSMETIC_CHANGE,
        f"Reworded: {', '.join(reworded).replace('_', ' ')}.",
        actor,
    )
    return old.update(**reworded)
