"""How each kind of value looks, everywhere."""

from datetime import datetime
from decimal import Decimal
from html import unescape
from typing import Any

import nh3
from django.contrib.auth.models import Group, Permission
from django.db import models
from django.utils.html import escape, format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from apps.core.charters import group_label
from apps.core.models import Entity, Record
from apps.core.models.fields import Digest, Exact, Markdown

STATUS_FIELDS = {
    "status",
    "state",
    "outcome",
    "severity",
    "lifecycle",
    "choice",
    "verdict",
    "stance",
    "label",
    "review",
    "decision",
    "mode",
    "assessment",
    "polarity",
}
NO_DATA = mark_safe('<span class="none">no data</span>')
WITHHELD = mark_safe('<span class="none">withheld</span>')
BRIEF_LENGTH, TITLE_LENGTH = 140, 80

_markdown = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")


def prose(text: str) -> SafeString:
    html = nh3.clean(_markdown.render(text), url_schemes={"http", "https", "mailto"})
    return mark_safe(f'<div class="prose">{html}</div>')


def without_markup(text: str) -> str:
    """The start of a Markdown text, as one line of plain words."""
    html = nh3.clean(_markdown.render(text[: 4 * BRIEF_LENGTH]), tags=set())
    return " ".join(unescape(html).split())


def badge(status: str) -> SafeString:
    word = status.replace("_", " ").capitalize()
    return format_html('<span class="badge" data-status="{}">{}</span>', status.upper(), word)


def link(target: Any) -> SafeString:
    """Names only what the whole company may read; anything else is just its ref."""
    if isinstance(target, Group):
        return escape(group_label(target.name))
    if isinstance(target, Permission):
        return escape(target.codename)
    if target.known_as and not target.may_be_private:
        return format_html('<a href="{}">{}</a>', target.get_absolute_url(), target)
    if isinstance(target, Record) and not target.may_be_private:
        return format_html("{} {}", ref_link(target.ref), brief(target.title))
    return ref_link(target.ref)


def titled(record: Record) -> SafeString:
    """For a record that the reader is known to be allowed."""
    title = brief(record.title, TITLE_LENGTH)
    return format_html('<a href="{}">{}</a>', record.get_absolute_url(), title)


def ref_link(ref: str) -> SafeString:
    return format_html('<a class="ref" href="/r/{0}/">{0}</a>', ref)


def moment(time: datetime) -> SafeString:
    shown = f"{time:%Y-%m-%d %H:%M} UTC" if time.time() != time.min.time() else f"{time:%Y-%m-%d}"
    return format_html('<time datetime="{}">{}</time>', time.isoformat(), shown)


def number(value: float | None, digits: int = 2) -> str:
    return NO_DATA if value is None else f"{value:z,.{digits}f}".replace("-", "−")


def significant(value: float) -> str:
    """To six digits, or to the unit. Only a number too long to read has an exponent."""
    text = f"{value:.6g}"
    if 1e-9 <= abs(value) < 1e15:
        text = f"{value:,.0f}" if abs(value) >= 1e5 else f"{Decimal(text):,f}"
    return text.replace("-", "−", value < 0)


def percent(share: float, digits: int = 0) -> str:
    """With more digits where fewer would make nearly all, or nearly none, read as exactly so."""
    points = abs(float(share)) * 100
    while digits < 4 and round(points, digits) in (0, 100) and round(points, 4) not in (0, 100):
        digits += 1
    return f"{number(share * 100, digits)}%"


def dollars(amount: Decimal) -> str:
    return f"${amount:,.{2 if amount == round(amount, 2) else 4}f}"


def brief(text: str, length: int = BRIEF_LENGTH) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def is_numeric(field: Any) -> bool:
    field = field.output_field if field.generated else field
    return isinstance(field, models.IntegerField | models.FloatField | models.DecimalField)


def cell(row: models.Model, field: Any, *, in_full: bool = False) -> SafeString:
    """A model may take over one field with a `show_<field>()` method, and say what `when_empty` means."""
    value = getattr(row, field.name)
    if field.choices and isinstance(row, Entity) and row.has_effective(field):
        return badge(row.effective_status)
    if value and isinstance(row, Entity) and row.is_withheld(field.name):
        return WITHHELD
    if value is None or value == "":
        words = getattr(row, "when_empty", {}).get(field.name, "none" if field.is_relation else "")
        return format_html('<span class="none">{}</span>', words) if words else NO_DATA
    if show := getattr(row, f"show_{field.name}", None):
        return format_html("{}", show())
    if field.name == "ref":
        return ref_link(value)
    if field.is_relation:
        return link(value)
    if field.choices:
        label = getattr(row, f"get_{field.name}_display")()
        return badge(value) if field.name in STATUS_FIELDS else escape(label)
    if isinstance(field, Exact):
        return escape(field.show(value))
    if isinstance(field, Digest):
        return format_html('<code class="hash">{}</code>', value if in_full else value[:12])
    if isinstance(field, Markdown):
        return prose(value) if in_full else escape(brief(without_markup(value)))
    return plain(brief(value) if isinstance(value, str) and not in_full else value)


def plain(value: Any) -> SafeString:
    if value is None:
        return NO_DATA
    if isinstance(value, dict) and value:
        pairs = ((str(key).replace("_", " "), plain(each)) for key, each in value.items())
        return format_html("<dl>{}</dl>", format_html_join("", "<dt>{}</dt><dd>{}</dd>", pairs))
    if isinstance(value, list | dict):
        listed = format_html_join(", ", "{}", ((plain(each),) for each in value))
        return listed or mark_safe('<span class="none">none</span>')
    if isinstance(value, models.Model):
        return link(value)
    if isinstance(value, Decimal):
        return escape(dollars(value))
    if isinstance(value, bool):
        return escape("Yes" if value else "No")
    if isinstance(value, datetime):
        return moment(value)
    if isinstance(value, int):
        return escape(number(value, 0))
    return escape(significant(value) if isinstance(value, float) else value)
