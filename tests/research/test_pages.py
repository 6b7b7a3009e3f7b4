"""What research's pages say, offer and export."""

import csv
import re
from html import unescape

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.knowledge.actions.archive import review_item
from apps.knowledge.actions.corpora import import_corpus
from apps.org.actions.staffing import set_charters
from apps.research.actions.data import confirm_upload
from apps.research.actions.hypotheses import record_forecast, revise_claim, shelve_hypothesis
from apps.research.models import Dataset, Evidence, Forecast, Hypothesis, PriceUpload
from tests.research.test_findings import band, evidence, observed
from tests.support import archive, markets
from tests.support.cast import draft, finding, fresh, judged, prices, who
from tests.support.forms import forms_in, submit
from tests.support.jobs import work

REVERSAL = "close < lag(close, 1)"


@pytest.fixture
def researcher(browse):
    set_charters(who("board"), person="viewer", charters=["Data Scientist"])
    return browse("viewer")


def link(client, path, label, after=""):
    page = client.get(path).text
    found = re.search(rf'href="([^"]+)"[^>]*>{label}</a>', page[page.index(after) :])
    return found and unescape(found[1])


def send(client, path, **typed):
    return submit(client, path, forms_in(client.get(path).text)[-1], **typed)


def table(client, path):
    return list(csv.DictReader(client.get(path).getvalue().decode().splitlines()))


def test_a_later_designs_verdict_is_on_its_hypothesiss_page(browse):
    hypothesis = judged(dataset="edge", signal=REVERSAL).hypothesis
    verdict = judged(hypothesis, dataset="edge").verdict
    page = unescape(browse("viewer").get(hypothesis.get_absolute_url()).text)
    assert verdict.reason in page and verdict.ref in page and "Design 2" in page


def test_an_effect_just_short_of_its_minimum_is_shown_so(browse):
    effect = judged(dataset="edge").open_run.metrics("DEV")["effect"].value
    near = judged(draft(minimum_effect=round(effect + 0.0002, 4)), dataset="edge").hypothesis
    page = browse("viewer").get(near.get_absolute_url()).text
    shown, minimum = re.search(r">DEV ([\d.]+)</a> \(.*\) against ([\d.]+)", page).groups()
    assert float(shown) < float(minimum) and f"the effect is {shown}" in page


def test_the_graveyard_exports_what_its_filters_show(browse):
    dead = judged(draft(claim="=Reversal"), dataset="edge", signal=REVERSAL).hypothesis
    shelved = shelve_hypothesis(who("quant"), hypothesis=draft(), reason="**No** data")
    rows = "hypothesis,trial_count,verdict\nTheir flop,3,killed\n"
    import_corpus(who("know"), name="Theirs", file={"name": "c.csv", "text": rows})
    client = browse("viewer")
    assert "No data" in (page := client.get("/graveyard/").text) and "**" not in page
    (row,) = table(client, "/graveyard/" + link(client, "/graveyard/?state=REFUTED", "CSV"))
    assert (row["claim"], row["cause"]) == ("'=Reversal", "BELOW_MINIMUM")
    assert float(row["effect"]) == dead.verdict.effect.value
    listed = client.get("/graveyard/?format=json").json()
    assert [each["ref"] for each in listed["records"]] == [shelved.ref, dead.ref]
    assert table(client, "/graveyard/?origin=INHERITED&format=csv")[0]["trial_count"] == "3"
    refused = client.get("/graveyard/?since=soon&format=csv")
    assert refused.status_code == 422 and "Died since: Enter a valid date" in refused.text


def test_each_chart_gives_its_figures(browse):
    hypothesis, client = draft(), browse("viewer")
    record_forecast(who("critic"), hypothesis=hypothesis, probability=0.2)
    design = judged(hypothesis, dataset="edge", signal="close > mean(close, n)", grid="n = 2, 3")
    draft(parent=hypothesis, derivation="ABLATION")

    def data(path, heading):
        return table(client, link(client, path, "Data", heading))

    (effect,) = data("/research/", "The latest effects")
    assert (float(effect["low"]), effect["minimum_effect"]) == (design.verdict.effect.low, "0.5")
    (forecast,) = data("/research/", "Calibration of")
    assert (forecast["outcome"], forecast["brier_score"]) == ("CONFIRMED", "0.64")
    assert [row["hypotheses"] for row in data("/research/", "From claim to")] == [*"21111"]
    own = hypothesis.get_absolute_url()
    assert float(data(own, "Equity on")[-1]["strategy"]) > 1
    assert len(data(own, "Effect on TRAIN, judged")) == len(data(own, "<h2>Family")) == 2
    sealed = design.verdict.effect.run
    assert client.get(f"/research/{sealed.ref}/equity.csv").status_code == 404


