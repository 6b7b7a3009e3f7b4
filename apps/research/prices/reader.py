"""Turn price files, as people save them, into one table of bars."""

import re
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np
import pandas as pd

from apps.research.prices import Unreadable, values
from apps.research.prices.layout import read_sheet

KEY, SERIES = ["symbol", "time"], ["open", "high", "low", "close", "volume"]
SPLIT_RATIOS = np.array([2, 3, 4, 5, 8, 10, 20])
MOST_WARNINGS = 20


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
    warnings: list[str]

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
    frames, warnings = [], []
    for name, content in files:
        try:
            frame, notes = _read(name, content, hints)
        except Unreadable as error:
            raise Unreadable(f"{name}: {error}") from None
        frames.append(frame.assign(file=name, line=frame.index))
        warnings += [f"{name}: {note}" for note in notes]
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
    return Prices(bars, len(rows) - len(bars), warnings + _oddities(bars)[:MOST_WARNINGS])


def _read(name: str, content: bytes, hints: Hints) -> tuple[pd.DataFrame, list[str]]:
    sheet = read_sheet(content)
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
    frame["symbol"] = _symbols(cells, name, hints.symbol)
    return frame, sheet.warnings


def _symbols(cells: pd.DataFrame, name: str, chosen: str | None) -> np.ndarray:
    stem = re.sub(r"(\.(csv|tsv|txt|gz))+$", "", PurePath(name).name, flags=re.IGNORECASE)
    symbols = cells.get("symbol", pd.Series(stem, index=cells.index)).str.upper()
    if chosen:
        if symbols.nunique() > 1:
            raise Unreadable("The file holds several symbols, so one name cannot be given to it.")
        symbols = pd.Series(chosen.upper(), index=cells.index)
    bad = ~symbols.str.fullmatch(r"[\w^$][^\x00-\x1f\ufffd]{0,59}")
    if bad.any():
        raise Unreadable(
            f"Line {bad.idxmax()}: “{symbols[bad.to_numpy()].iloc[0][:70]}” cannot be a symbol. "
            "Use up to 60 characters of UTF-8, starting with a letter or digit, or name it with --symbol."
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


def _oddities(bars: pd.DataFrame) -> list[str]:
    ratio = (bars["close"] / bars.groupby("symbol")["close"].shift()).where(bars["close"] > 0)
    jump = np.maximum(ratio, 1 / ratio).to_numpy()[:, None]
    splits = bars[(abs(jump / SPLIT_RATIOS - 1) < 0.04).any(axis=1)]
    unusable = bars[bars["close"] <= 0].drop_duplicates("symbol")
    return [
        f"{row.symbol} closes at or below zero on {iso(row.time)}. It is kept, but no return "
        "can be computed across it."
        for row in unusable.itertuples()
    ] + [
        f"{row.symbol} jumps on {iso(row.time)} as it would in a split. Nothing was adjusted."
        for row in splits.itertuples()
    ]
