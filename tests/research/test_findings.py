"""The assertion ladder against raw SQL, and confidence as it is derived."""

import pytest

from apps.knowledge.actions.archive import review_item
from apps.knowledge.actions.graph import link_nodes, note_lead
from apps.research.actions.data import record_observation
from apps.research.actions.findings import add_evidence
from apps.research.actions.review import replicate
from apps.research.belief import confidence as derived
from apps.research.engine.confidence import Doubt, Grounds, confidence
from tests.support import archive, markets
from tests.support.cast import (
    draft,
    finding,
    fresh,
    judged,
    objection,
    prices,
    refused,
    turn_back,
    who,
)
from tests.support.jobs import work

PASSAGE = "Momentum pays"


def evidence(written, kind, by="quant", **more):
    return add_evidence(who(by), finding=written, kind=kind, statement="So", **more)


def band(written):
    return derived(fresh(written))["band"]


@pytest.fixture
def confirmed(db):
    return finding(judged(dataset="edge").hypothesis)


@pytest.mark.parametrize(
    ("grounds", "expected"),
    [
        ({"independent_lines": 0}, "NONE"),
        ({"independent_lines": 1}, "WEAK"),
        ({"replications_held": 0}, "MODERATE"),
        ({}, "STRONG"),
        ({"objections": (Doubt("O", "CRITICAL", "OPEN"),), "independent_lines": 99}, "NONE"),
        ({"objections": (Doubt("O", "MAJOR", "OPEN"),)}, "WEAK"),
        ({"objections": (Doubt("O", "MINOR", "OPEN"),)}, "MODERATE"),
        ({"objections": (Doubt("O", "CRITICAL", "EXPIRED"),)}, "WEAK"),
        ({"objections": (Doubt("O", "CRITICAL", "RESOLVED_UPHELD"),)}, "STRONG"),
        ({"objections": (Doubt("O", "CRITICAL", "RESOLVED_REJECTED"),)}, "STRONG"),
        ({"demoted": True, "exploratory": True}, "NONE"),
        ({"exploratory": True}, "WEAK"),
        ({"inconclusive": True}, "WEAK"),
        ({"interval_wider_than_effect": True}, "MODERATE"),
        ({"sealed_queries": 2}, "MODERATE"),
        ({"sealed_queries": 2, "independent_lines": 1}, "WEAK"),
    ],
    ids=str,
)
def test_the_confidence_rule(grounds, expected):
    strong = {"independent_lines": 2, "replications_held": 1, "sealed_queries": 1}
    assert confidence(Grounds(**{**strong, **grounds})).band == expected


def test_confidence_rises_and_falls_with_the_record_and_has_no_column(confirmed, sql, api):
    columns = "SELECT count(*) FROM pg_attribute WHERE attrelid = 'research_finding'::regclass "
    columns += "AND attname ~ 'confid'"
    assert sql.one(columns) == 0
    assert band(confirmed) == "WEAK"
    item = archive.item(label="reviewed")
    evidence(confirmed, "SOURCED_CLAIM", item=item, passage=PASSAGE + " in equities")
    assert band(confirmed) == "MODERATE"
    replicate(who("valid"), target=confirmed, cost_multiple=2)
    work()
    assert band(confirmed) == "STRONG"
    doubt = objection(confirmed, "DATA_REVISION", severity="CRITICAL")
    read = api("viewer").record(confirmed.ref)["confidence"]
    assert (read["band"], read["cap_reason"]) == ("NONE", f"{doubt.ref} is open, and critical.")
    work()
    assert band(confirmed) == "STRONG"
    review_item(who("auditor"), item=item, label="quarantined", reason="Forged")
    assert band(confirmed) == "WEAK"


def test_a_demotion_takes_confidence_away_and_rescores_forecasts(confirmed, browse):
    objection(confirmed, "LOOKAHEAD")
    work()
    assert band(confirmed) == "NONE"
    assert "demoted since it was written" in browse("viewer").get(confirmed.get_absolute_url()).text
    assert derived(finding(fresh(confirmed.hypothesis)))["band"] == "WEAK"


def test_talk_and_repetition_add_no_line(confirmed):
    own = confirmed.evidence.get()
    evidence(confirmed, "SPECULATION")
    evidence(confirmed, "INFERRED_CLAIM", parents=[own])
    same_prices = judged(
        draft(claim="Other"), dataset="edge", signal="close < mean(close, 2)"
    ).hypothesis
    for source in (
        note_lead(who("quant"), statement="Trust me"),
        draft(claim="Untested"),
        same_prices,
    ):
        link_nodes(who("quant"), source=source, kind="SUPPORTS", target=confirmed)
    found = derived(confirmed)
    assert (found["band"], found["supports"], len(found["discounted"])) == ("WEAK", 4, 3)


def test_a_lead_counts_only_for_what_it_rests_on(confirmed):
    guess = evidence(confirmed, "SPECULATION")
    own = confirmed.registration.verdict.effect
    for cited in (guess, draft(claim="Untested"), confirmed, own):
        lead = note_lead(who("quant"), statement="See this", evidence=[cited])
        link_nodes(who("quant"), source=lead, kind="SUPPORTS", target=confirmed)
    assert derived(confirmed)["independent"] == 1
    source = archive.item(label="reviewed")
    for _ in range(2):
        lead = note_lead(who("quant"), statement="Others saw it", evidence=[source])
        link_nodes(who("quant"), source=lead, kind="SUPPORTS", target=confirmed)
    assert derived(confirmed)["independent"] == 2


