"""The stored form of a dataset, and its division into TRAIN, DEV and SEALED."""

import io
from datetime import datetime
from typing import NamedTuple

import numpy as np
import pandas as pd

from apps.research.engine.market import STALE_BARS
from apps.research.prices import SYMBOL, Unreadable
from apps.research.prices.reader import KEY, SERIES, iso

FEWEST_BARS_TO_SPLIT = 300
TRAIN_SHARE, DEV_SHARE = 0.4, 0.2
# Two series whose returns agree this closely on enough shared bars are the same prices.
SAME_PRICES_CORRELATION, SAME_PRICES_BARS = 0.99, 30
# Below this annual volatility, a Sharpe above 1 is interest.
CASH_VOLATILITY = 0.03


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
    old, new = (dict(tuple(each.groupby("symbol"))) for each in (earlier, later))
    for symbol in sorted(old.keys() & new.keys()):
        _refuse_mixture(symbol, old[symbol], new[symbol])
    added = later[~later["symbol"].isin(old)]
    if twin := len(added) and same_prices(added, earlier[~earlier["symbol"].isin(new)]):
        raise Unreadable(
            f"{twin} has the prices of a symbol that this dataset holds under another name. "
            f"To extend that symbol, name it {SYMBOL}."
        )
    return merged, len(both) - len(merged)


def _refuse_mixture(symbol: str, old: pd.DataFrame, new: pd.DataFrame) -> None:
    """Two sources stitched into one series make jumps that a backtest would take for an edge."""
    start_again = "Import it under a new dataset name."
    within = new[new["time"].between(old["time"].min(), old["time"].max())]
    if len(within) and within["time"].isin(old["time"]).mean() < 0.5 < _density(within, old):
        raise Unreadable(
            f"{symbol}'s bars fall at other times than those already stored, such as "
            f"{iso(within['time'].iloc[0])}, so each would be counted twice. {start_again}"
        )
    shared = old.merge(new, on="time")
    rescaled = ~np.isclose(shared["close_x"], shared["close_y"], rtol=1e-4)
    if rescaled.sum() > max(len(shared) / 2, 3) and len(shared) < len(old):
        raise Unreadable(
            f"Most of {symbol}'s closes differ from those already stored, as after a split or a "
            f"dividend adjustment. Import its whole history, so that one basis holds throughout."
        )


def _density(within: pd.DataFrame, old: pd.DataFrame) -> float:
    """Stored bars for each new one over the same span. Near zero, the new ones fill a gap."""
    half_a_day = pd.Timedelta(hours=12)
    span = within["time"].min() - half_a_day, within["time"].max() + half_a_day
    return old["time"].between(*span).sum() / len(within)


def cut(bars: pd.DataFrame) -> Cuts | None:
    times = bars["time"].drop_duplicates().sort_values()
    if len(times) < FEWEST_BARS_TO_SPLIT:
        return None
    places = (int(len(times) * TRAIN_SHARE), round(len(times) * (TRAIN_SHARE + DEV_SHARE)), -1)
    return Cuts(*(times.iloc[place].to_pydatetime() for place in places))


def split_of(times: pd.Series, cuts: Cuts) -> np.ndarray:
    before = [times < cuts.dev_start, times < cuts.sealed_start, times <= cuts.sealed_end]
    return np.select(before, ["TRAIN", "DEV", "SEALED"], "FORWARD")


def calendar(bars: pd.DataFrame, cuts: Cuts | None) -> dict:
    """The times at which any symbol has a bar."""
    times = bars["time"].drop_duplicates().sort_values()
    splits = split_of(times, cuts) if cuts else np.array([])
    return {
        **{name: int((splits == name).sum()) for name in ("TRAIN", "DEV", "SEALED", "FORWARD")},
        "periods_per_year": _periods_per_year(times[times < cuts.sealed_start] if cuts else times),
    }


def coverage(bars: pd.DataFrame, cuts: Cuts | None) -> dict[str, dict]:
    """What a design may know of each symbol. Its count of sealed bars would tell whether it dies."""
    described = {}
    open_times = bars["time"][bars["time"] < cuts.sealed_start] if cuts else bars["time"]
    recent = open_times.drop_duplicates().nlargest(STALE_BARS + 1)
    for symbol, own in bars.groupby("symbol"):
        splits = split_of(own["time"], cuts) if cuts else np.array(["FORWARD"] * len(own))
        unusable = own["time"][(own["close"] <= 0) & (splits != "FORWARD")]
        # Its rate of bars, too, must not move with a halt in the sealed window.
        is_open = np.isin(splits, ("TRAIN", "DEV"))
        described[str(symbol)] = {
            "bars": {name: int((splits == name).sum()) for name in ("TRAIN", "DEV")},
            "periods_per_year": _periods_per_year(own["time"][is_open] if cuts else own["time"]),
            "delisted": bool(is_open.any() and own["time"][is_open].max() < recent.min()),
            "cash_like": _is_like_cash(own[is_open]),
            "series": [name for name in SERIES if own[name].notna().any()],
            "not_positive_on": iso(unusable.iloc[0]) if len(unusable) else None,
        }
    return described


