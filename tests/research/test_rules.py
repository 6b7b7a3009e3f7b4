"""The rules of hypotheses, designs, reviews and uploads, against raw SQL."""

import pytest

from apps.knowledge.actions.archive import review_item
from apps.org.actions.desks import propose_desk_closure
from apps.org.actions.staffing import set_charters
from apps.org.models import Desk
from apps.research import runner
from apps.research.actions.data import upload_prices
from apps.research.actions.designs import submit_design
from apps.research.actions.hypotheses import record_forecast, shelve_hypothesis
from apps.research.actions.review import replicate
from apps.research.models import Dataset, Registration
from tests.research.test_hypotheses import overspend, started_project
from tests.support import archive
from tests.support.cast import (
    carried,
    draft,
    finding,
    fresh,
    judged,
    objection,
    refused,
    registered,
    turn_back,
    who,
)
from tests.support.jobs import work
from tests.support.sql import racing


def test_a_hypothesis_tests_a_strategy_version_or_none(sql):
    hypothesis = draft()
    for wrong in (hypothesis, Dataset.objects.first(), 10**9):
        with sql.refused("quant", "version_has_allowed_kind"):
            sql.copy(hypothesis, version_id=wrong)
    with sql.as_("quant"):
        sql.copy(hypothesis)


def test_nothing_is_proposed_or_registered_on_a_desk_that_is_not_open(sql):
    design, early, late = registered(), draft(), draft()
    with sql.refused("quant", "research_needs_an_open_desk"):
        sql.copy(late, desk_id=Desk.objects.get(code="FX"))
    with sql.as_("registrar"):
        sql.copy(design, hypothesis_id=early)
    carried(propose_desk_closure, desk="EQUITIES")
    with sql.refused("quant", "research_needs_an_open_desk"):
        sql.copy(late)
    with sql.refused("registrar", "closed_desk_tests_nothing"):
        sql.copy(design, hypothesis_id=late)


def test_a_claim_is_registered_or_given_up_and_never_both(sql):
    design, hypothesis = registered(), draft()
    shelved = shelve_hypothesis(who("quant"), hypothesis=draft(), reason="No data")
    with sql.refused("registrar", "shelved_is_not_registered"):
        sql.copy(design, hypothesis_id=shelved)

    with sql.as_("quant"):
        sql.update(hypothesis, claim="Sharper", shelved_reason="It might fail")
    # Locked by raw SQL, it is still a draft, so neither scope nor lifecycle protects it.
    with sql.as_("registrar"):
        sql.copy(design, hypothesis_id=hypothesis)
    assert fresh(hypothesis).state == "DRAFT"
    with sql.refused("quant", "registered_claim_is_fixed"):
        sql.update(hypothesis, claim="Easier")
    for ending in ("SHELVED", "REVISED", "ABANDONED_BUDGET"):
        with sql.refused("runtime", "registered_claim_is_fixed"):
            sql.update(hypothesis, state=ending)


def test_an_experiment_goes_only_to_an_engine(sql):
    design, hypothesis = registered(), draft()
    with sql.as_("registrar"):
        unsent = sql.copy(design, hypothesis_id=hypothesis)
    for outsider in ("quant", "runtime", "custodian"):
        with sql.refused("runtime", "experiment_goes_to_an_engine"):
            sql.insert("research_experiment", registration_id=unsent, engine_id=who(outsider))
    with sql.as_("runtime"):
        sql.insert("research_experiment", registration_id=unsent, engine_id=who("engine"))


def test_a_critique_is_of_someone_elses_hypothesis_or_finding(sql):
    def critique(target):
        sql.insert("research_critique", target_id=target, assessment="SOUND", text="Fine")

    set_charters(who("board"), person="viewer", charters=["Data Scientist", "Peer Reviewer"])
    own = draft("viewer")
    with sql.refused("viewer", "nobody_reviews_their_own"):
        critique(own)
    with sql.refused("critic", "target_has_allowed_kind"):
        critique(Dataset.objects.first())
    with sql.as_("critic"):
        critique(own)


def test_evidence_quotes_an_item_only_once_it_is_reviewed(sql):
    quote = {
        "finding_id": finding(judged().hypothesis),
        "kind": "SOURCED_CLAIM",
        "polarity": "SUPPORTS",
        "statement": "So",
        "item_id": archive.item(),
        "passage": "Momentum pays",
    }
    with sql.refused("quant", "cited_item_is_reviewed"):
        sql.insert("research_evidence", **quote)
    review_item(who("auditor"), item=archive.stored(), label="reviewed", reason="Read it")
    with sql.as_("quant"):
        sql.insert("research_evidence", **quote)


