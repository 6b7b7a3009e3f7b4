from typing import Annotated

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.kinds import slug_of
from apps.core.models import Citation, Principal
from apps.core.models.base import entities
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import may_change, passes
from apps.core.writes.forms import Menu, Options
from apps.core.writes.inputs import Input, Line, Moment, Prose, Records
from apps.missions import progress
from apps.missions.models import Mission, Project, Task
from apps.org.actions.inputs import Budget, Colleague
from apps.org.models import Role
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
    requires=[passes(Task, "task_joins_live_work", adding=lambda _, m: {"mission_id": m.pk})],
)
def create_task(actor: Principal, data: CreateTask) -> Task:
    """Queue a piece of work. Its budget is the allowance that a claim on it reserves."""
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


def _lock(_: Principal, task: Task) -> None:
    progress.lock_work(task)


class CancelTask(Input):
    task: Task
    reason: Prose


@action("Cancel", needs="missions.Task:cancel", on="task", lock=_lock)
def cancel_task(actor: Principal, data: CancelTask) -> Task:
    """End a task that is no longer wanted, and those that wait for it. Its claimant is told, and
    can still report what it cost."""
    return progress.finish(data.task, "CANCELLED", f"{actor}: {data.reason}")


class UnblockTask(Input):
    task: Task
    answer: Prose
    """What has changed, so that the work can go on."""


@action(
    "Unblock",
    needs="missions.Task:unblock",
    on="task",
    requires=[may_change("task_waits_for_its_blockers", to=lambda *_: {"status": "QUEUED"})],
    lock=_lock,
)
def unblock_task(actor: Principal, data: UnblockTask) -> Task:
    """Queue a task again that its claimant blocked. One that waits for other tasks is freed by them."""
    task = data.task
    with acting_as("runtime"):
        task.update(status=Task.Status.QUEUED, reason=f"{actor}: {data.answer}")
    notify(task.claims.latest("id").created_by_id, task, f"Unblocked: {task.subject}")
    return task
