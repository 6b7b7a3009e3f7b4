"""The closed list of objections, the tests of the market's defects, and how a test is read."""

import math
from collections.abc import Callable
from typing import Any, NamedTuple

from apps.research.engine import digits
from apps.research.engine.spec import Spec
from apps.research.engine.verdict import REFUTING_ERRORS, Estimate, Metrics, against, criteria_met

RESEARCH_DEFECTS = (
    "LEAKAGE",
    "CONTAMINATION",
    "WEAK_BASELINE",
    "CONFOUND",
    "MULTIPLE_TESTING",
    "SEED_INSTABILITY",
    "METRIC_INVALID",
    "UNDERPOWERED",
    "IMPLEMENTATION_BUG",
    "ALTERNATIVE_EXPLANATION",
    "GENERALISATION_OVERREACH",
)
# A fall in the effect smaller than this settles nothing, however certain it is.
MATERIAL_FALL = 0.1
ASSUMED_CAPITAL = 1_000_000


class Test(NamedTuple):
    kind: str
    words: str
    changes: Callable[[Spec], dict[str, Any]]


# The runtime fixes each test's strength, so that an objector cannot turn it up until it bites.
MARKET_DEFECTS = {
    "SURVIVORSHIP": Test("CORRECTIVE", "with the delisted symbols included", lambda _: {}),
    "LOOKAHEAD": Test(
        "CORRECTIVE",
        "with no trade at the close that prompted it",
        lambda spec: {"delay": max(spec.delay, 1)},
    ),
    "DATA_REVISION": Test("CORRECTIVE", "on the latest version of the data", lambda _: {}),
    "COST_UNDERSTATED": Test(
        "STRESS", "at three times the cost", lambda spec: {"cost_bps": 3 * spec.cost_bps}
    ),
    "LIQUIDITY_UNREALISTIC": Test(
        "STRESS",
        "with each trade spread over three bars, and a tenth of the liquidity",
        lambda spec: {
            "fill_bars": 3,
            "capital": spec.capital or ASSUMED_CAPITAL,
            "max_participation": spec.max_participation / 10,
        },
    ),
    "REGIME_SPECIFIC": Test(
        "STRESS",
        "in the worst of calm, turbulent, rising and falling markets",
        lambda _: {"worst_regime": True},
    ),
    "CAPACITY_IGNORED": Test(
        "STRESS",
        "with ten times the capital, and costs grown by its square root",
        lambda spec: {
            "capital": 10 * (spec.capital or ASSUMED_CAPITAL),
            "cost_bps": round(math.sqrt(10) * spec.cost_bps, 4),
        },
    ),
    "CROWDING": Test(
        "STRESS",
        "with half of each trade a bar late, at twice the cost",
        lambda spec: {"fill_bars": 2, "cost_bps": 2 * spec.cost_bps},
    ),
}
DEFECTS = [*RESEARCH_DEFECTS, *MARKET_DEFECTS]
STRESSES = tuple(name for name, test in MARKET_DEFECTS.items() if test.kind == "STRESS")


class Ruling(NamedTuple):
    # None if the test does not answer the question.
    upheld: bool | None
    reason: str


def settle(defect: str, upheld_if: str, test: Metrics, minimum: float, confirmed: bool) -> Ruling:
    """`confirmed` says whether the design had a result that a stress could take away."""
    if defect not in MARKET_DEFECTS:
        metric = upheld_if.split()[0]
        if metric not in test:
            return Ruling(None, f"The test did not measure {metric}.")
        met = bool(criteria_met([upheld_if], test))
        said = f"The test's {metric} is {against(upheld_if, test)}"
        return Ruling(met, f"{said}, which {'meets' if met else 'does not meet'} {upheld_if}.")
    if "degradation" not in test:
        return Ruling(None, "The test could not be compared with the design, bar for bar.")
    kind, words, _ = MARKET_DEFECTS[defect]
    effect, fall = test["effect"].value, test["degradation"]
    if fall == (0, 0):
        return Ruling(False, "The test changes nothing about this design: the run is the same.")
    n = digits.apart(minimum, effect)
    said = (
        f"Run {words}, the DEV effect goes from {effect + fall.value:z.{n}f} to {effect:z.{n}f} "
        f"(standard error of the change {fall.standard_error or 0:.{n}f})."
    )
    fell = fall.value >= MATERIAL_FALL and _low(fall) > 0
    if kind == "CORRECTIVE":
        return Ruling(
            fell, f"{said} The truer run is {'clearly' if fell else 'not clearly'} worse."
        )
    if not confirmed:
        return Ruling(False, f"{said} Nothing was confirmed, so there is no conclusion to lose.")
    if effect >= minimum:
        return Ruling(False, f"{said} It still reaches the minimum of {minimum:.{n}f}.")
    if not fell:
        return Ruling(False, f"{said} That change is too small to blame on the stress.")
    return Ruling(True, f"{said} It no longer reaches the minimum of {minimum:.{n}f}.")


def replication_outcome(verdict: str, effect: Estimate, minimum: float) -> str:
    """A refutation replicates when the effect is absent again."""
    absent = effect.value + REFUTING_ERRORS * (effect.standard_error or 0) < minimum
    present = effect.value >= minimum and _low(effect) > 0
    if verdict == "REFUTED":
        return "REPLICATED" if absent else "FAILED" if present else "INCONCLUSIVE"
    if present or absent:
        return "REPLICATED" if present else "FAILED"
    return "PARTIALLY" if effect.value >= minimum or _low(effect) > 0 else "INCONCLUSIVE"


def _low(estimate: Estimate) -> float:
    return estimate.value - REFUTING_ERRORS * (estimate.standard_error or 0)
