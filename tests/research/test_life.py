"""From a design to its verdict, through the real job queue."""

import json

from apps.core.jobs import work
from apps.core.reads.inbox import Inbox
from apps.research import runner
from apps.research.actions.runs import retry_experiment
from apps.research.models import SealedQuery
from tests.support.cast import draft, fresh, judged, refused, registered, who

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
    assert json.loads(verdict.effect.artifact.read())["details"] == {}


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


def test_the_same_design_gives_the_same_report(db):
    first, second = judged(), judged()
    assert first.runs.get().artifact.hash == second.runs.get().artifact.hash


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
        patch.setattr(runner.bars, "load", lambda _: float("the close was 123.45"))
        for _ in range(4):
            runner.step(experiment)
    assert [*registration.runs.values_list("status", "note")] == [
        ("INFRA_FAILURE", "ValueError")
    ] * 3
    assert "operator" in fresh(registration.hypothesis).waits_for()
    assert [item.record.pk for item in Inbox(who("board"))] == [experiment.pk]

    retry_experiment(who("board"), experiment=experiment)
    work(wait=False)
    assert fresh(registration.hypothesis).verdict
    assert len(Inbox(who("board"))) == 0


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
