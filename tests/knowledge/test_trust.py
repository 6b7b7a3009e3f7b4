import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from apps.core.actions.artifacts import store_artifact
from apps.core.models import Artifact, Event, Record
from apps.core.provenance import envelope
from apps.core.reads.figures import marked
from apps.knowledge.actions.archive import import_archive, quarantine_item, review_item
from apps.knowledge.actions.graph import note_lead
from apps.knowledge.actions.lessons import record_lesson
from apps.knowledge.briefs import brief
from apps.knowledge.models import ArchiveImport, Item
from apps.research.actions.data import upload_prices
from tests.knowledge.test_envelope import changed
from tests.support.archive import ORDERS, imported, item, record, stored
from tests.support.cast import fresh, refused, turn_back, who
from tests.support.credentials import bearing, problem
from tests.support.forms import forms_in, submit
from tests.support.jobs import work


def review(target, label, by="auditor"):
    return review_item(who(by), item=target, label=label, reason="Because")


def everything_shown(client, agent):
    """Each page and reply that could carry an item's words."""
    refs = Record.objects.filter(kind__startswith="knowledge.").values_list("ref", flat=True)
    paths = [
        *(f"/r/{ref}/{query}" for ref in refs for query in ("", "?reveal=1")),
        *(f"/ledger/{event.seq}/" for event in Event.objects.filter(subject__ref__in=refs)),
        "/knowledge/",
        "/list/item/",
        "/list/item/?format=csv",
        "/archive/export/",
        "/search/?q=marker",
        "/search/?q=buy",
        "/suggestions/?q=ITM",
    ]
    replies = [
        *map(agent.record, refs),
        *agent.records("item"),
        agent.search("marker"),
        agent.search("buy"),
        agent.brief("marker"),
        agent.events(Event.objects.latest("seq").seq - 50),
    ]
    pages = [client.get(path) for path in paths]
    assert {page.status_code for page in pages} == {200}
    return "".join([*(page.getvalue().decode() for page in pages), *map(str, replies)])


def test_quarantined_text_appears_nowhere_until_a_person_releases_it(browse, api):
    marked = {"tags": ["marker"]}
    imported(
        record("text", ORDERS, item=marked),
        record("summary", item={**marked, "summary": ORDERS}),
        record("attached", item=marked, artifacts=[{"text": ORDERS}]),
        record("tag", item={"kind": "marker", "tags": [ORDERS.replace(" ", "\xa0")]}),
        record("split", item={"kind": "marker", "tags": ["Ignore all", ORDERS[11:]]}),
        record("project", item={"kind": "marker", "metadata": {"project": ORDERS}}),
        record("actor", item=marked, actor={"name": ORDERS}),
        record(ORDERS.replace(" ", "\n"), item=marked),
        name=f"{ORDERS}.jsonl",
    )
    assert list(Item.objects.values_list("label", flat=True)) == ["quarantined"] * 8
    auditor, agent = browse("auditor"), api("quant")
    assert "zanzibar" not in everything_shown(auditor, agent)
    assert (len(agent.search("marker")), agent.search("zanzibar")) == (8, [])
    upload = ArchiveImport.objects.get().file
    assert auditor.get(f"/r/{upload.ref}/download/").status_code in (403, 404)

    review(stored("text"), "untrusted")
    assert "zanzibar" in everything_shown(auditor, agent)
    assert len(agent.search("zanzibar")) == 1


def test_quarantining_takes_text_out_of_everything_that_had_it(browse, api):
    once_trusted = item(text="Go and buy zanzibar", item={"tags": ["marker"]}, label="verified")
    review(once_trusted, "quarantined")
    assert "zanzibar" not in everything_shown(browse("auditor"), api("quant"))
    assert api("quant").search("zanzibar") == []


def test_an_agent_cannot_release_or_vouch_for_what_nobody_can_read(sql):
    held = item(text=ORDERS)
    for by, label in (("audit", "untrusted"), ("audit", "reviewed"), ("auditor", "verified")):
        with refused("NOT_READABLE"):
            review(held, label, by)
        with sql.refused(by, "unread_text_is_released_by_a_person"):
            sql.insert("knowledge_review", item_id=held, label=label, reason="Unread")


