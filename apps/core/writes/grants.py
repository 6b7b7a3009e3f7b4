from guardian.shortcuts import assign_perm

from apps.core.acting import acting_as
from apps.core.models import Entity, Principal


def grant(permission: str, principal: Principal, entity: Entity) -> None:
    """Only the runtime grants, so nobody can widen their own reach."""
    with acting_as("runtime"):
        assign_perm(f"core.{permission}", principal, entity.record)
