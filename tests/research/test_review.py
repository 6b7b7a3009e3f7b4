"""Objections, replications and critiques, through the job queue and against raw SQL."""

import numpy as np

from apps.research.actions.findings import revise_finding
from apps.research.actions.review import raise_objection, replicate, write_critique
from apps.research.engine import worlds
from apps.research.engine.defects import DEFECTS, MARKET_DEFECTS, STRESSES
from apps.research.models import Objection, SealedQuery
from tests.support import markets
from tests.support.cast import (
    draft,
    finding,
    fresh,
    held,
    judged,
    meeting,
    objection,
    prices,
    refused,
    turn_back,
    waiting,
    who,
)
from tests.support.jobs import work
from tests.support.sql import racing


def settled(target, defect, **more):
    raised = objection(target, defect, **more)
    work()
    return fresh(raised)


def replicated(target, **variation):
    replication = replicate(who("valid"), target=target, **variation)
    work()
    return fresh(replication)


def test_there_are_nineteen_types_and_each_is_run_and_settled(db):
    design = judged(dataset="edge")
    assert len(DEFECTS) == 19
    for defect in DEFECTS:
        own = {} if defect in MARKET_DEFECTS else {"upheld_if": "effect < -9", "cost_multiple": 1.5}
        objection(design.hypothesis, defect, severity="MINOR", **own)
    assert fresh(design.hypothesis).review == "CHALLENGED"
    work()
    for each in Objection.objects.all():
        assert (
            each.status.startswith("RESOLVED") and each.resolution_run.registration == each.test
        ), each.type
        assert not each.resolution_run.results.exclude(split="DEV").exists()
    assert Objection.objects.get(type="LOOKAHEAD").status == "RESOLVED_UPHELD"
    assert fresh(design.hypothesis).state == "CONFIRMED"
    assert (
        SealedQuery.objects.count()
        == design.hypothesis.registrations.filter(attempt__gt=0).count()
        == 1
    )
    assert judged(design.hypothesis, dataset="edge").spec["trials"] == 2


def test_a_planted_cost_defect_demotes_and_nothing_promotes(db, sql):
    returns = worlds.with_edge(worlds.noise(np.random.default_rng(3), "normal", 5000), 1.7, 5)
    prices("thin", markets.table(returns))
    design = judged(dataset="thin", otherwise="SHORT")
    first, written = design.verdict, finding(design.hypothesis)
    assert first.outcome == "CONFIRMED"
    assert settled(written, "COST_UNDERSTATED").status == "RESOLVED_UPHELD"
    hypothesis = fresh(design.hypothesis)
    assert (hypothesis.state, hypothesis.verdict.cause) == ("INCONCLUSIVE", "OBJECTION_UPHELD")
    with sql.refused("runtime", "hypothesis_lifecycle"):
        sql.update(hypothesis, state="CONFIRMED", verdict_id=first)
    with sql.refused("runtime", "judged_once"):
        sql.copy(first)


def test_a_stress_is_not_upheld_where_there_was_no_result(db, sql):
    design = judged()
    raised = [objection(design.hypothesis, defect) for defect in STRESSES]
    work()
    assert {fresh(each).status for each in raised} == {"RESOLVED_REJECTED"}
    costs = fresh(raised[0])
    assert costs.resolution_run.metrics("DEV")["degradation"].value > 0.5
    turn_back_to_open = {"status": "OPEN", "resolution": "", "resolution_run_id": None}
    with sql.refused("runtime", "settle_objection"):
        sql.update(costs, **turn_back_to_open)


def test_survivorship_waits_for_the_dead_and_is_then_caught(db):
    everyone = markets.table(worlds.crashes(np.random.default_rng(0), 100, 1500))
    prices("stocks", everyone.dropna(axis="columns"))
    design = judged(dataset="stocks", signal=worlds.BUY_THE_CRASH)
    assert design.verdict.outcome == "CONFIRMED"
    raised = settled(design.hypothesis, "SURVIVORSHIP")
    assert raised.status == "OPEN" and "delisted" in raised.waits_for()
    prices("stocks", everyone)
    work()
    assert (fresh(raised).status, fresh(design.hypothesis).state) == (
        "RESOLVED_UPHELD",
        "INCONCLUSIVE",
    )


def test_a_revision_of_the_data_is_tested_on_the_latest_version(db):
    clean = markets.closes(seed=21)
    noisy = clean * np.random.default_rng(1).lognormal(0, 0.01, len(clean))
    prices("quotes", noisy)
    design = judged(dataset="quotes", signal="close < lag(close, 1)")
    assert "changes nothing" in settled(design.dataset, "DATA_REVISION").resolution
    prices("quotes", clean)
    assert settled(design.dataset, "DATA_REVISION").status == "RESOLVED_UPHELD"


def test_an_objector_brings_a_test_that_can_tell(db):
    hypothesis = judged(dataset="edge").hypothesis
    for test, saying in [
        ({}, "Say what your test must show"),
        ({"upheld_if": "effect < 0.5"}, "Vary something"),
        ({"upheld_if": "effect < 99", "delay": 1}, "design itself shows that"),
        ({"upheld_if": "effect < 0.5", "control": "closer"}, "neither a series"),
    ]:
        with refused("INVALID_INPUT", saying):
            objection(hypothesis, "CONFOUND", **test)
    with refused("INVALID_INPUT", "The runtime builds"):
        objection(hypothesis, "COST_UNDERSTATED", cost_multiple=50)
    with refused("OUT_OF_SCOPE"):
        raise_objection(who("quant"), target=hypothesis, type="CROWDING", statement="No")
    with refused("NOTHING_TO_TEST"):
        objection(judged(signal="close > 0").hypothesis, "CROWDING")
    rival = {"type": "ALTERNATIVE_EXPLANATION", "upheld_if": "effect < 4"}
    assert (
        settled(hypothesis, rival.pop("type"), control="weekday == 1", **rival).status
        == "RESOLVED_REJECTED"
    )
    assert (
        settled(hypothesis, "CONFOUND", control="change(close, 1) > 0.0005", **rival).status
        == "RESOLVED_UPHELD"
    )


