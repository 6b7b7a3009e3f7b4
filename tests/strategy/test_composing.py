import pytest

from apps.core.writes.actions import ACTIONS
from apps.knowledge.actions.corpora import import_corpus
from apps.research.models import Hypothesis, Result
from apps.strategy.actions.composing import revise_version
from apps.strategy.actions.validating import port_version
from apps.strategy.composition import Piece, compose
from apps.strategy.models import Component
from apps.strategy.queries import origins
from tests.support.cast import desk_proposal, fresh, judged, prices, refused, task, vote, who
from tests.support.jobs import work
from tests.support.trading import (
    BARS,
    MOMENTUM,
    allocated,
    book,
    closes,
    component,
    composed,
    momentum,
    store,
    validated,
)

pytestmark = pytest.mark.company("trading")


def test_each_origin_cites_what_it_must(db, sql):
    refuted = judged(dataset="edge", signal="close < lag(close, 1)").hypothesis
    confirmed = momentum().design.hypothesis
    corpus = import_corpus(
        who("know"), name="C", file={"name": "c.csv", "text": "hypothesis,trial_count\nA,1\n"}
    )
    one, two = component(), component()
    shapes = {
        "INVENTED": [task()],
        "DERIVED_FROM_FAILURE": [refuted],
        "ADAPTED": [corpus.trials.get()],
        "REFINED": [one],
        "COMBINED": [one, two],
    }
    for origin, right in shapes.items():
        assert component(origin=origin, cites=right).origin == origin
        for wrong in [[confirmed], *(cites for cites in shapes.values() if cites != right)]:
            with refused("WRONG_ORIGIN"):
                component(origin=origin, cites=wrong)
    with sql.refused("strat", "origin_has_its_shape"):
        sql.copy(one, assumes="{}")


def test_no_action_makes_a_strategy_of_a_hypothesis_or_result():
    for action in (
        each for each in ACTIONS.values() if each.needs == "strategy.StrategyVersion:add"
    ):
        assert not {Hypothesis, Result} & {
            field.annotation for field in action.input.model_fields.values()
        }


def test_components_join_by_their_kind():
    pieces = [
        Piece("SIGNAL", "close > 1", 2),
        Piece("SIGNAL", "close < n"),
        *(Piece("EXIT", f"day == {n}") for n in (1, 2)),
    ]
    assert compose(pieces) == {
        "signal": "2 * (2 * (close > 1) - 1) + 1 * (2 * (close < n) - 1) > 0",
        "filter": "",
        "entry": "",
        "exit": "(day == 1) or (day == 2)",
        "sizing": "",
    }


def test_the_engine_runs_what_was_composed_and_every_result_names_the_version(db, sql):
    version = momentum()
    assert (version.design.spec["signal"], origins(version)) == (MOMENTUM, {"INVENTED": 1})
    own = Result.objects.filter(run__registration__hypothesis__version=version.pk)
    assert own.count() == own.filter(version=version.pk).count() > 30
    with sql.refused("engine", "result_is_immutable"):
        sql.update(own.first(), version_id=None)
    with sql.refused("strat", "version_is_what_its_components_make"):
        sql.copy(version, state="UNDER_REVIEW")
    with refused("WRONG_STATE", "Revise the version instead"):
        ACTIONS["submit_design"](
            who("strat"), hypothesis=version.design.hypothesis, dataset="trends", signal="close > 1"
        )


def test_a_validated_version_and_its_components_are_frozen(db, sql):
    version = validated(momentum())
    piece = version.pieces.get()
    for actor in ("strat", "runtime"):
        for row, change in [
            (version, {"spec": {}}),
            (version, {"spec_digest": "0" * 64}),
            (piece, {"weight": 2}),
            (piece.component, {"formula": "close"}),
        ]:
            with sql.refused(actor, f"{row._meta.model_name}_is_immutable"):
                sql.update(row, **change)
    with sql.refused("strat", "written_with_its_version"):
        sql.copy(piece, component_id=component())


