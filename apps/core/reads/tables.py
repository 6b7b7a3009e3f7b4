"""Rows and their columns, ready for `core/table.html`."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from apps.core.reads.cells import cell, is_numeric

PAGE_SIZE = 50


@dataclass
class Table:
    fields: list[Any]
    rows: Iterable[Any]
    # The current `sort` parameter, if the headings should be links that change it.
    sort: str | None = None

    def headings(self) -> list[dict[str, Any]]:
        return [
            {
                "label": capfirst(field.verbose_name),
                "numeric": is_numeric(field),
                "sort": f"-{field.name}" if self.sort == field.name else field.name,
                "order": {field.name: "ascending", f"-{field.name}": "descending"}.get(self.sort),
            }
            for field in self.fields
        ]

    def body(self) -> SafeString:
        # In Python, since a template loop over several hundred cells takes most of a page's time.
        columns = [("num" if is_numeric(field) else "", field) for field in self.fields]
        cells = (((style, cell(row, field)) for style, field in columns) for row in self.rows)
        rows = ((format_html_join("", '<td class="{}">{}</td>', each),) for each in cells)
        return format_html("<tbody>{}</tbody>", format_html_join("\n", "<tr>{}</tr>", rows))


@dataclass
class Page:
    """One row too many says whether another page follows. Counting them all could take far longer."""

    rows: list[Any]
    number: int
    has_next: bool

    def __iter__(self) -> Iterator[Any]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def total(self) -> int | None:
        """Known only on the last page."""
        return None if self.has_next else (self.number - 1) * PAGE_SIZE + len(self.rows)


def paginate(request: HttpRequest, rows: QuerySet) -> Page:
    typed = request.GET.get("page", "")[:9]
    number = int(typed) or 1 if typed.isdecimal() else 1
    found = _slice(rows, number)
    if number > 1 and not found:
        number = pages_for(rows.count())
        found = _slice(rows, number)
    return Page(found[:PAGE_SIZE], number, len(found) > PAGE_SIZE)


def pages_for(count: int) -> int:
    return max(math.ceil(count / PAGE_SIZE), 1)


def _slice(rows: QuerySet, number: int) -> list[Any]:
    return list(rows[(number - 1) * PAGE_SIZE : number * PAGE_SIZE + 1])
