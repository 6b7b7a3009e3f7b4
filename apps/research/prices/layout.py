"""Find a price file's header, and give its columns their standard names."""

import csv
import gzip
import io
import re
import zlib
from dataclasses import dataclass

import pandas as pd

from apps.research.prices import Unreadable

LARGEST_TEXT = 300 * 2**20
HEADER_WITHIN = 40
# Standard name: the headings that mean it, best first, in lower case without punctuation.
NAMES = {
    "date": "date tradedate observationdate datetime timestamp opentime day datum time unix",
    "time": "time",
    "symbol": "symbol ticker name",
    "adjusted": "adjclose adjustedclose closeadj",
    "close": "close closelast closeprice closingprice last lastprice settle price value",
    "open": "open openprice",
    "high": "high highprice",
    "low": "low lowprice",
    "volume": "volume vol tickvol",
}
KLINES = ["date", "open", "high", "low", "close", "volume", *[""] * 6]


@dataclass
class Sheet:
    """Text cells indexed by line number, one row for each symbol and time."""

    cells: pd.DataFrame
    separator: str
    warnings: list[str]
    # The heading that was taken for each standard column.
    headings: dict[str, str]


class NoHeader(Unreadable):
    pass


def read_sheet(content: bytes) -> Sheet:
    lines = io.StringIO(_text(content), newline=None).readlines()
    start, separator = _find_header(lines)
    rows = _rows(lines, start, separator)
    header = next(iter(rows.values()))
    tickers = None
    above = next(csv.reader(lines[max(start - 1, 0) : start], delimiter=separator), [""])
    if _is_kline(header):
        header = KLINES
    else:
        rows = {line: row for line, row in rows.items() if row != header}
        if _is_yfinance(header, next(iter(rows.values()), [""])):
            tickers = rows.pop(next(iter(rows)))
        elif _is_yfinance(header, above):  # Grouped by ticker.
            tickers = above
        if tickers:
            rows = {
                line: row
                for line, row in rows.items()
                if _plain(row[0]) not in ("date", "datetime")
            }
    warnings: list[str] = []
    table = _table(rows, header, warnings)
    cells = _by_ticker(table, header, tickers) if tickers else _named(table, header)
    return Sheet(cells, separator, warnings, cells.attrs.pop("headings", {}))


def _text(content: bytes) -> str:
    if content.startswith(b"\x1f\x8b"):
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(LARGEST_TEXT + 1)
        except (OSError, EOFError, zlib.error) as error:
            raise Unreadable("The gzip file is damaged or cut short.") from error
    if len(content) > LARGEST_TEXT:
        raise Unreadable(f"The file holds more than {LARGEST_TEXT // 2**20} MB of text. Split it.")
    if b"\0" in content:
        raise Unreadable("This is not UTF-8 text. Save it as “CSV UTF-8” or as xlsx.")
    return content.decode("utf-8-sig", errors="replace")


def _plain(heading: str) -> str:
    return re.sub(r"\(.*?\)|\[.*?\]|[^a-z0-9]", "", heading.lower())


def _is_kline(row: list[str]) -> bool:
    twelve = len(row) >= len(KLINES) and not any(row[len(KLINES) :])
    return twelve and re.fullmatch(r"\d{13}(\d{3})?", row[0]) is not None


def _is_yfinance(header: list[str], second: list[str]) -> bool:
    return ("price", "ticker") in zip(map(_plain, header), map(_plain, second), strict=False)


def _find_header(lines: list[str]) -> tuple[int, str]:
    """The likeliest line: a title may hold the word “date” too, but fewer known headings."""
    known = {name for names in NAMES.values() for name in names.split()}
    candidates: list[tuple[int, int, int, str]] = []
    for number, line in enumerate(lines[:HEADER_WITHIN]):
        for separator in ",;\t|":
            row = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True), [])
            plain = [_plain(cell) for cell in row]
            if _is_kline(row) and not candidates:
                return number, separator
            dated = set(plain) & set(NAMES["date"].split()) or "close" in plain
            if dated and any(row[1:]):
                candidates.append((len(known & set(plain)), sum(map(bool, row)), number, separator))
    if not candidates:
        raise NoHeader(
            f"No header was found in the first {HEADER_WITHIN} lines. "
            "Add a line that names the columns, such as: date,close"
        )
    best = max(candidates, key=lambda each: (*each[:2], -each[2]))
    return best[2], best[3]


