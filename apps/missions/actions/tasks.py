from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.models import Citation, Principal
from apps.core.models.base import entities
from apps.core.refusals import Invalid
from apps.core.writes.actions import action, after
from apps.core.writes.forms import Menu, Options
from apps.core.writes.inputs import Input, Line, Moment, Prose
from apps.missions import progress
from apps.missions.models import Blocker, Mission, Project, Task
from apps.missions.models.undertakings import OPEN_TASK, TAKES_WORK
from apps.org.actions.decisions import decide_alone, decide_in_meeting
from apps.org.actions.inputs import Budget, Colleague, Records
from apps.org.models import Decision, Role
from apps.org.models.shared import Priority

RecordType = Annotated[
    str, Options(lambda: {str(m._meta.model_name): str(m._meta.verbose_name) for m in entities()})
]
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
    blockers: Annotated[list[Task], Field(max_length=50, title="Waits for")] = []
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
    blockers = [each.lock() for each in sorted(set(data.blockers), key=lambda each: each.pk)]
    for ended in (each for each in blockers if each.status not in (*OPEN_TASK, "DONE")):
        raise Invalid({"blockers": f"{ended.ref} has ended without being done."})
    Blocker.objects.bulk_create(Blocker(task=task, blocker=each) for each in blockers)
    if any(each.status != "DONE" for each in blockers):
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
