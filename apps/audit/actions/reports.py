from typing import Annotated, Any

from apps.audit.models import DaemonReport, Escalation, ToolCall
from apps.audit.models.reports import Trouble
from apps.audit.models.traces import CONSULTED
from apps.core.actions.notices import notify
from apps.core.kinds import kind_of
from apps.core.models import Citation, Principal, Record
from apps.core.writes.actions import action
from apps.core.writes.conditions import can_become, of_kind
from apps.core.writes.forms import Answers
from apps.core.writes.inputs import Flag, Input, Line, Moment, Prose, Records
from apps.missions.models import Participation


class ReportStatus(Input):
    message: Line
    severity: Trouble.Severity = Trouble.Severity.INFO
    detail: Prose | None = None
    about: Record | None = None


@action("Report status", needs="audit.DaemonReport:add")
def report_status(actor: Principal, data: ReportStatus) -> DaemonReport:
    """Say how your program is doing. An error or worse goes to the operators' inbox."""
    return DaemonReport.objects.create(**data.given())


class Escalate(ReportStatus):
    severity: Trouble.Severity = Trouble.Severity.WARNING


@action("Escalate", needs="audit.Escalation:add")
def escalate(actor: Principal, data: Escalate) -> Escalation:
    """Ask for a person's attention. You are told when it has been resolved."""
    return Escalation.objects.create(**data.given())


class ChooseTrouble(Input):
    trouble: Record
    """An escalation or a daemon report."""


def _attending(label: str, status: str) -> Any:
    return action(
        label,
        needs="audit.Escalation:attend",
        on="trouble",
        requires=[of_kind(kind_of(DaemonReport), kind_of(Escalation)), can_become(status)],
        lock=lambda _, trouble: trouble.entity().lock(),
    )


@_attending("Acknowledge", "ACKNOWLEDGED")
def acknowledge_trouble(actor: Principal, data: ChooseTrouble) -> Trouble:
    """Say that you have seen it. It stays in your inbox until it is resolved."""
    return data.trouble.entity().update(status=Trouble.Status.ACKNOWLEDGED)


class ResolveTrouble(ChooseTrouble):
    resolution: Prose


@_attending("Resolve", "RESOLVED")
def resolve_trouble(actor: Principal, data: ResolveTrouble) -> Trouble:
    """Say what was done about it."""
    trouble = data.trouble.entity().update(
        status=Trouble.Status.RESOLVED, resolution=data.resolution
    )
    if trouble.created_by.kind != Principal.Kind.SOFTWARE:
        notify(trouble.created_by_id, trouble, f"Resolved: {trouble.message}")
    return trouble


class ReportToolCall(Input):
    tool: Line
    success: Annotated[Flag, Answers("It worked", "It failed")]
    target: Line | None = None
    """What it acted on, such as a repository or an address."""
    identity: Line | None = None
    """The outside account that it used. Never a secret."""
    started_at: Moment | None = None
    finished_at: Moment | None = None
    summary: Prose | None = None
    error: Line | None = None
    participation: Participation | None = None
    inputs_consulted: Records = []
    """What you relied on. You must really have retrieved each."""


@action("Report a tool call", needs="audit.ToolCall:add")
def report_tool_call(actor: Principal, data: ReportToolCall) -> ToolCall:
    """Put on record something that you did or decided outside Mission Control."""
    call = ToolCall.objects.create(**data.given(but=["inputs_consulted"]))
    Citation.add(call, data.inputs_consulted, CONSULTED)
    return call
