import os
import subprocess
import sys
import time
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from django.utils import timezone

from apps.research.actions.engines import register_engine, retire_engine
from apps.research.actions.runs import retry_experiment
from apps.research.jobs import recover_stalled_runs
from apps.research.models import Progress
from company.client import Problem
from tests.support import credentials
from tests.support.cast import fresh, refused, registered, waiting, who
from tests.support.jobs import work

EXAMPLE = Path(__file__).parents[2] / "examples" / "engine.py"


@pytest.fixture
def mine(api):
    register_engine(who("board"), name="Mine", username="mine")
    return api("mine")


def effect(value, split="DEV", **more):
    return {"split": split, "metric": "effect", "value": value, "standard_error": 0.5, **more}


def code(client, action, **values):
    with pytest.raises(Problem) as caught:
        client.act(action, **values)
    return caught.value.code


def test_the_example_engine_runs_a_design(mine, served):
    design = registered(
        engine="mine", signal=None, instructions="Above the mean", grid="n = 20, 50"
    )
    environment = {
        "MISSION_CONTROL_URL": served.url,
        "MISSION_CONTROL_TOKEN": credentials.token("mine"),
    }
    subprocess.run([sys.executable, EXAMPLE], env={**os.environ, **environment}, check=True)
    run = design.runs.get()
    assert (design.kind, run.created_by, run.results.count()) == ("EXPLORATORY", who("mine"), 4)
    assert design.verdict.outcome in ("REFUTED", "INCONCLUSIVE")


def test_it_sees_open_bars_only_and_the_custodian_has_the_last_word(mine):
    design = registered(engine="mine")
    work()
    (step,) = mine.me()["inbox"]
    report = {"experiment": step["ref"], "code_version": "1"}
    assert code(mine, "record_run", **report, results=[effect(9)]) == "NOT_CLAIMED"
    claimed = mine.act("claim_experiment", experiment=step["ref"])
    assert code(mine, "claim_experiment", experiment=step["ref"]) == "ALREADY_CLAIMED"
    assert mine.download(claimed["bars"]).count(b"\n") == 901
    assert (
        code(mine, "record_run", **report, results=[effect(9), effect(9, "SEALED")])
        == "INVALID_VALUE"
    )
    for wrong in ([], [effect(9, "TRAIN")], [effect(9, cell={"n": 1})], [effect(9, metric="luck")]):
        assert code(mine, "record_run", **report, results=wrong) == "INVALID_INPUT"
    mine.act("record_run", **report, results=[effect(9)])
    assert code(mine, "claim_experiment", experiment=step["ref"]) == "OUT_OF_SCOPE"
    work()
    assert (design.verdict.outcome, design.verdict.effect.created_by) == (
        "REFUTED",
        who("custodian"),
    )


def test_it_cannot_choose_the_judged_cell_or_run_anothers_experiment(mine, sql):
    design = registered(engine="mine", signal="close > mean(close, n)", grid="n = 2, 3")
    ref = mine.act("claim_experiment", experiment=design.experiments.get().ref)["ref"]
    results = [
        effect(v, split, cell={"n": n})
        for n, split, v in [(2, "TRAIN", 1), (2, "DEV", -1), (3, "TRAIN", 0), (3, "DEV", 9)]
    ]
    run = design.runs.get(
        ref=mine.act("record_run", experiment=ref, code_version="1", results=results)["ref"]
    )
    assert (run.judged_cell, design.verdict.outcome) == ({"n": 2}, "REFUTED")
    other = registered(engine="mine", signal="close > mean(close, n)", grid="n = 2, 3")
    again = {
        "experiment_id": other.experiments.get(),
        "seed": other.seed_root,
        "started_at": timezone.now(),
    }
    with sql.refused("engine", "run_is_the_engines_own"):
        sql.copy(run, **again)
    with sql.refused("mine", "the_judged_cell_is_not_chosen"):
        copied = sql.copy(run, **again, judged_cell={"n": 3})
        for result in run.results.all():
            sql.copy(result, run_id=copied)
    assert (
        code(mine, "claim_experiment", experiment=registered().experiments.get().ref)
        == "OUT_OF_SCOPE"
    )


def test_no_principal_is_both_agent_and_engine(mine, sql):
    for username, group in (("quant", "software:Engine"), ("mine", "charter:Quant Researcher")):
        with sql.refused("runtime", "group_suits_principal"):
            sql.insert(
                "core_membership",
                principal_id=who(username),
                group_id=Group.objects.get(name=group),
            )
    with refused("INVALID_INPUT", "taken"):
        register_engine(who("board"), name="Quant", username="quant")
    with refused("WRONG_KIND", "active engine"):
        registered(engine="quant")
    assert code(mine, "propose_hypothesis") == "OUT_OF_SCOPE"


def test_a_lapsed_claim_returns_to_its_inbox_and_a_retired_engines_work_to_the_operator(mine):
    experiment = registered(engine="mine").experiments.get()
    mine.act("claim_experiment", experiment=experiment.ref)
    assert not mine.me()["inbox"]
    Progress.objects.update(expires_at=timezone.now())
    recover_stalled_runs()
    assert mine.me()["inbox"][0]["ref"] == experiment.ref
    retire_engine(who("board"), engine="mine")
    assert waiting("board") == [(experiment.ref, "retry_experiment")]
    retry_experiment(who("board"), experiment=experiment, engine="engine")
    work()
    assert fresh(experiment).registration.verdict


def test_work_in_progress_is_waited_for_and_polled_whoever_does_it(mine, api, browse):
    quant, viewer = api("quant"), browse("viewer")

    def in_progress(design):
        records = (design.hypothesis, design, design.experiments.first())
        told = {quant.record(each.ref)["in_progress"] for each in records}
        polled = "every 2s" in viewer.get(design.hypothesis.get_absolute_url()).text
        assert told == {polled}
        return polled

    queued, outside = registered(), registered(engine="mine")
    assert in_progress(queued) and not in_progress(outside)
    assert quant.wait(outside.ref, seconds=600)["waits_for"] == "Mine to run it"
    mine.act("claim_experiment", experiment=outside.experiments.get().ref)
    assert in_progress(outside)
    start = time.monotonic()
    assert quant.wait(outside.ref, seconds=0.3)["in_progress"] and time.monotonic() - start >= 0.3
    work()
    assert not in_progress(queued)
