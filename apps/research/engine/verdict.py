"""The verdict: a function of the locked terms and the measured results, and of nothing else."""

import math
import operator
import re
from dataclasses import dataclass
from statistics import NormalDist
from typing import Any, NamedTuple

from apps.research.engine import digits
from apps.research.engine.formula import Cell
from apps.research.engine.spec import Spec

METRICS = {
    "effect": "Effect",
    "fresh_effect": "Effect beyond earlier sealed answers",
    "sharpe": "Sharpe",
    "deflated_sharpe": "Deflated Sharpe",
    "lifetime_deflated_sharpe": "Deflated Sharpe on DEV and SEALED, against all the company's trials",
    "annual_return": "Annual return",
    "volatility": "Volatility",
    "max_drawdown": "Deepest drawdown",
    "turnover": "Annual turnover",
    "capacity": "Capacity",
    "benchmark_sharpe": "Benchmark's Sharpe",
    "benchmark_return": "Benchmark's annual return",
    "benchmark_volatility": "Benchmark's volatility",
    "benchmark_drawdown": "Benchmark's deepest drawdown",
    "degradation": "Fall in the effect",
    "correlation": "Correlation with the original",
}
# Stored as fractions, and shown as percentages.
SHARES = (
    "annual_return",
    "volatility",
    "max_drawdown",
    "benchmark_return",
    "benchmark_volatility",
    "benchmark_drawdown",
)
# What every run of a design measures, and so what its criteria may name.
CRITERIA_METRICS = [
    name
    for name in METRICS
    if name
    not in ("fresh_effect", "lifetime_deflated_sharpe", "capacity", "degradation", "correlation")
]
FEWEST_BARS = 50
COMPARISONS = {">=": operator.ge, "<=": operator.le, ">": operator.gt, "<": operator.lt}
CRITERION = re.compile(rf"({'|'.join(METRICS)})\s*({'|'.join(COMPARISONS)})\s*(-?\d*\.?\d+)")
# One-sided 95%, which makes each result's interval a 90% one.
REFUTING_ERRORS = 1.645
CONFIRMING_ERRORS, QUERIES_AT_THAT_BAR = 3.0, 20
LATER_QUERIES_ERROR = 0.01


class Estimate(NamedTuple):
    value: float
    standard_error: float | None


Metrics = dict[str, Estimate]


@dataclass(frozen=True)
class Terms:
    confirmatory: bool
    minimum_effect: float
    pass_criteria: list[str]
    fail_criteria: list[str]


class Judgement(NamedTuple):
    outcome: str
    cause: str
    reason: str


def judged_cell(spec: Spec, results: list[dict[str, Any]]) -> Cell:
    """The declared primary one, or else the best on TRAIN."""
    trained = [r for r in results if (r["split"], r["metric"]) == ("TRAIN", "effect")]
    best = max(trained, key=lambda result: result["value"], default={"cell": spec.cells[0]})
    return spec.primary or best["cell"]


def confirming_bar(query_number: int) -> float:
    """How many standard errors the sealed effect must exceed on a window's nth query."""
    later = query_number - QUERIES_AT_THAT_BAR
    if later <= 0:
        return CONFIRMING_ERRORS
    # These shares sum to 1. Past 3, a normal tail is below its density divided by 3, which gives
    # a bar that the database can compute as well.
    error = LATER_QUERIES_ERROR * 7 / ((later + 6) * (later + 7))
    return math.sqrt(-2 * math.log(error * CONFIRMING_ERRORS * math.sqrt(2 * math.pi)))


def power(
    effect: float, minimum: float, dev_error: float, sealed_error: float, bar: float
) -> float:
    """The chance that a true effect of this size earns its sealed query and then clears the bar."""
    normal = NormalDist()
    return normal.cdf((effect - minimum) / dev_error) * normal.cdf(effect / sealed_error - bar)


def earns_sealed_query(terms: Terms, dev: Metrics) -> bool:
    reaches = "effect" in dev and dev["effect"].value >= terms.minimum_effect
    return terms.confirmatory and reaches and not criteria_met(terms.fail_criteria, dev)


