import pytest

from apps.knowledge.actions.lessons import remember
from tests.support.archive import imported, item, record
from tests.support.cast import draft, who
from tests.support.credentials import problem

AWKWARD = [
    "-" * 40 + " cocoa",
    "- " * 40 + "cocoa",
    "-!" * 40 + "cocoa",
    '-""' * 40 + " cocoa",
    "a or " * 60,
    "AND OR NOT NEAR *",
    '"',
    "-",
    "' OR 1=1 --",
    "a:*&|!(",
    "\\",
    "%",
    "é😀",
    "x" * 3000,
    "the",
]


def refs(found):
    return [each["ref"] for each in found]


def test_search_ranks_highlights_and_filters(api):
    item(text="Some say that <b>carry</b> pays", item={"tags": ["fx"], "metadata": {"model": "m"}})
    draft(claim="Carry pays")
    search = api("quant").search
    title, body = search("carrying")
    assert (title["ref"], body["ref"], body["trust"]) == ("HYP-0001", "ITM-0001", "untrusted")
    assert "<b>**carry**</b>" in body["snippet"]
    for narrowing in ({"type": "item"}, {"tag": "fx"}, {"model": "m"}, {"source": "forum"}):
        assert refs(search("carry", **narrowing)) == ["ITM-0001"]
    assert refs(search("carry", author="quant")) == refs(search("carry -say")) == ["HYP-0001"]
    with problem(422, "INVALID_INPUT"):
        search("carry", colour="red")


def test_the_page_shows_marks_and_keeps_users_text_as_text(browse):
    item(text="Some say that <b>carry</b> pays")
    draft(claim="<i>Carry</i> pays")
    page = browse("viewer").get("/search/?q=carry").text
    assert "&lt;b&gt;<mark>carry</mark>&lt;/b&gt;" in page
    assert "&lt;i&gt;<mark>Carry</mark>&lt;/i&gt; pays" in page


def test_what_a_reader_may_not_see_takes_no_place_in_the_results(api):
    item(text="A long note that mentions zanzibar once, among many other words")
    for _ in range(3):
        remember(who("quant"), text="zanzibar")
    assert refs(api("quant").search("zanzibar", limit=1)) == ["MEM-0003"]
    assert refs(api("strat").search("zanzibar", limit=1)) == ["ITM-0001"]


def test_only_the_current_version_of_an_item_is_found(api):
    imported(record(text="Carry pays"), record(text="Carry does not pay"))
    assert refs(api("quant").search("carry")) == ["ITM-0002"]


def test_any_input_is_a_valid_query(browse, api):
    item()
    page, agent = browse("viewer"), api("quant")
    for words in AWKWARD:
        for path, name in (("/search/", "q"), ("/prior-art/", "claim")):
            assert page.get(path, {name: words}).status_code == 200
        assert agent.search(words) == agent.prior_art(words) == agent.brief(words)["included"] == []


@pytest.mark.parametrize(
    "path", ["/search/?q=a%00b", "/prior-art/?claim=a%00b", "/search/?q=a&page=²"]
)
def test_a_mangled_address_is_no_server_error(browse, path):
    assert browse("viewer").get(path).status_code < 500


def test_a_filter_finds_a_match_that_ranks_below_many_others(api):
    wanted = draft(by="strat", claim="Something else", rationale="It is a little like zebras.")
    for _ in range(4):
        draft(claim="Zebras")
    assert [each["ref"] for each in api("quant").search("zebras", author="strat", limit=1)] == [
        wanted.ref
    ]


def test_records_that_stress_a_word_come_first_and_the_rest_follow(api):
    filler = " ".join(f"word{n}" for n in range(40))
    imported(record("brief", "Cocoa"), record("insistent", f"Cocoa, cocoa and cocoa. {filler}"))
    titled = draft(claim="Cocoa trends").ref
    search = api("quant").search
    assert refs(search("cocoa")) == [titled, "ITM-0002", "ITM-0001"]
    assert refs(search("cocoa", limit=1, offset=2)) == ["ITM-0001"]
    assert refs(search("cocoa -word7")) == [titled, "ITM-0001"]
