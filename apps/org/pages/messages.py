from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.models import Principal
from apps.core.reads.panels import panel
from apps.core.reads.tables import paginate
from apps.core.refusals import Withheld
from apps.org.actions.messages import mark_read
from apps.org.models import Channel, Message
from apps.org.queries import channels_of, provenance

LONGEST_THREAD = 200


def may_read(reader: Principal, channel: Channel) -> bool:
    return reader.reads_everything or channel.has_member(reader)


def refuse_outsiders(reader: Principal, filters: Any) -> None:
    channel = Channel.find(reader, filters["channel"]) if filters.get("channel") else None
    if channel and not may_read(reader, channel):
        raise Withheld(
            "NOT_A_MEMBER", f"Only its members read {channel}. A board member can add you."
        )


def _newest(request: Any, **narrowed: Any) -> Any:
    messages = Message.visible_to(request.user).filter(**narrowed)
    return paginate(request, messages.select_related("created_by", "channel").order_by("-id"))


@panel(Channel, "org/channel.html")
def messages_in(request: Any, channel: Channel) -> dict[str, Any]:
    allowed = may_read(request.user, channel)
    return {"allowed": allowed, "page": allowed and _newest(request, channel=channel)}


@panel(Message, "org/thread.html")
def thread(request: Any, message: Message) -> dict[str, Any]:
    visible = Message.visible_to(request.user).filter(thread=message.thread_id)
    shown = list(visible.select_related("created_by").order_by("-id")[:LONGEST_THREAD])[::-1]
    mark_read(request.user, *shown)
    shown = shown if message in shown else [message, *shown]
    return {"thread": shown, "envelope": provenance(message)}


def room(request: Any) -> HttpResponse:
    mine = channels_of(request.user)
    others = Channel.visible_to(request.user).exclude(pk__in=mine).order_by("id")
    return render(
        request, "org/messages.html", {"page": _newest(request), "mine": mine, "others": others}
    )
