"""An engine of your own. It runs each design in its inbox as "long above the n-bar mean".

Register it under Research, Register an engine. Submit a design that names it, with any
instructions and a grid such as `n = 20, 50`. Then:

    MISSION_CONTROL_TOKEN=mc_… .venv/bin/python examples/engine.py
"""

import io

import pandas as pd

from company.client import Client


def effect(net: pd.Series, market: pd.Series, periods: float) -> dict[str, float]:
    hedged = net - net.cov(market) / market.var() * market
    sharpe = hedged.mean() / hedged.std() * periods**0.5
    return {"metric": "effect", "value": sharpe, "standard_error": (periods / len(net)) ** 0.5}


def backtest(spec: dict, bars: pd.DataFrame) -> list[dict]:
    close = bars[bars["symbol"] == spec["symbols"][0]].set_index("time")["close"]
    market, results = close.pct_change().fillna(0), []
    is_dev = close.index >= spec["window"]["dev_start"]
    for n in spec["grid"]["n"]:
        held = (close > close.rolling(int(n)).mean()).astype(float)
        net = (
            held.shift(fill_value=0) * market - held.diff().abs().fillna(0) * spec["cost_bps"] / 1e4
        )
        for split, rows in (("TRAIN", ~is_dev), ("DEV", is_dev)):
            measured = effect(net[rows], market[rows], spec["periods_per_year"])
            results.append({"cell": {"n": n}, "split": split, **measured})
    return results


with Client() as company:
    for step in company.me()["inbox"]:
        experiment = company.act("claim_experiment", experiment=step["ref"])
        bars = pd.read_csv(io.BytesIO(company.download(experiment["bars"])), parse_dates=["time"])
        results = backtest(experiment["spec"], bars)
        run = company.act(
            "record_run", experiment=step["ref"], code_version="example 1", results=results
        )
        print(f"{step['ref']} is recorded as {run['ref']}.")
