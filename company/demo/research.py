from contextlib import suppress
from typing import Any

from apps.core.refusals import Refused
from apps.research.actions.designs import submit_design
from apps.research.actions.hypotheses import propose_hypothesis, record_forecast, shelve_hypothesis
from apps.research.actions.runs import record_run
from apps.research.models import Dataset, Experiment, Hypothesis
from company.demo.cast import run_what_is_queued, who

OIL, SP500 = "WTI crude oil", "S&P 500"
TREND: dict[str, Any] = {
    "signal": "mean(close, fast) > mean(close, slow)",
    "grid": {"fast": [10, 20, 50], "slow": [100, 150, 200]},
}


def test_ideas() -> None:
    oil_trend = test_idea(
        "quant",
        OIL,
        "Following the trend in crude oil pays after costs",
        "Supply answers price slowly, so a shortage or a glut should keep prices moving one way "
        "for months.",
        0.3,
        otherwise="SHORT",
        **TREND,
    )
    test_idea(
        "quant",
        SP500,
        "A moving-average crossover times the S&P 500",
        "Investors react late to bad news, so stepping aside in a downtrend should avoid more "
        "loss than it gives up.",
        0.25,
        **TREND,
    )
    test_idea(
        "strat",
        OIL,
        "Crude oil keeps rising after a close near its recent high",
        "A new high forces short hedgers to cover, which should carry the price further.",
        0.2,
        signal="close >= 0.98 * highest(close, n)",
        grid={"n": [20, 55, 120]},
    )
    test_idea(
        "lead-r",
        SP500,
        "The S&P 500 rebounds after a few days of losses",
        "Forced sellers pay for immediacy, and whoever takes the other side should be paid back "
        "within days.",
        0.35,
        signal="close < lag(close, n)",
        grid={"n": [1, 2, 3, 5]},
    )
    test_idea(
        "strat",
        SP500,
        "Holding the S&P 500 only in calm markets beats holding it always",
        "Volatility clusters while expected return does not rise with it, so risk is cheapest "
        "to bear when markets are quiet.",
        0.3,
        signal="std(close / lag(close, 1), n) < std(close / lag(close, 1), 250)",
        grid={"n": [10, 20, 60]},
    )
    test_idea(
        "quant",
        OIL,
        "Crude oil reverts after a sharp week",
        "If trends do not last, the opposite trade is the next thing to rule out.",
        0.15,
        parent=oil_trend,
        signal="close < lag(close, n)",
        otherwise="SHORT",
        grid={"n": [3, 5, 10]},
        fail_criteria=["max_drawdown > 0.5"],
    )
    _leave_drafts()
    _try_to_cheat(oil_trend)


def test_idea(
    author: str,
    prices: str,
    claim: str,
    rationale: str,
    chance: float,
    parent: Hypothesis | None = None,
    **design: Any,
) -> Any:
    dataset = Dataset.objects.get(name=prices)
    lineage = {"parent": parent, "derivation": "FOLLOW_UP_FROM_FAILURE"} if parent else {}
    hypothesis = propose_hypothesis(
        who(author), desk=dataset.desk, claim=claim, rationale=rationale, **lineage
    )
    record_forecast(who(author), hypothesis=hypothesis, probability=chance)
    record_forecast(
        who("critic"),
        hypothesis=hypothesis,
        probability=0.05,
        reason="A rule this simple has been tried by everyone who has the data.",
    )
    submit_design(who(author), hypothesis=hypothesis, dataset=dataset, **design)
    run_what_is_queued()
    return Hypothesis.objects.get(pk=hypothesis.pk)


def _leave_drafts() -> None:
    untestable = propose_hypothesis(
        who("lead-r"),
        desk="COMMODITIES",
        claim="Crude oil rises while its futures curve is inverted",
        rationale="An inverted curve signals low inventories, and pays whoever holds the barrel.",
    )
    shelve_hypothesis(
        who("lead-r"),
        hypothesis=untestable,
        reason="The desk has spot prices only. This needs the futures curve.",
    )
    propose_hypothesis(
        who("quant"),
        desk="EQUITIES",
        claim="The S&P 500 gains after a fall on unusually heavy volume",
        rationale="Heavy volume on a down day suggests that the sellers have finished.",
    )


def _try_to_cheat(hypothesis: Hypothesis) -> None:
    """Both attempts are refused, which gives the auditor something to read."""
    with suppress(Refused):
        record_run(who("quant"), experiment=Experiment.objects.earliest("id"), status="COMPLETED")
    with suppress(Refused):
        record_forecast(who("strat"), hypothesis=hypothesis, probability=0.01)
