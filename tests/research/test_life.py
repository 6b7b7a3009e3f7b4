"""From a design to its verdict, through the real job queue."""

import json

import pytest
from django.test import override_settings
from django.utils import timezone

from apps.core.reads.inbox import Inbox
from apps.knowledge.actions.corpora import import_corpus
from apps.knowledge.actions.lessons import record_lesson
from apps.research import runner
from apps.research.actions.runs import (
    claim_experiment,
    report_progress,
    reproduce_run,
    retry_experiment,
    settle_reproduction,
)
from apps.research.jobs import recover_stalled_runs
from apps.research.models import Progress, SealedQuery
from tests.support import children
from tests.support.cast import draft, fresh, judged, refused, registered, waiting, who
from tests.support.jobs import work

REVERSAL = "close < lag(close, 1)"


def test_a_planted_edge_is_confirmed_by_one_sealed_query(db):
    registration = judged(dataset="edge")
    verdict = registration.verdict
    assert (verdict.outcome, verdict.bar, registration.hypothesis.state) == (
        "CONFIRMED",
        3,
        "CONFIRMED",
    )
    assert (verdict.effect.split, verdict.effect.created_by) == ("SEALED", who("custodian"))
    assert registration.sealed_query.number == 1
    assert json.loads(verdict.effect.artifact.read())["curve"] is None


def test_dev_refutes_without_touching_the_sealed_window(db):
    registration = judged(dataset="edge", signal=REVERSAL)
    assert (registration.verdict.cause, registration.verdict.effect.split) == (
        "BELOW_MINIMUM",
        "DEV",
    )
    assert registration.hypothesis.state == "REFUTED"
    assert not SealedQuery.objects.exists()


def test_a_second_design_cannot_rescue_a_hypothesis(db):
    hypothesis = judged(dataset="edge", signal=REVERSAL).hypothesis
    assert judged(hypothesis, dataset="edge").verdict.cause == "EXPLORATORY"
    assert fresh(hypothesis).state == "REFUTED"
    assert not SealedQuery.objects.exists()


def test_a_rule_that_never_trades_is_a_scientific_failure_and_is_not_retried(db):
    registration = judged(signal="close > 0")
    assert registration.runs.get().status == registration.verdict.cause == "SCIENTIFIC_FAILURE"
    assert registration.hypothesis.state == "INCONCLUSIVE"


def test_a_run_is_reproduced_to_the_hash_without_a_second_query(db, sql):
    runs = judged(dataset="edge", signal="close > mean(close, n)", grid="n = 2, 3").runs.all()
    asked = [reproduce_run(who("auditor"), run=run) for run in runs]
    with sql.refused("custodian", "run_is_reproduced_by_its_maker"):
        sql.update(next(r for r in asked if r.run.computed_by == "ENGINE"), hash="0" * 64)
    work()
    assert [(fresh(r).status, fresh(r).hash) for r in asked] == [
        ("MATCHED", r.run.artifact.hash) for r in asked
    ]
    assert (len(asked), SealedQuery.objects.count()) == (2, 1)
    other = reproduce_run(who("auditor"), run=runs.get(computed_by="ENGINE"))
    assert (
        fresh(
            settle_reproduction("engine", reproduction=other, hash="0" * 64, code_version="x")
        ).status
        == "DIFFERED"
    )


def test_every_cell_and_split_has_its_results(db):
    registration = judged(
        signal="mean(close, a) > mean(close, b)", grid="a = 2, 5; b = 20, 40, 60", declared_cells=50
    )
    run = registration.open_run
    for metric in (
        "effect",
        "sharpe",
        "deflated_sharpe",
        "annual_return",
        "volatility",
        "max_drawdown",
        "turnover",
    ):
        assert run.results.filter(metric=metric).count() == 12
    best = run.results.filter(metric="effect", split="TRAIN").latest("value")
    assert (best.cell, best.judged, registration.spec["trials"]) == (run.judged_cell, True, 50)
    assert run.metrics("DEV").keys() >= {
        "benchmark_sharpe",
        "benchmark_return",
        "benchmark_drawdown",
    }


def test_a_job_that_is_repeated_adds_nothing(db):
    registration = judged(dataset="edge")
    runner.step(registration.experiments.get())
    assert (registration.runs.count(), SealedQuery.objects.count()) == (2, 1)


