from typing import Annotated

from pydantic import Field, GetPydanticSchema

from apps.core.models import Citation, Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import ACTIONS, action
from apps.core.writes.conditions import passes, when
from apps.core.writes.forms import Options
from apps.core.writes.inputs import Input, Line, Prose
from apps.missions.execution import NEVER_STOPPED
from apps.missions.models import ExecutionPolicy, Mission
from apps.missions.models.execution import ASSIGNED, HAS_ITS_POLICY
from apps.org.actions.inputs import Claims, Colleagues
from apps.org.actions.policies import ActionName, chartered_actions

# A form ticks those that a policy can bind. A program may name any.
ActionNames = Annotated[
    list[str],
    Options(chartered_actions),
    GetPydanticSchema(lambda _, handler: handler.generate_schema(list[ActionName])),
    Field(max_length=200),
]


class SetExecutionPolicy(Input):
    mission: Mission
    title: Line
    confidence: Annotated[ExecutionPolicy.Autonomy, Field(title="Confidence in the agents")]
    permitted_actions: Annotated[ActionNames, Field(min_length=1)]
    """Claiming, completing and escalating are always permitted."""
    checkpoints: Annotated[ActionNames, Field(title="Actions held for the board")] = []
    """Each request for one of these waits until a board member has approved it."""
    quality_criteria: Claims = []
    """One to a line. They are put before whoever decides a checkpoint."""
    assigned: Colleagues = []
    """The only agents who may work on it. Any, if none is named."""
    fallback: Annotated[Prose | None, Field(title="On failure")] = None
    """What an agent should do when it is refused or cannot go on."""

    folded = "checkpoints quality_criteria assigned fallback"


@action(
    "Set an execution policy",
    needs="missions.ExecutionPolicy:add",
    on="mission",
    requires=[
        passes(
            ExecutionPolicy, "policy_governs_live_work", adding=lambda _, m: {"mission_id": m.pk}
        ),
        when(
            lambda _, mission: not mission.execution_policies.exclude(status="RETIRED").exists(),
            HAS_ITS_POLICY,
            "ALREADY_EXISTS",
            "one_policy_a_mission",
        ),
    ],
)
def set_execution_policy(actor: Principal, data: SetExecutionPolicy) -> ExecutionPolicy:
    """Limit what agents do while they hold one of this mission's tasks, or name it or its work."""
    if unstoppable := {*NEVER_STOPPED, "claim_task"}.intersection(data.checkpoints):
        raise Invalid({"checkpoints": f"“{ACTIONS[min(unstoppable)].label}” cannot be held."})
    policy = ExecutionPolicy.objects.create(**data.given(but=["assigned"]))
    Citation.add(policy, data.assigned, ASSIGNED)
    return policy


class ChangeExecutionPolicy(Input):
    policy: ExecutionPolicy
    status: ExecutionPolicy.Status
    """While it is paused, no agent works on the mission. Once it is retired, it limits nothing."""
    reason: Prose


@action("Pause, resume or retire", needs="missions.ExecutionPolicy:govern", on="policy")
def change_execution_policy(actor: Principal, data: ChangeExecutionPolicy) -> ExecutionPolicy:
    """Stop the mission's agents, let them go on, or lift this policy."""
    if data.status == data.policy.status:
        raise Invalid({"status": f"It is {data.status.lower()} already."})
    return data.policy.update(status=data.status, reason=data.reason)
