"""Run a registered spec over a market."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from apps.research.engine import statistics
from apps.research.engine.formula import Cell
from apps.research.engine.market import Market
from apps.research.engine.positions import Trader
from apps.research.engine.spec import Rules, Spec
from apps.research.engine.statistics import Array, Bootstrap, Sample
from apps.research.engine.verdict import FEWEST_BARS, judged_cell

SPLITS = ("TRAIN", "DEV", "SEALED")
CURVE_POINTS = 1500
# Cells are measured in batches of about this many returns, which bounds the memory.
RETURNS_AT_A_TIME = 200_000
# Fewer digits than any machine's arithmetic keeps, so that a report's hash travels.
DECIMALS, SEALED_DECIMALS = 8, 3
FEWEST_ACTIVE_BARS = 20
BENCHMARKS = {
    "sharpe": "benchmark_sharpe",
    "annual_return": "benchmark_return",
    "volatility": "benchmark_volatility",
    "max_drawdown": "benchmark_drawdown",
}
Columns = dict[str, tuple[Array, Array | None]]


@dataclass
class Measured:
    results: list[dict[str, Any]] = field(default_factory=list)
    curve: dict[str, list] | None = None
    details: dict[str, Any] = field(default_factory=dict)
    # Why the question cannot be answered on these bars. Running it again would not help.
    failure: str = ""

    @property
    def report(self) -> dict[str, Any]:
        return {"results": self.results, "curve": self.curve, "details": self.details}

    def add(self, split: str, cells: list[Cell], columns: Columns) -> None:
        """What cannot be measured is left out, never reported as zero."""
        for metric, (values, errors) in columns.items():
            rounded = [None] * len(cells) if errors is None else errors.round(DECIMALS).tolist()
            self.results += [
                {
                    "cell": cell,
                    "split": split,
                    "metric": metric,
                    "value": v,
                    "standard_error": error,
                }
                for cell, v, error in zip(
                    cells, values.round(DECIMALS).tolist(), rounded, strict=True
                )
                if abs(v) < 1e15 and (error or 0) < 1e15
            ]

    def needs_effect(self, split: str, cell: Cell) -> Measured:
        wanted = ("effect", split, cell)
        if not any((r["metric"], r["split"], r["cell"]) == wanted for r in self.results):
            self.failure = (
                f"On {split} the position never changes, or the price never does, "
                "so nothing is left once the benchmark is removed."
            )
        return self


def too_short(split: str) -> Measured:
    return Measured(
        failure=f"The design's symbols have under {FEWEST_BARS} usable bars in {split}."
    )


class Answered(NamedTuple):
    """An earlier sealed query on the same window."""

    backtest: Backtest
    # What has cleared the bar is established, so a later design may rest on it.
    cleared: bool


class Backtest:
    def __init__(self, spec: Spec, market: Market, seed: int) -> None:
        self.spec, self.market, self.seed = spec, market, seed
        self.trader = Trader(spec, market)
        times, window = market.times, {k: pd.Timestamp(time) for k, time in spec.window.items()}
        alive = np.flatnonzero(market.has_bar.any(axis=0))
        first, end = (alive[0] + spec.warm_up, alive[-1] + 1) if len(alive) else (0, 0)
        dev, sealed = times.searchsorted([window["dev_start"], window["sealed_start"]])
        cuts = np.clip(
            [0, dev, sealed, times.searchsorted(window["sealed_end"], "right")], first, end
        )
        self.splits = {name: slice(cuts[n], cuts[n + 1]) for n, name in enumerate(SPLITS)}

    def returns(self, rules: Rules) -> tuple[Array, Array]:
        return self.trader.returns(self.trader.held(rules))

    def length(self, split: str) -> int:
        return int(self.splits[split].stop - self.splits[split].start)

    def draws(self, split: str) -> Bootstrap:
        seed = [self.seed, SPLITS.index(split)]
        return Bootstrap(self.length(split), self.spec.periods_per_year, seed)

    @np.errstate(all="ignore")
    def open_run(self, progress: Callable[[int, int], None] = lambda *_: None) -> Measured:
        """The whole grid on TRAIN and DEV. Only TRAIN has a say in which cell is judged."""
        for split in ("TRAIN", "DEV"):
            if self.length(split) < FEWEST_BARS:
                return too_short(split)
        measured = self._measure(("TRAIN", "DEV"), progress)
        cell = judged_cell(self.spec, measured.results)
        rules = self.spec.rules[self.spec.cells.index(cell)]
        for split in ("TRAIN", "DEV"):
            measured.add(split, [cell], self._benchmark(split))
        measured.add("DEV", [cell], {"capacity": (self._capacity(rules), None)})
        measured.curve = self._curve(rules)
        return measured.needs_effect("DEV", cell)

    @np.errstate(all="ignore")
    def sealed_run(self, answered: Iterable[Answered] = ()) -> Measured:
        """Of a spec narrowed to one cell. A few rounded figures: more would give the prices away."""
        (cell,), (rules,) = self.spec.cells, self.spec.rules
        net = self.returns(rules)[0][self.splits["SEALED"]]
        if len(net) < FEWEST_BARS:
            return too_short("SEALED")
        if np.count_nonzero(net) < FEWEST_ACTIVE_BARS:
            return Measured(
                failure=f"On SEALED it holds something on under {FEWEST_ACTIVE_BARS} bars."
            )
        measured = self._measure(("SEALED",), lambda *_: None)
        measured.add("SEALED", [cell], self._benchmark("SEALED"))
        if known := [each for earlier in answered for each in self._known_from(earlier)]:
            measured.add("SEALED", [cell], {"fresh_effect": self._fresh_effect(net, known)})
        if self.spec.company_trials:
            measured.add(
                "SEALED", [cell], {"lifetime_deflated_sharpe": (self._lifetime_deflated(), None)}
            )
        for result in measured.results:
            for name in (name for name in ("value", "standard_error") if result[name]):
                result[name] = round(
                    result[name], 1 if result["metric"] == "turnover" else SEALED_DECIMALS
                )
        return measured.needs_effect("SEALED", cell)

    def _known_from(self, earlier: Answered) -> Iterator[Array]:
        """The returns whose sealed means that query told everyone, on this design's bars."""
        other, told = earlier.backtest, [earlier.backtest.market.benchmark]
        if not earlier.cleared:
            weights = other.trader.held(other.spec.rules[0])
            told.append(np.roll((weights * other.market.next_return).sum(axis=0), 1))
        bars = self.splits["SEALED"]
        ends = other.market.times.searchsorted(
            self.market.times[bars.start - 1 : bars.stop], "right"
        )
        for returns in told:
            yield np.diff(np.r_[0, np.nan_to_num(returns).cumsum()][ends])

    def _fresh_effect(self, net: Array, known: list[Array]) -> tuple[Array, Array | None]:
        """The effect beyond what earlier answers explain. Otherwise a design could be assembled from
        whatever had been lucky in them, and noise would be confirmed."""
        benchmark = self.market.benchmark[self.splits["SEALED"]]
        factors = np.column_stack([*known, benchmark, np.ones(len(net))])
        loadings, _, rank, _ = np.linalg.lstsq(factors, net, rcond=1e-8)
        rest = net - factors[:, :-1] @ loadings[:-1]
        effect, error = Sample(self.draws("SEALED"), rest, benchmark).estimates()["effect"]
        is_left = rest.var() > statistics.NEGLIGIBLE * net.var() and np.isfinite(effect)
        # Each factor fits some noise too, which makes what is left look steadier than it is.
        honest = np.where(is_left, effect * np.sqrt(1 - rank / len(net)), 0)
        return honest, error

    def _lifetime_deflated(self) -> Array:
        """Over DEV and SEALED together, against every trial of the company."""
        net = self.returns(self.spec.rules[0])[0][
            self.splits["DEV"].start : self.splits["SEALED"].stop
        ]
        sample = Sample(Bootstrap(len(net), self.spec.periods_per_year, [self.seed]), net, net)
        return self.deflated(
            sample.estimates()["sharpe"][0], sample.shape(), len(net), self.spec.company_trials
        )

    def _measure(self, splits: tuple[str, ...], progress: Callable[[int, int], None]) -> Measured:
        draws = {split: self.draws(split) for split in splits}
        batches: dict[str, list[Columns]] = defaultdict(list)
        for net, traded in self._batches(progress):
            for split in splits:
                bars = self.splits[split]
                sample = Sample(draws[split], net[:, bars], self.market.benchmark[bars])
                turnover = sample.average(traded[:, bars]) * self.spec.periods_per_year
                extra = {"turnover": statistics.estimate(turnover), "shape": sample.shape()}
                batches[split].append({**sample.estimates(), **extra})
        measured = Measured()
        for split, parts in batches.items():
            columns: Any = {name: _joined([part[name] for part in parts]) for name in parts[0]}
            deflated = self.deflated(columns["sharpe"][0], columns.pop("shape"), self.length(split))
            measured.add(split, self.spec.cells, {**columns, "deflated_sharpe": (deflated, None)})
        return measured

    def _batches(self, progress: Callable[[int, int], None]) -> Iterator[tuple[Array, Array]]:
        rules, size = self.spec.rules, max(RETURNS_AT_A_TIME // len(self.market.times), 1)
        for start in range(0, len(rules), size):
            batch = rules[start : start + size]
            net, traded = np.empty((2, len(batch), len(self.market.times)))
            for row, each in enumerate(batch):
                progress(start + row, len(rules))
                net[row], traded[row] = self.returns(each)
            yield net, traded

    def deflated(
        self, sharpes: Array, shape: tuple[Array, Array], returns: int, trials: int = 0
    ) -> Array:
        periods, known = self.spec.periods_per_year, sharpes[np.isfinite(sharpes)]
        # A grid of near-copies must not make luck look smaller than it is for one of them.
        variance = max(known.var(ddof=1) if len(known) > 1 else 0, periods / returns)
        terms: Any = {"periods": periods, "returns": returns, "trials": trials or self.spec.trials}
        return np.array(
            [
                statistics.deflated_sharpe(
                    s, skew=k3, kurtosis=k4, variance_of_trials=variance, **terms
                )
                for s, k3, k4 in zip(sharpes, *shape, strict=True)
            ]
        )

    def _benchmark(self, split: str) -> Columns:
        returns = self.market.benchmark[self.splits[split]]
        own = Sample(self.draws(split), returns, returns).estimates()
        return {name: own[metric] for metric, name in BENCHMARKS.items()}

    def _capacity(self, rules: Rules) -> Array:
        """The capital at which one position in twenty would pass the limit on participation."""
        dev = self.splits["DEV"]
        weights = abs(self.trader.wanted(rules)[:, dev])
        room = (self.market.traded_value[:, dev] * self.spec.max_participation / weights)[
            weights > 0
        ]
        known = len(room) and np.isfinite(room).all()
        return np.array([np.quantile(room, 0.05, method="lower").round() if known else np.nan])

    def _curve(self, rules: Rules) -> dict[str, list]:
        bars = slice(self.splits["TRAIN"].start, self.splits["DEV"].stop)
        times = self.market.times[bars]
        kept = np.unique(np.linspace(0, len(times) - 1, CURVE_POINTS).astype(int))
        lines = {"strategy": self.returns(rules)[0], "benchmark": self.market.benchmark}
        return {
            "time": np.datetime_as_string(times[kept].tz_localize(None).to_numpy("M8[s]")).tolist(),
            **{
                name: [
                    float(f"{x:.6g}")
                    for x in np.nan_to_num(statistics.equity(r[bars])[kept]).clip(0, 1e300)
                ]
                for name, r in lines.items()
            },
        }


def _joined(parts: list[tuple[Array, Any]]) -> tuple[Array, Array | None]:
    values, errors = zip(*parts, strict=True)
    return np.concatenate(values), None if errors[0] is None else np.concatenate(errors)
