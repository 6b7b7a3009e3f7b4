import csv
import html
import os
import re
import signal

import psutil
import pytest
from django.db import transaction

from apps.core.models import Citation, Record
from apps.knowledge import jobs, vocabulary
from apps.knowledge.actions.lessons import record_lesson, remember
from apps.knowledge.meaning import line, store
from apps.knowledge.models import Gist
from apps.knowledge.prior_art import prior_art
from apps.research.actions.hypotheses import revise_claim
from company.client import Client
from tests.company.test_commands import alive
from tests.knowledge.test_corpora import corpus
from tests.knowledge.test_finding import AWKWARD
from tests.support.cast import draft, fresh, registered, who
from tests.support.credentials import token
from tests.support.processes import eventually

# Model-labelled pairs: a claim, and the same idea in other words.
REWORDED = {
    "Momentum pays in equities": "Stocks that have been winners keep rising",
    "Crude oil reverts after a large fall": "WTI bounces once it has sold off sharply",
    "Bitcoin volatility predicts losses": "Turbulent crypto markets precede a drop",
    "Backwardation signals excess returns": "An inverted futures curve is profitable",
    "Currencies drift before central bank meetings": "The dollar moves ahead of the FOMC",
    "Equities rise at the turn of the month": "month end seasonality",
}
# They share no word, even through the glossary.
RAIN, WET = "Heavy rain ruins the harvest", "Do floods destroy farm yields?"


def ask(claim):
    return [each.entity for each in prior_art(who("strat"), claim)]


def helper_process():
    with line.helper(30) as held:
        return held.process


@pytest.mark.parametrize("is_stored", [False, True])
def test_a_reworded_claim_is_found_first_before_and_after_the_worker_comes(model, is_stored):
    claims = {claim: draft(claim=claim, rationale="None") for claim in REWORDED}
    if is_stored:
        jobs.embed_gists()
    assert Gist.objects.filter(vector=None).exists() != is_stored
    for claim, reworded in REWORDED.items():
        assert ask(reworded)[0] == claims[claim]


@pytest.mark.company("demo")
def test_chatty_questions_find_what_the_demo_tried(model, api):
    for question, ref in {
        "Has anyone ever tested whether trend following works on oil?": "HYP-0001",
        "Has anyone already looked into whether buying dips makes money?": "HYP-0004",
    }.items():
        found = api("quant").prior_art(question)
        assert ref in [each["ref"] for each in found[:3] if each["is_close"]], found


def test_the_page_tells_tried_from_near_from_new(model, browse):
    draft(claim="Wheat rises after a drought", rationale="The harvest is smaller.")

    def page(claim):
        return browse("viewer").get("/prior-art/", {"claim": claim}).text

    tried = page("Has anyone checked whether dry weather lifts wheat?")
    assert "close match" in tried
    assert not re.search("Nothing (like|here is)|words only", tried)
    assert re.search("(?s)it may be new.*loose match", page("Do cattle futures rise in winter?"))
    assert "Nothing like it has been tried" in page("Do auditors' resignations signal fraud?")


def test_every_door_gives_one_ranking(model, api, browse):
    for claim in REWORDED:
        draft(claim=claim)
    claim = "Do stocks keep rising?"
    expected = [each.ref for each in ask(claim)]
    typing = {"HX-Request": "true", "HX-Trigger-Name": "statement"}
    assert len(expected) > 1
    assert [each["ref"] for each in api("quant").prior_art(claim)] == expected
    for page in (
        browse("viewer").get("/prior-art/", {"claim": claim}),
        browse("viewer").get("/prior-art/", {"statement": claim}, headers=typing),
    ):
        assert re.findall(r"(HYP-\d+) · ", page.text) == expected


def test_the_page_gives_its_list_as_csv(model, api, browse):
    for claim in ("=S&P stocks keep rising, #1", *REWORDED):
        draft(claim=claim)
    claim, viewer = "Do S&P stocks keep rising?", browse("viewer")
    link = re.search(
        'href="([^"]+)" download>CSV', viewer.get("/prior-art/", {"claim": claim}).text
    )
    rows = list(csv.DictReader(viewer.get(html.unescape(link[1])).getvalue().decode().splitlines()))
    assert rows[0]["label"] == "'=S&P stocks keep rising, #1"
    for row, each in zip(rows, api("quant").prior_art(claim), strict=True):
        assert all(row[key] == str(each[key]) for key in row.keys() - {"label"})
    assert len(viewer.get("/prior-art/?format=csv").getvalue().splitlines()) == 1


