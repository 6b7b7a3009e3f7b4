"""One side of the grid benchmark: `python grid.py ours|vectorbt` prints seconds and peak megabytes.

It runs in the peers' environment too, so each side imports its own library.
"""

import itertools
import json
import resource
import sys
import time
from typing import Any

import numpy as np
import pandas as pd

ASSETS, BARS, COST_BPS, CELLS_A_CALL = 20, 8000, 5, 10
FAST, SLOW = list(range(5, 55, 5)), list(range(60, 260, 10))


def ours(close: pd.DataFrame) -> Any:
    """With every metric and its bootstrap, on TRAIN and DEV."""
    from apps.research.engine.backtest import Backtest
    from apps.research.engine.market import Market
    from apps.research.engine.spec import Spec

    times, symbols = pd.DatetimeIndex(close.index), list(close.columns)
    end = (times[-1] + pd.Timedelta(days=1)).isoformat()
    spec = Spec(
        signal="mean(close, fast) > mean(close, slow)",
        grid={"fast": [*map(float, FAST)], "slow": [*map(float, SLOW)]},
        symbols=symbols,
        periods_per_year=252,
        cost_bps=COST_BPS,
        window={
            "dev_start": times[BARS * 2 // 3].isoformat(),
            "sealed_start": end,
            "sealed_end": end,
        },
    )
    market = Market(times, symbols, {"close": np.ascontiguousarray(close.to_numpy().T)})
    measured = Backtest(spec, market, 1).open_run()
    assert not measured.failure
    return measured


def vectorbt(close: pd.DataFrame) -> Any:
    """With the Sharpe ratio alone."""
    import vectorbt

    cells, sharpes = list(itertools.product(FAST, SLOW)), []
    for start in range(0, len(cells), CELLS_A_CALL):
        fasts, slows = zip(*cells[start : start + CELLS_A_CALL], strict=True)
        fast = vectorbt.MA.run(close, list(fasts), short_name="fast")
        slow = vectorbt.MA.run(close, list(slows), short_name="slow")
        crossings = fast.ma_crossed_above(slow), fast.ma_crossed_below(slow)
        book = vectorbt.Portfolio.from_signals(close, *crossings, fees=COST_BPS / 1e4, freq="1D")
        sharpes.append(book.sharpe_ratio())
    return sharpes


def main(side: str) -> None:
    returns = np.random.default_rng(1).normal(0.0002, 0.01, (BARS, ASSETS))
    days = pd.bdate_range("1990-01-01", periods=BARS, tz="UTC")
    close = pd.DataFrame(
        100 * np.cumprod(1 + returns, axis=0), days, [f"A{n}" for n in range(ASSETS)]
    )
    run, seconds = {"ours": ours, "vectorbt": vectorbt}[side], []
    for _ in range(4):  # The first pays for imports and for compiling.
        began = time.perf_counter()
        run(close)
        seconds.append(time.perf_counter() - began)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    print(json.dumps([min(seconds), peak / (2**20 if sys.platform == "darwin" else 2**10)]))


if __name__ == "__main__":
    main(sys.argv[1])
