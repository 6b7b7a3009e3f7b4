"""Declare a read once. An entity's list, filters, record page, JSON and CSV come from here."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import Any

import django_filters
from django.db import connection, models
from django.db.models import QuerySet
from django.db.models.lookups import Exact
from django.utils.text import capfirst

from apps.core.kinds import kind_of, slug_of
from apps.core.models import Entity, Ledgered, Part, Principal, Record
from apps.core.models.base import STAMPS, ledgered_models
from apps.core.models.records import normal_ref
from apps.core.reads.tables import Table

LISTINGS: dict[type[Entity], Listing] = {}


def own_fields(model: type[Ledgered]) -> list[Any]:
    """The fields worth showing: neither stamps nor secrets."""
    hidden = {*STAMPS, *model.secret_columns, getattr(model, "part_of", "")}
    return [field for field in model._meta.concrete_fields if field.name not in hidden]


def with_links(rows: QuerySet, fields: list[Any]) -> QuerySet:
    related = [field.name for field in fields if field.is_relation]
    if issubclass(rows.model, Entity):
        rows = rows.annotate(**rows.model.for_display())
    return rows.select_related(*related) if related else rows


def shown_in_columns(rows: QuerySet, fields: list[Any]) -> QuerySet:
    """Of a record that is shown only as its ref, nothing else is fetched."""
    by_ref = [
        field
        for field in fields
        if field.is_relation
        and issubclass(field.related_model, Entity)
        and not field.related_model.known_as
        and not hasattr(rows.model, f"show_{field.name}")
    ]
    unused = [
        f"{field.name}__{column.name}"
        for field in by_ref
        for column in field.related_model._meta.concrete_fields
        if column.name not in ("id", "ref")
    ]
    return with_links(rows, fields).defer(*unused)


@dataclass(frozen=True)
class Listing:
    model: type[Entity]
    column_names: tuple[str, ...]
    about: str
    # Shown on the list, to those who may use it, as the way to add one.
    start: str
    template: str
    # The fields that the record page's heading or template shows in a place of its own.
    featured: tuple[str, ...]
    # Kinds of related record that the page shows in a place of its own.
    absorbs: tuple[str, ...]
    # Its links to records whose pages show it in a panel, and so need no table of it.
    paneled_on: tuple[str, ...]
    # Its links that have no index, and so are not followed backwards.
    one_way: tuple[str, ...]
    # Besides the choices and links, which every list filters by.
    more_filters: dict[str, django_filters.Filter]
    # Those of them that the list shows even when they are not in use.
    always_shown: tuple[str, ...]
    # Called as `(reader, filters)` before a list, and as `(reader, entity)` when one is read.
    before_list: Callable[[Principal, Any], None] | None
    when_read: Callable[[Principal, Any], None] | None

    @property
    def slug(self) -> str:
        return slug_of(self.model)

    @property
    def url(self) -> str:
        return f"/list/{self.slug}/"

    @property
    def title(self) -> str:
        return capfirst(str(self.model._meta.verbose_name_plural))

    @cached_property
    def columns(self) -> list[Any]:
        return [self.model._meta.get_field(name) for name in ("ref", *self.column_names)]

    @cached_property
    def facts(self) -> list[Any]:
        return [field for field in own_fields(self.model) if field.name not in self.featured]

    @cached_property
    def parts(self) -> list[type[Part]]:
        return [
            model
            for model in ledgered_models()
            if issubclass(model, Part)
            and model._meta.get_field(model.part_of).related_model in (self.model, Record)
        ]

    @cached_property
    def pointers(self) -> list[tuple[Listing, Any]]:
        """Each foreign key by which another entity can name one of these."""
        return [
            (listing, field)
            for listing in LISTINGS.values()
            for field in own_fields(listing.model)
            if field.related_model in (self.model, Record) and field.name not in listing.one_way
        ]

    @cached_property
    def filterset(self) -> type[django_filters.FilterSet]:
        filters = {"q": django_filters.CharFilter(label="Search", method=search_titles)}
        filters.update(_filters(self.model), **self.more_filters)
        # A ref sorts by its number, which the id follows.
        sorts = {"id": "ref", **{f.name: f.name for f in self.columns[1:]}}
        filters["sort"] = django_filters.OrderingFilter(fields=sorts, method=_sort(sorts))
        return type("Filters", (django_filters.FilterSet,), filters)

    def pointing_at(
        self, entity: Entity, reader: Principal
    ) -> Iterator[tuple[Listing, Any, QuerySet]]:
        with connection.cursor() as cursor:
            cursor.execute(self._pointers_in_use, {"id": entity.pk})
            in_use = cursor.fetchone()
        for other, pointer in compress(self.pointers, in_use):
            rows = other.model.visible_to(reader).filter(**{pointer.attname: entity.pk})
            yield other, pointer, rows.exclude(pk=entity.pk).order_by("-id")

    @cached_property
    def _pointers_in_use(self) -> str:
        """Most kinds of record do not point at a given one. One query says which do."""
        return "SELECT " + ", ".join(
            f"EXISTS (SELECT FROM {other.model._meta.db_table} "
            f'WHERE "{pointer.column}" = %(id)s AND id <> %(id)s)'
            for other, pointer in self.pointers
        )

    def table(self, rows: QuerySet, limit: int) -> Table:
        return Table(self.columns, list(shown_in_columns(rows, self.columns)[:limit]))

    def filtered(self, reader: Principal, query: Any) -> django_filters.FilterSet:
        if self.before_list:
            self.before_list(reader, query)
        return self.filterset(query, self.model.visible_to(reader).order_by("-id"))


def listing(
    model: type[Entity],
    columns: str,
    about: str,
    *,
    start: str = "",
    template: str = "core/record.html",
    featured: str = "",
    absorbs: str = "",
    paneled_on: str = "",
    one_way: str = "",
    filters: dict[str, django_filters.Filter] | None = None,
    always_shown: str = "",
    before_list: Callable[[Principal, Any], None] | None = None,
    when_read: Callable[[Principal, Any], None] | None = None,
) -> Listing:
    declared = Listing(
        model,
        tuple(columns.split()),
        about,
        start=start,
        template=template,
        featured=tuple(featured.split()),
        absorbs=tuple(absorbs.split()),
        paneled_on=tuple(paneled_on.split()),
        one_way=tuple(one_way.split()),
        more_filters=filters or {},
        always_shown=tuple(always_shown.split()),
        before_list=before_list,
        when_read=when_read,
    )
    LISTINGS[model] = declared
    return declared


def by_slug(slug: str) -> Listing | None:
    return next((each for each in LISTINGS.values() if each.slug == slug), None)


def newest(model: type[Entity], reader: Principal, limit: int, **wanted: Any) -> Table:
    return LISTINGS[model].table(model.visible_to(reader).filter(**wanted).order_by("-id"), limit)


def search_titles(rows: QuerySet, _: str, words: str) -> QuerySet:
    found = Record.objects.filter(kind=kind_of(rows.model))
    return rows.filter(pk__in=matching(found, words).values("pk"))


def matching(records: QuerySet, words: str) -> QuerySet:
    every_word = models.Q(*(("title__icontains", word) for word in words.split()[:12]))
    if ref := normal_ref(words):
        return records.filter(every_word | models.Q(ref=ref))
    return records.filter(every_word)


def _filters(model: type[Entity]) -> Iterator[tuple[str, django_filters.Filter]]:
    for field in [*own_fields(model), model._meta.get_field("created_by")]:
        label = capfirst(field.verbose_name)
        if model.has_effective(field):
            more = [
                (word, capfirst(word.replace("_", " ").lower()))
                for word in model.more_statuses.split()
            ]
            choices = [*field.flatchoices, *more]
            yield (
                field.name,
                django_filters.ChoiceFilter(
                    choices=choices, label=label, empty_label="Any", method=_stands_at
                ),
            )
        elif field.choices:
            choice = django_filters.ChoiceFilter(
                choices=field.choices, label=label, empty_label="Any"
            )
            yield field.name, choice
        elif field.is_relation and issubclass(field.related_model, Entity | Record):
            yield field.name, django_filters.CharFilter(label=label, method=_names_record)


def _stands_at(rows: QuerySet, _: str, status: str) -> QuerySet:
    return rows.filter(Exact(rows.model.status_expression(), status))


def _names_record(rows: QuerySet, field: str, name: str) -> QuerySet:
    target = rows.model._meta.get_field(field).related_model
    named = models.Q(ref=normal_ref(name))
    if target.known_as:
        named |= models.Q(**{f"{target.known_as}__iexact": name})
    return rows.filter(**{f"{field}__in": target.objects.filter(named).values("pk")})


def _sort(sorts: dict[str, str]) -> Any:
    # Ids are given out in order of writing, and have an index.
    columns = {**{name: column for column, name in sorts.items()}, "created_at": "id"}

    def sort(rows: QuerySet, _: str, names: list[str]) -> QuerySet:
        keys = [("-" if n[0] == "-" else "") + columns[n.lstrip("-")] for n in names if n]
        return rows.order_by(*keys, "-id")

    return sort
