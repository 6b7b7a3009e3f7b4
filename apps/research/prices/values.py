"""Read columns of dates and numbers. Where a file could mean two things, ask."""

import numpy as np
import pandas as pd

from apps.research.prices import DATES, DECIMAL, Unreadable

GAPS = ["", ".", "-", "--", "—", "null", "none", "nan", "na", "n/a", "#n/a", "nd"]
SPACES_AND_SIGNS = "[ \t\xa0\u2009\u202f$€£¥'\u2019]"
MULTIPLES = {"k": 1e3, "m": 1e6, "b": 1e9}
NUMERIC_DATE = r"^(\d{1,2})[-./ ]+(\d{1,2})[-./ ]+(\d{4}|\d{2})(?:[ T,]+(.*))?$"
# Digits in an epoch: microseconds in one of its units.
EPOCH_UNITS = {9: 10**6, 10: 10**6, 12: 10**3, 13: 10**3, 15: 1, 16: 1}
EARLIEST, LATEST = pd.Timestamp("1800", tz="UTC"), pd.Timestamp("2200", tz="UTC")


def _refuse_first(cells: pd.Series, bad: pd.Series, what: str) -> None:
    if bad.any():
        first = cells[bad.to_numpy()].head(1)
        raise Unreadable(f"Line {first.index[0]}: “{first.iloc[0][:40]}” is not {what}.")


def _refuse_other_digits(cells: pd.Series, what: str) -> None:
    """Patterns take any script's digits for digits, and the parsers that follow them do not."""
    if not cells.str.isascii().all():
        other = cells.map(lambda cell: any(c.isdigit() and not c.isascii() for c in cell))
        _refuse_first(cells, other, f"{what} in the digits 0 to 9")


def dates(cells: pd.Series, clock: pd.Series | None, order: str | None) -> pd.Series:
    """In UTC. `order` is DAY_FIRST or MONTH_FIRST, for a file that does not show which."""
    written = cells
    if clock is not None:
        cells = cells + " " + clock.str.replace(r"^(\d\d)(\d\d)(\d\d)$", r"\1:\2:\3", regex=True)
    codes, distinct = pd.factorize(cells)
    lines = cells.index[np.unique(codes, return_index=True)[1]]
    text = pd.Series(distinct, index=lines).str.strip()
    _refuse_other_digits(text, "a date")
    times = _distinct_dates(text, order)
    times = pd.Series(times.array.take(codes), index=cells.index)
    _refuse_first(written, ~times.between(EARLIEST, LATEST), "a date")
    return times


def _distinct_dates(text: pd.Series, order: str | None) -> pd.Series:
    if text.str.fullmatch(r"(18|19|20)\d\d(0[1-9]|1[0-2])(([0-2]\d|3[01])(\d\d){1,3})?").all():
        # Digits run together: a month, or a day with its time. As epochs these would be in the future.
        padded = text.mask(text.str.len() == 6, text + "01").str.ljust(14, "0")
        times = pd.to_datetime(padded, format="%Y%m%d%H%M%S", utc=True, errors="coerce")
        if times.notna().all():
            return times.dt.as_unit("us")
    if text.str.fullmatch(r"\d{9,16}").all():
        # Decided row by row: Binance moved from milliseconds to microseconds within its files.
        micros = text.astype("int64") * text.str.len().map(EPOCH_UNITS).astype("Int64")
        return pd.to_datetime(micros, unit="us", utc=True, errors="coerce")
    if text.str.fullmatch(r"\d{5}(\.\d+)?").all():  # A spreadsheet's count of days.
        days = pd.to_datetime(text.astype(float), unit="D", origin="1899-12-30", utc=True)
        return days.dt.round("s").dt.as_unit("us")
    # The lenient parser reads GMT+2 the POSIX way, as two hours behind.
    text = text.str.replace(r"\s*(?:GMT|UTC)\s*([-+][\d:]+)(\s*\(.*\))?$", r" \1", regex=True)
    text = _year_first(text, order)
    times = pd.to_datetime(text, format="ISO8601", utc=True, errors="coerce").dt.as_unit("us")
    # Without a year or a day, the lenient parser would take them from today.
    spelled = times.isna() & text.str.contains(
        r"\d{4}|\d+\W+[A-Za-z]{3,}\W+\d\d|[A-Za-z]{3}\W+\d+\W+\d\d"
    )
    spelled &= ~text.str.fullmatch(r"\d+")
    if spelled.any():
        read = pd.to_datetime(text[spelled], format="mixed", utc=True, errors="coerce")
        short = ~text[spelled].str.contains(r"\d{4}") & (read.dt.year > pd.Timestamp.now().year)
        times[spelled] = read.mask(short, read - pd.DateOffset(years=100))
    return times.mask(~text.str.contains(r"\d"))


