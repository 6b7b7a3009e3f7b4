from typing import Any

from django.db.models import Count, Exists, OuterRef, Q, QuerySet, Sum

from apps.core.models import Principal, Record
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.missions.actions import steering
from apps.missions.actions.claims import claim_task, complete_task, report_cost
from apps.missions.actions.tasks import unblock_task
from apps.missions.actions.undertakings import revise_mission
from apps.missions.actions.workflows import satisfy_stage, skip_stage
from apps.missions.claiming import claimable
from apps.missions.models import (
    Blocker,
    Claim,
    MeetingCost,
    Mission,
    Participation,
    Project,
    Task,
    Undertaking,
)
from apps.missions.models.tasks import UNREPORTED
from apps.missions.models.undertakings import ENDED, OPEN_TASK
from apps.missions.spend import spend_of
from apps.org.actions.meetings import convene_meeting
from apps.org.activity import shows_activity
from apps.org.metrics import Window, metric
from apps.org.models import Agent, Decision, Meeting, Turn
from apps.org.models.shared import Budgeted

waits(claim_task, "Claim it")(claimable)


@waits(complete_task, "Complete it, or report failure")
def claimed(claimant: Principal) -> QuerySet[Task]:
    mine = Claim.objects.filter(created_by=claimant, outcome="")
    return Task.objects.filter(status__in=("CLAIMED", "IN_PROGRESS"), pk__in=mine.values("task"))


@waits(report_cost, "Say what it cost, which frees what it reserved")
def cut_short(reporter: Principal) -> QuerySet[Claim]:
    theirs = Q(created_by=reporter)
    if reporter.has_perm("budget_mission"):
        theirs |= Q(created_by__is_active=False)
    reserving = Q(reserved_money__gt=0) | Q(reserved_tokens__gt=0)
    return Claim.objects.filter(UNREPORTED, reserving, theirs)


@waits(unblock_task, "Clear what blocks it, then unblock it")
def to_unblock(manager: Principal) -> QuerySet[Task]:
    """It falls to its author or, if they cannot unblock it, to everyone who can."""
    able = Principal.objects.filter(is_active=True, groups__permissions__codename="unblock_task")
    undone = Blocker.objects.filter(task=OuterRef("pk")).exclude(blocker__status="DONE")
    theirs = Q(created_by=manager) | ~Q(created_by__in=able)
    return Task.objects.filter(~Exists(undone), theirs, status=Task.Status.BLOCKED)


@waits(satisfy_stage, "Hand in what this stage expects")
def dispatched(owner: Principal) -> QuerySet[Participation]:
    return Participation.objects.filter(agent=owner, status=Participation.Status.DISPATCHED)


@waits(skip_stage, "Its owner is not active. Skip this stage, or restore them")
def stranded(_: Principal) -> QuerySet[Participation]:
    return Participation.objects.filter(
        agent__is_active=False, status=Participation.Status.DISPATCHED
    )


@waits(revise_mission, "Revise it, or cancel it")
def sent_back(proposer: Principal) -> QuerySet[Mission]:
    """It falls to whoever last put it to the board or, if they have left, to all who can revise."""
    rounds = Meeting.objects.filter(type="BOARD")
    later = rounds.filter(about=OuterRef("about"), pk__gt=OuterRef("pk"))
    theirs = Q(proposer=proposer) | Q(proposer__is_active=False)
    ended = rounds.filter(~Exists(later), theirs, about=OuterRef("pk"), ended_at__isnull=False)
    return Mission.objects.filter(Exists(ended), status="PROPOSED")


def _register_steering(model: Any) -> None:
    noun = model._meta.model_name

    def mine(owner: Principal, status: str) -> QuerySet:
        # Work whose owner can no longer steer it falls to everyone who can.
        return model.objects.filter(Q(owner=owner) | ~Q(owner__in=model.steerers()), status=status)

    def finished(owner: Principal) -> QuerySet:
        tasks = Task.objects.filter(**{noun: OuterRef("pk")}, status__in=OPEN_TASK)
        projects = Project.objects.filter(mission=OuterRef("pk")).exclude(status__in=ENDED)
        return mine(owner, "ACTIVE").filter(~Exists(tasks), ~Exists(projects))

    def to_meet(owner: Principal, status: str, kind: str) -> QuerySet:
        called = Meeting.objects.filter(about=OuterRef("pk"), type=kind)
        standing = called.exclude(status="ABANDONED").exclude(decisions__outcome="REJECTED")
        return mine(owner, status).filter(~Exists(standing))

    startable = {"mission__status": "ACTIVE"} if model is Project else {}
    waits(convene_meeting, "Convene a kickoff about it")(
        lambda owner: to_meet(owner, "PLANNING", "KICKOFF").filter(**startable)
    )
    waits(steering.start[model], "Start it")(lambda owner: mine(owner, "PLANNING"))
    waits(steering.review[model], "Add tasks, or send it to review")(finished)
    waits(convene_meeting, "Convene a retrospective about it")(
        lambda owner: to_meet(owner, "REVIEWING", "RETROSPECTIVE")
    )
    waits(steering.close[model], "Close it")(lambda owner: mine(owner, "REVIEWING"))


_register_steering(Mission)
_register_steering(Project)


@derived(Mission, Project, Task, Meeting, Agent, shown=False)
def spend(scope: Budgeted) -> dict[str, Any]:
    """An agent's is today's."""
    amounts = ("reported", "charged", "reserved", "overrun", "unreported")
    money, tokens = spend_of(scope)
    return {
        "money": {name: getattr(money, name) for name in amounts},
        "tokens": {name: int(getattr(tokens, name)) for name in amounts},
    }


@derived(Mission, Project, shown=False)
def tasks_by_status(work: Undertaking) -> dict[str, int]:
    return dict(work.tasks.values_list("status").annotate(Count("id")).order_by("status"))


@derived(Mission, Project)
def outputs(work: Undertaking) -> list[Record]:
    return list(Record.objects.filter(pk__in=work.tasks.values("result")).order_by("-id")[:20])


@derived(Mission, Project)
def decisions(work: Undertaking) -> list[Decision]:
    return list(Decision.objects.filter(meeting__about=work.pk).order_by("id"))


@shows_activity
def at_work() -> dict[int, str]:
    blocked = Task.objects.filter(status="BLOCKED").values_list("assignee", flat=True)
    working = Claim.objects.filter(outcome="").values_list("created_by", flat=True)
    return {**dict.fromkeys(filter(None, blocked), "BLOCKED"), **dict.fromkeys(working, "WORKING")}


def _ended(window: Window) -> QuerySet[Claim]:
    return window.of(Claim.objects, at="updated_at").filter(
        outcome__in=("DONE", "FAILED", "EXPIRED")
    )


@metric("tasks_done", "Tasks done", better="UP")
def tasks_done(window: Window) -> float:
    return _ended(window).filter(outcome="DONE").count()


@metric("task_success", "Share of claims that ended done", better="UP")
def task_success(window: Window) -> float | None:
    ended = _ended(window)
    return ended.filter(outcome="DONE").count() / total if (total := ended.count()) else None


@metric("cost", "Reported cost in dollars", better="DOWN")
def cost(window: Window) -> float | None:
    spoken = (window.of(Turn.objects), window.of(MeetingCost.objects))
    sums = [
        rows.aggregate(total=Sum("money"))["total"]
        for rows in (window.of(Claim.objects, at="updated_at"), *spoken)
    ]
    return float(sum(filter(None, sums))) if set(sums) != {None} else None
