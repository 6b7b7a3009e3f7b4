"""Invented markets with a planted edge, since the real prices confirm nothing."""

from functools import cache

import numpy as np
import pandas as pd

from apps.org.models import Desk
from apps.research.engine import worlds
from apps.research.importer import import_prices
from apps.research.models import Dataset
from apps.research.prices.reader import Hints, read_files

FIRST, SECOND = "Synthetic market A (invented prices)", "Synthetic market B (invented prices)"
ASSETS, BARS, FORWARD_BARS = 6, 3000, 5


@cache
def table(name: str) -> pd.DataFrame:
    """Its last bar is the last weekday before today."""
    bars, letter = BARS + FORWARD_BARS, name.split()[2]
    returns = worlds.trending(np.random.default_rng(ord(letter)), ASSETS, bars)
    days = pd.bdate_range(end=pd.Timestamp.now() - pd.Timedelta(days=1), periods=bars, name="date")
    symbols = [f"SYN{letter}{number + 1}" for number in range(ASSETS)]
    return pd.DataFrame(100 * np.cumprod(1 + returns, axis=1).T, days, symbols).round(4)


def store(name: str, days: slice = slice(BARS)) -> Dataset:
    bars = (
        table(name)[days]
        .rename_axis(columns="symbol")
        .stack()
        .to_frame("close")
        .assign(volume=5_000_000)
    )
    prices = read_files([("synthetic.csv", bars.to_csv().encode())], Hints())
    return import_prices(Desk.objects.get(code="EQUITIES"), name, prices)[0]