def test_a_claim_in_jargon_is_close_to_its_plain_words(no_model):
    hypothesis = draft(claim="The loonie has seasonality", rationale="None")
    (found,) = prior_art(who("strat"), "Canadian dollar seasonality")
    assert (found.entity, found.is_close) == (hypothesis, True)


def test_terms_with_one_meaning_make_no_near_duplicate(no_model):
    registered(draft(claim="Arabica rallies"))
    second = registered(draft(claim="Robusta rallies"), signal="month == 1").hypothesis
    assert fresh(second).screening.duplicate_of is None


@pytest.mark.parametrize("machine", ["model", "no_model"])
def test_a_word_in_passing_is_a_loose_match(db, request, machine):
    request.getfixturevalue(machine)
    about = draft(claim="Momentum pays in equities")
    draft(claim="FX carry trade pays", rationale="Rate gaps persist, as momentum does.")
    first, *others = prior_art(who("strat"), "momentum")
    assert first.entity == about
    assert all(first.overlap > each.overlap for each in others)
    assert first.overlap < 0.9


def test_it_covers_inherited_trials_and_lessons(api):
    record_lesson(who("critic"), source=corpus(), statement="Momentum in crude is eaten by fees")
    found = api("quant").prior_art("Trend following works on WTI")
    assert {(each["kind"], each["corpus"], each["outcome"]) for each in found[:2]} == {
        ("TRIAL", "Old lab", "REJECTED"),
        ("LESSON", "", ""),
    }


def test_it_reads_the_rationale_the_dataset_and_the_formula(no_model):
    hypothesis = draft(rationale=f"{'Pensions rebalance. ' * 20} Zanzibar")
    assert (ask("pensions"), ask("zanzibar"), ask("zscore")) == ([hypothesis], [hypothesis], [])
    registered(hypothesis, signal="zscore(1/close, 20) > 1")
    assert ask("zscore") == ask("close") == ask("noise") == [hypothesis]


def test_a_revised_claim_is_found_by_what_it_says_now(model):
    hypothesis = draft(claim=RAIN, rationale="None")
    jobs.embed_gists()
    assert ask(WET) == [hypothesis]
    revise_claim(who("quant"), hypothesis=hypothesis, claim="Insiders buy before takeovers")
    for _ in ("before the worker comes", "and after"):
        assert (ask(WET), ask("Executives purchase ahead of a bid")) == ([], [hypothesis])
        jobs.embed_gists()


def test_a_claim_that_is_revised_while_it_is_embedded_gets_no_stale_vector(model, monkeypatch):
    hypothesis, text = draft(claim=RAIN), store._text

    def revising(*gist):
        revise_claim(who("quant"), hypothesis=hypothesis, claim="Insiders buy before takeovers")
        return text(*gist)

    monkeypatch.setattr(store, "_text", revising)
    jobs.embed_gists()
    assert Gist.objects.get().vector is None


def test_the_worker_passes_over_a_gist_that_a_writer_holds(model, sql):
    held, _ = draft(), draft()
    with sql.as_("quant"):
        sql("SELECT FROM knowledge_gist WHERE record_id = %s FOR UPDATE", held.pk)
        jobs.embed_gists()
    assert Gist.objects.get(vector=None).pk == held.pk


def test_what_was_rolled_back_is_not_found(model):
    with transaction.atomic():
        hypothesis = draft(claim=RAIN, rationale="None")
        assert ask(WET) == [hypothesis]
        transaction.set_rollback(True)
    assert ask(WET) == []


def test_private_records_are_not_found(model, owner):
    remember(who("strat"), text=RAIN)
    hidden = draft(claim=RAIN)
    owner("UPDATE core_record SET audience_id = created_by_id WHERE id = %s", hidden.pk)
    assert ask(RAIN) == []


def test_without_the_model_page_and_api_say_so_and_writes_go_on(no_model, api, browse):
    first = registered(draft(claim="Gold rallies in January")).hypothesis
    twin = registered(draft(claim="In January, gold rallies"), signal="month == 1").hypothesis
    assert fresh(twin).screening.duplicate_of == first
    jobs.embed_gists()
    assert {each["matched_by"] for each in api("quant").prior_art("gold")} == {"WORDS_ONLY"}
    nothing = api("quant")._send("GET", "prior-art", params={"claim": "cocoa"})
    assert (nothing.json(), nothing.headers["Matched-By"]) == ([], "WORDS_ONLY")
    for claim in ("gold", "cocoa"):
        page = browse("viewer").get("/prior-art/", {"claim": claim}).text
        assert "matched words only" in page
        assert "Nothing like it" not in page


