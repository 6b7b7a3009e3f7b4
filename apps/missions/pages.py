import csv
import io
from functools import cache
from typing import Any

from django.db.models import Count, Q
from django.http import HttpResponse, StreamingHttpResponse
from django.shortcuts import render
from django.urls import path

from apps.core.models import Citation, Entity, Record
from apps.core.reads.cells import brief
from apps.core.reads.exports import attachment
from apps.core.reads.listings import LISTINGS, listing, with_links
from apps.core.reads.panels import panel
from apps.core.reads.tables import Table
from apps.missions.models import (
    Claim,
    ExecutionPolicy,
    HarnessEvent,
    Mission,
    Participation,
    PaymentProfile,
    Project,
    Stage,
    Task,
    Undertaking,
    Workflow,
)
from apps.missions.models.undertakings import ENDED, OPEN_TASK, TAKES_WORK
from apps.missions.spend import Gauge, Spend, cannot_pay, monthly, spend_of
from apps.org.models import Agent, Meeting
from apps.org.models.shared import Budgeted
from apps.org.pages.board import ballot

SHOWN, TASKS_SHOWN = 12, 50
MONEY = "budget_money budget_tokens"

listing(
    Mission,
    "objective status priority owner budget_money",
    "What the company has set out to do.",
    start="propose_mission",
    featured=f"objective scope rationale {MONEY}",
    absorbs="task claim channel",
)
listing(
    Project,
    "name status mission owner budget_money",
    "Parts of missions, each with a lead.",
    start="create_project",
    featured=f"name {MONEY}",
    absorbs="task claim",
)
listing(
    Task,
    "subject status priority assignee mission budget_money",
    "Pieces of work. One claimant wins each.",
    start="create_task",
    featured=f"subject {MONEY}",
)
listing(
    Claim,
    "task created_by outcome reserved_money money expires_at",
    "Leases on tasks, with their cost.",
)
listing(
    ExecutionPolicy,
    "title mission confidence status",
    "How much agents may do by themselves on each mission.",
    start="set_execution_policy",
    featured="title",
)
listing(
    Workflow,
    "name created_by",
    "Stages that work goes through.",
    start="define_workflow",
    featured="name",
)
listing(
    Stage,
    "workflow phase name owner expects required",
    "Each with its owner and its expected artifact.",
)
listing(
    Participation,
    "work stage agent status artifact",
    "Each stage of each work item.",
    paneled_on="work",
)
listing(
    HarnessEvent,
    "kind participation detail created_at",
    "The steps of stages, and of agents' own programs.",
)
listing(
    PaymentProfile,
    "label payee iban_masked amount currency schedule status",
    "Recurring costs. Nothing is paid from here.",
    start="add_payment_profile",
    featured="label",
)


@panel(Entity, "missions/stages.html")
def stages(request: Any, work: Entity) -> dict[str, Any] | None:
    own = Participation.objects.filter(
        work=work.work_id if isinstance(work, Participation) else work.pk
    )
    ordered = list(own.select_related("stage__workflow", "agent", "artifact").order_by("id"))
    return {"participations": ordered} if ordered else None


@ballot(Mission, "missions/proposal.html")
def proposal(mission: Mission) -> dict[str, Any]:
    involved = Citation.of(mission, "involved", Record)
    return {"mission": mission, "meeting": mission.board_meeting(), "involved": involved}


@panel(Mission, "missions/work.html")
@panel(Project, "missions/work.html")
def work(request: Any, undertaking: Undertaking) -> dict[str, Any] | None:
    if undertaking.status == "PROPOSED":
        return None
    fields = [
        Task._meta.get_field(name)
        for name in ("ref", "subject", "status", "assignee", "budget_money", "result")
    ]
    tasks = with_links(undertaking.tasks.order_by("-id"), fields)
    kind = {"PLANNING": "KICKOFF", "REVIEWING": "RETROSPECTIVE"}.get(undertaking.status, "")
    sitting = Meeting.objects.filter(about=undertaking.pk, type=kind, ended_at=None).first()
    return {
        "tasks": Table(fields, list(tasks[:TASKS_SHOWN])),
        "counts": tasks.aggregate(all=Count("id"), done=Count("id", filter=Q(status="DONE"))),
        "noun": undertaking._meta.model_name,
        "takes_work": undertaking.status in TAKES_WORK,
        "meeting_due": kind if kind and not undertaking.held(kind) else "",
        "sitting": sitting,
    }


