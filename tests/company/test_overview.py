import re
from html import unescape

import pytest
from django.apps import apps
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils.html import strip_tags

from apps.core.actions.credentials import issue_token, revoke_credential
from apps.core.actions.people import remove_person
from apps.core.database.rules import Lifecycle
from apps.core.database.triggers import every_trigger
from apps.core.kinds import kind_of
from apps.core.models import Refusal
from apps.core.models.base import STATUS_COLUMNS
from apps.core.reads.listings import LISTINGS
from apps.core.writes.actions import ACTIONS
from apps.org.actions.messages import send_message
from apps.org.actions.objectives import define_agent
from apps.org.actions.staffing import pause_agent, resume_agent
from apps.research.models import Hypothesis
from company.pages import navigation, overview, pulse, timeline
from company.pages.stories import EVERYTHING, changed, left
from tests.support.cast import draft, finding, judged, objection, refused, who


def told(username):
    return [unescape(strip_tags(each.sentence)) for each in timeline.news(who(username), 50)[0]]


def test_every_sentence_names_real_columns_statuses_and_actions():
    for label, sentences in EVERYTHING.items():
        fields = apps.get_model(label)._meta.concrete_fields
        statuses = {value for field in fields for value, _ in field.choices or ()}
        assert sentences.keys() <= {
            "",
            *statuses,
            *ACTIONS,
            *map(left, statuses),
            *(changed(field.column) for field in fields),
        }, label
        named = set(re.findall(r"{(\w+)}", " ".join(sentences.values())))
        assert named <= {"actor", "record", *(field.name for field in fields)}, label


# Ends that another record's sentence tells, or that are routine and come by the hundred.
QUIET = {
    "org.meeting": "CLOSED",
    "org.orgchange": "REJECTED SENT_BACK WITHDRAWN",
    "org.checkpoint": "REJECTED USED",
    "missions.claim": "DONE FAILED BLOCKED EXPIRED RELEASED",
    "missions.participation": "SATISFIED",
    "knowledge.archiveimport": "FAILED",
    "research.priceupload": "IMPORTED UNREADABLE DISCARDED",
    "research.finding": "REVIEWED",
    "portfolio.order": "FILLED CANCELLED",
    "audit.daemonreport": "NOTED RESOLVED",
}


def test_whatever_ends_a_record_is_on_the_timeline():
    untold = {}
    for model, trigger in every_trigger():
        if isinstance(trigger, Lifecycle) and trigger.column in STATUS_COLUMNS:
            kind = kind_of(model)
            ends = {state for targets in trigger.moves.values() for state in targets} - {
                *trigger.moves
            }
            untold[kind] = ends - {*EVERYTHING.get(kind, ()), *QUIET.get(kind, "").split()}
    assert {kind: ends for kind, ends in untold.items() if ends} == {}


def test_what_reverses_a_thing_is_told(db):
    board, terms = who("board"), {"agent": "QUANT", "reason": "So"}
    pause_agent(board, **terms)
    resume_agent(board, **terms)
    for instructions in ("Be brief", None):
        define_agent(board, agent="QUANT", instructions=instructions)
    revoke_credential(board, credential=issue_token(board, principal="quant"))
    remove_person(board, person="auditor")
    assert told("viewer")[:6] == [
        "Board removed Auditor",
        "Board revoked the Token of QUANT",
        "The instructions of QUANT changed",
        "The instructions of QUANT changed",
        "QUANT is back at work after its suspension",
        "QUANT was suspended",
    ]


def test_a_verdict_is_told_once_however_often_its_row_changes_afterwards(db):
    hypothesis = judged(dataset="edge").hypothesis
    objection(finding(hypothesis), "LOOKAHEAD")
    assert Hypothesis.objects.get().review == "CHALLENGED"
    assert [line for line in told("viewer") if line.endswith("Prices trend")] == [
        "The sealed prices confirmed Prices trend",
        "The test was locked for Prices trend",
        "QUANT proposed the hypothesis Prices trend",
    ]


def test_the_timeline_tells_only_what_its_reader_may_see(db):
    with refused("OUT_OF_SCOPE"):
        draft(by="board")
    assert told("auditor")[0].startswith("A rule stopped Board")
    assert not any("refused" in line for line in told("viewer"))


def test_older_pages_neither_skip_nor_repeat(browse, monkeypatch):
    monkeypatch.setattr(timeline, "PAGE_SIZE", 2)
    for n in range(5):
        draft(claim=f"Claim {n}")
    client, path, seen = browse("viewer"), "/timeline/?topic=research", []
    while path:
        text = client.get(path).text
        seen += re.findall(r"Claim (\d)", text)
        path = unescape("".join(re.findall(r'class="button" href="([^"]+)"', text)))
    assert seen == list("43210")


def test_an_idle_poll_is_one_query_and_only_a_session_hears_of_a_change(browse):
    client, url = browse("viewer"), pulse.url_for(pulse.head())
    with CaptureQueriesContext(connection) as captured:
        assert client.get(url).status_code == 204
    assert len(captured) == 1
    assert Client().get(f"/pulse/{pulse.head()}/").status_code == 401
    draft()
    assert "moved" in client.get(url)["HX-Trigger"]
    assert Client().get(url).status_code == 401


@pytest.mark.company("demo")
def test_each_tally_equals_its_list(browse):
    client, reader = browse("board"), who("board")
    tallies = [*overview.AT_RISK, *overview.FAILED]
    counted = {tally.url: count for tally, count in overview._counted(reader, tallies)}
    assert len(counted) > 5
    for tally in tallies:
        assert client.get(f"{tally.url}&format=json").json()["count"] == counted.get(tally.url, 0)


def test_there_are_a_dozen_rooms_at_most_and_every_list_is_beneath_one():
    assert len(navigation.ROOMS) <= 12
    assert sum(len(room.listings) for room in navigation.ROOMS) == len(LISTINGS)


def test_a_preview_shows_no_private_record_and_reads_no_message(browse):
    with refused("OUT_OF_SCOPE"):
        draft(by="board")
    assert browse("viewer").get(f"/r/{Refusal.objects.get().ref}/preview/").status_code == 404
    message = send_message(who("quant"), to=["board"], subject="Hello", body="Words")
    assert "Hello" in browse("board").get(f"/r/{message.ref}/preview/").text
    assert not message.receipts.exists()
