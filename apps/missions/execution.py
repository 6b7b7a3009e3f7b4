"""Hold agents to the execution policies of the missions that they work on."""

from collections.abc import Collection
from typing import Any

from apps.core.database.lookup import prepared
from apps.core.models import Citation, Entity, Principal, Record
from apps.core.refusals import Refused
from apps.core.writes.guards import before_actions
from apps.missions.models import ExecutionPolicy, Mission, Project
from apps.missions.models.execution import ASSIGNED
from apps.org.guidance import pass_checkpoint

# An agent can always say that something is wrong, give its work back, and report a cost.
NEVER_STOPPED = {
    "acknowledge",
    "block_task",
    "escalate",
    "fail_task",
    "report_cost",
    "report_status",
    "signal_drift",
    "report_tool_call",
    "report_unheard_turn",
}
# Permitted without being listed, though a checkpoint can still hold them.
KEEPING_TASKS = {"claim_task", "renew_lease"}


def governing(agent: Principal, named: Collection[int] = ()) -> list[int]:
    """The ids of the policies of each mission in which it holds a task, or that a request names."""
    found = prepared(
        """SELECT id FROM missions_executionpolicy WHERE status <> 'RETIRED' AND (
            mission_id = ANY(%s::bigint[]) OR mission_id IN (
                SELECT mission_id FROM missions_claim WHERE created_by_id = %s AND outcome = ''))
        ORDER BY id""",
        [list(named), agent.pk],
    )
    return [pk for (pk,) in found]


def _missions_named(data: Any) -> set[int]:
    named: set[int | None] = set()
    projects = set()
    for value in (
        each for _, given in data for each in (given if isinstance(given, list) else [given])
    ):
        if isinstance(value, Record) and value.kind in (
            "missions.mission",
            "missions.project",
            "missions.task",
            "research.hypothesis",
        ):
            value = value.entity()
        if isinstance(value, Entity):
            named.add(
                value.pk if isinstance(value, Mission) else getattr(value, "mission_id", None)
            )
            projects.add(getattr(value, "project_id", None))
    if known := [each for each in projects if each]:
        named.update(Project.objects.filter(pk__in=known).values_list("mission", flat=True))
    return {each for each in named if each}


@before_actions
def enforce_execution_policies(actor: Principal, action: Any, data: Any) -> None:
    if action.name in NEVER_STOPPED:
        return
    if not (ids := governing(actor, _missions_named(data))):
        return
    policies = ExecutionPolicy.objects.filter(pk__in=ids).order_by("id")
    for policy in policies:
        if problem := _problem(policy, actor, action.name):
            fallback = f" Its fallback: {policy.fallback[:500]}" if policy.fallback else ""
            raise Refused(
                "DENIED_BY_POLICY",
                policy.ref,
                f"{policy.ref}, of {policy.mission.ref}, {problem}.{fallback}",
            )
    for policy in policies:
        if action.name in policy.checkpoints:
            pass_checkpoint(actor, action.name, data, policy, policy.quality_criteria)


def _problem(policy: ExecutionPolicy, actor: Principal, action: str) -> str:
    if action == "complete_task":  # The work is done, whatever has changed since it was claimed.
        return ""
    if policy.status == ExecutionPolicy.Status.PAUSED:
        return "is paused, so no agent works on it"
    assigned = list(Citation.of(policy, ASSIGNED, Principal))
    if assigned and actor not in assigned:
        return f"assigns only {', '.join(map(str, assigned))}"
    if action not in {*policy.permitted_actions, *policy.checkpoints, *KEEPING_TASKS}:
        return f"permits only {', '.join(policy.permitted_actions + policy.checkpoints)}"
    return ""
