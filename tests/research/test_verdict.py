import math
from statistics import NormalDist

import pytest

from apps.research.engine import calibration
from apps.research.engine.verdict import Estimate, Terms, confirming_bar, earns_sealed_query, judge


def terms(confirmatory=True, passes=(), fails=()):
    return Terms(confirmatory, 0.5, list(passes), list(fails))


def measured(effect, error=0.3):
    return {"effect": Estimate(effect, error), "max_drawdown": Estimate(0.4, None)}


@pytest.mark.parametrize(
    ("registered", "split", "effect", "cause"),
    [
        (terms(), "SEALED", 0.91, "CLEARED_BAR"),
        (terms(), "SEALED", 0.89, "UNDERPOWERED"),
        (terms(), "SEALED", 0.0, "BELOW_MINIMUM"),
        (terms(), "DEV", 0.0, "BELOW_MINIMUM"),
        (terms(), "DEV", 0.01, "UNDERPOWERED"),
        (terms(confirmatory=False), "DEV", 9, "EXPLORATORY"),
        (terms(confirmatory=False), "DEV", -1, "BELOW_MINIMUM"),
        (terms(passes=["effect > 2"]), "SEALED", 1.5, "MISSED_CRITERION"),
        (terms(passes=["sharpe > 0"]), "SEALED", 1.5, "MISSED_CRITERION"),
        (terms(fails=["max_drawdown > 0.3"]), "SEALED", 1.5, "FAIL_CRITERION"),
    ],
)
def test_the_verdict_rule(registered, split, effect, cause):
    assert (
        judge(registered, split, measured(effect), 3 if split == "SEALED" else None).cause == cause
    )


def test_a_sealed_query_is_earned_by_reaching_the_minimum():
    assert earns_sealed_query(terms(), measured(0.5))
    assert not earns_sealed_query(terms(), measured(0.49))
    assert not earns_sealed_query(terms(confirmatory=False), measured(2))
    assert not earns_sealed_query(terms(fails=["max_drawdown > 0.3"]), measured(2))


def test_the_bar_rises_after_twenty_queries_and_the_rest_add_under_one_percent():
    assert confirming_bar(1) == confirming_bar(20) == 3 < confirming_bar(21) < confirming_bar(22)
    assert math.fsum(NormalDist().cdf(-confirming_bar(n)) for n in range(21, 50_000)) < 0.01


# `calibrate` measures these rates in 400 worlds. A few here notice if one collapses.
@pytest.mark.parametrize(
    ("trial", "worlds", "least", "most"),
    [
        (calibration.fishing_confirms_noise, 8, 0, 1),
        (calibration.recombining_confirms_noise, 8, 0, 0),
        (calibration.confirms_sharpe_two, 40, 32, 40),
        (calibration.stress_is_upheld_without_a_result, 4, 0, 0),
        (calibration.catches_understated_costs, 10, 8, 10),
        (calibration.cost_objection_fells_a_sound_edge, 10, 0, 0),
        (calibration.catches_survivorship, 10, 7, 10),
    ],
)
def test_in_worlds_whose_truth_is_known(trial, worlds, least, most):
    assert least <= sum(bool(trial(seed)) for seed in range(worlds)) <= most
