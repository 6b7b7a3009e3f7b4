import gzip
import io
import random

import numpy as np
import pandas as pd
import pytest

from apps.research.prices import Unreadable, bars
from apps.research.prices.reader import Hints, read_files
from tests.support.mangling import mangled_bytes

# Each holds the same two closes: 1234.5 on 12 March 2024 and 1240.25 on the 13th.
SHAPES = {
    "plain": "date,close\n2024-03-12,1234.5\n2024-03-13,1240.25\n",
    "any order and case": "CLOSE\tDate\n1240.25\t2024-03-13\n1234.5\t2024-03-12",
    "spreadsheet": "\ufeffPrices, by date;\r\n;\r\nDate;Close\r\n"
    "12.03.2024;1.234,5\r\n\r\n13.03.2024;1.240,25\r\n",
    "spreadsheet day counts": "date,close\n45363,1234.5\n45364,1240.25\n",
    "yfinance": "Price,Close,Open\nTicker,A,A\nDate,,\n2024-03-12,1234.5,1\n2024-03-13,1240.25,1\n",
    "adjusted": "Date,Close,Adj Close\n2024-03-12,2469,1234.5\n2024-03-13,2480.5,1240.25\n",
    "investing": '"Date","Price","Vol."\n"03/13/2024","1,240.25","1.2K"\n"03/12/2024","1,234.50","-"\n',
    "nasdaq": "Date, Close/Last, Volume\n03/13/2024, $1240.25, 5\n03/12/2024, $1234.50, 6\n",
    "klines": "1710201600000,1,1,1,1234.5,1,0,0,0,0,0,0\n1710288000000000,1,1,1,1240.25,1,0,0,0,0,0,0\n",
    "banner": "example.test\nunix,date,symbol,close,Volume A,Volume B\n"
    "1710288000,2024-03-13 00:00:00,A/B,1240.25,1,2\n1710201600,2024-03-12 00:00:00,A/B,1234.5,1,2\n",
    "metatrader": "<DATE>\t<CLOSE>\n2024.03.12\t1234.5\n2024.03.13\t1240.25\n",
    "stooq": "<TICKER>,<DATE>,<TIME>,<CLOSE>\nA,20240312,000000,1234.5\nA,20240313,000000,1240.25\n",
    "fred": "observation_date,OIL\n2024-03-11,.\n2024-03-12,1234.5\n2024-03-13,1240.25\n2024-03-14,\n",
    "spelled months": 'date,close\n"Mar 12, 2024",1234.5\n13-Mar-24,1240.25\n',
    "offsets": "date,close\n2024-03-11T19:00:00-05:00,1234.5\n2024-03-12T20:00:00-04:00,1240.25\n",
    "remarks": "date,OIL,note\n2024-03-12,1234.5,checked\n2024-03-13,1240.25,\n",
    "gmt offsets": "date,close\n13.03.2024 02:00:00.000 GMT+0200,1240.25\n"
    "Tue Mar 12 2024 02:00:00 GMT+0200 (EET),1234.5\n",
    "digits run together": "date,close\n202403120000,1234.5\n202403130000,1240.25\n",
    "kaggle": "date,close,Name\n2024-03-12,1234.5,A\n2024-03-13,1240.25,A\n",
    "unnamed index": ",close\n2024-03-12,1234.5\n2024-03-13,1240.25\n",
    "repeat and note": "date,close\n2024-03-12,1234.5\n2024-03-12,1234.50\n2024-03-13,1240.25\nSource: us\n",
}


def read(text, **hints):
    return read_files(
        [("file.csv", text.encode() if isinstance(text, str) else text)], Hints(**hints)
    )


@pytest.mark.parametrize(
    "text", [*SHAPES.values(), gzip.compress(SHAPES["plain"].encode())], ids=[*SHAPES, "gzip"]
)
def test_every_shape_gives_the_clean_files_result(text):
    summary = read(text).summary()
    found = [summary[key] for key in ("rows", "first", "last", "first_close", "last_close")]
    assert found == [2, "2024-03-12", "2024-03-13", 1234.5, 1240.25]


def test_gaps_and_repeats_are_counted():
    assert read(SHAPES["fred"]).skipped == 2
    assert read(SHAPES["repeat and note"]).skipped == 1


@pytest.mark.parametrize(
    "text",
    [
        "date,aaa,bbb\n2024-03-12,1,2\n2024-03-13,3,4\n",
        "date,ticker,close\n2024-03-12,aaa,1\n2024-03-12,bbb,2\n2024-03-13,aaa,3\n2024-03-13,bbb,4\n",
        "Price,Close,Close\nTicker,AAA,BBB\nDate,,\n2024-03-12,1,2\n2024-03-13,3,4\n",
    ],
)
def test_wide_and_long_files_hold_the_same_bars(text):
    found = read(text).bars[["symbol", "close"]].to_numpy().tolist()
    assert found == [["AAA", 1], ["AAA", 3], ["BBB", 2], ["BBB", 4]]


