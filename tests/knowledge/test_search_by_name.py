import pytest

from tests.support.archive import imported
from tests.support.cast import draft


def test_a_ref_finds_its_record_while_it_is_typed(browse, api):
    hypothesis = draft()
    found = browse("viewer").get("/search/?q=hyp-1", headers={"HX-Request": "true"})
    assert hypothesis.ref in found.text
    assert api("quant").search("HYP-1")[0]["ref"] == hypothesis.ref


@pytest.mark.parametrize("words", ["forum-tip", "forum-tip.md", "forum tip"])
def test_a_file_is_found_without_its_ending(api, words):
    note = imported(b"Nothing of note", name="forum-tip.md").items.get()
    assert note.ref in [hit["ref"] for hit in api("quant").search(words)]