def test_an_objection_is_resolved_only_as_its_own_test_came_out(sql):
    design = judged()
    done, waiting_one = (
        settled(design.hypothesis, "CROWDING"),
        objection(design.hypothesis, "COST_UNDERSTATED"),
    )
    with sql.refused("critic", "settle_objection"):
        sql.update(waiting_one, status="RESOLVED_UPHELD")
    for run in (None, done.resolution_run):
        with sql.refused("runtime", "resolution_follows_the_test"):
            sql.update(waiting_one, status="RESOLVED_REJECTED", resolution_run_id=run)
    with sql.refused("runtime", "objection_keeps_its_own_test"):
        sql.update(waiting_one, test_id=design)
    with sql.refused("runtime", "expiry_takes_its_time"):
        sql.update(waiting_one, status="EXPIRED")
    with sql.refused("critic", "objection_can_be_settled"):
        sql.copy(waiting_one, type="CONFOUND", test_id=None)
    with sql.refused("critic", "objection_doubts_a_measured_design"):
        sql.copy(waiting_one, target_id=draft(), test_id=None)
    with sql.refused("runtime", "demotion_follows_an_upheld_objection"):
        sql.copy(
            design.verdict, outcome="INCONCLUSIVE", cause="OBJECTION_UPHELD", objection_id=done
        )
    with sql.refused("runtime", "review_follows_the_record"):
        sql.update(design.hypothesis, review="REVIEWED")


def test_the_database_upholds_no_stress_without_a_confirmation(sql, owner):
    done = settled(judged().hypothesis, "COST_UNDERSTATED")
    turn_back(owner, done, status="OPEN")
    with sql.refused("runtime", "resolution_follows_the_test"):
        sql.update(done, status="RESOLVED_UPHELD")


def test_a_replication_declares_its_variation_and_spends_nothing(db, sql):
    design = judged(dataset="edge", signal="close > mean(close, n)", grid="n = 2, 3")
    prices("twin", markets.closes(seed=31, momentum=0.5))
    with refused("INVALID_INPUT", "Vary something"):
        replicate(who("valid"), target=design.hypothesis, cell=design.open_run.judged_cell)
    prices("opposite", markets.closes(seed=32, momentum=-0.3))
    held, failed = (replicated(design.hypothesis, dataset=name) for name in ("twin", "opposite"))
    assert (held.outcome, held.varied, failed.outcome) == ("REPLICATED", "the data twin", "FAILED")
    assert (held.test.declared_cells, SealedQuery.objects.count()) == (0, 1)
    assert (fresh(design.hypothesis).state, fresh(design.hypothesis).review) == (
        "CONFIRMED",
        "REPLICATED",
    )
    pending = replicate(who("valid"), target=design.hypothesis, delay=3)
    with sql.refused("runtime", "outcome_follows_the_run"):
        sql.update(pending, outcome="REPLICATED", run_id=held.run)
    with sql.refused("valid", "replication_is_registered"):
        sql.copy(pending, test_id=held.test)
    with sql.refused("custodian", "sealed_query_is_earned"):
        sql.insert("research_sealedquery", registration_id=held.test)


def test_a_critique_reviews_a_finding_and_freezes_it(db, sql):
    written = finding(judged().hypothesis)
    assert (written.ref, "write_critique") in waiting("gov")
    revise_finding(who("quant"), finding=written, statement="Sharper", interpretation="Yes")
    with sql.refused("runtime", "review_is_someone_elses"):
        sql.update(written, status="REVIEWED")
    write_critique(who("critic"), target=written, assessment="NEEDS_WORK", text="Thin")
    with refused("WRONG_STATE"):
        revise_finding(who("quant"), finding=written, statement="Softer", interpretation="No")
    write_critique(who("gov"), target=written, assessment="SOUND", text="Fine")
    assert (fresh(written).status, fresh(written.hypothesis).review) == ("REVIEWED", "REVIEWED")
    assert not waiting("gov")
    with refused("OWN_RECORD"):
        write_critique(
            who("critic"),
            target=finding(written.hypothesis, by="critic"),
            assessment="SOUND",
            text="Mine",
        )


def test_an_edit_racing_a_critique_is_refused(connect):
    written, critic, author = finding(judged().hypothesis), connect(), connect()

    def edit():
        with author.as_("quant"):
            author.update(written, statement="Something else")

    with racing(critic, "critic", edit) as outcome:
        critic.insert("research_critique", target_id=written, assessment="SOUND", text="Fine")
    assert outcome[0].diag.constraint_name == "reviewed_finding_is_fixed"


def test_a_meeting_shows_its_participants_objections_with_their_results(sql, browse):
    hypothesis, sitting = judged().hypothesis, meeting(participants=["critic"])
    raised = settled(hypothesis, "COST_UNDERSTATED", meeting=sitting)
    page = browse("viewer").get(sitting.get_absolute_url()).text
    assert all(each in page for each in ("Stress test", raised.resolution_run.ref, "This test"))
    terms = {"status": "OPEN", "test_id": None, "resolution": "", "resolution_run_id": None}
    for by, place in (("auditor", sitting), ("critic", held("DEBATE", hypothesis, by="critic"))):
        with sql.refused(by, "objection_is_raised_at_the_table"):
            sql.copy(raised, meeting_id=place, **terms)
