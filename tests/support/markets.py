"""Seeded synthetic prices."""

import numpy as np
import pandas as pd


def closes(bars=1500, seed=1, momentum=0.0):
    """A random walk. With `momentum`, each return carries that share of the one before."""
    returns = np.random.default_rng(seed).normal(0.0002, 0.01, bars)
    for bar in range(1, bars):
        returns[bar] += momentum * returns[bar - 1]
    days = pd.bdate_range("2010-01-04", periods=bars, name="date")
    return pd.Series(100 * np.cumprod(1 + returns), days, name="close").round(4)


def csv(series):
    return series.to_csv().encode()


def table(returns):
    """Closes in a column for each row of returns."""
    closes = 100 * np.cumprod(1 + np.atleast_2d(returns), axis=1).T
    days = pd.bdate_range("2010-01-04", periods=len(closes), name="date")
    return pd.DataFrame(closes, days).add_prefix("S").round(4)
