import pytest

from apps.core.actions.people import invite_person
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
from company.client import Problem
from tests.support.cast import draft, finding, fresh, judged, objection, refused, task, waiting, who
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
    with refused("WRONG_STATE", "Retire them first"):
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


def test_a_stage_takes_only_a_record_about_its_own_work(api, sql):
    ours, other = (
        judged().hypothesis,
        judged(draft(claim="Dips recover"), dataset="edge").hypothesis,
    )
    stages = [
        "1, Interpret, QUANT, finding",
        "1, Doubt, CRITIC, objection",
        "1, Next, QUANT, hypothesis",
    ]
    workflow = define_workflow(who("ops"), name="Review", stages=stages)
    start_workflow(who("ops"), work=ours, workflow=workflow)
    assert not start_workflow.is_offered(who("ops"), ours)
    interpret, doubt, follow = Participation.objects.order_by("id")
    right, wrong = finding(ours), finding(other)
    with pytest.raises(Problem, match="about other work"):
        api("quant").act("satisfy_stage", participation=interpret.ref, artifact=wrong.ref)
    for stage, astray in ((doubt, objection(wrong, "COST_UNDERSTATED")), (follow, other)):
        with sql.refused(stage.agent.username, "stage_is_satisfied_for_its_own_work"):
            sql.update(stage, status="SATISFIED", artifact_id=astray)
    child = draft(parent=ours, derivation="SPECIALISATION")
    for stage, fit in (
        (interpret, right),
        (doubt, objection(right, "COST_UNDERSTATED")),
        (follow, child),
    ):
        assert satisfy_stage(stage.agent, participation=stage, artifact=fit).status == "SATISFIED"


def test_a_stage_is_written_in_the_words_that_pages_show(db):
    invite_person(who("board"), name="Ada Byron", username="ada", roles=["viewer"])
    line = "1, Compose, Ada Byron, Strategy version"
    stage = define_workflow(who("ops"), name="Flow", stages=[line]).stages.get()
    assert (stage.owner, stage.expects) == (who("ada"), "strategyversion")