def test_an_upload_gains_no_file_afterwards(sql):
    sent = {"name": "mine.csv", "content": b"date,close\n2024-03-14,1"}
    upload = upload_prices(who("intel"), desk="EQUITIES", files=[sent])
    file = upload.files.get()
    with sql.refused("intel", "written_with_its_upload"):
        sql.copy(file, name="more.csv")
    with sql.as_("intel"):
        sql.copy(file, upload_id=sql.copy(upload))


def test_no_result_is_slipped_in_by_a_transaction_that_began_before_its_run(sql):
    with sql.refused("engine", "result_is_in_the_runs_report"):
        sql.copy(judged().open_run.results.filter(metric="sharpe").first(), metric="correlation")


def test_no_design_is_locked_in_a_spent_project(sql):
    design, project = registered(), started_project()
    hypothesis = draft(project=project)
    overspend(project)
    assert not submit_design.is_offered(who("quant"), hypothesis)
    with sql.refused("registrar", "spent_project_tests_nothing"):
        sql.copy(design, hypothesis_id=hypothesis)


def test_a_design_racing_the_end_of_its_budget_is_refused(connect, owner):
    design, project, registrar = registered(), started_project(), connect()
    hypothesis = draft(project=project)

    def lock_it():
        with registrar.as_("registrar"):
            registrar.copy(design, hypothesis_id=hypothesis)

    with racing(owner, "runtime", lock_it) as outcome:
        owner("SET LOCAL session_replication_role = replica")
        owner.update(project, status="BUDGET_EXHAUSTED")
    assert outcome[0].diag.constraint_name == "spent_project_tests_nothing"


@pytest.mark.company("trading")
def test_a_versions_hypothesis_takes_no_second_design(sql):
    design = Registration.objects.filter(hypothesis__version__isnull=False, attempt=1).first()
    with sql.refused("registrar", "version_has_one_design"):
        sql.copy(design, spec={**design.spec, "trials": 10**6})


def test_a_merge_names_its_other_parents(sql):
    parent = draft()
    with sql.refused("quant", "merge_names_what_it_merges"):
        sql.copy(parent, parent_id=parent, derivation="MERGE")


def test_a_claim_that_was_given_up_takes_no_forecast(sql):
    shelved = shelve_hypothesis(who("quant"), hypothesis=draft(), reason="No data")
    with refused("WRONG_STATE", "given up"):
        record_forecast(who("critic"), hypothesis=shelved, probability=0.5)
    with sql.refused("critic", "forecast_is_of_a_live_claim"):
        sql.insert("research_forecast", hypothesis_id=shelved, probability=0.5, reason="")


def test_a_design_that_failed_its_own_criterion_earns_no_query(sql):
    design = judged(dataset="edge", fail_criteria=["turnover > 1"])
    with sql.refused("custodian", "sealed_query_is_earned"):
        sql.insert("research_sealedquery", registration_id=design)


def test_the_runtime_cannot_soften_a_verdict_or_skip_an_earned_query(sql):
    refuted = judged(dataset="edge", signal="close < lag(close, 1)").verdict
    softer = {"outcome": "INCONCLUSIVE", "cause": "UNDERPOWERED"}
    earned = registered(dataset="edge")
    runner.step(earned.experiments.get())
    effect = earned.judged_results().get(split="DEV", metric="effect")
    for whose in ({}, {"registration_id": earned, "effect_id": effect}):
        with sql.refused("runtime", "verdict_follows_the_results"):
            sql.copy(refuted, **softer, **whose)


def test_the_runtime_cannot_overrule_a_test_or_demote_on_a_minor_doubt(sql, owner):
    design = judged(dataset="edge")
    doubt = objection(design.hypothesis, "LOOKAHEAD", severity="MINOR")
    replication = replicate(who("valid"), target=design.hypothesis, cost_multiple=2)
    work()
    with sql.refused("runtime", "demotion_follows_an_upheld_objection"):
        demotion = {"outcome": "INCONCLUSIVE", "cause": "OBJECTION_UPHELD", "objection_id": doubt}
        sql.copy(design.verdict, **demotion)
    turn_back(owner, doubt, status="OPEN")
    turn_back(owner, replication, outcome="")
    with sql.refused("runtime", "resolution_follows_the_test"):
        sql.update(doubt, status="RESOLVED_REJECTED")
    for outcome in ("FAILED", "PARTIALLY"):
        with sql.refused("runtime", "outcome_follows_the_run"):
            sql.update(replication, outcome=outcome)
    with sql.refused("critic", "objections_test_can_tell"):
        sql.copy(doubt, type="CONFOUND", upheld_if="effect < 99")
