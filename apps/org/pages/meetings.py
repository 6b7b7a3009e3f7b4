from itertools import groupby
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.models import Citation
from apps.core.reads.listings import LISTINGS
from apps.core.reads.panels import panel
from apps.org.models import Decision, Meeting, MeetingForecast, Turn
from apps.org.models.meetings import PHASES

SHOWN = 15


@panel(Meeting, "org/conversation.html")
def conversation(request: Any, meeting: Meeting) -> dict[str, Any] | None:
    if meeting.type == "BOARD":
        return None
    turns = list(meeting.turns.select_related("created_by").order_by("id"))
    cited: dict[int, list[Citation]] = {}
    for each in Citation.objects.filter(source__in=[t.pk for t in turns]).select_related("cited"):
        cited.setdefault(each.source_id, []).append(each)
    said = [(t.phase, t.round, {"turn": t, "cites": cited.get(t.pk, [])}) for t in turns]
    absent = [(a.phase, a.round, {"absence": a}) for a in meeting.absences.select_related("member")]
    in_order = sorted([*said, *absent], key=lambda each: (PHASES.index(each[0]), each[1]))
    stances = {turn.created_by_id: turn.stance for turn in turns if turn.stance}
    turned = {turn.created_by_id for turn in turns if turn.changed_mind_from}
    forecasts = MeetingForecast.visible_to(request.user).filter(meeting=meeting)
    return {
        "phases": PHASES,
        "sections": [
            (phase, round_number, [entry for *_, entry in entries])
            for (phase, round_number), entries in groupby(in_order, key=lambda each: each[:2])
        ],
        "seats": [
            (seat, stances.get(seat.member_id), seat.member_id in turned)
            for seat in meeting.participants.select_related("member").order_by("id")
        ],
        "forecasts": forecasts.select_related("created_by").order_by("probability"),
        "decisions": meeting.decisions.prefetch_related("dissents__member", "action_items__owner"),
    }


def room(request: Any) -> HttpResponse:
    meetings = Meeting.visible_to(request.user).exclude(type="BOARD").order_by("-id")
    disputed = Decision.visible_to(request.user).filter(dissents__isnull=False).distinct()
    turned = Turn.visible_to(request.user).exclude(changed_mind_from="")
    context = {
        "sitting": meetings.filter(ended_at=None)[:SHOWN],
        "held": LISTINGS[Meeting].table(meetings.filter(ended_at__isnull=False), SHOWN),
        "disputed": disputed.prefetch_related("dissents__member").order_by("-id")[:5],
        "turned": turned.select_related("created_by", "meeting").order_by("-id")[:5],
    }
    return render(request, "org/meetings.html", context)
