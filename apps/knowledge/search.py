"""One search over the record and the archive: filtered by what the reader may see, then ranked."""

import re
from dataclasses import dataclass
from typing import Any

import django_filters
from django.contrib.postgres.search import SearchQuery, SearchRank
from django.db import connection
from django.db.models import F, QuerySet
from django.utils.html import escape
from django.utils.safestring import SafeString, mark_safe

from apps.core.database.triggers import SEARCHED_CHARACTERS
from apps.core.kinds import slug_of
from apps.core.models import Entity, Record
from apps.core.models.base import entities
from apps.core.models.records import REF, SearchText, normal_ref
from apps.knowledge.models import Item
from apps.knowledge.models.archive import LABELS
from apps.knowledge.readers.entries import INDEXED_METADATA

LONGEST_QUERY = 300
# Characters for private use, taken out of the text first, so a mark is always ours.
OPEN, CLOSE = "\ue000", "\ue001"
FRAGMENTS = 'MaxFragments=2, MaxWords=24, MinWords=10, FragmentDelimiter=" … "'


def item_filters() -> dict[str, django_filters.Filter]:
    def has(key: str) -> Any:
        return lambda items, _, value: items.filter(metadata__contains={key: value})

    return {
        "tag": django_filters.CharFilter(
            label="Tag", method=lambda items, _, tag: items.filter(tags__contains=[tag])
        ),
        **{
            key: django_filters.CharFilter(
                label=key.replace("_", " ").capitalize(), method=has(key)
            )
            for key in INDEXED_METADATA
        },
    }


def _of_items(narrow: Any) -> Any:
    return lambda records, name, value: records.filter(
        pk__in=narrow(Item.objects.all(), name, value).values("pk")
    )


def _types() -> list[tuple[str, str]]:
    return sorted(
        (
            (slug_of(m), str(m._meta.verbose_name).capitalize())
            for m in entities()
            if m.found_sql != "false"
        ),
        key=lambda pair: pair[1],
    )


class Filters(django_filters.FilterSet):
    type = django_filters.ChoiceFilter(
        label="Type",
        choices=_types,
        empty_label="Any",
        method=lambda records, _, slug: records.filter(kind__endswith=f".{slug}"),
    )
    author = django_filters.CharFilter("created_by__username", "iexact", label="Written by")
    since = django_filters.DateFilter("created_at", "date__gte", label="Written since")
    source = django_filters.CharFilter(
        label="Archive source",
        method=_of_items(lambda items, _, kind: items.filter(source__kind=kind)),
    )
    collection = django_filters.CharFilter(
        label="Collection",
        method=_of_items(lambda items, _, ref: items.filter(collection__ref=normal_ref(ref))),
    )
    trust = django_filters.ChoiceFilter(
        label="Trust",
        choices=LABELS,
        empty_label="Any",
        method=_of_items(lambda items, _, label: items.filter(label=label)),
    )


Filters.base_filters.update(
    {
        name: django_filters.CharFilter(name, label=each.label, method=_of_items(each.method))
        for name, each in item_filters().items()
    }
)


@dataclass(frozen=True)
class Hit:
    record: Record
    entity: Entity
    marked: str
    marked_title: str

    @property
    def html(self) -> SafeString:
        return _html(self.marked)

    @property
    def title_html(self) -> SafeString:
        return _html(self.marked_title)

    @property
    def snippet(self) -> str:
        return self.marked.replace(OPEN, "**").replace(CLOSE, "**")

    @property
    def trust(self) -> str | None:
        return self.entity.label if isinstance(self.entity, Item) else None


def _query(words: str) -> str:
    """Each minus is a negation, and a long run of them overflows PostgreSQL's parser."""
    return re.sub(r'-{2,}|-(?![\w"])', " ", words[:LONGEST_QUERY])


class Matches:
    """PostgreSQL's web-search syntax takes any input: quotes, `or` and a leading minus."""

    def __init__(self, words: str) -> None:
        self.query = SearchQuery(_query(words), config="english", search_type="websearch")
        self.rows = SearchText.objects.filter(vector=self.query, vector__gt="")

    def first(self, count: int, **narrowing: Any) -> list[int]:
        """Records that stress the words lead, so a common word's other matches are seldom read."""
        rank = SearchRank(F("vector"), self.query, normalization=1)
        ranked = self.rows.filter(**narrowing).order_by(rank.desc(), "-pk")
        ids = ranked.values_list("pk", flat=True)
        found = list(ids.filter(stressed=self.query)[:count])
        return [*found, *ids.exclude(stressed=self.query)[: count - len(found)]]


def best(words: str, among: QuerySet[Record], start: int, stop: int) -> list[Record]:
    """Ranking first and narrowing afterwards is far quicker, where it leaves enough."""
    matches, reach = Matches(words), 2 * stop
    ids = matches.first(reach)
    found = among.in_bulk(ids)
    if len(found) < stop and len(ids) == reach:
        ids = matches.first(stop, record__in=among)
        found = among.in_bulk(ids)
    named = list(among.filter(ref=normal_ref(words))) if REF.fullmatch(words) else []
    return list(dict.fromkeys([*named, *(found[pk] for pk in ids if pk in found)]))[start:stop]


def hits(records: Any, words: str) -> list[Hit]:
    records = list(records)
    loaded = {
        entity.pk: entity
        for model in {record.model for record in records}
        for entity in model._base_manager.defer(*["raw"] * (model is Item)).filter(
            pk__in=[record.pk for record in records if record.model is model]
        )
    }
    snippets = _marked([loaded[r.pk].snippet_text() for r in records], words, FRAGMENTS)
    titles = _marked([record.title for record in records], words, "HighlightAll=true")
    return [
        Hit(record, loaded[record.pk], *marked)
        for record, *marked in zip(records, snippets, titles, strict=True)
    ]


def _marked(texts: list[str], words: str, options: str) -> list[str]:
    plain = [text[:SEARCHED_CHARACTERS].replace(OPEN, "").replace(CLOSE, "") for text in texts]
    with connection.cursor() as cursor:
        # Angle brackets are swapped out and back, or ts_headline would drop them as tags.
        cursor.execute(
            """SELECT translate(ts_headline('english', translate(text, '<>', '‹›'),
                websearch_to_tsquery('english', %s), %s), '‹›', '<>')
            FROM unnest(%s::text[]) WITH ORDINALITY listed (text, place) ORDER BY place""",  # noqa: RUF001
            [_query(words), f"StartSel={OPEN}, StopSel={CLOSE}, {options}", plain],
        )
        marked = [" ".join(row[0].split())[:600] for row in cursor.fetchall()]
    return [text + CLOSE * (text.count(OPEN) - text.count(CLOSE)) for text in marked]


def _html(marked: str) -> SafeString:
    return mark_safe(escape(marked).replace(OPEN, "<mark>").replace(CLOSE, "</mark>"))
