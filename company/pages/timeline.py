"""The ledger as news."""

import json
from string import Formatter
from typing import Any, NamedTuple

from django.db import connection
from django.db.models import TextField
from django.db.models.expressions import RawSQL
from django.http import Http404, HttpResponse
from django.shortcuts import render
from django.utils.html import format_html

from apps.core.models import Event, Principal, Record
from apps.core.models.base import STATUS_COLUMNS
from apps.core.reads import cells, history
from company.pages import pulse
from company.pages.stories import EVERYTHING, NEW, TOPICS, Sentences, changed, left

PAGE_SIZE, EVENTS_A_STORY, WINDOWS = 50, 6, 8
# With `kind = wanted`, PostgreSQL may walk the whole ledger backwards for a kind that is rare.
WINDOW = """SELECT seq FROM unnest(%(kinds)s::text[]) wanted, LATERAL (
        SELECT seq FROM core_event
        WHERE kind = ANY(ARRAY[wanted]) AND seq > %(after)s AND seq <= %(upto)s
        ORDER BY kind DESC, seq DESC LIMIT %(size)s) latest
    ORDER BY seq DESC LIMIT %(size)s"""
# The row as its previous event had it. `seq + 0` has PostgreSQL find that by subject, not by
# walking the whole ledger backwards.
BEFORE = """CASE WHEN core_event.kind LIKE '%%.update' THEN (
    SELECT earlier.payload FROM core_event earlier
    WHERE earlier.subject_id = core_event.subject_id AND earlier.seq < core_event.seq
        AND left(earlier.kind, -6) = left(core_event.kind, -6)
    ORDER BY earlier.seq + 0 DESC LIMIT 1) END"""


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
    kinds = [f"{label}.{operation}" for label in sentences for operation in ("insert", "update")]
    events = Event.visible_to(reader).exclude(action=Event.MIGRATE).order_by("-seq")
    changes = events.values_list(
        "seq", "kind", "action", "payload", RawSQL(BEFORE, [], TextField())
    )
    found: dict[int, tuple[str, str]] = {}
    size = most * EVENTS_A_STORY
    for _ in range(WINDOWS):
        with connection.cursor() as cursor:
            asked: Any = {"kinds": kinds, "after": after, "upto": upto, "size": size}
            window = [seq for (seq,) in cursor.execute(WINDOW, asked)]
        for seq, *change in changes.filter(seq__in=window):
            if told := _sentence(*change):
                if len(found) == most:
                    return _tell(reader, found), min(found)
                found[seq] = told
        if len(window) < size:
            return _tell(reader, found), 0
        upto = window[-1] - 1
    return _tell(reader, found), upto + 1


def _sentence(kind: str, action: str, payload: str, earlier: str | None) -> tuple[str, str] | None:
    """If the event is news: its sentence, and the status to colour it by."""
    row, before = json.loads(payload), json.loads(earlier or "{}")
    status, was = _status(row), _status(before)
    reached = [status] if status and status != was else []
    if earlier:
        keys = [changed(column) for column, value in before.items() if row.get(column) != value]
        keys = [*reached, *(left(was) for _ in reached), *keys]
        if not status:  # Such a row is not changed again and again as it moves along.
            keys.append(action)
    else:
        keys = [*reached, action, NEW]
    told = EVERYTHING[kind.rpartition(".")[0]]
    return next(((told[key], key if key in reached else "") for key in keys if key in told), None)


def _status(row: dict[str, Any]) -> str:
    values = (row.get(column) for column in STATUS_COLUMNS)
    return next((value for value in values if isinstance(value, str)), "")


def _tell(reader: Principal, found: dict[int, tuple[str, str]]) -> list[Story]:
    events = history.newest_first(Event.objects.filter(seq__in=found))
    drafts = [(event, _row(event, found[event.seq][0]), *found[event.seq]) for event in events]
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
