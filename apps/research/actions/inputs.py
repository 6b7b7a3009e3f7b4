"""The parts of a design, as people type them or programs send them."""

from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from apps.core.writes.inputs import Count, Line, Number
from apps.research.engine.verdict import CRITERIA_METRICS, CRITERION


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


def _each_once(values: list) -> list:
    return list(dict.fromkeys(values))


def _symbols(lines: list[str]) -> list[str]:
    return sorted({name.strip().upper() for line in lines for name in line.split(",")} - {""})


def _criterion(text: str) -> str:
    match = CRITERION.fullmatch(text.lower())
    if not match or match[1] not in CRITERIA_METRICS:
        listed = ", ".join(CRITERIA_METRICS)
        raise ValueError(f"Write a criterion like max_drawdown > 0.5, on one of: {listed}")
    if match[1].endswith("drawdown") and not 0 < float(match[3]) < 1:
        raise ValueError("A drawdown is a share between 0 and 1: write 0.2 for 20%")
    return " ".join(match.groups())


Parameter = Annotated[str, Field(pattern=r"^[A-Za-z_][A-Za-z0-9_]{0,29}$")]
Value = Annotated[Number, Field(ge=-1e15, le=1e15)]
Grid = Annotated[
    dict[Parameter, Annotated[list[Value], AfterValidator(_each_once)]],
    BeforeValidator(_typed_grid, dict[str, list[float]] | str),
    Field(max_length=10),
]
OneCell = Annotated[
    dict[Parameter, Value],
    BeforeValidator(_typed_cell, dict[str, float] | str),
    Field(max_length=10),
]
Symbols = Annotated[list[Line], Field(max_length=10_000), AfterValidator(_symbols)]
Criterion = Annotated[Line, AfterValidator(_criterion)]
Criteria = Annotated[list[Criterion], Field(max_length=10)]
Delay = Annotated[Count, Field(le=250)]
