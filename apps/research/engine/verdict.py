"""The verdict: a function of the locked terms and the measured results, and of nothing else."""

import operator
import re
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

METRICS = {
    "effect": "Effect",
    "sharpe": "Sharpe",
    "annual_return": "Annual return",
    "volatility": "Volatility",
    "max_drawdown": "Deepest drawdown",
    "turnover": "Annual turnover",
    "benchmark_sharpe": "Benchmark's Sharpe",
}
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


def confirming_bar(query_number: int) -> float:
    """How many standard errors the sealed effect must exceed on a window's nth query."""
    later = query_number - QUERIES_AT_THAT_BAR
    if later <= 0:
        return CONFIRMING_ERRORS
    # These shares sum to 1, and the first already asks for a little more than 3 errors.
    share = 7 / ((later + 6) * (later + 7))
    return -NormalDist().inv_cdf(LATER_QUERIES_ERROR * share)


def detectable_effect(sealed_years: float) -> float:
    """The true effect that clears the usual bar four times in five."""
    return (CONFIRMING_ERRORS + NormalDist().inv_cdf(0.8)) / sealed_years**0.5


def earns_sealed_query(terms: Terms, dev: Metrics) -> bool:
    reaches = dev["effect"].value >= terms.minimum_effect
    return terms.confirmatory and reaches and not _met(terms.fail_criteria, dev)


def judge(terms: Terms, split: str, metrics: Metrics, bar: float | None = None) -> Judgement:
    """Judge on SEALED, given the query's `bar`, or else on DEV, which never confirms."""
    effect, error = metrics["effect"].value, metrics["effect"].standard_error or 0.0
    top, minimum = effect + REFUTING_ERRORS * error, terms.minimum_effect
    seen = f"On {split} the effect is {effect:.2f} (standard error {error:.2f})"
    if failed := _met(terms.fail_criteria, metrics):
        return Judgement(
            "REFUTED",
            "FAIL_CRITERION",
            f"{seen}. It met the registered fail criterion {failed[0]}.",
        )
    cleared = bar is not None and effect > bar * error > 0
    missed = [each for each in terms.pass_criteria if not _met([each], metrics)]
    if cleared and not missed:
        return Judgement(
            "CONFIRMED", "CLEARED_BAR", f"{seen}, more than {bar:.2f} standard errors above zero."
        )
    if top < minimum:
        return Judgement(
            "REFUTED",
            "BELOW_MINIMUM",
            f"{seen}. Even the top of its interval, {top:.2f}, "
            f"is below the registered minimum of {minimum:.2f}.",
        )
    if cleared:
        return Judgement(
            "INCONCLUSIVE",
            "MISSED_CRITERION",
            f"{seen}. That clears the bar, but not the registered pass criterion {missed[0]}.",
        )
    if not terms.confirmatory:
        return Judgement(
            "INCONCLUSIVE",
            "EXPLORATORY",
            f"{seen}. An exploratory design can refute, never confirm.",
        )
    short = (
        f"short of the {bar:.2f} standard errors that confirm"
        if bar
        else "too small to earn a sealed query"
    )
    return Judgement(
        "INCONCLUSIVE",
        "UNDERPOWERED",
        f"{seen}: {short}, yet its interval still reaches the minimum of {minimum:.2f}.",
    )


def _met(criteria: list[str], metrics: Metrics) -> list[str]:
    def holds(metric: str, sign: str, bound: str) -> bool:
        return metric in metrics and COMPARISONS[sign](metrics[metric].value, float(bound))

    return [each for each in criteria if (m := CRITERION.fullmatch(each)) and holds(*m.groups())]
