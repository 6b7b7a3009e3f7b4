import pytest

from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import take_turn
from apps.research.actions.review import replicate
from apps.strategy import gates
from apps.strategy.actions.stopping import retire_version
from apps.strategy.actions.validating import (
    evaluate_gates,
    promote_version,
    register_gates,
)
from apps.strategy.actions.validating import test_version as run_version
from tests.support.cast import fresh, meeting, objection, refused, waiting, who
from tests.support.jobs import work
from tests.support.sql import racing
from tests.support.trading import (
    committee,
    component,
    composed,
    evaluated,
    momentum,
    tested,
    validated,
)

pytestmark = pytest.mark.company("trading")


def failed(version):
    return "".join(gate.gate for gate, seen in gates.standing(version) if not seen.passed)


def steps(version, name):
    return [action for ref, action in waiting(name) if ref == version.ref]


def test_each_step_waits_in_an_inbox_on_the_way_to_validated(db):
    version = composed(component("rank(close / ema(close, 60))"))
    assert (version.ref, "register_gates") in waiting("valid")
    with refused("WRONG_STATE", "after its gates"):
        run_version(who("strat"), version=version)
    register_gates(who("valid"), version=version)
    assert (version.ref, "test_version") in waiting("strat")
    run_version(who("strat"), version=version)
    work()
    assert (version.ref, "evaluate_gates") in waiting("valid")
    replicate(who("strat"), target=version, cost_multiple=1.5)
    work()
    assert failed(evaluated(version)) == "E"
    replicate(who("valid"), target=version, cost_multiple=1.5)
    work()
    assert failed(evaluated(version)) == ""
    assert steps(version, "strat") == ["convene_meeting"] and not steps(version, "risk")
    committee(version)
    assert steps(version, "strat") == ["promote_version"]
    assert fresh(promote_version(who("strat"), version=version)).promoted_at
    moves = [
        each.detail.split(".")[0] for each in version.lineage.filter(act="MOVED").order_by("id")
    ]
    assert moves == ["Candidate", "Researching", "Promising", "Under review", "Validated"]


def test_a_version_with_no_edge_is_rejected_and_fails_its_gates(db):
    version = evaluated(
        tested(composed(component("rank(-change(close, 20))")), intended_allocation=1e13)
    )
    assert (version.state, failed(version)) == ("REJECTED", "ABEFG")


def test_a_copy_of_a_deployed_version_fails_independence_even_if_it_was_evaluated_first(db):
    twin = tested(composed(component("rank(close / ema(close, 45))")))
    replicate(who("valid"), target=twin, cost_multiple=1.5)
    work()
    assert failed(evaluated(twin)) == ""
    validated(momentum())
    with refused("GATE_NOT_PASSED"):
        validated(twin)
    assert failed(evaluated(twin)) == "C"


def test_gates_precede_the_evidence_and_are_append_only(db, sql):
    version = momentum()
    gate, seen = gates.standing(version)[0]
    with sql.refused("valid", "gate_precedes_the_evidence"):
        sql.copy(gate)
    with sql.refused("valid", "degradation_rule_precedes_the_evidence"):
        sql.copy(version.degradation_rule)
    other = composed()
    with sql.refused("valid", "gate_is_no_easier_than_the_default"):
        sql.copy(gate, version_id=other, threshold=0.5)
    with sql.refused("valid", "promotiongate_is_immutable"):
        sql.update(gate, threshold=0.99)
    with sql.refused("runtime", "gateevaluation_is_immutable"):
        sql.update(seen, passed=False)
    with sql.refused("valid", "add_gateevaluation"):
        sql.copy(seen)
    register_gates(who("valid"), version=other)
    for (_, passing), (own, _) in zip(gates.standing(version), gates.standing(other), strict=True):
        if own.gate not in "CD":
            with sql.refused("runtime", "a_pass_stands_in_the_record"):
                sql.copy(passing, gate_id=own)


def test_promotion_takes_the_committee_with_risk_and_audit_heard(db, sql):
    version = momentum()
    with refused("NOT_DECIDED"):
        promote_version(who("strat"), version=version)
    for heard in (["risk"], ["audit"]):
        decision = committee(version, heard)
        with sql.refused("runtime", "validation_takes_the_committee"):
            sql.update(version, state="VALIDATED", promoted_by_id=decision)
    with sql.refused("strat", "advance_strategyversion"):
        sql.update(version, state="VALIDATED")
    committee(version, outcome="REJECTED")
    assert fresh(version).state == fresh(version.strategy).state == "REJECTED"


def test_an_open_critical_objection_blocks_promotion_even_in_a_race(connect):
    version, critic, runtime = momentum(), connect(), connect()
    decision = committee(version)

    def promote():
        with runtime.as_("runtime"):
            runtime.update(version, state="VALIDATED", promoted_by_id=decision)

    doubt = {"type": "CROWDING", "severity": "CRITICAL", "statement": "No", "status": "OPEN"}
    with racing(critic, "critic", promote) as outcome:
        critic.insert(
            "research_objection",
            target_id=version,
            registration_id=version.design,
            upheld_if="",
            resolution="",
            **doubt,
        )
    assert outcome[0].diag.constraint_name == "no_critical_objection_is_open"
    assert failed(evaluated(version)) == "D"


def test_a_demotion_suspends_a_validated_version_and_retirement_takes_a_reason(db, sql):
    version = validated(momentum())
    objection(version, "CONFOUND", upheld_if="effect < 0.5", cost_multiple=50)
    work()
    assert fresh(version).state == "SUSPENDED"
    with sql.refused("runtime", "stopping_has_a_reason"):
        sql.update(version, state="RETIRED", reason="")
    with sql.refused("runtime", "strategy_follows_its_last_version"):
        sql.update(version.strategy, state="VALIDATED")
    assert fresh(retire_version(who("strat"), version=version, reason="Done")).retired_at


def test_testing_a_version_wakes_a_dormant_desk(db, sql):
    version = register_gates(who("valid"), version=composed())
    desk = version.strategy.desk
    with sql.as_("runtime"):
        sql.update(desk, status="DORMANT")
    run_version(who("strat"), version=version)
    assert (fresh(version).state, fresh(desk).status) == ("RESEARCHING", "ACTIVE")


def test_a_version_that_could_not_be_measured_has_no_gates_to_evaluate(db):
    validated(momentum())
    version = tested(composed(component("close < 0"), otherwise="FLAT"))
    assert version.design.verdict.cause == "SCIENTIFIC_FAILURE"
    assert not evaluate_gates.is_offered(who("valid"), version)
    with refused("WRONG_STATE", "measured verdict"):
        evaluate_gates(who("valid"), version=version)


def test_opposition_does_not_block_promotion_and_stays_on_the_versions_page(browse):
    version = momentum()
    sitting = meeting(
        "strat", type="STRATEGY_COMMITTEE", about=version, participants=["risk", "audit"]
    )
    take_turn(who("risk"), meeting=sitting, body="Too crowded", stance="OPPOSES")
    take_turn(who("audit"), meeting=sitting, body="Too few regimes", stance="OPPOSES")
    decision = decide_in_meeting(who("strat"), meeting=sitting, rationale="Even so")
    assert {each.member for each in decision.dissents.all()} == {who("risk"), who("audit")}
    committee(version)  # A quieter second sitting hides nothing.
    assert promote_version(who("strat"), version=version).state == "VALIDATED"
    page = browse("viewer").get(version.get_absolute_url()).text
    assert "Too crowded" in page and "Too few regimes" in page
