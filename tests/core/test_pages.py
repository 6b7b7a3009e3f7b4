import csv
import io
import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from apps.core.models import Artifact, Event, Refusal
from apps.core.reads import inbox, tables
from apps.core.reads.listings import LISTINGS
from apps.core.templatetags.records import inline
from apps.research.models import Dataset, Hypothesis
from tests.support.cast import draft, judged, proposed_mission, refused, registered
from tests.support.jobs import work

HOSTILE = "<script>alert(1)</script> [x](javascript:alert(1)) <img src=x onerror=alert(1)>"


def queries(client, path):
    with CaptureQueriesContext(connection) as captured:
        assert client.get(path).status_code == 200
    return len(captured)


def test_a_list_filters_sorts_and_exports_the_same_rows(browse):
    for claim, by in [("Beta", "quant"), ("Alpha", "quant"), ("Gamma", "strat")]:
        draft(by, claim=claim)
    client, path = browse("viewer"), "/list/hypothesis/?created_by=quant&sort=claim"
    assert re.findall("Alpha|Beta|Gamma", client.get(path).text) == ["Alpha", "Beta"]
    assert [r["claim"] for r in client.get(f"{path}&format=json").json()["records"]] == [
        "Alpha",
        "Beta",
    ]
    exported = b"".join(client.get(f"{path}&format=csv").streaming_content).decode()
    assert [row["claim"] for row in csv.DictReader(io.StringIO(exported))] == ["Alpha", "Beta"]


def test_an_unreadable_filter_shows_nothing_rather_than_everything(browse):
    draft()
    page = browse("viewer").get("/list/hypothesis/?state=NONSENSE&format=csv")
    assert page.status_code == 422
    assert "HYP-0001" not in page.text


def test_htmx_gets_the_fragment_of_the_same_url(browse):
    draft()
    fragment = browse("viewer").get("/list/hypothesis/", headers={"HX-Request": "true"}).text
    assert "HYP-0001" in fragment
    assert "<html" not in fragment


def test_nothing_yet_and_nothing_matches_read_differently(browse):
    assert "Nothing yet" in browse("viewer").get("/list/hypothesis/").text
    assert "Nothing matches" in browse("viewer").get("/list/hypothesis/?q=x").text


@pytest.mark.parametrize(
    "path", ["/", "/graveyard/", "/research/", "/timeline/", "/audit/", "/board/"]
)
def test_queries_do_not_grow_with_rows(browse, path):
    client = browse("viewer")
    judged()
    few = queries(client, path)
    for _ in range(3):
        judged()
    assert queries(client, path) <= few


@pytest.mark.company("demo")
def test_no_list_makes_a_query_for_each_row(browse, monkeypatch):
    client, paths = browse("auditor"), ["/ledger/", *(each.url for each in LISTINGS.values())]
    whole = {path: queries(client, path) for path in paths}
    monkeypatch.setattr(tables, "PAGE_SIZE", 1)
    assert [path for path in paths if queries(client, path) != whole[path]] == []


def test_a_long_list_is_counted_after_it_is_shown(browse, monkeypatch):
    monkeypatch.setattr(tables, "PAGE_SIZE", 2)
    for _ in range(3):
        draft()
    client = browse("viewer")
    assert 'hx-get="?format=count"' in client.get("/list/hypothesis/").text
    for query in ("format=count", "page=2", "page=99"):
        assert "3 records" in client.get(f"/list/hypothesis/?{query}").text


def test_authors_text_stays_text(browse):
    hypothesis = draft(claim=HOSTILE, rationale=f"**bold** {HOSTILE}")
    event = Event.objects.filter(subject=hypothesis.pk).earliest("seq")
    client = browse("viewer")
    for path in ("/r/HYP-0001/", "/list/hypothesis/", "/search/?q=alert", f"/ledger/{event.seq}/"):
        page = client.get(path).text
        assert re.search(r"alert(</mark>)?\(1\)", page)
        assert not re.search('<script>alert|href="javascript|<img src=x', page)
    assert "<strong>bold</strong>" in client.get("/r/HYP-0001/").text


def test_a_spreadsheet_does_not_run_an_exported_claim(browse):
    draft(claim="=HYPERLINK(1)")
    exported = b"".join(browse("viewer").get("/list/hypothesis/?format=csv").streaming_content)
    assert b",'=HYPERLINK(1)," in exported


