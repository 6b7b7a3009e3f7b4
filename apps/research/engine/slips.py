"""What people type in a formula out of habit from elsewhere, and what to write in its place."""

import re
from collections.abc import Callable
from decimal import Decimal
from typing import NamedTuple

QUOTED = re.compile(r""""[^"]*"|'[^']*'""")
NUMBER = r"(?<![\w.])(?:\d+\.?\d*|\.\d+)"
# Among a function's values, 10,100 may well be two numbers.
THOUSANDS = r"(?<![\w.])[1-9]\d{0,2}(?:,0\d\d)+\b|(?<![\w.,(])(?<!, )[1-9]\d{0,2}(?:,\d{3})+\b"
SIGNS = {
    **dict.fromkeys(("=>", "≥"), ">="),
    **dict.fromkeys(("=<", "≤"), "<="),
    **dict.fromkeys(("<>", "≠", "~="), "!="),
    **dict.fromkeys("−–", "-"),
    **dict.fromkeys("“”\u2018\u2019", '"'),
    "===": "==",
    "×": "*",
    "÷": "/",
}
Mend = Callable[[re.Match[str]], str]
HABITS: list[tuple[str, Mend]] = [
    (r"\b(?!and|or|not)(?i:and|or|not)\b", lambda typed: typed[0].lower()),
    (r"&&?", lambda _: " and "),
    (r"\|\|?", lambda _: " or "),
    ("|".join(map(re.escape, SIGNS)), lambda typed: SIGNS[typed[0]]),
    (r"[!~](?!=)", lambda _: " not "),
    (r"(?<![<>=!])=(?!=)", lambda _: "=="),
    (rf"({NUMBER}) ?%(?! ?[\d(])", lambda typed: f"{Decimal(typed[1]).scaleb(-2):f}"),
    (THOUSANDS, lambda typed: typed[0].replace(",", "")),
    (rf"[$€£]({NUMBER})", lambda typed: typed[1]),
    (r"\b([a-z]+)\[-?([1-9]\d*)\]", lambda typed: f"lag({typed[1]}, {typed[2]})"),
]


class Slip(NamedTuple):
    start: int
    end: int
    mended: str


def slips(formula: str) -> list[Slip]:
    """In order, and none inside another."""
    found = (
        Slip(*typed.span(), mend(typed))
        for pattern, mend in HABITS
        for typed in re.finditer(pattern, _unquoted(formula))
    )
    kept: list[Slip] = []
    for slip in sorted(found, key=lambda each: (each.start, -each.end)):
        if not kept or slip.start >= kept[-1].end:
            kept.append(slip)
    return kept


def mended(formula: str) -> str:
    for start, end, better in reversed(slips(formula)):
        formula = formula[:start] + better + formula[end:]
    return " ".join(formula.split())


def unpaired_bracket(formula: str) -> int | None:
    opened: list[int] = []
    for place, character in enumerate(_unquoted(formula)):
        if character == "(":
            opened.append(place)
        elif character == ")":
            if not opened:
                return place
            opened.pop()
    return opened[-1] if opened else None


def _unquoted(formula: str) -> str:
    """A symbol's name may hold any sign."""
    return QUOTED.sub(lambda symbol: "_" * len(symbol[0]), formula)
