"""What binds and guides an agent now, and the guard that enforces it."""

import hashlib
import json
from typing import Any

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from apps.core.acting import acting_as
from apps.core.database.lookup import prepared
from apps.core.models import Entity, Principal, Record
from apps.core.reads.cells import without_markup
from apps.core.refusals import Refused
from apps.core.writes.guards import HELD, Held, before_actions
from apps.org.models import Agent, AgentPolicy, Checkpoint, Objective, Playbook, Role


def policies_of(principal: Principal) -> QuerySet[AgentPolicy]:
    binding = RawSQL("SELECT id FROM mc_policies(%s)", [principal.pk])
    return AgentPolicy.objects.filter(pk__in=binding).order_by("id")


def conflicts() -> list[tuple[AgentPolicy, AgentPolicy]]:
    """Each pair with the one that prevails first."""
    pairs = prepared("SELECT * FROM mc_policy_conflicts()")
    policies = AgentPolicy.objects.in_bulk({pk for pair in pairs for pk in pair})
    return [(policies[prevails], policies[yields]) for prevails, yields in pairs]


def objective_of(principal: Principal) -> Objective | None:
    return Objective.objects.filter(pk=RawSQL("mc_objective(%s)", [principal.pk])).first()


def playbooks_of(principal: Principal) -> QuerySet[Playbook]:
    held = Playbook.objects.filter(role__group__members=principal).select_related("role")
    return held.order_by("role", "-version").distinct("role")


def definition_of(principal: Principal) -> dict[str, Any] | None:
    agent = Agent.objects.filter(principal=principal).first()
    return agent and {  # type: ignore[return-value]
        "ref": agent.ref,
        "version": agent.definition_version,
        "instructions": agent.instructions,
        "model_policy": agent.model_policy,
        "charters": list(Role.held_by(principal).values_list("name", flat=True)),
        "playbooks": [each.ref for each in playbooks_of(principal)],
    }


def described(objective: Objective | None) -> dict[str, Any] | None:
    shown = ("ref", "version", "level", "title", "statement", "success_criteria", "constraints")
    return {name: getattr(objective, name) for name in shown} if objective else None


@before_actions
def enforce_agent_policies(actor: Principal, action: Any, data: Any) -> None:
    """Deny beats everything. Allow widens nothing, so it needs no test."""
    binding = prepared(
        "SELECT id FROM mc_policies(%s::bigint) WHERE action = %s AND kind <> 'ALLOW' ORDER BY kind, id",
        [actor.pk, action.name],
    )
    for (pk,) in binding:
        policy = AgentPolicy.objects.get(pk=pk)
        if policy.kind == AgentPolicy.Kind.DENY:
            way_out = f" {policy.overridable_by} can override it." if policy.overridable_by else ""
            raise Refused(
                "DENIED_BY_POLICY",
                policy.ref,
                f"{policy.ref} forbids this: “{policy.description}”.{way_out}",
            )
        pass_checkpoint(actor, action.name, data, policy, [])


def pass_checkpoint(
    actor: Principal, action: str, data: Any, policy: Entity, criteria: list[str]
) -> None:
    """Spend an approval of exactly this request, or else hold it."""
    asked = json.loads(
        json.dumps(data.model_dump(exclude_defaults=True, warnings=False), default=_plain)
    )
    digest = hashlib.sha256(json.dumps(asked, sort_keys=True).encode()).hexdigest()
    request = {"requester": actor, "action": action, "input_digest": digest, "policy_id": policy.pk}
    standing = Checkpoint.objects.exclude(status="USED")
    found = standing.filter(**request).select_for_update(no_key=True).first()
    if found and found.status == Checkpoint.Status.APPROVED:
        with acting_as("runtime"):
            found.update(status=Checkpoint.Status.USED)
        return
    if found and found.status == Checkpoint.Status.REJECTED:
        said = f"The board rejected this request at {found.ref}: {without_markup(found.brief.assessed)[:300]}"
        raise Refused("CHECKPOINT_REJECTED", policy.ref, said)

    def open_it() -> Refused:
        checkpoint = standing.get_or_create(
            **request, defaults={"input": asked, "criteria": criteria}
        )[0]
        said = f"{policy.ref} holds this for the board, at {checkpoint.ref}."
        return Refused(
            HELD,
            policy.ref,
            f"{said} Once it is approved, send the same request again.",
        )

    raise Held(open_it)


def _plain(value: Any) -> str:
    if isinstance(value, bytes):
        return f"{len(value):,} bytes, SHA-256 {hashlib.sha256(value).hexdigest()}"
    return value.ref if isinstance(value, Entity | Record) else str(value)
