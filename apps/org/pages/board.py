"""The one inbox, and how a proposal looks to those who vote on it."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.models import Citation, Entity, Record
from apps.core.reads.inbox import Inbox
from apps.core.reads.panels import panel
from apps.org.actions.board import cast_vote, proposal_before
from apps.org.metrics import METRICS
from apps.org.models import Decision, DeskPlan, Meeting, OrgChange
from apps.org.pages import terms

RECENT_DECISIONS, BALLOTS_IN_FULL = 8, 5
Describe = Callable[[Any], dict[str, Any]]
_ballots: dict[type[Entity], tuple[str, Describe]] = {}


def ballot(model: type[Entity], template: str) -> Callable[[Describe], Describe]:
    """Register how a kind of proposal is shown. The context names its board `meeting`."""

    def register(describe: Describe) -> Describe:
        _ballots[model] = template, describe
        panel(model, "org/ballot.html")(lambda _, proposal: {"ballot": _ballot(proposal)})
        return describe

    return register


def _ballot(proposal: Entity, meeting: Meeting | None = None) -> dict[str, Any]:
    template, describe = _ballots[type(proposal)]
    context = describe(proposal)
    latest = context["meeting"]
    meeting = meeting or latest
    votes = meeting.votes.select_related("created_by").order_by("id")
    return {
        **context,
        "template": template,
        "proposal": proposal,
        "meeting": meeting,
        "later_round": latest if latest != meeting else None,
        "votes": votes,
    }


@panel(Meeting, "org/ballot.html")
def before_the_board(request: Any, meeting: Meeting) -> dict[str, Any] | None:
    return (
        {"ballot": _ballot(proposal_before(meeting), meeting)} if meeting.type == "BOARD" else None
    )


def plan_context(plan: DeskPlan) -> dict[str, Any]:
    staff = [
        each.member
        for each in plan.staff.select_related("member").order_by("id")
        if each.member.is_active
    ]
    return {"plan": plan, "readiness": plan.readiness(), "staff": staff}


@ballot(OrgChange, "org/proposal.html")
def org_change(change: OrgChange) -> dict[str, Any]:
    return {
        "change": change,
        "meeting": change.meeting,
        "metric": METRICS[change.metric].label,
        "figures": [METRICS[change.metric].show(each) for each in (change.before, change.after)],
        "effect": terms.EFFECTS[change.kind],
        "terms": terms.of(change),
        "evidence": Citation.of(change, "evidence", Record),
        "desk": plan_context(change.desk_plan) if change.kind == "OPEN_DESK" else None,
    }


def board(request: Any) -> HttpResponse:
    items = list(Inbox.of(request))
    to_vote = [item.record.pk for item in items if item.step.action == cast_vote]
    meetings = Meeting.objects.in_bulk(to_vote[:BALLOTS_IN_FULL])
    ballots = {pk: _ballot(proposal_before(meeting), meeting) for pk, meeting in meetings.items()}
    sitting = Meeting.visible_to(request.user).filter(type="BOARD", ended_at=None)
    decided = (
        Decision.visible_to(request.user)
        .filter(meeting__type="BOARD")
        .select_related("meeting__about", "change")
    )
    context = {
        "items": [
            (item, item.step.action == cast_vote and ballots.get(item.record.pk)) for item in items
        ],
        "with_others": sitting.exclude(pk__in=to_vote).select_related("about").order_by("id")[:20],
        "decisions": decided.prefetch_related("dissents__member").order_by("-id")[
            :RECENT_DECISIONS
        ],
    }
    return render(request, "org/board.html", context)
