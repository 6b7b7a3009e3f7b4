"""What happens to a confirmation: one survives its review, and one is demoted."""

from datetime import UTC, datetime

from apps.knowledge.actions.lessons import record_lesson
from apps.knowledge.models import Item
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import convene_meeting, take_turn
from apps.research.actions.data import record_observation
from apps.research.actions.findings import add_evidence, write_finding
from apps.research.actions.review import raise_objection, replicate, write_critique
from apps.research.actions.runs import reproduce_run
from apps.research.models import Hypothesis
from company.demo import synthetic
from company.demo.cast import run_what_is_queued, who
from company.demo.research import test_idea


def review_verdicts() -> None:
    synthetic.store(synthetic.FIRST)
    _a_finding_that_holds()
    _a_confirmation_that_falls()
    _a_finding_of_failure()
    _a_doubt_before_the_verdict()


def _a_finding_that_holds() -> None:
    trend = test_idea(
        "quant",
        synthetic.FIRST,
        "In the synthetic market, the assets that led lately go on leading",
        "This market is invented, and its drifts were made to persist. It shows what a true "
        "effect looks like here.",
        0.9,
        signal="rank(change(close, n))",
        otherwise="SHORT",
        grid={"n": [10, 20, 40, 80]},
    )
    finding = write_finding(
        who("quant"),
        hypothesis=trend,
        statement="Relative momentum pays in the synthetic market",
        interpretation=f"The sealed effect is [[{trend.verdict.effect.ref}]]. The edge was planted, so "
        "this speaks of the method and of no real market.",
    )
    for defect, doubt in (
        ("COST_UNDERSTATED", "It trades every day. A thin edge would go to the broker."),
        ("LOOKAHEAD", "It trades at the very close that it ranks on."),
    ):
        raise_objection(who("critic"), target=finding, type=defect, statement=doubt)
    replicate(who("valid"), target=finding, dataset=synthetic.store(synthetic.SECOND))
    reproduce_run(who("auditor"), run=trend.verdict.registration.open_run)
    run_what_is_queued()
    write_critique(
        who("gov"),
        target=finding,
        assessment="SOUND",
        text="It claims no more than was measured, and it held on prices that it had never seen.",
    )


def _a_confirmation_that_falls() -> None:
    quick = test_idea(
        "strat",
        synthetic.FIRST,
        "Two weeks of returns are enough to pick the synthetic market's leaders",
        "A short window should catch each turn sooner.",
        0.6,
        signal="change(close, 10)",
        otherwise="SHORT",
    )
    review = convene_meeting(
        who("lead-r"),
        type="RESEARCH_REVIEW",
        subject="Believe the two-week rule",
        about=quick,
        participants=["critic"],
    )
    doubt = raise_objection(
        who("critic"),
        target=quick,
        meeting=review,
        type="COST_UNDERSTATED",
        severity="CRITICAL",
        statement="It turns its whole book over every few days.",
    )
    take_turn(
        who("critic"),
        meeting=review,
        kind="OBJECTION",
        body="Try it at a higher cost first.",
        evidence=[doubt],
    )
    run_what_is_queued()
    decide_in_meeting(
        who("lead-r"),
        meeting=review,
        outcome="REJECTED",
        rationale="It does not survive its costs.",
    )
    record_lesson(
        who("know"), source=quick, statement="Check turnover before trusting a short window"
    )


def _a_finding_of_failure() -> None:
    oil = Hypothesis.objects.get(claim__contains="Following the trend")
    finding = write_finding(
        who("lead-r"),
        hypothesis=oil,
        statement="Moving-average trends did not pay on spot crude oil",
        interpretation=f"The effect is [[{oil.verdict.effect.ref}]]. This says nothing of futures.",  # type: ignore[union-attr]
    )
    note = Item.objects.get(external_id="spot-and-futures.md")
    quoted = add_evidence(
        who("lead-r"),
        finding=finding,
        kind="SOURCED_CLAIM",
        polarity="CONTRADICTS",
        statement="A tradable position earns something other than the spot price's change",
        item=note,
        passage=note.content().text.splitlines()[-1],
    )
    add_evidence(
        who("lead-r"),
        finding=finding,
        kind="INFERRED_CLAIM",
        polarity="CONTRADICTS",
        statement="So the same rule on futures could come out otherwise",
        parents=[quoted],
    )
    negative = record_observation(
        who("intel"),
        desk=oil.desk,
        subject="WTI front-month future, settlement",
        source="Scripted note",
        as_of=datetime(2020, 4, 20, tzinfo=UTC),
        value=-37.63,
        statement="A price below zero, after the end of the desk's data.",
    )
    add_evidence(
        who("lead-r"),
        finding=finding,
        kind="SOURCED_CLAIM",
        polarity="CONTRADICTS",
        statement="A future can part from anything that the desk's spot prices show",
        observation=negative,
    )


def _a_doubt_before_the_verdict() -> None:
    raise_objection(
        who("critic"),
        target=Hypothesis.objects.get(claim__contains="unusually heavy volume"),
        type="CONFOUND",
        severity="MINOR",
        statement="Any fall may be followed by a rebound, whatever the volume.",
        control="close < lag(close, 1)",
        upheld_if="effect < 0.5",
    )
