import hashlib
import subprocess
import sys

import pytest

from apps.core.models import Event, Refusal
from apps.research.models import Dataset
from tests.support import markets
from tests.support.cast import desk_proposal, draft, judged, refused, vote
from tests.support.credentials import problem
from tests.support.jobs import work


def test_me_says_who_i_am_and_what_i_may_do(api):
    me = api("quant").me()
    assert (me["name"], me["kind"], len(me["charters"])) == ("QUANT", "AGENT", 7)
    assert {"propose_hypothesis", "submit_design"} <= {*me["may_write"]}
    assert "hypothesis" in me["may_read"]
    assert me["inbox"] == []


def test_the_inbox_holds_steps_and_outcomes_until_they_are_dealt_with(api):
    quant, cio = api("quant"), api("cio")
    hypothesis = draft()
    assert [(s["ref"], s["action"]) for s in quant.me()["inbox"]] == [("HYP-0001", "submit_design")]
    verdict = judged(hypothesis).verdict
    vote("board", desk_proposal(), "AGAINST")
    assert [step["title"] for step in cio.me()["inbox"]] == ["Rejected: Open the FX desk"]

    (step,) = api("quant").me()["inbox"]
    assert quant.record(step["ref"])["about"] == verdict.ref
    with problem(422, "INVALID_INPUT"):
        cio.act("acknowledge", notice=step["ref"])
    quant.act(step["action"], notice=step["ref"])
    assert quant.me()["inbox"] == []


def test_a_record_leads_to_its_relations_and_its_actions(api):
    draft()
    assert "submit_design" in api("quant").record("hyp-1")["actions"]
    assert "submit_design" not in api("strat").record("hyp-1")["actions"]
    judged(draft())
    assert api("strat").record("HYP-0002")["related"]["registration.hypothesis"] == ["REG-0001"]


@pytest.mark.parametrize("sort", ["", "ref", "low", "-low", "split,-value", "-metric"])
def test_cursors_walk_any_order_once(api, sort):
    judged(dataset="edge")
    quant = api("quant")
    whole = quant.page("result", sort=sort)["records"]
    assert len(whole) == 33
    assert list(quant.records("result", sort=sort, limit=2)) == whole


def test_new_rows_do_not_disturb_a_cursor(api):
    quant = api("quant")
    for _ in range(3):
        draft()
    first = quant.page("hypothesis", limit=2, desk="equities")
    draft()
    rest = quant.page("hypothesis", cursor=first["next_cursor"])
    assert ([r["ref"] for r in rest["records"]], rest["next_cursor"]) == (["HYP-0001"], None)


def test_the_feed_continues_from_a_seq(api):
    quant, head = api("quant"), Event.objects.latest("seq").seq
    assert quant.events(head) == {"events": [], "next_after": head}
    draft(claim="Fresh")
    feed = quant.events(head, limit=1)
    (event,) = feed["events"]
    assert (event["subject"], event["row"]["claim"], feed["next_after"]) == (
        "HYP-0001",
        "Fresh",
        head + 1,
    )


def test_a_private_record_is_in_no_read(api):
    with refused("OUT_OF_SCOPE"):
        draft(by="risk")
    ref, head = Refusal.objects.get().ref, Event.objects.latest("seq").seq
    for username, sees in [("quant", False), ("risk", True), ("audit", True)]:
        caller = api(username)
        reads = [caller.page("refusal"), caller.search("refused"), caller.events(head - 1)]
        reads.append(caller.record(api("risk").me()["ref"]))
        assert [ref in str(read) for read in reads] == [sees] * 4
    with problem(404, "NOT_FOUND"):
        api("quant").record(ref)


@pytest.mark.parametrize("signed", [False, True])
def test_artifacts_go_up_and_come_down_unless_sealed(api, signed):
    quant, content = api("quant", signed), bytes(range(256))
    stored = quant.upload('notes "1".bin', content)
    assert stored["hash"] == hashlib.sha256(content).hexdigest()
    assert api("risk").download(stored["ref"]) == content
    assert quant.upload("again", content)["ref"] == stored["ref"]
    with problem(403, "SEALED"):
        api("audit").download(Dataset.objects.first().all_bars.ref)


def test_intelligence_imports_prices(api):
    intel, text = api("intel"), markets.csv(markets.closes(seed=11)).decode()
    sent = intel.act("upload_prices", desk="FX", files=[{"name": "euro.csv", "text": text}])
    work()
    assert intel.record(intel.wait(sent["ref"])["dataset"])["rows"] == 1500


def test_the_client_imports_without_django():
    check = "import company.client, company.agent.tools, sys; print('django' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", check], text=True) == "False\n"