def _rows(lines: list[str], start: int, separator: str) -> dict[int, list[str]]:
    reader = csv.reader(lines[start:], delimiter=separator, skipinitialspace=True)
    try:
        numbered = ((start + reader.line_num, [cell.strip() for cell in row]) for row in reader)
        return {line: row for line, row in numbered if any(row)}
    except csv.Error as error:
        raise Unreadable(f"Line {start + reader.line_num} is not valid CSV: {error}.") from error


def _table(rows: dict[int, list[str]], header: list[str], warnings: list[str]) -> pd.DataFrame:
    while rows and _is_note(rows[last := next(reversed(rows))]):
        warnings.append(f"Line {last} is a note, not prices, and was left out.")
        del rows[last]
    if not rows:
        raise Unreadable("The file has a header but no prices.")
    width = len(header)
    named = max(number for number, heading in enumerate(header) if heading) + 1
    for line, row in rows.items():
        if len(row) != width and (len(row) < named or any(row[width:])):
            raise Unreadable(
                f"Line {line} has {len(row)} cells, but the header has {width}. "
                "Look for a cut-off line, or a number with an unquoted separator in it."
            )
    cells = [row if len(row) == width else (row + [""] * width)[:width] for row in rows.values()]
    return pd.DataFrame(cells, index=list(rows), dtype="str")


def _is_note(row: list[str]) -> bool:
    return not any(row[1:]) and re.search(r"[A-Za-z]{4}", row[0]) is not None


def _named(table: pd.DataFrame, header: list[str]) -> pd.DataFrame:
    plain = [_plain(heading) for heading in header]
    found: dict[str, int] = {}
    for standard, names in NAMES.items():
        name = next((n for n in names.split() if n in plain), None)
        if name is None or plain.index(name) in found.values():
            continue
        if plain.count(name) > 1 and standard != "volume":
            raise Unreadable(f"Two columns are called “{header[plain.index(name)]}”. Keep one.")
        found[standard] = plain.index(name)
    if _is_wide(plain, found):
        found = {name: found[name] for name in found.keys() & {"date", "time"}}
    if "date" not in found:
        if plain[0]:
            raise Unreadable("No column holds the date. Name one “date”.")
        found["date"] = 0  # pandas leaves its index unnamed.
    # CryptoDataDownload has a volume for each currency, the asset's first.
    if volumes := [n for n, name in enumerate(plain) if name.startswith("volume")]:
        found.setdefault("volume", volumes[0])
    cells = pd.DataFrame({standard: table[column] for standard, column in found.items()})
    others = [n for n, heading in enumerate(header) if heading and n not in found.values()]
    if "close" in found or "adjusted" in found:
        cells.attrs["headings"] = {standard: header[column] for standard, column in found.items()}
        return cells
    others = [n for n in others if table[n].str.contains(r"\d").any()]  # Not a column of remarks.
    if not others or found.keys() - {"date", "time"}:
        raise Unreadable("No column holds the closing price. Name one “close”.")
    return pd.concat(cells.assign(symbol=header[n], close=table[n]) for n in others)


def _is_wide(plain: list[str], found: dict[str, int]) -> bool:
    """A symbol may be called VALUE or LOW. Alone among unknown headings, that is what it is."""
    known = [plain[column] for name, column in found.items() if name not in ("date", "time")]
    return known in (["value"], ["low"], ["open"]) and sum(map(bool, plain)) > len(found)


def _by_ticker(table: pd.DataFrame, header: list[str], tickers: list[str]) -> pd.DataFrame:
    frames, dates = [], list(map(_plain, tickers)).index("ticker")
    for ticker in dict.fromkeys(each for n, each in enumerate(tickers) if each and n != dates):
        columns = [n for n, each in enumerate(tickers) if n != dates and each == ticker]
        own = table[[dates, *columns]].set_axis(range(len(columns) + 1), axis="columns")
        frames.append(_named(own, ["date", *(header[n] for n in columns)]).assign(symbol=ticker))
    return pd.concat(frames).fillna("")
