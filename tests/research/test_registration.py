"""The three invariants of a registration, and engine-only results, against raw SQL."""

import hashlib

import pytest
from django.utils import timezone

from apps.research.actions.hypotheses import record_forecast, revise_claim, shelve_hypothesis
from apps.research.models import Dataset
from tests.support import markets
from tests.support.cast import draft, fresh, judged, prices, refused, registered, who
from tests.support.sql import racing


def insert_run(sql, registration, **changes):
    columns = {
        "experiment_id": registration.experiments.get(),
        "status": "INFRA_FAILURE",
        "note": "n",
        "judged_cell": {},
        "code_version": "1",
        "data_fingerprint": registration.dataset.fingerprint,
        "seed": registration.seed_root,
        "started_at": timezone.now(),
        "seconds": 0,
    }
    return sql.insert("research_run", **{**columns, **changes})


def insert_forecast(sql, hypothesis):
    sql.insert("research_forecast", hypothesis_id=hypothesis, probability=0.5, reason="")


def test_the_registrar_locks_it_with_the_real_terms(sql):
    registration = registered(signal="close > mean(close, n)", grid="n = 5, 10, 20")
    assert registration.created_by == who("registrar")
    assert (registration.declared_cells, registration.spec["cost_bps"]) == (3, 5)
    text = sql.one("SELECT spec::text FROM research_registration")
    assert registration.spec_hash == hashlib.sha256(text.encode()).hexdigest()
    assert fresh(registration.hypothesis).state == "DESIGNED"


@pytest.mark.parametrize(
    "change",
    [
        {"spec": {}},
        {"spec_hash": "0" * 64},
        {"analysis_plan": "New"},
        {"seed_root": 1},
        {"kind": "EXPLORATORY"},
        {"pass_criteria": ["effect > 0"]},
        {"declared_cells": 99},
        {"locked_at": None},
        {"locked_at": "2999-01-01"},
    ],
    ids=str,
)
def test_nobody_can_edit_or_unlock_it(sql, change):
    registration = registered()
    for actor in ("quant", "registrar", "runtime"):
        with sql.refused(actor, "registration_is_immutable"):
            sql.update(registration, **change)


def test_only_the_registrar_writes_one_and_only_on_true_terms(sql):
    registration = registered(signal="close > mean(close, n)", grid={"n": [5, 10]})
    with sql.refused("quant", "add_registration"):
        sql.copy(registration)
    with sql.refused("registrar", "design_is_the_authors"):
        sql.copy(registration, author_id=who("strat"))
    with sql.refused("registrar", "declared_cells_cover_the_grid"):
        sql.copy(registration, declared_cells=1)
    later = {"window": {**registration.spec["window"], "sealed_start": "2015-01-01T00:00:00+00:00"}}
    easier = [{"cost_bps": 0}, {"minimum_effect": 0.01}, {"periods_per_year": 9999}, later]
    for cheaper in [*easier, {"data_fingerprint": "0" * 64}]:
        with sql.refused("registrar", "spec_states_the_real_terms"):
            sql.copy(registration, spec={**registration.spec, "trials": 4, **cheaper})
    with sql.refused("registrar", "trials_count_the_family"):
        sql.copy(registration)


def test_a_second_design_is_exploratory_whatever_it_asks_for(db):
    assert registered(registered().hypothesis, kind="CONFIRMATORY").kind == "EXPLORATORY"


def test_a_run_needs_a_registration_that_predates_it(sql):
    before = timezone.now()
    registration = registered()
    for impossible in ({"started_at": before}, {"started_at": "2999-01-01"}, {"experiment_id": 1}):
        with sql.refused("engine", "run_follows_a_locked_registration"):
            insert_run(sql, registration, **impossible)
    with sql.refused("engine", "run_uses_the_registered_data"):
        insert_run(sql, registration, seed=7)
    with sql.as_("engine"):
        assert insert_run(sql, registration)


def test_no_forecast_after_a_run(sql):
    registration = registered()
    record_forecast(who("critic"), hypothesis=registration.hypothesis, probability=0.1)
    with sql.as_("engine"):
        insert_run(sql, registration)
    with sql.refused("strat", "forecast_precedes_any_run"):
        insert_forecast(sql, registration.hypothesis)
    with sql.refused("critic", "forecast_is_immutable"):
        sql.update(registration.hypothesis.forecasts.get(), probability=0.9)


def test_a_forecast_racing_a_run_is_refused(connect):
    registration, engine, forecaster = registered(), connect(), connect()

    def forecast():
        with forecaster.as_("critic"):
            insert_forecast(forecaster, registration.hypothesis_id)

    with racing(engine, "engine", forecast) as outcome:
        insert_run(engine, registration)
    assert outcome[0].diag.constraint_name == "forecast_precedes_any_run"


@pytest.mark.parametrize("actor", ["quant", "board", "runtime", "registrar"])
def test_only_an_engine_writes_runs_and_results(sql, actor):
    run = judged().runs.get()
    with sql.refused(actor, "add_result"):
        sql.copy(run.results.first(), computed_by="ENGINE")
    with sql.refused(actor, "add_run"):
        sql.copy(run)


def test_not_even_the_engine_edits_adds_to_or_repeats_a_run(sql):
    run = judged().runs.get()
    with sql.refused("engine", "result_is_immutable"):
        sql.update(run.results.first(), value=3.0)
    with sql.refused("engine", "result_is_in_the_runs_report"):
        sql.copy(run.results.first())
    with sql.refused("engine", "answered_once"):
        sql.copy(run)
    with sql.refused("runtime", "only_a_failure_is_retried"):
        sql.copy(run.experiment)


