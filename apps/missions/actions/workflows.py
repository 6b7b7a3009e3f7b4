import re
from typing import Annotated, Any, Literal

from django.db.models import BooleanField, F, Func
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.kinds import kind_of, slug_of
from apps.core.models import Principal, Record
from apps.core.models.base import entities
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input, Line, Prose
from apps.missions.models import HarnessEvent, Participation, Stage, Workflow
from apps.org import guidance
from apps.org.models.shared import WORK_ITEMS


class DefineWorkflow(Input):
    name: Line
    stages: Annotated[list[Line], Field(min_length=1, max_length=50)]
    """One to a line: phase, name, owner and the type of record that satisfies it, like
    “1, Draft, QUANT, hypothesis”. End a line with “, optional” if later phases need not wait for it."""
    description: Prose | None = None


def _stage(actor: Principal, line: str) -> dict[str, Any]:
    parts = [part.strip() for part in line.split(",")]
    phase, name, owner, expects = [*parts, "", "", ""][:4]
    rest = parts[4:]
    if not (re.fullmatch("[0-9]{1,3}", phase) and name and rest in ([], ["optional"])):
        raise Invalid({"stages": f"Write “{line[:60]}” like this: 1, Draft, QUANT, hypothesis"})
    principal = Principal.find(actor, owner)
    if principal is None or principal.kind == Principal.Kind.SOFTWARE:
        raise Invalid({"stages": f"No agent or person is called “{owner[:40]}”."})
    if expects.lower() not in (slug_of(model) for model in entities()):
        raise Invalid(
            {
                "stages": f"“{expects[:40]}” is no type of record. Use one such as hypothesis or artifact."
            }
        )
    return {
        "phase": int(phase),
        "name": name,
        "owner": principal,
        "expects": expects.lower(),
        "required": not rest,
    }


@action("Define a workflow", needs="missions.Workflow:add")
def define_workflow(actor: Principal, data: DefineWorkflow) -> Workflow:
    """Lay out stages in numbered phases, each with an owner and an expected artifact. It never changes."""
    workflow = Workflow.objects.create(**data.given(but=["stages"]))
    Stage.objects.bulk_create(
        Stage(workflow=workflow, **_stage(actor, line)) for line in data.stages
    )
    return workflow


class StartWorkflow(Input):
    work: Record = Field(title="Work item")
    workflow: Workflow


@action(
    "Start a workflow",
    needs="missions.Participation:start",
    on="work",
    offered=lambda _, record: kind_of(record) in WORK_ITEMS and Workflow.objects.exists(),
)
def start_workflow(actor: Principal, data: StartWorkflow) -> Participation:
    """Take a record through a workflow's stages. Each owner is prompted when their stage is ready."""
    stages = data.workflow.lock().stages.order_by("phase", "id")
    with acting_as("runtime"):
        first, *_ = [Participation.objects.create(work=data.work, stage=stage) for stage in stages]
        _dispatch(first)
    return first.lock()


def _dispatch(one: Participation) -> None:
    siblings = Participation.objects.filter(work=one.work_id, stage__workflow=one.stage.workflow_id)
    is_ready = Func(F("work"), F("stage"), function="mc_is_ready", output_field=BooleanField())
    for each in siblings.filter(is_ready, status="PENDING").order_by("id"):
        objective = guidance.objective_of(each.agent)
        each.update(
            status=Participation.Status.DISPATCHED,
            definition=guidance.definition_of(each.agent),
            objective=objective,
            objective_at_dispatch=guidance.described(objective),
        )
        each.events.create(kind=HarnessEvent.Kind.STAGE_OPENED)


def _end(participation: Participation, **ending: Any) -> Participation:
    # Two stages that end at once would each see the other still open.
    participation.stage.workflow.lock()
    participation.update(**ending)
    with acting_as("runtime"):
        if participation.artifact:
            participation.events.create(
                kind=HarnessEvent.Kind.ARTIFACT_EMITTED, detail=participation.artifact.ref
            )
        participation.events.create(
            kind=HarnessEvent.Kind.STAGE_CLOSED, detail=participation.get_status_display()
        )
        _dispatch(participation)
    return participation.lock()


class ChooseParticipation(Input):
    participation: Participation


class SatisfyStage(ChooseParticipation):
    artifact: Record


@action("Hand in", needs="missions.Participation:satisfy", on="participation")
def satisfy_stage(actor: Principal, data: SatisfyStage) -> Participation:
    """Satisfy your stage with the record that it expects."""
    return _end(data.participation, status=Participation.Status.SATISFIED, artifact=data.artifact)


class SkipStage(ChooseParticipation):
    reason: Prose


@action("Skip", needs="missions.Participation:skip", on="participation")
def skip_stage(actor: Principal, data: SkipStage) -> Participation:
    """Pass over a stage, with your reason. Later phases no longer wait for it."""
    return _end(data.participation, status=Participation.Status.SKIPPED, skip_reason=data.reason)


class ReportHarnessEvent(Input):
    kind: Literal["STARTED", "STOPPED", "OTHER"]
    detail: Line | None = None
    participation: Participation | None = None


@action("Report a harness event", needs="missions.HarnessEvent:add")
def report_harness_event(actor: Principal, data: ReportHarnessEvent) -> HarnessEvent:
    """Note something that the program which runs you has done."""
    return HarnessEvent.objects.create(**data.given())