def _year_first(text: pd.Series, order: str | None) -> pd.Series:
    parts = text.str.extract(NUMERIC_DATE).dropna(subset=0)
    if parts.empty:
        return text
    first, second, year = (parts[n].astype(int) for n in range(3))
    if year.max() < 100 and (year.diff() != 0).sum() > max(
        (first.diff() != 0).sum(), (second.diff() != 0).sum()
    ):
        raise Unreadable(
            f"Line {parts.index[0]}: in “{text[parts.index[0]]}” the year cannot be told from "
            "the day. Write years with four digits."
        )
    if order is None:
        if (first > 12).any() and (second > 12).any():
            raise Unreadable(
                f"Line {(first > 12).idxmax()} puts the day first, and line "
                f"{(second > 12).idxmax()} the month. Write every date the same way."
            )
        if max(first.max(), second.max()) <= 12 and (first != second).any():
            line = (first != second).idxmax()
            raise Unreadable(
                f"Line {line}: in “{text[line]}” day and month cannot be told apart. Say which "
                f"comes first, {DATES}."
            )
        order = "DAY_FIRST" if (first > 12).any() else "MONTH_FIRST"
    day, month = (first, second) if order == "DAY_FIRST" else (second, first)
    # Prices are in the past, so a short year that would lie in the future is last century's.
    century = np.where(year + 2000 > pd.Timestamp.now().year, 1900, 2000)
    year = year.where(year >= 100, year + century)
    iso = year.astype(str) + "-" + month.map("{:02}".format) + "-" + day.map("{:02}".format)
    rewritten = (iso + " " + parts[3].fillna("")).str.strip()
    # A month past 12 must fail, not be swapped with the day by the lenient parser.
    return rewritten.mask(month > 12, "invalid").reindex(text.index).fillna(text)


def bare(cells: pd.Series) -> pd.Series:
    """Without currency signs, spaces and gaps' markers."""
    lower = cells.str.lower()
    text = lower.mask(lower.isin(GAPS), "").str.replace(SPACES_AND_SIGNS, "", regex=True)
    in_brackets = text.str.startswith("(") & text.str.endswith(")")
    return text.mask(in_brackets, "-" + text.str[1:-1]).str.replace("−", "-")


def decimal_mark(text: pd.Series, separator: str) -> str:
    """A mark that is not followed by exactly three digits cannot be grouping thousands."""
    shows = {
        mark: text.str.contains(
            rf"[{mark}](?:\d{{1,2}}|\d{{4,}})(?:[kmb]|e.*)?$|(?:^-?0?|\d{{4}})[{mark}]\d|[{other}]\d+[{mark}]"
        )
        for mark, other in (".,", ",.")
    }
    if shows["."].any() and shows[","].any():
        raise Unreadable(
            f"Line {shows['.'].idxmax()} has a decimal point, and line {shows[','].idxmax()} a "
            "decimal comma. Write every number the same way."
        )
    if shows["."].any() or shows[","].any():
        return "." if shows["."].any() else ","
    unclear = text[text.str.contains("," if separator == "," else "[.,]").to_numpy()].head(1)
    if len(unclear):
        raise Unreadable(
            f"Line {unclear.index[0]}: “{unclear.iloc[0]}” could have decimals or thousands. Say "
            f"which mark is decimal, {DECIMAL}."
        )
    return "."


def numbers(written: pd.Series, text: pd.Series, mark: str) -> pd.Series:
    """`text` is the `bare` form of `written`. A gap becomes NaN, never zero."""
    _refuse_other_digits(text, "a number")
    group = "," if mark == "." else "."
    shape = rf"([-+]?(\d{{1,3}}([{group}]\d{{2,3}})*[{group}]\d{{3}}|\d*)([{mark}]\d*)?(e[-+]?\d+|[kmb])?)"
    _refuse_first(
        written,
        ~text.str.fullmatch(shape) | ((text != "") & ~text.str.match(r"[^e]*\d")),
        "a number",
    )
    multiple = text.str[-1].map(MULTIPLES).fillna(1).to_numpy(float)
    digits = (
        text.str.rstrip("kmb").str.removeprefix("+").str.replace(group, "").str.replace(mark, ".")
    )
    values = digits.mask(digits == "", "nan").astype("float64[pyarrow]").astype(float) * multiple
    _refuse_first(written, values.abs() > 1e30, "a plausible number")
    return values.where(multiple == 1, values.round(6))