@panel(Mission, "missions/spend.html#panel")
@panel(Project, "missions/spend.html#panel")
@panel(Task, "missions/spend.html#panel")
@panel(Meeting, "missions/spend.html#panel")
@panel(Agent, "missions/spend.html#panel")
def spend(request: Any, scope: Budgeted) -> dict[str, Any] | None:
    if getattr(scope, "type", "") == "BOARD" or getattr(scope, "status", "") == "PROPOSED":
        return None
    is_sitting = isinstance(scope, Meeting) and not scope.ended_at
    return {
        "spend": spend_of(scope),
        "cannot_pay": cannot_pay(scope, request.user) if is_sitting else [],
        "heading": "Spend today" if isinstance(scope, Agent) else "Spend",
    }


def _against_budget(spends: dict[Mission, Gauge]) -> dict[str, Any]:
    refs, gauges = [each.ref for each in spends], spends.values()
    row = {
        "y": refs,
        "customdata": refs,
        "meta": "refs",
        "hovertext": [brief(each.objective) for each in spends],
        "hovertemplate": "%{hovertext}<br>%{data.name}: %{x:$,.2f}<extra></extra>",
    }
    parts = {
        "Reported": ([g.reported for g in gauges], {"color": "var(--accent)"}),
        "Assumed": ([g.assumed for g in gauges], {"color": "var(--warn)"}),
        "Reserved": ([g.reserved for g in gauges], {"color": "var(--learned)"}),
    }
    bar = {**row, "type": "bar", "orientation": "h", "width": 0.45}
    limit = {"symbol": "line-ns", "size": 22, "line": {"width": 2, "color": "var(--ink)"}}
    budgets = [None if g.budget is None else float(g.budget) for g in gauges]
    return {
        "data": [
            *(
                {**bar, "name": name, "x": [*map(float, x)], "marker": look}
                for name, (x, look) in parts.items()
            ),
            {**row, "name": "Budget", "x": budgets, "mode": "markers", "marker": limit},
        ],
        "layout": {
            "barmode": "stack",
            "hovermode": "closest",
            "height": 110 + 36 * len(refs),
            "legend": {"traceorder": "normal"},
            "xaxis": {"title": {"text": "US dollars"}, "rangemode": "tozero"},
            "yaxis": {"autorange": "reversed", "showgrid": False, "ticksuffix": "  "},
        },
    }


def spend_as_csv(request: Any) -> StreamingHttpResponse:
    """The chart's figures, for every mission that the board has decided on."""
    amounts = ("budget", "reported", "assumed", "reserved", "overrun")
    heads = [f"{name}_{unit}" for unit in Spend._fields for name in amounts]
    decided = Mission.visible_to(request.user).exclude(status="PROPOSED").order_by("-id")
    rows = (
        [each.ref, each.status, *(getattr(gauge, n) for gauge in spend_of(each) for n in amounts)]
        for each in decided
    )
    text = io.StringIO()
    csv.writer(text).writerows([["mission", "status", *heads], *rows])
    return attachment([text.getvalue()], "mission-spend.csv", "text/csv; charset=utf-8")


def missions(request: Any) -> HttpResponse:
    visible = Mission.visible_to(request.user).select_related("owner").order_by("-id")
    counted = visible.annotate(
        all=Count("tasks"), done=Count("tasks", filter=Q(tasks__status="DONE"))
    )
    tasks = Task.visible_to(request.user).order_by("-id")
    paid = PaymentProfile.visible_to(request.user).filter(status="ACTIVE").order_by("id")
    spent = cache(spend_of)  # Most live missions are in the chart too.
    spends = {each: spent(each).money for each in visible.exclude(status="PROPOSED")[:SHOWN]}
    context = {
        "recurring": LISTINGS[PaymentProfile].table(paid, TASKS_SHOWN),
        "monthly": monthly(request.user),
        "chart": spends and _against_budget(spends),
        "live": [(each, spent(each)) for each in counted.exclude(status__in=ENDED)[:SHOWN]],
        "ended": LISTINGS[Mission].table(visible.filter(status__in=ENDED), SHOWN),
        "trouble": LISTINGS[Task].table(tasks.filter(status__in=("FAILED", "REFUSED_BUDGET")), 5),
        "open": LISTINGS[Task].table(tasks.filter(status__in=OPEN_TASK), SHOWN),
    }
    return render(request, "missions/room.html", context)


urlpatterns = [
    path("missions/", missions, name="missions"),
    path("missions/spend/", spend_as_csv, name="mission_spend"),
]
