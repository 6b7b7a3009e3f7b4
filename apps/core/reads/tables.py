"""Rows and their columns, ready for `core/table.html`."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from django.core.paginator import Page, Paginator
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


def paginate(request: HttpRequest, rows: QuerySet) -> Page:
    return Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page"))
