"""Read a corpus of inherited trials from TOML or CSV, keeping each figure as it was written."""

import csv
import io
import re
import tomllib
from typing import Annotated, Any

import pydantic
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from apps.knowledge.readers import Unreadable

TOTALS = (
    "period",
    "ledger_total_claimed",
    "ledger_run_claimed",
    "ledger_data_blocked_claimed",
    "unallocated_reason",
)
MOST_ENTRIES, HEADER_WITHIN = 50_000, 20


class _TomlFloat(str):
    """Kept as written, so that 0.990 stays 0.990."""


def _text(value: Any) -> str:
    return "; ".join(map(_text, value)) if isinstance(value, list) else str(value)


def _count(value: Any) -> Any:
    """A count has no decimals, so a mark before three digits groups thousands."""
    if isinstance(value, bool):
        raise ValueError("it should be a number")
    if isinstance(value, _TomlFloat):
        return float(value)
    grouped = isinstance(value, str) and re.fullmatch(
        r"[1-9]\d{0,2}([,.' \xa0\u202f]\d{3})+", value
    )
    return re.sub(r"\D", "", value) if grouped else value


def _figure(value: Any) -> str:
    if not re.fullmatch(r"[-+]?(\d{1,9}[.,]?\d*|[.,]\d+)([eE][-+]?\d\d?)?", str(value), re.ASCII):
        raise ValueError(f"{str(value)[:30]!r} is not a number. Leave it out if none was published")
    return str(value)


Words = Annotated[str, BeforeValidator(_text)]
Count = Annotated[int, Field(ge=0, le=10**12), BeforeValidator(_count)]


class Trial(BaseModel):
    model_config = ConfigDict(extra="allow")

    hypothesis: Annotated[str, Field(pattern=r"\S"), BeforeValidator(_text)]
    trial_count: Count
    title: Words = ""
    family: Words = ""
    grade: Words = ""
    protocol: Words = ""
    verdict: Words = ""
    maturity: Words = ""
    source: Words = ""
    evidence: Words = ""
    notes: Words = ""
    ambiguous_allocation: bool = False
    dsr: Annotated[str, BeforeValidator(_figure)] = ""
    dsr_n_trials: Count | None = None

    @model_validator(mode="before")
    @classmethod
    def _integers_read_as_in_csv(cls, data: Any) -> Any:
        if not isinstance(data, dict):
            return data
        return {key: str(value) if type(value) is int else value for key, value in data.items()}

    @model_validator(mode="after")
    def _dsr_has_its_trials(self) -> Trial:
        if self.dsr and self.dsr_n_trials is None:
            raise ValueError(
                "dsr needs dsr_n_trials, the number of trials that it was deflated against"
            )
        return self


class Published(BaseModel):
    period: Words = ""
    ledger_total_claimed: Count | None = None
    ledger_run_claimed: Count | None = None
    ledger_data_blocked_claimed: Count | None = None
    unallocated_reason: Words = ""
    entries: Annotated[list[Trial], Field(min_length=1, max_length=MOST_ENTRIES)]


def read(name: str, content: bytes) -> Published:
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Unreadable("This is not UTF-8 text. Save it as UTF-8.") from None
    is_toml = name.lower().endswith(".toml") or re.search(r"^\s*\[\[\s*entries", text, re.MULTILINE)
    document, places = _toml(text) if is_toml else _csv(text)
    if "\\x00" in repr(document):
        raise Unreadable("Text cannot contain a NUL character.")
    try:
        return Published.model_validate(document)
    except pydantic.ValidationError as error:
        faults = (
            f"{_place(e['loc'], places)}: {e['msg'].removeprefix('Value error, ')}."
            for e in error.errors()[:5]
        )
        raise Unreadable(" ".join(faults)) from None


def _place(location: tuple, lines: list[int]) -> str:
    if len(location) < 2:
        return str(location[0])
    where = f"Line {lines[location[1]]}" if lines else f"Entry {location[1] + 1}"
    return ", ".join([where, *map(str, location[2:])])


def _toml(text: str) -> tuple[dict[str, Any], list[int]]:
    try:
        document = tomllib.loads(text, parse_float=_TomlFloat)
    except (ValueError, RecursionError) as error:
        raise Unreadable(f"This is not TOML: {error}.") from None
    remainder = document.get("unallocated")
    if isinstance(remainder, dict) and "reason" in remainder:
        document["unallocated_reason"] = remainder["reason"]
    return document, []


def _heading(cell: str) -> str:
    name = re.sub(r"\W+", "_", cell.strip().lower()).strip("_")
    return "unallocated_reason" if name == "reason" else name


def _csv(text: str) -> tuple[dict[str, Any], list[int]]:
    lines = io.StringIO(text, newline=None).readlines()
    try:
        start, separator = next(
            (number, each)
            for number, line in enumerate(lines[:HEADER_WITHIN])
            for each in ",;\t|"
            if {"hypothesis", "trial_count"} <= set(map(_heading, line.split(each)))
        )
    except StopIteration:
        raise Unreadable(
            "No header was found with the columns hypothesis and trial_count."
        ) from None
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        (_, header), *rows = [
            (start + reader.line_num, [cell.strip() for cell in row]) for row in reader
        ]
    except csv.Error as error:
        raise Unreadable(f"Line {start + reader.line_num} is not valid CSV: {error}.") from None
    names = list(map(_heading, header))
    if len(set(filter(None, names))) < sum(map(bool, names)):
        raise Unreadable("Two columns have the same name. Keep one.")
    document: dict[str, Any] = {"entries": []}
    places = []
    for line, cells in (each for each in rows if any(each[1]) and each[1] != header):
        if any(cells[len(names) :]):
            raise Unreadable(
                f"Line {line} has more cells than the header. Quote text that holds a separator."
            )
        row = {name: cell for name, cell in zip(names, cells, strict=False) if name and cell}
        if re.fullmatch(r"(grand |sub)?(totals?|sum):?", next(filter(None, cells)), re.IGNORECASE):
            raise Unreadable(
                f"Line {line} is a total, which would count its trials twice. Remove it."
            )
        # The corpus's own figures stand in columns too, on one row or on all.
        for name in row.keys() & TOTALS:
            if document.setdefault(name, row[name]) != row.pop(name):
                raise Unreadable(f"Line {line} gives another {name} than an earlier line.")
        if row:
            document["entries"].append(row)
            places.append(line)
    return document, places
