import pytest

from apps.org.models import RevisionProposal
from apps.org.stance import opposes
from tests.governance.test_revisions import applied, pattern, signal

SUBTRACT = "Subtract trading costs before estimating an edge"
NEVER_WITHOUT = "Never estimate an edge without subtracting trading costs"
NEVER_BEFORE = "Never estimate an edge before subtracting trading costs"
AGREEING = [
    "I should never estimate an edge without subtracting trading costs",
    "Without subtracting trading costs, never estimate an edge",
    "Do not estimate an edge unless trading costs are subtracted",
    "Don\N{RIGHT SINGLE QUOTATION MARK}t estimate an edge until trading costs are subtracted",
    "Unless trading costs are subtracted, do not estimate an edge",
    "No edge should be estimated without subtracting trading costs",
    "Never estimate an edge before subtracting trading costs",
    "Never estimate an edge before deducting fees",
    "Never forget to subtract trading costs before estimating an edge",
    "Do not skip subtracting trading costs",
    "Stop ignoring trading costs when estimating an edge",
    "Avoid estimating an edge without subtracting trading costs",
    "We should never stop subtracting trading costs",
    "It is wrong not to subtract trading costs before estimating an edge",
    "Estimating an edge without subtracting trading costs backfired",
    "Subtracting trading costs is not unnecessary",
    "Subtract trading costs before estimating an edge, so that it is not overstated",
    "Subtract trading costs first. Never report a gross figure.",
    "Subtract not only trading costs from an edge, but slippage too",
    "Subtract the trading costs of each stop loss before estimating an edge",
    "I never subtracted trading costs before estimating the edge",
    "My estimate was wrong because I didn't subtract trading costs from the edge",
]
OPPOSING = [
    "We should no longer subtract trading costs before estimating an edge",
    "Never subtract trading costs before estimating an edge",
    "We should no longer deduct fees before estimating an edge",
    "Don't subtract trading costs",
    "Stop subtracting trading costs before estimating an edge",
    "Subtracting trading costs before estimating an edge is unnecessary",
    "There is no need to subtract trading costs",
    "Subtracting trading costs backfired",
    "The desk has changed. Do not subtract trading costs, because the engine does not forget to.",
]


@pytest.mark.parametrize("rule", [SUBTRACT, NEVER_WITHOUT, NEVER_BEFORE])
@pytest.mark.parametrize("is_advice", [True, False])
def test_negations_are_counted_in_the_clause_that_is_about_the_rule(rule, is_advice):
    found = [each for each in AGREEING + OPPOSING if opposes(each, rule, is_advice=is_advice)]
    assert found == OPPOSING


@pytest.mark.parametrize(
    ("remark", "is_against"),
    [
        ("Do not trade on Fridays", False),
        ("Avoid trading on Fridays", False),
        ("Do not trade on Fridays unless it closes a position", False),
        ("Trading on Fridays backfired", False),
        ("I traded on Friday and lost", False),
        ("We should no longer avoid trading on Fridays", True),
        ("The rule never to trade on Fridays is harmful", True),
    ],
)
def test_a_prohibition_is_opposed_only_by_lifting_it(remark, is_against):
    assert opposes(remark, "Never trade on Fridays", is_advice=False) == is_against


def test_leaving_a_step_out_opposes_a_rule_as_advice_and_not_as_a_report():
    assert opposes("Estimate an edge without subtracting trading costs", SUBTRACT, is_advice=True)
    assert not opposes(
        "I estimated it without subtracting trading costs", SUBTRACT, is_advice=False
    )


def test_only_a_signal_that_opposes_a_rule_proposes_to_suspend_it(gov):
    applied(pattern(), gov)
    signal(AGREEING[0])
    signal("I never subtract trading costs before estimating an edge", SUBTRACT)
    assert RevisionProposal.objects.count() == 1
    signal("The engine charges trading costs by itself now", OPPOSING[0])
    assert RevisionProposal.objects.count() == 2
