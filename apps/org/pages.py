from typing import Any

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from apps.core.actions.credentials import connection_snippets, issue_token
from apps.core.models import Principal
from apps.core.reads.inbox import inbox
from apps.core.reads.listings import listing
from apps.core.reads.panels import panel
from apps.org.actions.board import cast_vote
from apps.org.models import Agent, Decision, Department, Desk, DeskPlan, Meeting, OrgChange, Role

RECENT_DECISIONS = 10

listing(Department, "name purpose", "The ten departments.", featured="name")
listing(
    Role, "name department remit", "The 76 charters. Each is always held.", featured="name group"
)
listing(Agent, "name department lifecycle", "The company's agents.", featured="name")
listing(
    Desk, "name status instruments opened_at", "One desk for each market.", featured="name code"
)
listing(
    DeskPlan,
    "desk change cost_bps max_gross_exposure max_drawdown",
    "The terms on which each desk was proposed.",
)
listing(
    OrgChange,
    "title status created_by created_at",
    "Changes to the company's structure, each with its prediction and decision.",
    start="propose_desk",
    featured="title justification predicted_effect",
)
listing(Meeting, "subject type status created_at", "Where decisions are made.", featured="subject")
listing(
    Decision,
    "subject outcome votes_for votes_against created_at",
    "What was decided, and who disagreed.",
    featured="subject",
)


@panel(OrgChange, "org/proposal.html")
def proposal(request: Any, change: OrgChange) -> dict[str, Any]:
    plan = change.desk_plan
    return {
        "change": change,
        "plan": plan,
        "readiness": plan.readiness(),
        "staff": [each.member for each in plan.staff.select_related("member").order_by("id")],
        "votes": change.meeting
        and change.meeting.votes.select_related("created_by").order_by("id"),
    }


@panel(Meeting, "org/proposal.html")
def proposal_before_meeting(request: Any, meeting: Meeting) -> dict[str, Any] | None:
    return proposal(request, meeting.change)


@panel(Desk, "org/readiness.html#panel")
def readiness(request: Any, desk: Desk) -> dict[str, Any] | None:
    plan = desk.plan
    if plan is None:
        return None
    staff = [each.member for each in plan.staff.select_related("member").order_by("id")]
    return {"plan": plan, "readiness": plan.readiness(), "staff": staff}


@panel(Agent, "org/charters.html")
def charters(request: Any, agent: Agent) -> dict[str, Any]:
    return {"roles": Role.objects.filter(group__members=agent.principal_id).order_by("id")}


@panel(Agent, "org/connect.html")
def connect(request: Any, agent: Agent) -> dict[str, Any] | None:
    if not issue_token.within_reach_of(request.user):
        return None
    live = [each for each in agent.principal.credentials.order_by("id") if not each.lapse]
    return {"credentials": live, "snippets": connection_snippets("YOUR_TOKEN")}


@panel(Role, "org/holders.html")
def holders(request: Any, role: Role) -> dict[str, Any]:
    return {"holders": Principal.objects.filter(groups=role.group_id).order_by("id")}


def board(request: Any) -> HttpResponse:
    waiting = inbox(request.user)
    mine = [item.record.pk for item in waiting if item.step.action == cast_vote]
    undecided = OrgChange.visible_to(request.user).filter(status=OrgChange.Status.PROPOSED)
    undecided = undecided.select_related("meeting", "created_by").order_by("id")
    decisions = Decision.visible_to(request.user).select_related("change").order_by("-id")
    context = {
        "to_vote": [proposal(request, change) for change in undecided.filter(meeting__in=mine)],
        "other_steps": [item for item in waiting if item.step.action != cast_vote],
        "with_others": undecided.exclude(meeting__in=mine),
        "decisions": decisions.prefetch_related("dissents__member")[:RECENT_DECISIONS],
    }
    return render(request, "org/board.html", context)


def organisation(request: Any) -> HttpResponse:
    roles = Role.objects.order_by("id").prefetch_related("group__members")
    departments = Department.visible_to(request.user).order_by("id")
    departments = departments.prefetch_related(
        Prefetch("roles", roles), Prefetch("agents", Agent.objects.order_by("id"))
    )
    context = {"departments": departments, "desks": Desk.visible_to(request.user).order_by("id")}
    return render(request, "org/organisation.html", context)


urlpatterns = [
    path("board/", board, name="board"),
    path("organisation/", organisation, name="organisation"),
]