def test_a_long_backlog_is_admitted_and_worked_off(model, browse, monkeypatch):
    monkeypatch.setattr(store, "MOST_UNSTORED", 1)
    monkeypatch.setattr(store, "BATCH", 3)
    old, *_, new = (draft(claim=claim, rationale="None") for claim in (RAIN, *REWORDED))
    assert (ask("rain")[0], ask(REWORDED[new.claim])[0]) == (old, new)
    assert "still indexing" in browse("viewer").get("/prior-art/", {"claim": WET}).text
    while store.embed_a_batch():
        pass
    assert ask(WET)[0] == old
    assert prior_art(who("strat"), WET).matched_by == "MEANING_AND_WORDS"


def test_a_twin_is_found_among_more_holders_of_its_words_than_are_looked_at(no_model, monkeypatch):
    monkeypatch.setattr("apps.knowledge.shared_words.MOST_HOLDERS", 2)
    monkeypatch.setattr("apps.knowledge.shared_words.SAMPLE", 5)
    for claim in ("Momentum pays in gold", "Carry fades in oil", "Value pays after elections") * 3:
        draft(claim=claim)
    twin = draft(claim="Momentum pays in oil after elections")
    assert ask(twin.claim)[0] == twin


def test_screening_cites_what_is_close_in_meaning_and_joins_no_family_for_it(model):
    first = registered(draft(claim="Crude oil reverts after a large fall")).hypothesis
    ask("Warm the helper")
    second = draft(claim="Crude bounces once it has sold off sharply")
    screening = registered(second, signal="weekday == 1").hypothesis.screening
    assert screening.novelty == "RELATED"
    assert [each.pk for each in Citation.of(screening, "prior art", Record)] == [first.pk]


def test_a_design_does_not_wait_for_a_helper_that_hangs(model, monkeypatch):
    monkeypatch.setattr("apps.research.screening.PATIENCE_SECONDS", 0.1)
    hypothesis, helper = draft(claim=RAIN, rationale="None"), helper_process()
    os.kill(helper.pid, signal.SIGSTOP)
    try:
        assert registered(draft()).hypothesis.screening.novelty == "NOVEL"
    finally:
        os.kill(helper.pid, signal.SIGCONT)
    assert ask(WET) == [hypothesis]


def test_the_helper_ends_when_idle_and_starts_again_when_needed(model, monkeypatch):
    hypothesis = draft(claim=RAIN, rationale="None")
    jobs.embed_gists()
    line.rest()
    with monkeypatch.context() as patch:
        patch.setattr(line, "IDLE_SECONDS", 0.1)
        pid = helper_process().pid
    eventually(lambda: not psutil.pid_exists(pid))
    assert ask(WET) == [hypothesis]


def test_a_server_stores_vectors_and_answers_by_meaning_without_loading_numpy(model, command):
    hypothesis = draft(claim=RAIN, rationale="None")
    with command.serving("serve") as server:
        with Client(server.url, token=token("quant")) as client:
            assert [each["ref"] for each in client.prior_art(WET)] == [hypothesis.ref]
        eventually(lambda: Gist.objects.get().vector)
        family = psutil.Process(server.process.pid).children(recursive=True)
        for web in (each for each in family if "company.web" in each.cmdline()):
            assert not any(re.search("numpy|onnx", each.path) for each in web.memory_maps())
    eventually(lambda: alive(family) == [])


def test_migrate_indexes_a_company_that_has_no_gists(no_model, command):
    hypothesis = registered().hypothesis
    before = Gist.objects.values().get()
    Gist.objects.all().delete()
    command.run("migrate")
    assert (Gist.objects.values().get(), ask(hypothesis.claim)) == (before, [hypothesis])


def test_any_text_is_a_valid_claim(db):
    for words in AWKWARD:
        draft(claim=f"Claim {words[:200]}")
    for words in [*AWKWARD, "Has anyone tried?", "o'clock \\' a&b", "word " * 500]:
        assert all(0 < each.overlap <= 1 for each in prior_art(who("strat"), words))


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Buying dips", ["dips"]),
        ("Trend-following CTAs", ["Trend following", "CTAs"]),
        ("TIPS lead, tips do not", ["TIPS"]),
        ("vol of vol", ["vol of vol"]),
    ],
)
def test_the_glossary_is_read_by_whole_terms(text, terms):
    assert list(vocabulary.meanings(text)) == terms
