from datetime import timedelta
from operator import itemgetter
from typing import Annotated

from django.utils import timezone
from django.utils.text import capfirst
from pydantic import AfterValidator, Field, WrapValidator

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.models import Principal
from apps.core.scopes import CHARTERED
from apps.core.writes.actions import ACTIONS, action
from apps.core.writes.conditions import can_become, passes, when
from apps.core.writes.forms import Options
from apps.core.writes.inputs import Count, Input, Line, Moment, Prose
from apps.org.actions.inputs import Colleague
from apps.org.models import AgentPolicy, Checkpoint, CheckpointBrief, Department, PolicyOverride
from apps.org.models.policies import LONGEST_OVERRIDE_HOURS

GOVERN = "org.AgentPolicy:govern"


def _is_an_action(name: str) -> str:
    if name not in ACTIONS:
        raise ValueError(
            f"There is no action “{name}”. An agent's page lists its own, such as submit_design"
        )
    return name


ActionName = Annotated[Line, AfterValidator(_is_an_action)]


def chartered_actions() -> dict[str, str]:
    """What a policy can bind, by name. A label such as Revise needs its kind of record before it."""
    labels = {}
    for each in ACTIONS.values():
        model, right = each.scope
        if not set(right.by.groups).isdisjoint(CHARTERED.groups):
            labels[each.name] = f"{capfirst(model._meta.verbose_name)}: {each.label}"
    return dict(sorted(labels.items(), key=itemgetter(1)))


# The menu offers those that a policy can bind. A program may name any.
ChosenAction = Annotated[
    str, Options(chartered_actions), WrapValidator(lambda name, _: _is_an_action(str(name)))
]


class WritePolicy(Input):
    description: Line
    """The rule, in a sentence."""
    kind: AgentPolicy.Kind = AgentPolicy.Kind.ADVISORY
    action: ChosenAction | None = None
    """Deny refuses it, and require holds it for the board. Without an action, the policy
    is given to agents as guidance."""
    applies_when: Line | None = None
    """For guidance: the circumstances in which to follow it."""
    department: Department | None = None
    agent: Colleague | None = None
    """With neither a department nor an agent, it binds all who work under a charter."""
    effective_from: Moment | None = None
    effective_until: Moment | None = None
    supersedes: AgentPolicy | None = None
    overridable_by: Colleague | None = None

    folded = "effective_from effective_until supersedes overridable_by"


@action("Write a policy", needs="org.AgentPolicy:add")
def write_policy(actor: Principal, data: WritePolicy) -> AgentPolicy:
    """Bind or guide agents. A board member's is in force at once; anyone else's waits for the board."""
    scope = "AGENT" if data.agent else "DOMAIN" if data.department else "GLOBAL"
    policy = AgentPolicy.objects.create(scope=scope, **data.given())
    return policy.update(status="ACTIVE") if activate_policy.within_reach_of(actor) else policy


class ChoosePolicy(Input):
    policy: AgentPolicy


class StopPolicy(ChoosePolicy):
    reason: Prose


@action("Put it in force", needs=GOVERN, on="policy", requires=[can_become("ACTIVE")])
def activate_policy(actor: Principal, data: ChoosePolicy) -> AgentPolicy:
    """Have it bind from now, or from its own date."""
    return data.policy.update(status=AgentPolicy.Status.ACTIVE)


@action("Suspend", needs=GOVERN, on="policy", requires=[can_become("SUSPENDED")])
def suspend_policy(actor: Principal, data: StopPolicy) -> AgentPolicy:
    """Lift it for everyone, until it is put in force again."""
    return data.policy.update(status=AgentPolicy.Status.SUSPENDED, reason=data.reason)


@action("Retire or revert", needs=GOVERN, on="policy", requires=[can_become("RETIRED")])
def retire_policy(actor: Principal, data: StopPolicy) -> AgentPolicy:
    """End it for good. This is also how a generated policy is reverted. What it superseded binds again."""
    return data.policy.update(status=AgentPolicy.Status.RETIRED, reason=data.reason)


class OverridePolicy(StopPolicy):
    agent: Colleague
    hours: Annotated[Count, Field(ge=1, le=LONGEST_OVERRIDE_HOURS)] = 24


@action(
    "Override",
    needs="org.PolicyOverride:add",
    on="policy",
    requires=[
        passes(
            PolicyOverride,
            "override_is_by_whom_it_names",
            "override_is_of_a_policy_that_binds",
            # Whom it is for is not chosen yet, so any id but the actor's stands in.
            adding=lambda _, policy: {"policy_id": policy.pk, "agent_id": 0},
        )
    ],
)
def override_policy(actor: Principal, data: OverridePolicy) -> PolicyOverride:
    """Lift a policy that names you, for one other agent and for a while."""
    until = timezone.now() + timedelta(hours=data.hours)
    return data.policy.overrides.create(agent=data.agent, until=until, reason=data.reason)


class DecideCheckpoint(Input):
    checkpoint: Checkpoint
    outcome: CheckpointBrief.Outcome
    assessed: Annotated[Prose, Field(title="What you assessed")]
    """To approve is to say that it meets the quality criteria, if there are any."""


@action(
    "Decide",
    needs="org.CheckpointBrief:add",
    on="checkpoint",
    requires=[
        when(lambda _, checkpoint: checkpoint.status == "PENDING", "It has been decided already."),
        passes(
            CheckpointBrief,
            "brief_is_on_a_request_still_held",
            "nobody_passes_their_own",
            adding=lambda _, checkpoint: {"checkpoint_id": checkpoint.pk},
        ),
    ],
)
def decide_checkpoint(actor: Principal, data: DecideCheckpoint) -> Checkpoint:
    """Let exactly this request through once, or stop it for good."""
    checkpoint = data.checkpoint
    CheckpointBrief.objects.create(**dict(data))
    then = " Send the same request again." if data.outcome == "APPROVED" else ""
    notify(
        checkpoint.requester_id,
        checkpoint,
        f"Your request to {checkpoint.action.replace('_', ' ')} was {data.outcome.lower()}.{then}",
    )
    with acting_as("runtime"):
        return checkpoint.update(status=data.outcome)