def test_sealed_results_are_the_custodians_and_must_be_earned(sql):
    refuted = judged()
    result = refuted.runs.get().results.first()
    waiting = registered()
    with sql.refused("engine", "sealed_results_are_the_custodians"):
        run = insert_run(sql, waiting, status="COMPLETED", artifact_id=result.artifact_id)
        sql.copy(result, run_id=run, split="SEALED", computed_by="CUSTODIAN")
    with sql.refused("engine", "result_is_in_the_runs_report"):
        sql.copy(result, run_id=insert_run(sql, waiting))
    with sql.refused("custodian", "sealed_run_is_counted"):
        insert_run(sql, refuted)
    with sql.refused("custodian", "sealed_query_is_earned"):
        sql.insert("research_sealedquery", registration_id=refuted)


def test_a_verdict_and_a_state_must_follow_the_results(sql):
    verdict, waiting = judged().verdict, registered()
    confirmed = {"outcome": "CONFIRMED", "cause": "CLEARED_BAR", "bar": 3}
    with sql.refused("runtime", "verdict_follows_the_results"):
        sql.copy(verdict, **confirmed)
    with sql.refused("runtime", "verdict_follows_the_results"):
        sql.copy(verdict, registration_id=waiting)
    with sql.refused("quant", "advance_hypothesis"):
        sql.update(waiting.hypothesis, state="RUNNING")
    with sql.refused("runtime", "state_follows_the_work"):
        for state in ("RUNNING", "ANALYZED"):
            sql.update(waiting.hypothesis, state=state)
    with sql.as_("engine"):
        insert_run(sql, waiting)
    with sql.refused("runtime", "state_follows_the_first_verdict"):
        for state in ("RUNNING", "ANALYZED", "CONFIRMED"):
            sql.update(waiting.hypothesis, state=state)
    with sql.refused("quant", "hypothesis_lifecycle"):
        sql.copy(waiting.hypothesis, state="ANALYZED")


def test_a_verdict_cannot_ignore_or_invent_a_criterion(sql):
    verdict = judged(
        dataset="edge", pass_criteria=["effect > 50"], fail_criteria=["turnover < 1"]
    ).verdict
    assert verdict.cause == "MISSED_CRITERION"
    for outcome, cause in [("CONFIRMED", "CLEARED_BAR"), ("REFUTED", "FAIL_CRITERION")]:
        with sql.refused("runtime", "verdict_follows_the_results"):
            sql.copy(verdict, outcome=outcome, cause=cause)


def test_a_claim_is_its_authors_to_revise_until_it_is_registered(sql):
    hypothesis = draft()
    with sql.refused("strat", "revise_hypothesis"):
        sql.update(hypothesis, claim="Mine now")
    revise_claim(who("quant"), hypothesis=hypothesis, claim="Sharper")
    registered(hypothesis)
    with sql.refused("quant", "revise_hypothesis"):
        sql.update(hypothesis, claim="Easier")
    with refused("WRONG_STATE"):
        shelve_hypothesis(who("quant"), hypothesis=hypothesis, reason="It might fail")
    assert fresh(hypothesis).claim == "Sharper"


def test_a_shelved_draft_cannot_be_registered(db):
    hypothesis = shelve_hypothesis(who("quant"), hypothesis=draft(), reason="No data")
    with refused("WRONG_STATE", "shelved"):
        registered(hypothesis)


def test_descendants_stay_in_their_family(db):
    root = draft()
    child = draft(parent=root, derivation="SPECIALISATION")
    assert draft(parent=child, derivation="ABLATION").family == root
    with refused("INVALID_VALUE", "how it was derived"):
        draft(parent=root)


@pytest.mark.parametrize(
    ("design", "saying"),
    [
        ({"signal": "close > lag(close, -1)"}, "whole number from 1"),
        ({"signal": "high > close"}, "no high series"),
        ({"signal": "close > mean(close, 590)"}, "10 usable bars in TRAIN"),
        ({"signal": "close > mean(close, n)"}, "“n” is neither"),
        ({"grid": "n = 1, 2"}, "has a parameter “n”"),
        ({"signal": "rank(close)"}, "only one symbol"),
        ({"filter": "close"}, "true or false"),
        ({"signal": None}, "Give a signal"),
        ({"signal": "men(close, 5) > 1"}, "Did you mean mean?"),
        ({"grid": "n: 1"}, "Write it like this"),
        ({"signal": "close > lag(close, n)", "grid": "n=1,2", "primary": "n=3"}, "one of the grid"),
        ({"fail_criteria": ["max_drawdown > 20"]}, "write 0.2 for 20%"),
        ({"symbols": ["OTHER"]}, "symbols: NOISE"),
        ({"fail_criteria": ["luck < 1"]}, "Write a criterion like"),
    ],
)
def test_the_preflight_says_what_is_wrong_and_locks_nothing(db, design, saying):
    hypothesis = draft()
    with refused("INVALID_INPUT", saying):
        registered(hypothesis, **design)
    assert fresh(hypothesis).state == "DRAFT"


def test_no_return_is_taken_across_a_negative_price(db):
    oil = markets.closes(seed=5)
    oil["2011-04-20"] = -37.63
    prices("oil", oil)
    assert b"-37.63" in Dataset.objects.get(name="oil").all_bars.read()
    with refused("INVALID_INPUT", "2011-04-20"):
        registered(dataset="oil")