@pytest.mark.parametrize(
    ("text", "saying"),
    [
        (
            "date,close\n2024-03-12,1\n2024-03-12,2\n",
            "2024-03-12: file.csv line 2 and file.csv line 3",
        ),
        ("date,close\n04/03/2024,1\n05/03/2024,2\n", "option “Dates”"),
        ("date,close\n2024-03-12,٣\n", "Line 2: “٣” is not a number in the digits 0 to 9"),
        ("date,close\n2024-03-12,\uff11\uff12\n", "in the digits 0 to 9"),
        ("date,close\n2024031٣,1\n", "Line"),
        ("date,close\n13/03/2024,1\n03/14/2024,2\n", "Line 2 puts the day first"),
        ("date,close\n24-03-04,1\n24-03-05,2\n", "four digits"),
        ("date;close\n2024-03-12;1,234\n2024-03-13;1,240\n", "option “Decimal mark”"),
        ("date,close\n2024-03-12,1,234.5\n", "Line 2 has 3 cells"),
        ("date,open,close\n2024-03-12,1,2\n2024-03-13,1", "Line 3 has 2 cells"),
        ("date,close\n2024-03-12,1\n2024-03-13,abc\n", "Line 3: “abc” is not a number"),
        ("date,close\n2024-03-12,E5\n", "not a number"),
        ("date,close\n991231,1\n", "not a date"),
        ("date,close\n2024-03-12,1e999\n", "plausible"),
        ("date,close\n2024-02-30,1\n", "Line 2: “2024-02-30” is not a date"),
        ("date,close\n2024-03-12,1\ntoday,2\n", "is not a date"),
        ("date,open,high\n2024-03-12,1,2\n", "closing price"),
        ("date,close,Close\n2024-03-12,1,2\n", "Two columns"),
        ("date,close\n", "no prices"),
        ("", "No header"),
        ("date,close\n2024-03-12,1\n".encode("utf-16"), "UTF-8"),
        (gzip.compress(b"date,close\n" * 50, mtime=0)[:-12], "gzip"),
    ],
)
def test_a_file_that_would_need_a_guess_names_the_cause(text, saying):
    with pytest.raises(Unreadable, match=saying):
        read(text)


def test_a_hint_settles_an_ambiguous_file():
    summary = read("date;close\n04/03/2024;1,234\n", dates="DAY_FIRST", decimal="COMMA").summary()
    assert (summary["first"], summary["first_close"]) == ("2024-03-04", 1.234)
    with pytest.raises(Unreadable, match="not a date"):
        read("date,close\n13/03/2024,1\n", dates="MONTH_FIRST")


def test_a_split_is_reported_and_never_repaired():
    prices = read("date,close\n2024-03-12,400\n2024-03-13,101\n")
    assert prices.bars["close"].tolist() == [400, 101]
    assert "2024-03-13 as it would in a split" in prices.warnings[0]


def test_stored_bars_come_back_exactly():
    table = read("date,symbol,close\n" + "2024-03-12 09:30:00.25,NA,1\n").bars
    table = table.loc[[0] * 5000].assign(close=np.random.default_rng(1).lognormal(0, 9, 5000))
    assert bars.dump(bars.load(bars.dump(table))) == bars.dump(table)
    assert bars.load(bars.dump(table))["close"].tolist() == table["close"].tolist()


@pytest.mark.parametrize(
    ("written", "meant"), [("04-Jan-71", "1971-01-04"), ("201002", "2010-02-01")]
)
def test_short_dates_lie_in_the_past(written, meant):
    assert read(f"date,close\n{written},1\n").summary()["first"] == meant


@pytest.mark.parametrize("symbol", ["Value", "LOW"])
def test_a_wide_file_keeps_a_symbol_that_is_spelled_like_a_heading(symbol):
    assert read(f"Date,AAA,{symbol}\n2024-03-12,1,2\n").summary()["symbols"] == [
        "AAA",
        symbol.upper(),
    ]


FRAME = pd.DataFrame(
    {"Close": [1234.5, 1240.25], "Volume": [5, None]},
    pd.to_datetime(["2024-03-12", "2024-03-13"]).rename("Date"),
)


def saved(write):
    file = io.BytesIO()
    write(file)
    return file.getvalue()


def workbook(**sheets):
    def write(file):
        with pd.ExcelWriter(file) as book:
            for name, sheet in sheets.items():
                sheet.to_excel(book, sheet_name=name, startrow=2, startcol=1)

    return saved(write)


@pytest.mark.parametrize(
    "make",
    [
        lambda: saved(FRAME.to_parquet),
        lambda: saved(FRAME.reset_index().to_parquet),
        lambda: saved(FRAME.rename_axis(None).tz_localize("UTC").to_parquet),
        lambda: saved(
            pd.concat({"A": FRAME}, axis=1, names=["Ticker", "Price"]).swaplevel(axis=1).to_parquet
        ),
        lambda: pd.concat({"A": FRAME}, axis=1, names=["Ticker", "Price"]).to_csv(),
        lambda: workbook(prices=FRAME),
        lambda: workbook(about=pd.DataFrame({"Note": ["From a vendor"]}), prices=FRAME),
        lambda: workbook(prices=FRAME.set_axis(pd.Index([20240312, 20240313], name="Date"))),
    ],
)
def test_workbooks_parquet_and_grouped_tickers_give_the_clean_files_result(make):
    test_every_shape_gives_the_clean_files_result(make())


def test_each_sheet_with_prices_is_a_symbol():
    assert read(workbook(gold=FRAME, oil=FRAME * 2)).summary()["symbols"] == ["GOLD", "OIL"]


@pytest.mark.parametrize("make", [lambda: workbook(prices=FRAME), lambda: saved(FRAME.to_parquet)])
def test_a_binary_file_cut_short_is_refused(make):
    with pytest.raises(Unreadable, match=r"whole|cut short"):
        read(make()[:-200])


def test_a_damaged_file_gives_sound_bars_or_a_sentence():
    dice, refused = random.Random(5), 0
    for text in list(SHAPES.values()) * 12:
        try:
            table = read_files([("a.csv", mangled_bytes(dice, text.encode()))], Hints()).bars
        except Unreadable:
            refused += 1
        else:
            assert np.isfinite(table["close"]).all()
            assert not table.duplicated(["symbol", "time"]).any()
    assert 0 < refused < 12 * len(SHAPES)
