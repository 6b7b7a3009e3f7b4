"""A design as data: everything that decides a result, apart from the bars and the seed."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from apps.research.engine import formula
from apps.research.engine.formula import BadCell, BadFormula, Cell, Node

FORMULAS = ("signal", "filter", "entry", "exit", "sizing")
CONDITIONS = ("filter", "entry", "exit")


class BadSpec(ValueError):
    def __init__(self, field: str, problem: str) -> None:
        super().__init__(problem)
        self.field = field


class Rules(NamedTuple):
    """One cell's formulas."""

    signal: Node | None
    filter: Node | None
    entry: Node | None
    exit: Node | None
    sizing: Node | None


@dataclass(frozen=True)
class Spec:
    symbols: list[str]
    window: dict[str, str]
    periods_per_year: float
    cost_bps: float
    signal: str = ""
    filter: str = ""
    entry: str = ""
    exit: str = ""
    sizing: str = ""
    otherwise: str = "FLAT"
    fully_invested: bool = False
    rebalance_every: int = 1
    delay: int = 0
    grid: dict[str, list[float]] = field(default_factory=dict)
    primary: Cell = field(default_factory=dict)
    # For an outside engine, in place of formulas.
    instructions: str = ""
    benchmark: str = ""
    minimum_effect: float = 0.5
    data_fingerprint: str = ""
    # The cells that the family has declared, against which Sharpe is deflated.
    trials: int = 1
    max_gross_exposure: float = 1
    capital: float | None = None
    max_participation: float = 0.1
    weekdays_only: bool = False
    # Only a strategy's version sets these. The second makes it trade exactly as a book does.
    company_trials: int = 0
    sized_at_signal: bool = False
    # Only a test of another design sets these.
    fill_bars: int = 1
    control: str = ""
    worst_regime: bool = False
    since: str = ""
    until: str = ""
    reseed: int = 0

    @property
    def has_formula(self) -> bool:
        return bool(self.signal or self.entry)

    @cached_property
    def cells(self) -> list[Cell]:
        try:
            return formula.cells(self.grid)
        except BadFormula as error:
            raise BadSpec("grid", str(error)) from error

    @cached_property
    def rules(self) -> list[Rules]:
        """In the order of `cells`. Equal sub-expressions are the same node throughout."""
        parser = formula.Parser()
        return [Rules(*(self._parse(parser, name, c) for name in FORMULAS)) for c in self.cells]

    @cached_property
    def warm_up(self) -> int:
        """Every cell is measured from the same bar, so a long window is not blamed for its wait."""
        return 1 + max((node.warm_up for rules in self.rules for node in rules if node), default=0)

    @property
    def shape(self) -> str:
        return "; ".join(f"{name}: {formula.shape(text)}" for name, text in self.formulas.items())

    @property
    def formulas(self) -> dict[str, str]:
        return {name: text for name in FORMULAS if (text := getattr(self, name))}

    def uses(self, name: str) -> frozenset[str]:
        node = self._parse(formula.Parser(), name, self.cells[0])
        return node.uses if node else frozenset()

    def check(self) -> None:
        """Raise `BadSpec` for whatever can be seen to be wrong without any data."""
        if self.primary and self.primary not in self.cells:
            raise BadSpec("primary", "The primary cell must be one of the grid's cells.")
        if not self.has_formula:
            return
        for name in self.grid:
            if meaning := formula.other_meaning(name):
                advice = f"Give the parameter another name, such as my_{name}."
                raise BadSpec("grid", f"In a formula, “{name}” is {meaning}. {advice}")
        first = self.rules[0]
        named = set().union(*map(formula.parameters, self.formulas.values()))
        if unused := self.grid.keys() - named - set(self.primary if len(self.cells) == 1 else ()):
            raise BadSpec(
                "grid", f"No formula has a parameter “{min(unused)}”, but the grid sets it."
            )
        for name in CONDITIONS:
            if (node := getattr(first, name)) and not node.is_condition:
                raise BadSpec(name, "It must be true or false, such as close > mean(close, 50).")
        if self.signal and not self.uses("signal") & {*formula.PRICES, *formula.CALENDAR}:
            raise BadSpec("signal", "It must read a series, such as close > mean(close, 50).")
        for name in (*FORMULAS, "control"):
            uses = self.uses(name)
            if len(self.symbols) == 1 and uses & formula.ACROSS_ASSETS.keys():
                raise BadSpec(name, "It compares assets, and the design has only one symbol.")
            if absent := {each[1:-1] for each in uses if each[0] == '"'} - {*self.symbols}:
                raise BadSpec(name, f"{min(absent)} is not among the design's symbols.")

    def _parse(self, parser: formula.Parser, name: str, cell: Cell) -> Node | None:
        try:
            return parser.parse(text, cell) if (text := getattr(self, name)) else None
        except BadFormula as error:
            raise BadSpec("grid" if isinstance(error, BadCell) else name, str(error)) from error


def narrowed(spec: Spec, cell: Cell) -> Spec:
    return replace(spec, grid={name: [value] for name, value in cell.items()}, primary=cell)