def test_a_private_record_is_nowhere_for_others(browse):
    with refused("OUT_OF_SCOPE"):
        draft(by="board")
    refusal, viewer = Refusal.objects.get(), browse("viewer")
    event = Event.objects.get(subject=refusal.pk)
    for path in (f"/r/{refusal.ref}/", f"/r/{refusal.ref}/?format=json", f"/ledger/{event.seq}/"):
        assert viewer.get(path).status_code == 404
        assert browse("board").get(path).status_code == 200
        assert browse("auditor").get(path).status_code == 200
    lists = ["/list/refusal/", "/list/refusal/?format=json", "/ledger/", "/search/?q=refused"]
    for path in [*lists, "/suggestions/?q=refused", "/audit/", f"/r/{refusal.principal.ref}/"]:
        assert refusal.ref not in viewer.get(path).text
        assert refusal.ref in browse("auditor").get(path).text


def test_no_export_holds_a_password_hash(browse):
    client = browse("auditor")
    assert "password" not in client.get("/list/principal/?format=json").text


def test_sealed_bytes_are_served_to_nobody(browse):
    dataset = Dataset.objects.get(name="noise")
    for person in ("board", "auditor"):
        assert browse(person).get(f"/r/{dataset.all_bars.ref}/download/").status_code == 403
    opened = b"".join(browse("viewer").get(f"/r/{dataset.open_bars.ref}/download/"))
    assert opened == Artifact.objects.get(pk=dataset.open_bars_id).read()
    assert opened.splitlines()[-1].split(b",")[1].decode() < dataset.window.sealed_start.isoformat()


def test_a_ref_in_the_search_box_opens_its_record(browse):
    draft()
    assert browse("viewer").get("/search/?q=hyp-1").url == "/r/HYP-0001/"


@pytest.mark.parametrize(
    "path", ["/r/%00/", "/search/?q=%00", "/ledger/" + "9" * 30 + "/", "/do/x/"]
)
def test_odd_addresses_are_client_errors(browse, path):
    assert browse("viewer").get(path).status_code in (400, 404)


def test_inline_styles_are_allowed_only_where_a_chart_draws(browse):
    judged()
    client = browse("viewer")
    plain, drawing = (client.get(p)["Content-Security-Policy"] for p in ("/", "/r/HYP-0001/"))
    assert "unsafe" not in plain
    assert "script-src 'self';" in f"{plain};"
    assert re.findall(r"([\w-]+) [^;]*unsafe", drawing) == ["style-src"]


def test_a_failed_form_keeps_its_input_and_names_the_field(browse):
    page = browse("auditor").post(
        "/do/file_audit_record/", {"target": "HYP-0404", "severity": "MINOR", "finding": "My words"}
    )
    assert page.status_code == 422
    assert "My words" in page.text
    assert "No record that you can see is called “HYP-0404”" in page.text
    assert not Refusal.objects.exists()


def test_posting_a_form_that_was_never_offered_is_a_recorded_refusal(browse):
    assert browse("viewer").get("/do/record_run/").status_code == 403
    assert not Refusal.objects.exists()
    assert browse("viewer").post("/do/record_run/").status_code == 403
    assert Refusal.objects.get().rule == "add_run"


def test_work_that_ends_while_its_page_is_made_does_not_leave_it_stale(browse, monkeypatch):
    registered()
    monkeypatch.setattr(Hypothesis, "progress_mark", lambda _: work() or "")
    heading = browse("viewer").get("/r/HYP-0001/").text.partition("Written by")[0]
    assert f'data-status="{Hypothesis.objects.get().verdict.outcome}"' in heading


def test_a_grid_can_stand_in_a_sentence():
    assert inline({"n": [40.0, 80.0], "side": "long"}) == "n=40/80, side=long"


def test_an_altered_artifact_is_not_downloaded(browse, api, settings, tmp_path):
    storage = {**settings.STORAGES["default"], "OPTIONS": {"location": tmp_path}}
    settings.STORAGES = {**settings.STORAGES, "default": storage}
    artifact = Artifact.objects.get(ref=api("quant").upload("notes.txt", b"As written")["ref"])
    (tmp_path / artifact.path).write_text("As altered")
    page = browse("viewer").get(f"/r/{artifact.ref}/download/")
    assert (page.status_code, "does not match its hash" in page.text) == (403, True)


def test_a_full_inbox_does_not_claim_an_exact_count(browse, monkeypatch):
    monkeypatch.setattr(inbox, "LONGEST", 2)
    for _ in range(3):
        proposed_mission()
    assert ">2+</span>" in browse("board").get("/").text