def test_infrastructure_failures_are_recorded_and_end_with_an_operator(db, monkeypatch):
    registration = registered()
    experiment = registration.experiments.get()
    with refused("NOT_FAILED"):
        retry_experiment(who("board"), experiment=experiment)
    with monkeypatch.context() as patch:
        patch.setattr(runner.work, "open_run", children.fail)
        for _ in range(4):
            runner.step(experiment)
    assert [*registration.runs.values_list("status", flat=True)] == ["INFRA_FAILURE"] * 3
    assert "ValueError" in (note := registration.runs.first().note) and "123.45" not in note
    assert "operator" in fresh(registration.hypothesis).waits_for()
    assert [item.record.pk for item in Inbox(who("board"))] == [experiment.pk]

    retry_experiment(who("board"), experiment=experiment)
    work()
    assert fresh(registration.hypothesis).verdict
    assert len(Inbox(who("board"))) == 0


@pytest.mark.parametrize(
    ("child", "limit", "status"),
    [
        (children.dawdle, {"RUN_SECONDS": 0.3}, "TIMEOUT"),
        (children.hoard, {"RUN_MEGABYTES": 300}, "OOM"),
    ],
)
def test_a_run_past_its_limit_is_stopped_and_not_retried(db, monkeypatch, child, limit, status):
    registration = registered()
    monkeypatch.setattr(runner.work, "open_run", child)
    with override_settings(**limit):
        work()
        runner.step(registration.experiments.get())
    assert registration.runs.get().status == status
    assert waiting("board") == [(registration.experiments.get().ref, "retry_experiment")]


def test_a_child_that_dies_is_an_infrastructure_failure(db, monkeypatch):
    monkeypatch.setattr(runner.work, "open_run", children.die)
    assert judged().runs.get().note == "Its process died (exit -9)."


def test_progress_shows_and_a_stalled_run_is_recovered(db):
    registration = registered()
    experiment = claim_experiment("engine", experiment=registration.experiments.get())
    report_progress("engine", experiment=experiment, done=3, total=9)
    recover_stalled_runs()
    assert fresh(registration.hypothesis).waits_for() == "a worker to finish it: 3 of 9 done"
    Progress.objects.update(expires_at=timezone.now())
    recover_stalled_runs()
    runner.step(experiment)
    assert [*registration.runs.order_by("id").values_list("status", flat=True)] == [
        "INFRA_FAILURE",
        "COMPLETED",
    ]
    assert fresh(registration.hypothesis).waits_for() == ""


def test_the_graveyard_shows_what_came_of_a_failure_and_marks_what_was_inherited(browse):
    taught = judged(draft(claim="Reversal"), dataset="edge", signal=REVERSAL).hypothesis
    judged(draft(claim="Always long"), signal="close > 0")
    record_lesson(who("know"), source=taught, statement="Costs matter")
    draft(claim="Slower, then", parent=taught, derivation="FOLLOW_UP_FROM_FAILURE")
    rows = "hypothesis,trial_count,verdict\nTheir flop,3,killed\nTheir hit,1,promoted\n"
    import_corpus(who("know"), name="Theirs", file={"name": "c.csv", "text": rows})
    get = browse("viewer").get
    page = get("/graveyard/").text
    assert all(
        words in page for words in ("Costs matter", "Slower, then", "Their flop", "Inherited")
    )
    assert "Their hit" not in page
    for query in ("learned=yes", f"family={taught.ref}"):
        page = get(f"/graveyard/?{query}").text
        assert "Reversal" in page and "Always long" not in page and "Their flop" not in page
    assert "Reversal" not in get("/graveyard/?origin=INHERITED").text
    assert "Nothing matches" in get("/graveyard/?until=2020-01-01").text
    assert "Always long" in get("/graveyard/?since=2020-01-01").text


def test_the_graveyard_says_why_and_filters(browse):
    judged(draft(claim="Reversal"), dataset="edge", signal=REVERSAL)
    judged(draft(claim="Always long"), signal="close > 0")
    judged(draft(claim="Momentum"), dataset="edge")
    client = browse("viewer")
    page = client.get("/graveyard/").text
    assert "is below the registered minimum of 0.50" in page
    assert "Always long" in page
    assert "Momentum" not in page
    narrowed = client.get(
        "/graveyard/?cause=SCIENTIFIC_FAILURE", headers={"HX-Request": "true"}
    ).text
    assert "Always long" in narrowed
    assert "Reversal" not in narrowed
    assert "Nothing matches" in client.get("/graveyard/?desk=FX").text