def test_a_dead_hypothesis_is_followed_up_from_its_page(researcher, browse):
    dead = judged(dataset="edge", signal=REVERSAL).hypothesis
    assert not link(researcher, draft().get_absolute_url(), "Follow up")
    assert not link(browse("auditor"), dead.get_absolute_url(), "Follow up")
    path = link(researcher, dead.get_absolute_url(), "Follow up")
    send(researcher, path, claim="Slower, then", rationale="Costs")
    child = Hypothesis.objects.get(parent=dead)
    prices("newer", markets.closes(seed=9))
    form = forms_in(researcher.get(f"/do/submit_design/?hypothesis={child.ref}").text)[-1]
    assert child.derivation == "FOLLOW_UP_FROM_FAILURE"
    assert form.controls["dataset"].values == [dead.verdict.registration.dataset.ref]


def test_prices_are_added_from_their_datasets_page(browse):
    dataset, operator = Dataset.objects.get(name="noise"), browse("board")
    file = SimpleUploadedFile("download (3).csv", markets.csv(markets.closes(1510)[1500:]))
    send(operator, link(operator, dataset.get_absolute_url(), "Add prices"), files=file)
    work()
    confirm_upload(who("board"), upload=PriceUpload.objects.get())
    work()
    assert (dataset.latest_version().rows, [*dataset.latest_version().coverage]) == (
        1510,
        ["NOISE"],
    )


def test_an_item_is_cited_from_its_page_once_it_is_reviewed(researcher):
    written, item = finding(judged().hypothesis), archive.item()
    assert not link(researcher, item.get_absolute_url(), "Cite")
    review_item(who("auditor"), item=item, label="reviewed", reason="Read it")
    path = link(researcher, item.get_absolute_url(), "Cite")
    kinds = forms_in(researcher.get(path).text)[-1].controls["kind"].options
    assert kinds == ["SOURCED_CLAIM", "INFERRED_CLAIM", "SPECULATION"]
    quote = {"finding": written.ref, "statement": "So", "passage": "Momentum pays"}
    assert send(researcher, path, **quote).status_code == 422
    send(researcher, path, polarity="CONTRADICTS", **quote)
    assert Evidence.objects.get(item=item).polarity == "CONTRADICTS"


def test_a_quarantined_items_passage_is_shown_nowhere_and_counts_for_nothing(browse, api):
    written = finding(judged(dataset="edge").hypothesis)
    item = archive.item(text="Zanzibar always pays off", label="reviewed")
    quoted = evidence(written, "SOURCED_CLAIM", item=item, passage="Zanzibar always pays")
    auditor, client = browse("auditor"), api("auditor")

    def read():
        pages = [quoted.get_absolute_url(), written.get_absolute_url()]
        pages += [f"/list/evidence/?format={each}" for each in ("csv", "json")]
        texts = [auditor.get(each).getvalue().decode() for each in pages]
        texts += [str(client.record(quoted.ref)), str(list(client.records("evidence")))]
        texts.append("".join(str(client.events(after, 500)) for after in (0, 500, 1000)))
        return ["Zanzibar" in each for each in texts]

    assert all(read()) and band(written) == "MODERATE"
    review_item(who("auditor"), item=item, label="quarantined", reason="Forged")
    assert not any(read()) and band(written) == "WEAK"
    assert "Zanzibar" not in auditor.get("/search/?q=always+pays").text
    assert "its source is now quarantined" in auditor.get(quoted.get_absolute_url()).text


def test_an_observation_is_made_evidence_and_a_node_by_form_and_by_api(researcher, api):
    written, seen = finding(judged().hypothesis), observed()
    claim = {"kind": "SOURCED_CLAIM", "polarity": "SUPPORTS", "statement": "So"}
    send(researcher, f"/do/add_evidence/?finding={written.ref}", observation=seen.ref, **claim)
    api("quant").act("add_evidence", finding=written.ref, observation=seen.ref, **claim)
    assert written.evidence.filter(observation=seen).count() == 2
    send(researcher, f"/do/link_nodes/?source={seen.ref}", kind="CONTRADICTS", target=written.ref)
    api("quant").act("link_nodes", source=written.ref, kind="INSPIRED_BY", target=seen.ref)
    related = api("quant").record(seen.ref)["related"]
    assert related["edge.source"] and related["edge.target"]
    assert written.ref in researcher.get(seen.get_absolute_url()).text


def test_a_forecast_is_typed_and_shown_as_a_percentage_of_the_claim_that_was_read(researcher):
    hypothesis = draft()
    path = f"/do/record_forecast/?hypothesis={hypothesis.ref}"
    form = forms_in(researcher.get(path).text)[-1]
    revise_claim(who("quant"), hypothesis=hypothesis, claim="The opposite")
    assert "The opposite" in submit(researcher, path, form, probability="99.6").text
    send(researcher, path, probability="99.6", reason="**Sure**")
    assert Forecast.objects.get().probability == 0.996
    for each in (fresh(hypothesis), Forecast.objects.get()):
        page = researcher.get(each.get_absolute_url()).text
        assert "99.6%" in page and "100%" not in page and "**" not in page
