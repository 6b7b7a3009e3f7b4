"""Figures in an author's text: `[[RES-0042]]` shows the stored value, and a typed number that no
cited record contains is marked as unsourced."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from apps.core.models import Principal, Record
from apps.core.models.records import normal_ref
from apps.core.reads.cells import prose, ref_link
from apps.core.reads.exports import facts
from apps.core.refusals import Invalid

REFERENCE = r"\[\[(?P<ref>[A-Za-z]{2,4}-\d{1,18})\]\]"
# A whole number that ends here, and is not an amount of something.
NO_AMOUNT = (
    r"\b(?![.,]\d| ?[%×]| (?i:x|bps?|basis|percent|per|points|times|dollars|usd|euros?|thousand|"
    r"million|billion|shares|trades|orders|bars|days|cells|trials|runs|tokens)\b)"
)
YEAR = r"(?:19|20)\d\d"
MONTH = (
    r"(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|"
    r"Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?)"
)
DAY = r"(?:[0-2]?\d|3[01])"
INDICES = (
    r"S(?:&|&amp;)P|SP|Nasdaq|Russell|Wilshire|Dow(?: Jones)?|Fortune|FTSE|DAX|CAC|IBEX|Stoxx|"
    r"Nikkei|Topix|CSI|SSE|Kospi|Nifty|ASX|TSX"
)
NUMBERED = r"version|round|step|phase|stage|design|section|chapter|table|figure|page|tier"
# Digits that name or date something, and measure nothing.
NOT_FIGURES = "|".join(
    (
        r"<[^>]*>|https?://[^\s<]+",
        rf"\b(?i:{INDICES})[ -](?:[1-9]\d{{0,2}}0|225|35){NO_AMOUNT}",
        rf"\b(?i:{NUMBERED}) \d{{1,3}}{NO_AMOUNT}",
        r"&#?\w+;",
        r"\b[A-Za-z]+-?\d\w*",  # Such as a ref.
        r"\d{4}-\d\d-\d\d(?:T\d\d:\d\d)?|\d\d?:\d\d(?::\d\d)?|\b\d\d?/\d\d?/\d{4}\b",
        rf"(?<![$€£¥])\b{YEAR}(?:'?s|[-–/](?:{YEAR}|\d\d))?{NO_AMOUNT}",
        rf"\d{{4}}-\d\d\b|\b{DAY} {MONTH}\b|\b{MONTH} {DAY}{NO_AMOUNT}",
        r"\b\d+(?:st|nd|rd|th)\b",
    )
)
NUMBER = r"(?P<number>(?:(?<![\w)])[-−])?(?:\d{1,3}(?:,\d{3})+|\d+|(?=\.\d))(?:\.\d+)?%?)"
TOKENS = re.compile(f"{REFERENCE}|{NOT_FIGURES}|{NUMBER}")
MOST_REFERENCES = 50


def referenced(text: str, author: Principal, field: str) -> list[Record]:
    names = dict.fromkeys(re.findall(REFERENCE, text))
    if len(names) > MOST_REFERENCES:
        raise Invalid({field: f"A text can refer to at most {MOST_REFERENCES} records."})
    found = {name: Record.find(author, name) for name in names}
    for name in (name for name, record in found.items() if record is None):
        raise Invalid({field: f"No record that you can see is called “{name}”."})
    return [record for record in found.values() if record]


def unsourced(text: str, cited: Iterable[Record]) -> list[str]:
    """Only records that the whole company can read count as sources."""
    public = [record.model(id=record.pk) for record in cited if not record.may_be_private]
    known = {value for entity in public for value in _numbers(_own_words_aside(facts(entity)))}
    typed = dict.fromkeys(match["number"] for match in TOKENS.finditer(prose(text)))
    return [each for each in typed if each and not _is_among(each, known)]


def marked(text: str, unsourced_numbers: list[str]) -> SafeString:
    def replace(match: re.Match) -> str:
        if match["ref"]:
            return _figure(normal_ref(match["ref"]) or "")
        if match["number"] in unsourced_numbers:
            return format_html(
                '<mark class="unsourced">{}<small>unsourced</small></mark>', match[0]
            )
        return match[0]

    return mark_safe(TOKENS.sub(replace, prose(text)))


def _figure(ref: str) -> str:
    record = Record.objects.filter(ref=ref, audience=None).first()
    if record is None or not hasattr(record.model, "as_figure"):
        return ref_link(ref)
    value = record.entity().as_figure()
    link = '<a class="figure" href="/r/{}/" title="{}: {}">{}</a>'
    return format_html(link, ref, ref, record.title, value)


def _own_words_aside(row: dict[str, Any]) -> dict[str, Any]:
    """Citing a text that has unsourced numbers must not make them sourced."""
    return {} if row.get("unsourced") else row


def _numbers(value: Any) -> Iterator[Decimal]:
    if isinstance(value, dict | list):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _numbers(each)
    elif isinstance(value, str):
        yield from (_parsed(m["number"]) for m in TOKENS.finditer(value) if m["number"])
    elif isinstance(value, int | float | Decimal) and not isinstance(value, bool):
        yield Decimal(str(value))


def _parsed(typed: str) -> Decimal:
    number = Decimal(typed.replace("−", "-").replace(",", "").rstrip("%"))
    return number.scaleb(-2) if typed.endswith("%") else number


def _is_among(typed: str, known: set[Decimal]) -> bool:
    """To the precision at which it was typed."""
    number = _parsed(typed)
    half_a_digit = Decimal(5).scaleb(int(number.as_tuple().exponent) - 1)
    return any(abs(number - value) <= half_a_digit for value in known)
