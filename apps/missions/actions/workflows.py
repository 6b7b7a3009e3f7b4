import re
from typing import Annotated, Any, Literal

from django.db.models import BooleanField, F, Func, Q
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.kinds import slug_of
from apps.core.models import Principal, Record
from apps.core.models.base import entities
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import of_kind, when
from apps.core.writes.forms import Menu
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
    named = Principal.objects.filter(name__iexact=owner)
    principal = Principal.find(actor, owner) or (named.get() if named.count() == 1 else None)
    if principal is None:
        raise Invalid({"stages": f"No one agent or person is called “{owner[:40]}”."})
    kinds = {str(m._meta.verbose_name).lower(): slug_of(m) for m in entities()}
    if (kind := kinds.get(expects.lower(), expects.lower())) not in kinds.values():
        advice = "Use one such as hypothesis, finding, strategy version or artifact."
        raise Invalid({"stages": f"“{expects[:40]}” is no type of record. {advice}"})
    return {
        "phase": int(phase),
        "name": name,
        "owner": principal,
        "expects": kind,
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


def _not_started_on(work: Any) -> Q:
    return ~Q(pk__in=Participation.objects.filter(work=work.pk).values("stage__workflow"))


class StartWorkflow(Input):
    work: Record = Field(title="Work item")
    workflow: Workflow

    @classmethod
    def menus(cls, work: Record) -> dict[str, Menu]:
        return {"workflow": Menu(_not_started_on(work))}


@action(
    "Start a workflow",
    needs="missions.Participation:start",
    on="work",
    requires=[
        of_kind(*WORK_ITEMS),
        when(
            lambda _, work: Workflow.objects.filter(_not_started_on(work)).exists(),
            "No workflow is left to start on it. Define another first.",
        ),
    ],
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


def _lock(_: Principal, participation: Participation) -> None:
    """Two stages that end at once would each see the other still open."""
    participation.stage.workflow.lock()
    participation.lock()


def _end(participation: Participation, **ending: Any) -> Participation:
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


@action("Hand in", needs="missions.Participation:satisfy", on="participation", lock=_lock)
def satisfy_stage(actor: Principal, data: SatisfyStage) -> Participation:
    """Satisfy your stage with a record of the type that it expects, about its own work item."""
    return _end(data.participation, status=Participation.Status.SATISFIED, artifact=data.artifact)


class SkipStage(ChooseParticipation):
    reason: Prose


@action("Skip", needs="missions.Participation:skip", on="participation", lock=_lock)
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
