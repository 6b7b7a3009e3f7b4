"""Screening, genealogy, the endings without a test, forecasts' scores and observations."""

from datetime import UTC, datetime

import pytest
from django.utils import timezone

from apps.core.models import Event
from apps.core.writes.actions import ACTIONS
from apps.missions.actions.claims import claim_task, complete_task
from apps.missions.actions.undertakings import create_project
from apps.research.actions.data import record_observation
from apps.research.actions.hypotheses import record_forecast
from apps.research.jobs import abandon_unfunded_drafts
from company.client import Problem
from tests.support.cast import (
    active_mission,
    draft,
    fresh,
    held,
    judged,
    refused,
    registered,
    task,
    who,
)


def test_a_near_duplicate_joins_the_family_and_inherits_its_trials(db, sql):
    first = registered(
        draft(claim="Gold rallies in January"), signal="close > mean(close, n)", grid="n = 5, 10"
    )
    same_formula = draft(claim="Unrelated words")
    child = draft(claim="A child", parent=same_formula, derivation="ABLATION")
    assert registered(same_formula, signal="close>mean(close,7)").spec["trials"] == 3
    same_words = registered(draft(claim="In January, gold rallies"), signal="month == 1").hypothesis
    novel = registered(draft(claim="Volume leads price"), signal="weekday == 1").hypothesis
    assert {fresh(each).family for each in (same_formula, child, same_words)} == {first.hypothesis}
    assert (same_words.screening.novelty, novel.screening.novelty) == ("NEAR_DUPLICATE", "NOVEL")
    with sql.refused("runtime", "family_only_joins_an_older_one"):
        sql.update(child, family_id=child)
    with sql.refused("runtime", "state_follows_the_work"):
        sql.update(child, state="SCREENED")


def test_the_preflight_gives_power_and_writes_nothing(api, browse):
    hypothesis, quant = draft(), api("quant")
    design = {
        "hypothesis": hypothesis.ref,
        "dataset": "edge",
        "signal": "close > mean(close, n)",
        "grid": "n=5,9",
    }
    events = Event.objects.count()
    said = quant.preflight(**design)
    assert (said["cells"], said["usable_bars"], said["standard_errors_needed"]) == (
        2,
        {"TRAIN": 591, "DEV": 300},
        3,
    )
    assert [round(each["chance"], 1) for each in said["power"]] == [0, 0, 0.2, 0.5, 0.9]
    assert said == {**quant.preflight(**{**design, "dataset": "noise"}), "spec": said["spec"]}
    with pytest.raises(Problem, match="neither a series"):
        quant.preflight(**{**design, "grid": {}})
    assert (
        "chance of confirming"
        in browse("board")
        .post("/preflight/", {**design, "dataset": "DAT-0002", "otherwise": "FLAT"})
        .text
    )
    assert Event.objects.count() == events


def test_derivations_say_what_is_true(db, sql):
    living, other = draft(), draft(by="strat")
    with sql.refused("quant", "failure_is_followed_up"):
        sql.copy(living, parent_id=living, derivation="FOLLOW_UP_FROM_FAILURE")
    with refused("INVALID_INPUT", "names other hypotheses"):
        draft(parent=living, derivation="MERGE")
    assert (
        draft(parent=living, derivation="MERGE", merges=[other]).record.citations.get().cited_id
        == other.pk
    )
    with refused("INVALID_INPUT", "of your own"):
        draft(parent=other, derivation="SPECIALISATION", replaces_parent=True)
    with sql.refused("runtime", "untested_ending_has_its_cause"):
        sql.update(other, state="REVISED")
    draft(parent=living, derivation="SPECIALISATION", replaces_parent=True)
    assert fresh(living).state == "REVISED"


def started_project():
    project = create_project(
        who("ops"), mission=active_mission(budget_money=10), name="P", deliverables="D"
    )
    held("KICKOFF", project)
    ACTIONS["start_project"](who("ops"), project=project)
    return project


def overspend(project):
    costly, _ = (task(project=project, budget_money=4) for _ in range(2))
    complete_task(who("quant"), task=claim_task(who("quant"), task=costly), money=12, note="Done")


def test_a_draft_is_abandoned_with_its_budget_and_a_registered_one_is_not(db, sql):
    project = started_project()
    untested, locked = draft(project=project), registered(draft(project=project)).hypothesis
    with sql.refused("runtime", "untested_ending_has_its_cause"):
        sql.update(untested, state="ABANDONED_BUDGET")
    overspend(project)
    with refused("BUDGET_EXHAUSTED"):
        registered(untested)
    abandon_unfunded_drafts()
    assert (fresh(untested).state, fresh(locked).state) == ("ABANDONED_BUDGET", "DESIGNED")


def test_a_forecast_is_scored_by_the_verdict(api):
    hypothesis = draft()
    forecast = record_forecast(who("critic"), hypothesis=hypothesis, probability=0.2)
    assert api("viewer").record(forecast.ref)["brier_score"] is None
    judged(hypothesis, dataset="edge")
    assert api("viewer").record(forecast.ref)["brier_score"] == 0.64


def test_observations_answer_as_known_at(api, sql, browse):
    fact = {
        "desk": "FX",
        "subject": "GDP",
        "source": "Office",
        "as_of": datetime(2020, 3, 31, tzinfo=UTC),
    }
    before = timezone.now()
    first = record_observation(who("intel"), **fact, value=1.0)
    between = timezone.now()
    record_observation(who("intel"), **fact, value=2.0)

    def known(at):
        return [
            each["value"]
            for each in api("quant").records("marketobservation", known_at=at.isoformat())
        ]

    assert [known(at) for at in (before, between, timezone.now())] == [[], [1.0], [2.0]]
    assert len(known(datetime.fromisoformat("2999-01-01T00:00:00+16:00"))) == 1
    for odd in ("0001-01-01T00:00:00+16:00", "9999-12-31T23:00:00-23:00", "2020-01-01T00:00+99:00"):
        assert (
            browse("viewer").get("/list/marketobservation/", {"known_at": odd}).status_code == 422
        )
    assert "As known at" in browse("viewer").get("/list/marketobservation/").text
    with sql.as_("intel"):
        backdated = sql.copy(first, observed_at="2020-04-01")
    assert type(first).objects.get(pk=backdated).observed_at > between
    with sql.refused("intel", "nothing_is_known_in_advance"):
        sql.copy(first, as_of="2999-01-01")
    with sql.refused("intel", "marketobservation_is_immutable"):
        sql.update(first, value=3.0)
    with sql.refused("quant", "add_marketobservation"):
        sql.copy(first)
