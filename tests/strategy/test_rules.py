"""How a version is tested and validated, against raw SQL."""

import pytest

from apps.core.acting import software_writes
from apps.core.writes.grants import grant
from apps.research.models import Hypothesis
from apps.strategy import gates
from apps.strategy.actions.validating import register_gates
from tests.support.cast import fresh, who
from tests.support.trading import committee, composed, momentum

pytestmark = pytest.mark.company("trading")


def test_validation_takes_the_latest_evaluation_of_each_gate(sql):
    version = momentum()
    decision, passes = committee(version), [seen for _, seen in gates.standing(version)]
    assert len(passes) == 7
    for seen in passes:
        with sql.as_("runtime"):
            sql.copy(seen, passed=False)
        with sql.refused("runtime", "validation_takes_every_gate"):
            sql.update(version, state="VALIDATED", promoted_by_id=decision)
        with sql.as_("runtime"):
            sql.copy(seen)
    with sql.as_("runtime"):
        sql.update(version, state="VALIDATED", promoted_by_id=decision)
    assert fresh(version).promoted_at


def test_a_version_is_tested_once_as_composed_after_its_gates_and_against_every_trial(sql):
    design, version = momentum().design, composed()
    untested = {"state": "DRAFT", "verdict_id": None, "review": ""}
    with sql.as_("strat"):
        copied = sql.copy(design.hypothesis, version_id=version, **untested)
    hypothesis = Hypothesis.objects.get(pk=copied)
    with software_writes("test", "job"):
        grant("author", who("strat"), hypothesis)

    def register(**changes):
        spec = {**design.spec, "trials": 99, "company_trials": 99, **changes}
        sql.copy(design, hypothesis_id=hypothesis, spec=spec)

    with sql.refused("registrar", "version_runs_as_composed"):
        register()
    register_gates(who("valid"), version=version)
    for wrong in ({"signal": "close > 0"}, {"otherwise": "FLAT"}, {"company_trials": 1}):
        with sql.refused("registrar", "version_runs_as_composed"):
            register(**wrong)
    with sql.as_("registrar"):
        register()
    with sql.refused("registrar", "version_has_one_design"):
        register()


def test_a_version_starts_with_a_row_for_every_desk(sql):
    version = momentum()

    def revise(rows):
        copied = sql.copy(version, state="UNDER_REVIEW")
        sql.copy(version.pieces.get(), version_id=copied)
        sql.become("runtime")
        for each in rows:
            sql.copy(each, version_id=copied)

    rows = list(version.portability.all())
    with sql.refused("strat", "version_lists_every_desk"):
        revise(rows[1:])
    with sql.as_("strat"):
        revise(rows)
