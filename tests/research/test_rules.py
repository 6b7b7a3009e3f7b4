"""The rules of hypotheses, designs, reviews and uploads, against raw SQL."""

from apps.knowledge.actions.archive import review_item
from apps.org.actions.desks import propose_desk_closure
from apps.org.actions.staffing import set_charters
from apps.org.models import Desk
from apps.research.actions.data import upload_prices
from apps.research.actions.hypotheses import shelve_hypothesis
from apps.research.models import Dataset
from tests.support import archive
from tests.support.cast import carried, draft, finding, fresh, judged, registered, who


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
