"""The parts of a design, as people type them or programs send them."""

import re
from decimal import Decimal
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from apps.core.writes.inputs import Count, Line, Number
from apps.research.engine.verdict import CRITERIA_METRICS, CRITERION, SHARES

# 1,000 and 1,500, but not 100,200, which people type for two windows.
THOUSANDS = re.compile(r"(?<![\d.])(?:\d{1,3}(?:,0\d\d)+|(?<!\d,)\d,\d{3})(?![\d.]|,\d)")
# A share above this is far more likely to be a percentage without its sign.
LARGEST_SHARE = 2


def _typed_grid(text: Any) -> Any:
    """People type `fast = 10, 20; slow = 100`."""
    if not isinstance(text, str):
        return text
    if unclear := THOUSANDS.search(text):
        raise ValueError(
            f"“{unclear[0]}” could be one number or several. Write {unclear[0].replace(',', '')}, "
            "or put a space after each comma"
        )
    clauses = [clause.partition("=") for clause in text.split(";") if clause.strip()]
    grid = {name.strip(): [*map(_typed_value, values.split(","))] for name, _, values in clauses}
    if len(grid) < len(clauses):
        raise ValueError("Name each parameter once")
    return grid


def _typed_value(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        problem = f"“{text.strip()[:40]}” is not a number. " if text.strip() else ""
        raise ValueError(f"{problem}Write it like this: fast = 10, 20; slow = 100, 200") from None


def _well_named(parameters: dict[str, Any]) -> dict[str, Any]:
    for name in parameters:
        if not re.fullmatch(r"[A-Za-z_]\w{0,29}", name, re.ASCII):
            better = "_".join(re.findall(r"[A-Za-z]\w*", name, re.ASCII))[:30] or "fast"
            raise ValueError(
                f"“{name[:40]}” cannot name a parameter. Use one word of up to 30 letters, digits "
                f"and underscores that starts with a letter, such as {better}"
            )
    return parameters


def _typed_cell(text: Any) -> Any:
    if not isinstance(text, str):
        return text
    grid = _typed_grid(re.sub(r",(?=[^,=]*=)", ";", text))
    if any(len(values) > 1 for values in grid.values()):
        raise ValueError("Give each parameter one value, like this: fast = 10, slow = 200")
    return {name: value for name, (value,) in grid.items()}


def _each_once(values: list) -> list:
    return list(dict.fromkeys(values))


def _symbols(lines: list[str]) -> list[str]:
    return sorted({name.strip().upper() for line in lines for name in line.split(",")} - {""})


def _criterion(text: str) -> str:
    """Pages show a share as a percentage, so it may be typed as one. It is kept as a fraction."""
    match = CRITERION.fullmatch(text.lower().removesuffix("%").rstrip())
    if not match or match[1] not in CRITERIA_METRICS:
        listed = ", ".join(CRITERIA_METRICS)
        raise ValueError(f"Write a criterion like max_drawdown > 50%, on one of: {listed}")
    metric, sign, bound = match.groups()
    if text.endswith("%"):
        if metric not in (*SHARES, "deflated_sharpe"):
            raise ValueError(f"{metric} is not a percentage. Leave out the % sign")
        bound = f"{Decimal(bound).scaleb(-2).normalize():f}"
    elif metric in SHARES and abs(float(bound)) >= LARGEST_SHARE:
        share = f"{Decimal(bound).scaleb(-2).normalize():f}"
        raise ValueError(f"{metric} is a share: write {share} for {bound}%, or add the % sign")
    if metric.endswith("drawdown") and not 0 < float(bound) < 1:
        raise ValueError("A drawdown is a share between 0 and 1: write 0.2 for 20%")
    return f"{metric} {sign} {bound}"


Value = Annotated[Number, Field(ge=-1e15, le=1e15)]
Grid = Annotated[
    dict[str, Annotated[list[Value], AfterValidator(_each_once)]],
    AfterValidator(_well_named),
    BeforeValidator(_typed_grid, dict[str, list[float]] | str),
    Field(max_length=10),
]
OneCell = Annotated[
    dict[str, Value],
    AfterValidator(_well_named),
    BeforeValidator(_typed_cell, dict[str, float] | str),
    Field(max_length=10),
]
Symbols = Annotated[list[Line], Field(max_length=10_000), AfterValidator(_symbols)]
Criterion = Annotated[Line, AfterValidator(_criterion)]
Criteria = Annotated[list[Criterion], Field(max_length=10)]
Delay = Annotated[Count, Field(le=250)]
