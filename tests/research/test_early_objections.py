"""An objection that is raised before a verdict waits for it, and is then tested."""

import pytest
from django.db import connection

from apps.research import runner
from apps.research.actions.hypotheses import shelve_hypothesis
from apps.research.jobs import take_up_early_objections
from apps.research.models import Dataset, Objection
from tests.support import trading
from tests.support.cast import draft, fresh, judged, objection, refused, registered, who
from tests.support.forms import forms_in, submit
from tests.support.jobs import work
from tests.support.sql import racing

SAME = {"control": "change(close, 1) > 0", "upheld_if": "effect < 0.5"}


def test_one_raised_on_a_drafts_page_demotes_its_confirmation(browse):
    hypothesis, auditor = draft(), browse("auditor")
    path = f"/do/raise_objection/?target={hypothesis.ref}"
    assert path in auditor.get(hypothesis.get_absolute_url()).text
    form = forms_in(auditor.get(path).text)[-1]
    submit(auditor, path, form, type="CONFOUND", statement="**Known**", since="2013-01-01", **SAME)
    doubt = Objection.objects.get()
    assert "Objections before a verdict" in auditor.get(hypothesis.get_absolute_url()).text
    page = auditor.get(doubt.get_absolute_url()).text
    assert f"a measured verdict on {hypothesis.ref}" in page and "change(close, 1)" in page
    design = judged(hypothesis, dataset="edge")
    assert (fresh(doubt).status, fresh(doubt).registration) == ("RESOLVED_UPHELD", design)
    assert (fresh(hypothesis).state, fresh(hypothesis).review) == ("INCONCLUSIVE", "CHALLENGED")


def test_a_design_under_way_and_untried_data_can_be_doubted(api):
    design = registered(dataset="edge")
    terms = {"type": "LOOKAHEAD", "severity": "MINOR", "statement": "Too quick"}
    for target in (design.hypothesis, design.dataset):
        api("critic").act("raise_objection", target=target.ref, **terms)
    with refused("ALREADY_EXISTS", "waiting"):
        objection(design.hypothesis, "LOOKAHEAD")
    work()
    assert [each.status for each in Objection.objects.order_by("id")] == ["RESOLVED_UPHELD", "OPEN"]
    take_up_early_objections()
    work()
    assert {each.status for each in design.objections.all()} == {"RESOLVED_UPHELD"}
    assert design.objections.count() == 2


@pytest.mark.company("trading")
def test_one_against_an_untested_version_is_settled_on_that_versions_design(db):
    version = trading.composed()
    doubt = objection(version, "DATA_REVISION", severity="CRITICAL")
    design = trading.tested(version).design
    assert (fresh(doubt).registration, fresh(doubt).status) == (design, "RESOLVED_REJECTED")


@pytest.mark.parametrize(
    ("test", "status", "said"),
    [
        ({"upheld_if": "effect < 99", "delay": 1}, "RESOLVED_REJECTED", "no test could tell"),
        ({"upheld_if": "effect < 0.5", "cell": "n = 3"}, "OPEN", "no parameter “n”"),
        ({"upheld_if": "effect < 0.5", "engine": "quant"}, "OPEN", "an active engine"),
    ],
)
def test_a_test_that_cannot_tell_leaves_the_verdict_alone(db, test, status, said):
    hypothesis = draft()
    doubt = objection(hypothesis, "CONFOUND", **test)
    judged(hypothesis, dataset="edge")
    assert (fresh(doubt).status, fresh(hypothesis).state) == (status, "CONFIRMED")
    assert said in fresh(doubt).resolution


def test_its_test_is_checked_as_far_as_it_can_be(db):
    for test, saying in [({}, "Vary something"), ({"control": "month = 1"}, "At character 7")]:
        with refused("INVALID_INPUT", saying):
            objection(draft(), "CONFOUND", upheld_if="effect < 0.5", **test)


def test_it_needs_a_verdict_to_come_and_keeps_the_design_that_it_gets(sql):
    doubt, other = objection(draft(), "CROWDING"), judged()
    shelved = shelve_hypothesis(who("quant"), hypothesis=draft(), reason="No data")
    for target in (shelved, other.hypothesis, other.verdict):
        with sql.refused("critic", "early_objection_awaits_a_verdict"):
            sql.copy(doubt, target_id=target)
    given_up = objection(draft(), "CROWDING")
    shelve_hypothesis(who("quant"), hypothesis=given_up.target, reason="No")
    assert "nothing measured" in given_up.waits_for()
    with sql.refused("critic", "one_early_doubt_at_a_time"):
        sql.copy(doubt)
    with sql.refused("runtime", "objection_doubts_a_measured_design"):
        sql.update(doubt, registration_id=other)
    on_data = objection(Dataset.objects.get(name="noise"), "CROWDING")
    with sql.refused("runtime", "objection_doubts_a_measured_design"):
        sql.update(on_data, registration_id=None)


def test_a_verdict_finds_an_objection_that_races_it(connect):
    design, critic = registered(), connect()
    like = objection(draft(), "CROWDING")

    def run():
        try:
            runner.step(design.experiments.get())
        finally:
            connection.close()

    with racing(critic, "critic", run) as outcome:
        raced = critic.copy(like, target_id=design.hypothesis)
    work()
    assert (outcome, Objection.objects.get(pk=raced).registration) == ([None], design)
