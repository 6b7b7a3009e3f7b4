"""Writes tests/research/vectorbt.json. Run it with a Python that has vectorbt installed."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

CASES = {
    "one, long": (1, "FLAT"),
    "one, long and short": (1, "SHORT"),
    "four, sharing cash": (4, "FLAT"),
}


def closes(assets):
    waves = np.sin(np.arange(1, 121) ** 1.3 * np.arange(1, assets + 1)[:, None] / 7)
    return 100 * np.cumprod(1 + 0.02 * waves, axis=1)


def returns(assets, otherwise):
    import vectorbt

    close = pd.DataFrame(closes(assets).T)
    fast, slow = (vectorbt.MA.run(close, n).ma.to_numpy() for n in (5, 20))
    weights = ((fast > slow) * 1.0 - (fast <= slow) * (otherwise == "SHORT")) / assets
    shared = {"cash_sharing": True, "group_by": True, "call_seq": "auto"}
    book = vectorbt.Portfolio.from_orders(
        close, weights, size_type="targetpercent", fees=0.0005, **shared
    )
    return book.returns().round(10).tolist()


if __name__ == "__main__":
    figures = {name: returns(*case) for name, case in CASES.items()}
    (Path(__file__).parents[1] / "research" / "vectorbt.json").write_text(
        json.dumps(figures) + "\n"
    )
