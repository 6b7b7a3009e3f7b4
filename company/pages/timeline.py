"""The ledger as news."""

import json
from string import Formatter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import BooleanField
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html

from apps.core.models import Event, Principal, Record
from apps.core.reads import cells, history
from company.pages import pulse
from company.pages.stories import EVERYTHING, NEW, TOPICS, Sentences, changed

PAGE_SIZE, EVENTS_A_STORY, WINDOWS = 50, 6, 8
# With `kind = wanted`, PostgreSQL may walk the whole ledger backwards for a kind that is rare.
WINDOW = """SELECT seq FROM unnest(%(kinds)s::text[]) wanted, LATERAL (
        SELECT seq FROM core_event
        WHERE kind = ANY(ARRAY[wanted]) AND seq > %(after)s AND seq <= %(upto)s
        ORDER BY kind DESC, seq DESC LIMIT %(size)s) latest
    ORDER BY seq DESC LIMIT %(size)s"""
# An event is news if its kind is always told, if its action has a sentence, or if it brings its row
# to a status that has one. Every update repeats the status, so it is compared with the row's previous
# event. `seq + 0` has PostgreSQL find that by subject, not by walking the whole ledger backwards.
IS_NEWS = """core_event.kind = ANY(%s)
    OR core_event.kind || ' ' || core_event.action
        || CASE WHEN core_event.kind LIKE '%%.update' THEN ' update' ELSE '' END = ANY(%s)
    OR core_event.kind || ' ' || mc_status(core_event.payload) = ANY(%s)
        AND mc_status(core_event.payload) IS DISTINCT FROM (
            SELECT mc_status(earlier.payload) FROM core_event earlier
            WHERE earlier.subject_id = core_event.subject_id AND earlier.seq < core_event.seq
                AND left(earlier.kind, -6) = left(core_event.kind, -6)
            ORDER BY earlier.seq + 0 DESC LIMIT 1)"""


class Story(NamedTuple):
    event: Any
    sentence: str
    # The status to colour it by, if reaching one is the news.
    status: str


def news(
    reader: Principal,
    most: int,
    sentences: Sentences = EVERYTHING,
    after: int = 0,
    upto: int = 2**62,
) -> tuple[list[Story], int]:
    """The latest stories, and the seq below which there may be more, or 0. Most events are no
    news, so it looks through a few windows of them and no further."""
    kinds = {
        f"{label}.{op}": told for label, told in sentences.items() for op in ("insert", "update")
    }
    always = [f"{label}.insert" for label, told in sentences.items() if NEW in told]
    keys = [f"{kind} {key}" for kind, told in kinds.items() for key in told if key != NEW]
    told = Event.visible_to(reader).filter(RawSQL(IS_NEWS, [always, keys, keys], BooleanField()))
    told = told.exclude(action=Event.MIGRATE)
    found: list[Event] = []
    size = most * EVENTS_A_STORY
    for _ in range(WINDOWS):
        with connection.cursor() as cursor:
            asked: Any = {"kinds": list(kinds), "after": after, "upto": upto, "size": size}
            window = [seq for (seq,) in cursor.execute(WINDOW, asked)]
        found += history.newest_first(told.filter(seq__in=window))[: most + 1 - len(found)]
        if len(found) > most:
            return _tell(reader, found[:most]), found[most - 1].seq
        if len(window) < size:
            return _tell(reader, found), 0
        upto = window[-1] - 1
    return _tell(reader, found), upto + 1


def _tell(reader: Principal, events: Any) -> list[Story]:
    told = [(event, *_sentence(event)) for event in events]
    drafts = [(event, _row(event, sentence), sentence, status) for event, sentence, status in told]
    named = {row.get(f"{name}_id") for _, row, sentence, _ in drafts for name in _names(sentence)}
    records = Record.visible_to(reader).in_bulk(named - {None})

    def shown(name: str, event: Event, row: dict[str, Any]) -> str:
        if name == "actor":
            return cells.link(event.actor)
        if name in row:
            return cells.plain(row[name])
        record = event.subject if name == "record" else records.get(row.get(f"{name}_id"))
        return cells.titled(record) if record else "a private record"

    return [
        Story(
            event,
            format_html(sentence, **{n: shown(n, event, row) for n in _names(sentence)}),
            status,
        )
        for event, row, sentence, status in drafts
    ]


def _row(event: Event, sentence: str) -> dict[str, Any]:
    """As the event has it. A column that a migration has since named comes from that one's event."""
    row = json.loads(event.payload)
    if all(n in ("actor", "record") or n in row or f"{n}_id" in row for n in _names(sentence)):
        return row
    kind = f"{event.kind.rpartition('.')[0]}.update"
    later = event.subject.events.filter(kind=kind, action=Event.MIGRATE).order_by("-seq")
    payloads = map(json.loads, later.values_list("payload", flat=True))
    return next((each for each in payloads if each["id"] == row["id"]), {}) | row


def _sentence(event: Any) -> tuple[str, str]:
    label, _, operation = event.kind.rpartition(".")
    told, action = (
        EVERYTHING[label],
        changed(event.action) if operation == "update" else event.action,
    )
    status = event.status if event.status in told else ""
    return told.get(action) or told[status], status


def _names(sentence: str) -> list[str]:
    return [name for _, name, *_ in Formatter().parse(sentence) if name]


def timeline(request: Any) -> HttpResponse:
    topic, before, after = (request.GET.get(name, "") for name in ("topic", "before", "after"))
    if topic not in ("", *TOPICS) or not all(
        n.isdecimal() and len(n) < 19 for n in (before, after) if n
    ):
        raise Http404
    head = int(before) - 1 if before else pulse.head()
    sentences = TOPICS.get(topic, EVERYTHING)
    stories, older = news(request.user, PAGE_SIZE, sentences, int(after or 0), head)
    context = {
        "topics": TOPICS,
        "topic": topic,
        "stories": stories,
        "older": older,
        "follows": not before and head,
    }
    return render(request, "timeline.html#items" if request.htmx else "timeline.html", context)