def _is_like_cash(bars: pd.DataFrame) -> bool:
    returns, root = bars["close"].pct_change(), (_periods_per_year(bars["time"]) or 0) ** 0.5
    volatility = returns.std() * root
    return bool(
        len(bars) > SAME_PRICES_BARS and volatility < min(CASH_VOLATILITY, returns.mean() * root**2)
    )


def _periods_per_year(times: pd.Series) -> float | None:
    """Measured, not assumed: monthly or hourly bars must not be annualised as daily ones."""
    if len(times) < 2:
        return None
    years = (times.iloc[-1] - times.iloc[0]).total_seconds() / (365.25 * 86_400)
    return round((len(times) - 1) / years, 1)


def same_prices(ours: pd.DataFrame, theirs: pd.DataFrame) -> str | None:
    """One of our symbols that is among theirs, under whatever name, scale or frequency."""
    if ours.empty or theirs.empty:
        return None
    left, right = _daily_closes(ours), _daily_closes(theirs)
    log_left, log_right = (np.log(each.where(each > 0)) for each in (left, right))
    twins = _moving_together(log_left, log_right)[0] or _moving_together(log_right, log_left)[1]
    return twins or _relabelled(left, right) or _same_within_days(ours, theirs)


def _same_within_days(ours: pd.DataFrame, theirs: pd.DataFrame) -> str | None:
    """A few weeks of minutes have too few days to be recognised by their daily closes."""
    times = pd.Index(ours["time"].unique()).intersection(theirs["time"].unique())
    if len(times) == times.normalize().nunique():
        return None
    left, right = (
        each[each["time"].isin(times)].pivot(index="time", columns="symbol", values="close")
        for each in (ours, theirs)
    )
    return _moving_together(np.log(left.where(left > 0)), np.log(right.where(right > 0)))[0]


def _daily_closes(bars: pd.DataFrame) -> pd.DataFrame:
    return bars.groupby([bars["time"].dt.normalize(), "symbol"])["close"].last().unstack("symbol")


def _moving_together(sparse: pd.DataFrame, dense: pd.DataFrame) -> tuple[str | None, str | None]:
    """A pair whose returns agree when both are sampled on the first one's days."""
    days = sparse.index.to_series()
    usual_gap = {name: days[closes.notna()].diff().median() for name, closes in sparse.items()}
    for _, symbols in pd.Series(usual_gap).groupby(usual_gap):
        ours = sparse[symbols.index].dropna(how="all")
        agreement = _correlations(
            ours.diff().to_numpy(), dense.reindex(ours.index).diff().to_numpy()
        )
        for one, other in np.argwhere(abs(agreement) > SAME_PRICES_CORRELATION):
            return str(ours.columns[one]), str(dense.columns[other])
    return None, None


def _correlations(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Of each left column with each right one, over the rows that both have."""
    (x, has_x), (y, has_y) = (
        (np.nan_to_num(each), np.isfinite(each) * 1.0) for each in (left, right)
    )
    shared, sum_x, sum_y = has_x.T @ has_y, x.T @ has_y, has_x.T @ y
    spreads = (shared * ((x * x).T @ has_y) - sum_x**2) * (shared * (has_x.T @ (y * y)) - sum_y**2)
    with np.errstate(invalid="ignore", divide="ignore"):
        correlations = (shared * (x.T @ y) - sum_x * sum_y) / np.sqrt(spreads)
    return np.where((shared >= SAME_PRICES_BARS) & np.isfinite(correlations), correlations, 0)


def _relabelled(left: pd.DataFrame, right: pd.DataFrame) -> str | None:
    """Weekly and monthly bars often carry their first day's date, with their last day's close."""
    ours, theirs = (
        each.stack().dropna().rename("close").reset_index().sort_values("time")
        for each in (left, right)
    )
    ours = ours[ours["time"].between(theirs["time"].min(), theirs["time"].max())]
    near = pd.merge_asof(
        ours, theirs, on="time", by="close", direction="nearest", tolerance=pd.Timedelta(days=31)
    )
    # Distinct closes, since a pegged or stale series repeats a few values by nature.
    hits = near.groupby(["symbol_x", "symbol_y"])["close"].nunique()
    share = hits.div(ours.groupby("symbol")["close"].nunique().rename_axis("symbol_x"), level=0)
    found = hits[(hits >= SAME_PRICES_BARS) & (share > 0.95)]
    return str(found.index[0][0]) if len(found) else None
