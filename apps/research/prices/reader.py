"""Turn price files, as people save them, into one table of bars."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from apps.research.prices import SYMBOL, Unreadable, tables, values
from apps.research.prices.layout import NoHeader, Sheet, read_sheet

KEY, SERIES = ["symbol", "time"], ["open", "high", "low", "close", "volume"]
SPLIT_RATIOS = np.array([2, 3, 4, 5, 8, 10, 20])
MOST_WARNINGS = 20
ENDINGS = ("csv", "tsv", "txt", "gz", "parquet", "xlsx")


@dataclass(frozen=True)
class Hints:
    """What the user says when a file does not show it."""

    symbol: str | None = None
    dates: str | None = None
    decimal: str | None = None


@dataclass
class Prices:
    bars: pd.DataFrame
    skipped: int
    notes: list[str]
    # What looks wrong with a price, and when. Whoever reads these learns something of the bars.
    oddities: list[tuple[pd.Timestamp, str]]
    headings: dict[str, str]

    @property
    def warnings(self) -> list[str]:
        return self.notes + [words for _, words in self.oddities[:MOST_WARNINGS]]

    def warnings_before(self, sealed: Any) -> list[str]:
        told = [words for time, words in self.oddities if sealed is None or time < sealed]
        if untold := len(self.oddities) - len(told):
            told.insert(0, f"Suspect prices after DEV, told to the importer alone: {untold:,}.")
        return self.notes + told[:MOST_WARNINGS]

    def summary(self) -> dict:
        by_time = self.bars.sort_values(["time", "symbol"])
        first, last = by_time.iloc[0], by_time.iloc[-1]
        return {
            "rows": len(self.bars),
            "skipped": self.skipped,
            "symbols": self.bars["symbol"].unique().tolist(),
            "first": iso(first["time"]),
            "last": iso(last["time"]),
            "first_close": float(first["close"]),
            "last_close": float(last["close"]),
            "warnings": self.warnings,
        }


def iso(time: pd.Timestamp) -> str:
    return time.date().isoformat() if time == time.normalize() else time.isoformat()


def read_files(files: list[tuple[str, bytes]], hints: Hints) -> Prices:
    frames, warnings, headings = [], [], {}
    for name, content in files:
        try:
            for stem, sheet in _sheets(name, content):
                frame = _read(stem, sheet, hints)
                frames.append(frame.assign(file=name, line=frame.index))
                warnings += [f"{name}: {note}" for note in sheet.warnings]
                headings.update(sheet.headings)
        except Unreadable as error:
            raise Unreadable(f"{name}: {error}") from None
    del warnings[MOST_WARNINGS:]
    rows = pd.concat(frames, ignore_index=True)
    priced = rows.dropna(subset="close")
    if priced.empty:
        raise Unreadable("No row has a closing price.")
    bars = priced.drop_duplicates(KEY + SERIES)
    _refuse_conflicts(bars)
    if gaps := len(rows) - len(priced):
        warnings.append(f"Rows with no price, skipped: {gaps:,}.")
    if repeats := len(priced) - len(bars):
        warnings.append(f"Exact repeats, dropped: {repeats:,}.")
    if (last := bars["time"].max()) > pd.Timestamp.now("UTC") + pd.Timedelta(days=1):
        warnings.append(f"The last bar, {iso(last)}, lies in the future.")
    bars = bars.sort_values(KEY, ignore_index=True)[KEY + SERIES]
    return Prices(bars, len(rows) - len(bars), warnings, _oddities(bars), headings)


def _sheets(name: str, content: bytes) -> Iterator[tuple[str, Sheet]]:
    """Each with the symbol that it has unless a column says otherwise."""
    texts, found = tables.as_text(content), {}
    for title, text in texts.items():
        try:
            found[title] = read_sheet(text)
        except NoHeader:
            if len(texts) == 1:
                raise
    if not found:
        raise Unreadable("No sheet has a header that names the columns, such as: date, close")
    stem = re.sub(rf"(\.({'|'.join(ENDINGS)}))+$", "", PurePath(name).name, flags=re.IGNORECASE)
    if left_out := ", ".join(sorted(texts.keys() - found.keys())):
        next(iter(found.values())).warnings.append(f"Sheets with no header, left out: {left_out}.")
    for title, sheet in found.items():
        yield (title if len(found) > 1 else stem), sheet


def _read(stem: str, sheet: Sheet, hints: Hints) -> pd.DataFrame:
    cells = sheet.cells
    written = {column: cells[column] for column in (*SERIES, "adjusted") if column in cells}
    text = {column: values.bare(each) for column, each in written.items()}
    mark = {"POINT": ".", "COMMA": ","}.get(hints.decimal or "")
    mark = mark or values.decimal_mark(pd.concat(text.values()), sheet.separator)
    frame = pd.DataFrame(np.nan, index=cells.index, columns=SERIES)
    for column in written:
        frame[column] = values.numbers(written[column], text[column], mark).to_numpy()
    if "adjusted" in frame:
        # The other prices move onto the adjusted scale, so that they can be compared with it.
        scale = (frame["adjusted"] / frame["close"].replace(0, np.nan)).to_numpy()
        frame[SERIES[:3]] = frame[SERIES[:3]].to_numpy() * scale[:, None]
        frame["close"] = frame.pop("adjusted").to_numpy()
    frame["time"] = values.dates(cells["date"], cells.get("time"), hints.dates).array
    frame["symbol"] = _symbols(cells, stem, hints.symbol)
    return frame


def _symbols(cells: pd.DataFrame, stem: str, chosen: str | None) -> np.ndarray:
    symbols = cells.get("symbol", pd.Series(stem, index=cells.index)).str.upper()
    if chosen:
        if symbols.nunique() > 1:
            raise Unreadable("The file holds several symbols, so one name cannot be given to it.")
        symbols = pd.Series(chosen.upper(), index=cells.index)
    bad = ~symbols.str.fullmatch(r"[\w^$][^\x00-\x1f\ufffd]{0,59}")
    if bad.any():
        raise Unreadable(
            f"Line {bad.idxmax()}: “{symbols[bad.to_numpy()].iloc[0][:70]}” cannot be a symbol. "
            f"Use up to 60 characters of UTF-8, starting with a letter or digit, or name it {SYMBOL}."
        )
    return symbols.to_numpy()


def _refuse_conflicts(bars: pd.DataFrame) -> None:
    clashing = bars[bars.duplicated(KEY, keep=False)]
    if len(clashing):
        first = clashing.iloc[0]
        same = clashing[
            (clashing["symbol"] == first["symbol"]) & (clashing["time"] == first["time"])
        ]
        places = " and ".join(f"{row.file} line {row.line}" for row in same.head(5).itertuples())
        raise Unreadable(
            f"{first['symbol']} has different prices for {iso(first['time'])}: {places}. Keep one."
        )


def _oddities(bars: pd.DataFrame) -> list[tuple[pd.Timestamp, str]]:
    ratio = (bars["close"] / bars.groupby("symbol")["close"].shift()).where(bars["close"] > 0)
    jump = np.maximum(ratio, 1 / ratio).to_numpy()[:, None]
    splits = bars[(abs(jump / SPLIT_RATIOS - 1) < 0.04).any(axis=1)]
    unusable = bars[bars["close"] <= 0].drop_duplicates("symbol")
    said = {
        "closes at or below zero on {}. It is kept, but no return can be computed across it.": unusable,
        "jumps on {} as it would in a split. Nothing was adjusted.": splits,
    }
    return [
        (row.time, f"{row.symbol} {words.format(iso(row.time))}")
        for words, rows in said.items()
        for row in rows.itertuples()
    ]