def clears(
    metrics: Metrics, bar: float | None, among: tuple[str, ...] = ("effect", "fresh_effect")
) -> bool:
    measured = (metrics[name] for name in among if name in metrics)
    return bar is not None and all(value > bar * (error or 0) > 0 for value, error in measured)


def judge(terms: Terms, split: str, metrics: Metrics, bar: float | None = None) -> Judgement:
    """Judge on SEALED, given the query's `bar`, or else on DEV, which never confirms."""
    effect, error = metrics["effect"].value, metrics["effect"].standard_error or 0.0
    top, minimum = effect + REFUTING_ERRORS * error, terms.minimum_effect
    fresh = metrics.get("fresh_effect", metrics["effect"])
    n = digits.enough(
        _gaps, effect, error, top, minimum, bar or 0, fresh.value, fresh.standard_error or 0
    )
    seen = f"On {split} the effect is {effect:z.{n}f} (standard error {error:.{n}f})"
    if failed := criteria_met(terms.fail_criteria, metrics):
        return Judgement(
            "REFUTED",
            "FAIL_CRITERION",
            f"{seen}. It met the registered fail criterion {failed[0]}{_at(failed[0], metrics)}.",
        )
    cleared = clears(metrics, bar)
    missed = [each for each in terms.pass_criteria if not criteria_met([each], metrics)]
    if cleared and not missed:
        return Judgement(
            "CONFIRMED", "CLEARED_BAR", f"{seen}, more than {bar:.{n}f} standard errors above zero."
        )
    if top < minimum:
        return Judgement(
            "REFUTED",
            "BELOW_MINIMUM",
            f"{seen}. Even the top of its interval, {top:z.{n}f}, "
            f"is below the registered minimum of {minimum:.{n}f}.",
        )
    if cleared:
        return Judgement(
            "INCONCLUSIVE",
            "MISSED_CRITERION",
            f"{seen}. That clears the bar, but not the registered pass criterion {missed[0]}"
            f"{_at(missed[0], metrics)}.",
        )
    if clears(metrics, bar, ("effect",)):
        return Judgement(
            "INCONCLUSIVE",
            "ALREADY_SEEN",
            f"{seen}. But earlier sealed answers had shown its author much of that. Beyond what they "
            f"explain it is {fresh.value:z.{n}f}, short of {bar:.{n}f} standard errors.",
        )
    if not terms.confirmatory:
        return Judgement(
            "INCONCLUSIVE",
            "EXPLORATORY",
            f"{seen}. An exploratory design can refute, never confirm.",
        )
    short = (
        f"short of the {bar:.{n}f} standard errors that confirm"
        if bar
        else "too small to earn a sealed query"
    )
    return Judgement(
        "INCONCLUSIVE",
        "UNDERPOWERED",
        f"{seen}: {short}, yet its interval still reaches the minimum of {minimum:.{n}f}.",
    )


def _gaps(
    effect: float,
    error: float,
    top: float,
    minimum: float,
    bar: float,
    fresh: float,
    fresh_error: float,
) -> list[float]:
    """What a verdict compares. DEV has no bar, and on SEALED the effect is not held to the minimum."""
    if not bar:
        return [top - minimum, effect - minimum]
    return [top - minimum, effect - bar * error, fresh - bar * fresh_error]


def against(criterion: str, metrics: Metrics) -> str:
    """The figure that a criterion tests, with enough digits to tell it from the bound."""
    metric, _, bound = criterion.split()
    value = metrics[metric].value
    return f"{value:z.{digits.apart(float(bound), value)}f}"


def _at(criterion: str, metrics: Metrics) -> str:
    return f", at {against(criterion, metrics)}" if criterion.split()[0] in metrics else ""


def criteria_met(criteria: list[str], metrics: Metrics) -> list[str]:
    def holds(metric: str, sign: str, bound: str) -> bool:
        return metric in metrics and COMPARISONS[sign](metrics[metric].value, float(bound))

    return [each for each in criteria if (m := CRITERION.fullmatch(each)) and holds(*m.groups())]