@pytest.mark.parametrize(
    "change",
    [
        {"symbols": ["S0, S1"]},
        {"cost_bps": 9},
        {"otherwise": "FLAT"},
        {"rebalance_every": 5},
        {"dataset": "trends", "fully_invested": True},
    ],
    ids=str,
)
def test_a_material_change_makes_a_new_version_under_review(db, change):
    old = momentum()
    new = revise_version(who("strat"), version=old, **change)
    assert (new.n, new.supersedes, new.state, fresh(old.strategy).current_version) == (
        2,
        old,
        "UNDER_REVIEW",
        new,
    )
    assert new.lineage.get().act == "MATERIAL_CHANGE" and fresh(old).spec == old.spec


def test_a_cosmetic_change_is_noted_in_place_through_the_form_too(db, browse):
    old = validated(momentum())
    same = revise_version(
        who("strat"), version=old, known_weaknesses="Invented", symbols=old.spec["symbols"][::-1]
    )
    assert (same, same.state, same.lineage.latest("id").act) == (
        old,
        "VALIDATED",
        "COSMETIC_CHANGE",
    )
    form = browse("strat").get(f"/do/revise_version/?version={old.ref}").context["form"]
    sent = {
        name: value for name in form.fields if (value := form[name].value()) not in (None, False)
    }
    assert (
        "changes nothing"
        in browse("strat").post(f"/do/revise_version/?version={old.ref}", sent).text
    )
    new = revise_version(
        who("strat"),
        version=old,
        components=[Component.objects.first(), component("close > 5", "FILTER")],
    )
    assert "What changed since" in browse("viewer").get(new.get_absolute_url()).text


def test_portability_follows_assumptions_and_that_desks_own_run(db, sql):
    def statuses(version):
        return dict(version.portability.values_list("desk__code", "status"))

    version = momentum()
    assert [statuses(version)[desk] for desk in ("EQUITIES", "FX", "MEMECOIN")] == [
        "NATIVE",
        "UNPROVEN",
        "INAPPLICABLE",
    ]
    assert statuses(composed(component("volume > lag(volume, 1)")))["FX"] == "INAPPLICABLE"
    with refused("INVALID_INPUT", "funding rates"):
        composed(component(assumes=["FUNDING_RATES"]))
    on_fx = version.portability.get(desk__code="FX")
    with sql.refused("runtime", "portability_is_shown_on_that_desk"):
        sql.update(on_fx, status="PORTED", evidence_id=version.design.open_run)
    store(closes(2)[:BARS], "pairs", "FX")
    vote("board", desk_proposal())
    port_version(who("strat"), version=version, dataset="pairs")
    work()
    assert (fresh(on_fx).status, fresh(on_fx).evidence.registration.dataset.name) == (
        "PORTED",
        "pairs",
    )
    assert fresh(version).state == "UNDER_REVIEW"


def test_a_weight_goes_with_its_signal(db):
    one, two = component("close > 0"), component("close > mean(close, 20)")
    old = composed(one, two, weights=[1, 2])
    for weights in ({"weights": [2, 1]}, {}):
        with refused("INVALID_INPUT", "changes nothing"):
            revise_version(who("strat"), version=old, components=[two, one], **weights)
    new = revise_version(who("strat"), version=old, components=[two])
    assert new.spec["signal"] == two.formula


def test_what_is_emptied_in_the_form_is_cleared(browse):
    terms = {"grid": "n = 20, 40", "primary": "n = 20", "cost_bps": 90, "constraints": "Few"}
    old = composed(component("close > mean(close, n)"), symbols=["S0, S1"], **terms)
    url, client = f"/do/revise_version/?version={old.ref}", browse("strat")
    form = client.get(url).context["form"]
    sent = {name: value for name in form.fields if (value := form[name].value())}
    assert sent["symbols"] == "S0\nS1"
    client.post(url, {**sent, **dict.fromkeys(terms, ""), "grid": "n = 30, 60"})
    new = fresh(old.strategy).current_version
    assert (new.n, new.spec["primary"], new.constraints) == (2, {}, "")
    assert new.spec["cost_bps"] == old.strategy.desk.plan.cost_bps


def test_an_allocation_records_the_capacity_that_gate_g_saw(db):
    version = momentum()
    thin = closes(2)[:BARS].rename_axis(columns="symbol").stack().to_frame("close")
    prices("pairs", thin.assign(volume=100), "FX")
    vote("board", desk_proposal())
    port_version(who("strat"), version=version, dataset="pairs")
    work()
    allocation = allocated(book("After the port"), version).allocations.get()
    assert allocation.capacity == version.gates.get(gate="G").evaluations.get().value
