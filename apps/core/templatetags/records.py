from typing import Any
from urllib.parse import urlencode

from django import template
from django.utils.safestring import SafeString

from apps.core.reads import cells
from apps.core.writes.actions import ACTIONS

register = template.Library()
for shown in (cells.prose, cells.badge, cells.link, cells.ref_link, cells.moment, cells.plain):
    register.filter(shown.__name__, shown)
register.filter("number", cells.number)
register.filter("percent", cells.percent)
register.filter("without_markup", cells.without_markup)
register.filter("titled", cells.titled)


@register.filter
def field(row: Any, name: str) -> SafeString:
    return cells.cell(row, row._meta.get_field(name), in_full=True)


@register.filter
def listed(rows: Any) -> SafeString:
    return cells.plain(list(rows))


@register.filter
def inline(value: Any) -> SafeString:
    """Like `plain`, but short enough for the middle of a sentence."""
    if isinstance(value, dict):
        value = [f"{name}={_short(each)}" for name, each in value.items()]
    return cells.plain(
        f"{len(value):,} of them" if isinstance(value, list) and len(value) > 8 else value
    )


def _short(value: Any) -> str:
    if isinstance(value, list):
        return "/".join(map(_short, value))
    return cells.significant(value) if isinstance(value, float) else str(value)


@register.inclusion_tag("core/button.html", takes_context=True)
def button(
    context: Any, name: str, on: Any = None, style: str = "", label: str = "", **start: Any
) -> dict[str, Any]:
    """A button for an action, for those who would not be refused. `start` prefills its form."""
    action, user = ACTIONS[name], context["request"].user
    offered = action.is_offered(user, on) if on else action.within_reach_of(user)
    query = urlencode({action.on: on.ref, **start} if on else start)
    url = f"{action.url}?{query}" if query else action.url
    return {"url": offered and url, "label": label or action.label, "style": style}


@register.inclusion_tag("core/action_form.html", takes_context=True)
def action_form(context: Any, name: str, subject: Any, or_why_not: bool = False) -> dict[str, Any]:
    """An action's whole form, in place."""
    from apps.core.pages.actions import blank_form

    action, user = ACTIONS.get(name), context["request"].user
    if not (action and action.applies_to(subject) and action.within_reach_of(user)):
        return {}
    if not (or_why_not or action.is_offered(user, subject)):
        return {}
    return {**blank_form(action, user, subject.ref), "csrf_token": context["csrf_token"]}