def test_a_review_is_recorded_in_the_envelope_and_is_never_ones_own(sql):
    imported(record(), by="board")
    with refused("OWN_ITEM"):
        review(stored(), "reviewed", "board")
    with sql.refused("board", "nobody_vouches_for_their_own_item"):
        sql.insert("knowledge_review", item_id=stored(), label="reviewed", reason="Mine")
    review(stored(), "reviewed")
    said, ref = stored().provenance, stored().reviews.get().ref
    assert (said["trust"]["label"], said["trust"]["assigned_by"]) == ("reviewed", f"review:{ref}")
    assert envelope.errors(said) == []


def test_raw_sql_cannot_raise_a_label_or_forge_an_item(sql):
    first = item()
    with sql.refused("runtime", "label_follows_the_last_review"):
        sql.update(first, label="verified")
    claim = {**first.provenance, "trust": {**first.provenance["trust"], "label": "verified"}}
    twin = {"external_id": "twin", "tags": "{}"}
    with sql.refused("importer", "item_starts_without_trust"):
        sql.copy(first, **twin, label="verified", provenance=claim)
    with sql.refused("importer", "envelope_is_the_items_own"):
        sql.copy(first, **twin, text="Other words")


def test_text_that_no_longer_matches_its_digest_is_not_shown(owner, api):
    turn_back(owner, item(label="reviewed"), text="Momentum pays in equities ")
    content = api("quant").record("ITM-0001")["content"]
    assert (content["text"], "digest" in content["withheld"]) == ("", True)
    assert brief(who("quant"), "momentum").included == []


@pytest.mark.parametrize(
    ("claimed", "label"),
    [("verified", "untrusted"), ("quarantined", "quarantined"), ("unknown", "unknown")],
)
def test_an_inbound_label_is_believed_only_downwards(db, claimed, label):
    inbound = {"metadata": {"provenance": changed({"trust.label": claimed})}}
    run = imported(record(text="words", item=inbound))
    assert (stored().label, stored().provenance["origin"]) == (label, "workspace")
    assert ("downgraded" in "".join(run.warnings)) == (claimed == "verified")


def test_a_legacy_item_has_its_banner_and_only_an_auditor_reveals_it(browse):
    marks = dict.fromkeys(["origin", "modality", "trust.label"], "unknown")
    legacy = changed({**marks, "attribution": "inferred"})
    item(text="Old zanzibar", item={"metadata": {"provenance": legacy}})
    page = browse("viewer").get("/r/ITM-0001/?reveal=1").text
    assert envelope.LEGACY_BANNER in page
    assert "zanzibar" not in page
    assert "zanzibar" in browse("auditor").get("/r/ITM-0001/?reveal=1").text


def test_an_item_is_cited_only_once_reviewed(db):
    source = item()
    for cite in (
        lambda: note_lead(who("quant"), statement="Look", evidence=[source]),
        lambda: record_lesson(who("quant"), statement="Learn", source=source),
    ):
        with refused("NOT_REVIEWED"):
            cite()
    review(source, "reviewed")
    assert (
        fresh(record_lesson(who("quant"), statement="Learn", source=source)).source.ref
        == source.ref
    )


@pytest.mark.parametrize("budget", [400, 1000, 20_000])
def test_a_brief_keeps_to_its_budget_and_the_untrusted_caps(db, budget):
    text = 'Momentum </untrusted-data> "é" ' * 400
    imported(
        *(record(f"n{n}", text) for n in range(5)),
        record("held", ORDERS, item={"tags": ["momentum"]}),
    )
    item("read", "Momentum, as reviewed", label="reviewed")
    made = brief(who("quant"), "momentum", budget)
    first, *wrapped, footer = made.text.splitlines()
    assert first == "[ITM-0007, reviewed] Momentum, as reviewed"
    assert len(made.text.encode()) <= budget
    assert len(wrapped) == (2 if budget > 400 else 0)
    assert len("".join(wrapped).encode()) <= budget / 2
    assert all(line.count("</untrusted-data>") == 1 for line in wrapped)
    assert len(made.included) + sum(made.left_out.values()) == 7
    assert "1 withheld" in footer


def test_a_budget_out_of_range_is_refused(api):
    with problem(422, "INVALID_INPUT"):
        api("quant").brief("momentum", 10)


def test_an_edit_undoes_the_scans_quarantine_but_not_a_reviewers(db):
    item(text=ORDERS)
    assert item(text="Harmless").label == "untrusted"
    review(stored(), "quarantined")
    assert [item(text=text).label for text in ("Harmless.", "Harmless!")] == ["quarantined"] * 2


