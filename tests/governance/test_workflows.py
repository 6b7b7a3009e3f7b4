import pytest

from apps.missions.actions.workflows import (
    define_workflow,
    satisfy_stage,
    skip_stage,
    start_workflow,
)
from apps.missions.models import Participation
from apps.org.actions.objectives import (
    define_agent,
    report_evaluation,
    retire_objective,
    revise_objective,
    set_objective,
)
from tests.support.cast import draft, fresh, refused, task, waiting, who
from tests.support.sql import together

STAGES = [
    "1, Draft, QUANT, hypothesis",
    "1, Second, eng-r, hypothesis",
    "1, Doubt, CRITIC, objection, optional",
    "2, Redraft, QUANT, hypothesis",
]


def started():
    workflow = define_workflow(who("ops"), name="Usual", stages=STAGES)
    start_workflow(who("ops"), work=task(), workflow=workflow)
    return Participation.objects.order_by("id")


def objective():
    set_objective(who("board"), title="Know")
    set_objective(who("board"), department="Quantitative Research", title="Settle")
    return set_objective(who("board"), agent="QUANT", title="Propose", success_criteria=["Sound"])


def test_a_phase_waits_for_the_required_stages_before_it(db, sql):
    first, second, _, last = started()
    assert (first.ref, "satisfy_stage") in waiting("quant")
    satisfy_stage(who("quant"), participation=first, artifact=draft())
    with sql.refused("runtime", "stage_waits_for_earlier_phases"):
        sql.update(last, status="DISPATCHED")
    skip_stage(who("ops"), participation=second, reason="One is enough")
    assert fresh(last).status == "DISPATCHED"
    kinds = first.events.order_by("id").values_list("kind", flat=True)
    assert list(kinds) == ["STAGE_OPENED", "ARTIFACT_EMITTED", "STAGE_CLOSED"]


def test_two_stages_that_end_at_once_open_the_next(db):
    first, second, _, last = started()
    claim = draft()
    together(
        [
            lambda: satisfy_stage(who("quant"), participation=first, artifact=claim),
            lambda: satisfy_stage(who("eng-r"), participation=second, artifact=claim),
        ]
    )
    assert fresh(last).status == "DISPATCHED"


def test_a_stage_has_one_participation_and_takes_only_what_it_expects(db, sql):
    first, *_, last = started()
    other = task()
    with sql.refused("runtime", "one_participation_each"):
        sql.copy(last)
    with sql.refused("quant", "owner_satisfies_as_expected"):
        sql.update(first, status="SATISFIED", artifact_id=other)
    with refused("OUT_OF_SCOPE"):
        satisfy_stage(who("eng-r"), participation=first, artifact=draft())
    with sql.refused("quant", "runtime_reports_the_stages"):
        sql.copy(first.events.get())


@pytest.mark.parametrize("line", ["Draft", "1, Draft, nobody, hypothesis", "1, Draft, QUANT, poem"])
def test_a_bad_stage_is_explained(db, line):
    with refused("INVALID_INPUT"):
        define_workflow(who("ops"), name="Bad", stages=[line])


def test_dispatch_pins_the_definition_and_the_objective(api):
    own = objective()
    define_agent(who("board"), agent="QUANT", instructions="Be brief")
    first = started()[0]
    define_agent(who("board"), agent="QUANT", instructions="Be thorough")
    revise_objective(who("board"), objective=own, title="Propose less")
    first, now = fresh(first), api("quant").me()
    assert first.definition["instructions"] == "Be brief"
    assert first.objective_at_dispatch["title"] == "Propose"
    assert now["definition"]["version"] == first.definition["version"] + 1
    assert now["objective"]["title"] == "Propose less"


def test_objectives_form_a_tree_and_agents_report_against_their_own(db):
    with refused("INVALID_INPUT"):
        set_objective(who("board"), agent="QUANT", title="Orphan")
    own = objective()
    assert own.parent.parent.level == "COMPANY"
    with refused("INVALID_INPUT"):
        retire_objective(who("board"), objective=own.parent)
    terms = {"objective": own, "scores": [0.5], "summary": "Fair"}
    assert report_evaluation(who("quant"), **terms).scores == {"Sound": 0.5}
    with refused("INVALID_VALUE", "own objective"):
        report_evaluation(who("critic"), **terms)


def test_an_objectives_optional_parts_can_be_removed(browse):
    parts = {"statement": "Why", "measure": "Sharpe", "horizon": "A year", "evaluation_days": 7}
    aim, board = set_objective(who("board"), title="Learn", **parts), browse("board")
    sent = {"objective": aim.ref, "title": "Learn more"}
    board.post("/do/revise_objective/", sent)  # This form showed nothing that could be emptied.
    assert (fresh(aim).title, fresh(aim).measure) == ("Learn more", "Sharpe")
    aim = revise_objective(who("board"), objective=aim, title="Learn", horizon=None)
    assert (aim.horizon, aim.measure) == ("", "Sharpe")
    board.post(f"/do/revise_objective/?objective={aim.ref}", {**sent, **dict.fromkeys(parts, "")})
    assert [getattr(fresh(aim), name) for name in parts] == ["", "", "", None]