def test_a_dossier_leaves_speculation_out(confirmed, browse):
    guess = evidence(confirmed, "SPECULATION")
    dossier = b"".join(browse("auditor").get(f"/audit/dossier/{confirmed.ref}/")).decode()
    assert confirmed.ref in dossier
    assert guess.ref not in dossier


def test_an_objection_upheld_against_data_goes_on_capping_its_other_designs(confirmed, owner):
    other = judged(draft(claim="Other"), dataset="edge", signal="close < mean(close, 2)")
    doubt = objection(other.dataset, "DATA_REVISION", severity="CRITICAL")
    assert doubt.registration == other
    work()
    turn_back(
        owner, doubt, status="RESOLVED_UPHELD", resolution="So", resolution_run_id=other.open_run
    )
    assert derived(confirmed)["cap_reason"] == f"{doubt.ref} was upheld against its data."


def test_a_replication_on_correlated_prices_counts_once(confirmed):
    closes = markets.closes(seed=2, momentum=0.5)
    prices("cousin", closes * markets.closes(seed=40) ** 0.25)
    prices("stranger", markets.closes(seed=41, momentum=0.5))
    replicate(who("valid"), target=confirmed, dataset="cousin")
    work()
    assert "their returns correlate" in derived(confirmed)["discounted"][0]["because"]
    assert band(confirmed) == "WEAK"
    replicate(who("valid"), target=confirmed, dataset="stranger")
    work()
    assert band(confirmed) == "STRONG"


def test_only_software_observes_and_nothing_is_promoted(confirmed, sql):
    fact, guess = confirmed.evidence.get(), evidence(confirmed, "SPECULATION")
    assert (fact.created_by, fact.artifact) == (who("custodian"), confirmed.verdict.effect.artifact)
    with refused("OUT_OF_SCOPE", "An observed fact"):
        evidence(confirmed, "OBSERVED_FACT")
    with refused("INVALID_VALUE", "evidence for nothing"):
        evidence(confirmed, "HYPOTHESIS")
    for actor, row in (("quant", fact), ("engine", guess)):
        with sql.refused(actor, "only_software_observes"):
            sql.copy(row)
    with sql.refused("quant", "evidence_is_immutable"):
        sql.update(guess, kind="INFERRED_CLAIM")
    with sql.refused("quant", "inference_has_a_parent"):
        sql.copy(guess, kind="INFERRED_CLAIM")
    with refused("NO_PARENT_EVIDENCE"):
        evidence(confirmed, "INFERRED_CLAIM", parents=[fact, guess])
    with sql.refused("quant", "finding_follows_a_verdict"):
        sql.copy(confirmed, registration_id=replicate(who("valid"), target=confirmed, delay=1).test)


def test_a_sourced_claim_quotes_a_reviewed_item_verbatim(confirmed, sql):
    item = archive.item()
    with refused("NOT_REVIEWED"):
        evidence(confirmed, "SOURCED_CLAIM", item=item, passage=PASSAGE)
    review_item(who("auditor"), item=item, label="reviewed", reason="Read it")
    quoted = evidence(confirmed, "SOURCED_CLAIM", item=item, passage=PASSAGE)
    for passage in ("Momentum always pays", "momentum pays", "Momentum%equities"):
        with sql.refused("quant", "passage_is_verbatim"):
            sql.copy(quoted, passage=passage)
    for short in ({"passage": "M"}, {"item_id": None}):
        with sql.refused("quant", "sourced_claim_quotes_its_source"):
            sql.copy(quoted, **short)


def test_a_typed_figure_is_marked_and_kept_out_of_the_title(confirmed, browse):
    effect = confirmed.verdict.effect
    honest = finding(confirmed.hypothesis, statement=f"The effect is {effect.value:.2f}")
    boast = finding(
        confirmed.hypothesis, statement="Its Sharpe is 77.7", interpretation=f"[[{effect.ref}]]"
    )
    assert (honest.unsourced, boast.unsourced) == ([], ["77.7"])
    for url in (boast.get_absolute_url(), "/research/", "/list/finding/", "/search/?q=Sharpe", "/"):
        page = browse("viewer").get(url).text
        assert page.count("77.7") == page.count('<mark class="unsourced">77.7'), url


def observed(subject="VIX", value=20.5):
    fact = {"desk": "EQUITIES", "source": "Wire", "as_of": "2024-01-02T00:00:00Z"}
    return record_observation(who("intel"), subject=subject, value=value, **fact)


def test_others_observations_are_one_line_of_evidence_until_revised(sql, browse):
    written, seen = finding(judged().hypothesis), [observed(), observed("Rates")]
    cited = [evidence(written, "SOURCED_CLAIM", observation=each) for each in seen]
    assert (derived(written)["supports"], derived(written)["independent"]) == (3, 2)
    assert "20.5" in browse("viewer").get(written.get_absolute_url()).text
    with sql.refused("intel", "observation_is_someone_elses"):
        sql.copy(cited[0])
    theirs = finding(written.hypothesis, by="intel")
    with sql.refused("quant", "observation_is_someone_elses"):
        sql.copy(cited[0], finding_id=theirs)
    with sql.refused("quant", "sourced_claim_quotes_its_source"):
        sql.copy(cited[0], kind="SPECULATION")
    for each in seen:
        observed(each.subject, 1)
    assert derived(written)["independent"] == 1


def test_an_observation_is_a_node(api):
    seen, hypothesis = observed(), draft()
    link_nodes(who("quant"), source=hypothesis, kind="INSPIRED_BY", target=seen)
    record = api("quant").record(seen.ref)
    assert record["node"]["kind"] == "OBSERVATION" and record["related"]["edge.target"]
