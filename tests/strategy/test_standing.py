"""Where a strategy and its versions stand, and what can be done from there."""

import re
from html import unescape

import pytest

from apps.strategy.actions.composing import revise_version
from apps.strategy.actions.stopping import retire_strategy, retire_version, suspend_strategy
from apps.strategy.actions.validating import promote_version, register_gates
from apps.strategy.models.gates import beside
from tests.strategy.test_gates import steps
from tests.support.cast import fresh, refused, who
from tests.support.forms import submit
from tests.support.jobs import work
from tests.support.sql import racing
from tests.support.trading import (
    allocated,
    book,
    committee,
    component,
    composed,
    evaluated,
    form_at,
    form_of,
    momentum,
    tested,
    validated,
    words_on,
)

pytestmark = pytest.mark.company("trading")


def states(strategy):
    return list(strategy.versions.order_by("n").values_list("state", flat=True))


def test_a_strategy_stands_where_its_trading_version_does(browse, api):
    first, viewer = validated(momentum()), browse("viewer")
    allocated(book("Paper", "PAPER"), first)
    second = revise_version(who("strat"), version=first, cost_bps=9)
    retire_version(who("strat"), version=second, reason="A dead end")
    strategy = first.strategy
    assert api("strat").record(strategy.ref)["effective_status"] == "PAPER_TRADING"
    page = words_on(viewer, strategy)
    assert "Paper trading Written by" in page and "It stands where Momentum, version 1 does" in page
    assert strategy.ref in viewer.get("/list/strategy/?state=PAPER_TRADING").text
    assert strategy.ref not in viewer.get("/list/strategy/?state=RETIRED").text

    assert not revise_version.is_offered(who("strat"), fresh(second))
    with refused("WRONG_STATE", f"Revise {first.ref}"):
        revise_version(who("strat"), version=second, cost_bps=10)
    assert revise_version(who("strat"), version=first, cost_bps=10).supersedes == first


def test_a_strategy_is_suspended_and_retired_from_its_own_page(browse):
    strategy, board = momentum().strategy, browse("board")
    assert not suspend_strategy.is_offered(who("board"), strategy)
    revise_version(who("strat"), version=validated(momentum()), cost_bps=9)
    submit(board, *form_of(board, "suspend_strategy", strategy=strategy), reason="Doubts")
    assert states(strategy) == ["SUSPENDED", "UNDER_REVIEW"]
    submit(board, *form_of(board, "retire_strategy", strategy=strategy), reason="Done")
    assert states(strategy) == ["RETIRED"] * 2 and strategy.effective_status == "RETIRED"
    with refused("WRONG_STATE", "retired already"):
        retire_strategy(who("board"), strategy=strategy, reason="Again")


def test_a_retired_strategy_is_not_revised_even_in_a_race(connect, browse):
    version, runtime, architect = momentum(), connect(), connect()
    strat = browse("strat")
    left_open = form_of(strat, "revise_version", version=version)

    def rival():
        with architect.as_("strat"):
            architect.copy(version)

    with racing(runtime, "runtime", rival) as outcome:
        runtime.update(version, state="RETIRED", reason="Done")
    assert outcome[0].diag.constraint_name == "retired_strategy_stays_retired"
    with architect.refused("strat", "retired_strategy_stays_retired"):
        architect.copy(version)
    assert "revise_version" not in strat.get(version.get_absolute_url()).text
    assert "This strategy is retired" in submit(strat, *left_open, cost_bps="9").text


def test_a_retired_version_takes_no_gates(sql):
    version = retire_version(who("strat"), version=composed(), reason="No")
    assert not register_gates.is_offered(who("valid"), version)
    with sql.refused("valid", "gated_version_can_be_tested"):
        sql.copy(momentum().gates.first(), version_id=version)


def test_a_failed_gate_offers_no_promotion_and_says_what_is_left(db):
    version = evaluated(tested(composed()))
    committee(version)
    assert not promote_version.is_offered(who("strat"), version)
    assert steps(version, "strat") == ["retire_version"] and "failed gate E" in version.waits_for()
    with refused("GATE_NOT_PASSED"):
        promote_version(who("strat"), version=version)


def test_another_promotion_asks_for_a_new_evaluation(db):
    other = evaluated(tested(composed()))
    assert not steps(other, "valid")
    validated(momentum())
    assert steps(other, "valid") == ["evaluate_gates"] and not steps(other, "strat")


def test_a_version_is_in_progress_until_its_gates_are_evaluated(api):
    version, client = tested(composed()), api("valid")
    client.act("evaluate_gates", version=version.ref)
    asked = client.record(version.ref)
    assert asked["in_progress"] and asked["waits_for"] == "a worker to evaluate its gates"
    assert not steps(version, "valid")
    work()
    done = client.wait(version.ref)
    assert not done["in_progress"] and done["gates_now"]["A"]["passed"]


def test_gate_d_says_what_it_could_not_check_and_links_to_the_data(browse):
    page = words_on(browse("viewer"), momentum())
    assert "point-in-time" not in page
    assert f"survivorship could not be checked. It paid 5 bps. {momentum().dataset.ref}" in page


def test_figures_are_not_rounded_onto_their_bounds(browse):
    assert [beside(each, 0.95, 2) for each in (0.9497, 0.95, 0.9712)] == ["0.9497", "0.95", "0.97"]
    version, valid = composed(), browse("valid")
    url, form = form_of(valid, "register_gates", version=version)
    assert form.controls["max_drawdown"].values == ["15"]
    submit(valid, url, form, max_drawdown="99.6", intended_allocation="137834000")
    page = words_on(valid, version)
    assert "a drawdown of 99.6%" in page and "an allocation of 137,834,000" in page


def test_a_component_is_composed_from_its_page(browse):
    piece, strat = component(), browse("strat")
    page = strat.get(piece.get_absolute_url()).text
    url = unescape(re.search(r'href="([^"]*)">Compose<', page)[1])
    terms = {"name": "From a piece", "thesis": "So", "dataset": momentum().dataset.ref}
    submit(strat, url, form_at(strat, url), **terms)
    assert "From a piece, version 1" in words_on(strat, piece)
    assert ">Compose<" not in browse("viewer").get(piece.get_absolute_url()).text


def test_a_revision_drops_nothing_that_was_typed(browse):
    old, strat = composed(declared_cells=40), browse("strat")
    url, form = form_of(strat, "revise_version", version=old)
    assert (
        "only with a new version"
        in submit(strat, url, form, declared_cells="50", constraints="Few").text
    )
    assert "This field is required" in submit(strat, url, form, dataset="", cost_bps="9").text
    submit(strat, url, form, cost_bps="9")
    assert fresh(old.strategy).current_version.declared_cells == 40 and states(old.strategy)[1]
