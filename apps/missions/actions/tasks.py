from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.kinds import slug_of
from apps.core.models import Citation, Principal
from apps.core.models.base import entities
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action, after
from apps.core.writes.forms import Menu, Options
from apps.core.writes.inputs import Input, Line, Moment, Prose, Records
from apps.missions import progress
from apps.missions.models import Mission, Project, Task
from apps.missions.models.undertakings import TAKES_WORK
from apps.org.actions.decisions import decide_alone, decide_in_meeting
from apps.org.actions.inputs import Budget, Colleague
from apps.org.models import Decision, Role
from apps.org.models.shared import Priority

RecordType = Annotated[
    str, Options(lambda: {slug_of(m): str(m._meta.verbose_name) for m in entities()})
]
Blockers = Annotated[list[Task], Field(max_length=50, title="Waits for")]
Charter = Annotated[Role | None, Menu(by_software=False)]


class Brief(Input):
    subject: Line
    type: Task.Type = Task.Type.RESEARCH
    instructions: Prose | None = None
    assignee: Colleague | None = None
    charter: Charter = None
    """With no assignee, whoever holds it may claim the task. With neither, any agent may."""
    mission: Mission | None = None
    project: Project | None = None
    blockers: Blockers = []
    inputs: Records = []
    expects: Annotated[RecordType | None, Field(title="Expected type of result")] = None
    priority: Priority = Priority.NORMAL
    due_at: Annotated[Moment | None, Field(title="Due")] = None


class CreateTask(Budget, Brief):
    folded = "charter project blockers inputs expects priority due_at"


@action(
    "Add a task",
    needs="missions.Task:add",
    on="mission",
    offered=lambda _, mission: mission.status in TAKES_WORK,
)
def create_task(actor: Principal, data: CreateTask) -> Task:
    """Queue a piece of work. Its budget is the allowance that a claim on it reserves."""
    if data.assignee and (data.assignee.kind == "SOFTWARE" or not data.assignee.is_active):
        raise Invalid({"assignee": "Name an active agent or person."})
    if data.project and data.mission and data.project.mission_id != data.mission.pk:
        raise Invalid({"project": f"It belongs to another mission than {data.mission.ref}."})
    facts = data.given(but=("blockers", "inputs"))
    task = Task.objects.create(
        **{**facts, "mission": data.project.mission if data.project else data.mission}
    )
    Citation.add(task, data.inputs, "input")
    progress.assign(task, data.assignee)
    if progress.wait_for(task, data.blockers):
        with acting_as("runtime"):
            task.update(status=Task.Status.BLOCKED)
    return task


class CancelTask(Input):
    task: Task
    reason: Prose


@action("Cancel", needs="missions.Task:cancel", on="task")
def cancel_task(actor: Principal, data: CancelTask) -> Task:
    """End a task that is no longer wanted, and those that wait for it."""
    return progress.finish(progress.lock_work(data.task), "CANCELLED", f"{actor}: {data.reason}")


class UnblockTask(Input):
    task: Task
    answer: Prose
    """What has changed, so that the work can go on."""


@action(
    "Unblock",
    needs="missions.Task:unblock",
    on="task",
    offered=lambda _, task: not task.undone_blockers().exists(),
)
def unblock_task(actor: Principal, data: UnblockTask) -> Task:
    """Queue a task again that its claimant blocked. One that waits for other tasks is freed by them."""
    task = progress.lock_work(data.task)
    if task.status != Task.Status.BLOCKED:
        raise Refused("WRONG_STATE", "unblock_task", "This task is not blocked.")
    with acting_as("runtime"):
        task.update(status=Task.Status.QUEUED, reason=f"{actor}: {data.answer}")
    notify(task.claims.latest("id").created_by_id, task, f"Unblocked: {task.subject}")
    return task


@after(decide_in_meeting, decide_alone)
def action_items_become_tasks(decision: Decision) -> None:
    about: Any = decision.meeting and decision.meeting.about_id
    project = Project.objects.filter(
        pk=about, status__in=TAKES_WORK, mission__status__in=TAKES_WORK
    ).first()
    mission = Mission.objects.filter(pk=about, status__in=TAKES_WORK).first()
    for item in decision.action_items.order_by("id"):
        task = Task.objects.create(
            type=Task.Type.MEETING_ACTION,
            subject=item.text,
            assignee=item.owner,
            project=project,
            mission=project.mission if project else mission,
        )
        Citation.add(task, [decision], "input")
        progress.assign(task, item.owner)
