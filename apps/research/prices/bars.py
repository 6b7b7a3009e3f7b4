"""The stored form of a dataset, and its division into TRAIN, DEV and SEALED."""

import io
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd

from apps.research.prices.reader import KEY, SERIES, iso

FEWEST_BARS_TO_SPLIT = 300
TRAIN_SHARE, DEV_SHARE = 0.4, 0.2
# Two series whose returns agree this closely on enough shared bars are the same prices.
SAME_PRICES_CORRELATION, SAME_PRICES_BARS = 0.99, 30


class Cuts(NamedTuple):
    dev_start: datetime
    sealed_start: datetime
    sealed_end: datetime


def dump(bars: pd.DataFrame) -> bytes:
    """The same bars always give the same bytes, whose hash is the dataset's fingerprint."""
    times = np.datetime_as_string(bars["time"].dt.tz_localize(None).to_numpy("M8[us]"))
    written = bars.assign(time=pd.Series(times, index=bars.index).str.removesuffix(".000000") + "Z")
    return written[KEY + SERIES].to_csv(index=False, lineterminator="\n").encode()


def load(content: bytes) -> pd.DataFrame:
    bars = pd.read_csv(
        io.BytesIO(content),
        dtype={"symbol": object, **dict.fromkeys(SERIES, float)},
        keep_default_na=False,
        na_values=dict.fromkeys(SERIES, ""),
    )
    return bars.assign(
        time=pd.to_datetime(bars["time"], format="ISO8601", utc=True).dt.as_unit("us")
    )


def merge(earlier: pd.DataFrame, later: pd.DataFrame) -> tuple[pd.DataFrame, int]:
    """Both together, where `later` wins, and how many earlier bars it corrected."""
    both = pd.concat([earlier, later]).drop_duplicates()
    merged = both.drop_duplicates(KEY, keep="last").sort_values(KEY, ignore_index=True)
    return merged, len(both) - len(merged)


def cut(bars: pd.DataFrame) -> Cuts | None:
    times = bars["time"].drop_duplicates().sort_values()
    if len(times) < FEWEST_BARS_TO_SPLIT:
        return None
    places = (int(len(times) * TRAIN_SHARE), round(len(times) * (TRAIN_SHARE + DEV_SHARE)), -1)
    return Cuts(*(times.iloc[place].to_pydatetime() for place in places))


def split_of(times: pd.Series, cuts: Cuts) -> np.ndarray:
    before = [times < cuts.dev_start, times < cuts.sealed_start, times <= cuts.sealed_end]
    return np.select(before, ["TRAIN", "DEV", "SEALED"], "FORWARD")


def coverage(bars: pd.DataFrame, cuts: Cuts | None) -> dict[str, dict]:
    """What a design may know of each symbol without seeing a price."""
    described = {}
    for symbol, own in bars.groupby("symbol"):
        splits = split_of(own["time"], cuts) if cuts else np.array(["FORWARD"] * len(own))
        years = (own["time"].iloc[-1] - own["time"].iloc[0]).total_seconds() / (365.25 * 86_400)
        unusable = own["time"][(own["close"] <= 0) & (splits != "FORWARD")]
        described[str(symbol)] = {
            "bars": {name: int((splits == name).sum()) for name in ("TRAIN", "DEV", "SEALED")},
            # Measured, not assumed: monthly or hourly bars must not be annualised as daily ones.
            "periods_per_year": round((len(own) - 1) / years, 1) if years else None,
            "series": [name for name in SERIES if own[name].notna().any()],
            "not_positive_on": iso(unusable.iloc[0]) if len(unusable) else None,
        }
    return described


def share_prices(ours: pd.DataFrame, theirs: pd.DataFrame) -> bool:
    """Whether any series is in both, under whatever name, scale or time of day."""
    left, right = _daily_returns(ours), _daily_returns(theirs)
    left, right = left.align(right, join="inner", axis="index")
    for _, series in left.items():
        enough = right.loc[:, right[series.notna()].count() >= SAME_PRICES_BARS]
        with np.errstate(invalid="ignore", divide="ignore"):
            if (enough.corrwith(series).abs() > SAME_PRICES_CORRELATION).any():
                return True
    return False


def _daily_returns(bars: pd.DataFrame) -> pd.DataFrame:
    closes = bars.groupby(["symbol", bars["time"].dt.normalize()])["close"].last()
    return np.log(closes.where(closes > 0)).groupby("symbol").diff().unstack("symbol")