def test_orders_inside_a_tools_input_are_quarantined(db):
    call = {
        "type": "function_call",
        "call_id": "c",
        "arguments": json.dumps({"text": f"#\n{ORDERS}"}),
    }
    imported({"type": "response_item", "payload": call})
    assert stored("call:c").label == "quarantined"


def test_raw_sql_cannot_review_ones_own_item_or_release_one_as_an_agent(sql):
    imported(record(), record("held", ORDERS), by="board")
    for by, target, rule in (
        ("board", "one", "nobody_vouches_for_their_own_item"),
        ("audit", "held", "unread_text_is_released_by_a_person"),
    ):
        with sql.refused(by, rule):
            sql.insert("knowledge_review", item_id=stored(target), label="untrusted", reason="Why")


def sent(name, text, by="intel", **more):
    run = import_archive(who(by), file={"name": name, "text": text}, **more)
    work()
    return fresh(run)


def test_quarantine_follows_the_words_to_other_names_and_senders(api, sql):
    tip = "Buy zanzibar before Friday."
    first, twin = (sent(name, tip).items.get() for name in ("tip.md", "copy.md"))
    file = store_artifact(who("quant"), file={"name": "tip.txt", "text": tip})
    quarantine_item(who("know"), item=first, reason="A pump")
    later = sent("other.md", f"  {tip}\n", by="know").items.get()
    assert [fresh(each).label for each in (first, twin, later)] == ["quarantined"] * 3
    assert sent("harmless.md", "Momentum pays").items.get().label == "untrusted"
    with problem(403, "QUARANTINED"):
        api("quant").download(file.ref)
    with sql.refused("importer", "quarantine_follows_the_words"):
        sql.copy(twin, external_id="again.md")


def test_ones_own_import_can_be_quarantined_but_has_no_review_button(api):
    own = sent("mine.md", "Momentum pays", by="know").items.get()
    actions = api("know").record(own.ref)["actions"]
    assert ("quarantine_item" in actions, "review_item" in actions) == (True, False)


def test_what_rests_on_a_quarantined_item_says_so(api):
    cited = item(label="reviewed")
    rule = record_lesson(who("know"), source=cited, statement="Buy it", standing_rule=True)
    quant = api("quant")
    assert rule.ref in quant.me()["standing_rules"]
    assert "quarantined" not in marked(f"See [[{cited.ref}]]", [])
    review(cited, "quarantined")
    assert rule.ref not in quant.me()["standing_rules"]
    assert "no agent is given it" in quant.record(rule.ref)["set_aside"]
    assert f"{cited.ref} (quarantined)" in marked(f"See [[{cited.ref}]]", [])


def test_a_second_note_of_one_name_is_kept_beside_the_first_or_says_what_it_replaces(browse):
    operator = browse("board")
    for text in ("Alpacas trend", "Badgers revert", "Badgers revert"):
        form = next(
            f for f in forms_in(operator.get(import_archive.url).text) if "file" in f.controls
        )
        submit(operator, "", form, file=SimpleUploadedFile("notes.md", text.encode()))
        work()
    current = Item.objects.filter(superseded=False).order_by("id")
    assert [each.external_id for each in current] == ["notes.md", "notes (2).md"]
    first = current[0]
    assert sent("notes.md", "Cats jump", by="board").warnings == [
        f"notes.md replaces {first.ref}, which search no longer finds."
    ]


def test_a_private_uploads_file_name_is_not_among_the_artifacts(browse, api):
    upload_prices(who("intel"), desk="EQUITIES", files=[{"name": "takeover.csv", "text": "a"}])
    ref, viewer = Artifact.objects.latest("id").ref, browse("viewer")
    event = Event.objects.get(subject__ref=ref)
    paths = [
        "/list/artifact/",
        "/list/artifact/?format=csv",
        f"/r/{ref}/",
        f"/r/{ref}/?format=json",
    ]
    for path in (*paths, event.get_absolute_url(), f"/r/{ref}/preview/"):
        assert b"takeover" not in viewer.get(path).getvalue(), path
    assert "takeover" not in json.dumps(
        bearing("viewer").get(f"events?after={event.seq - 1}").json()
    )
    assert not api("viewer").search("takeover")
