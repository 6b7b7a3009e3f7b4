from django.db.models import QuerySet
from guardian.shortcuts import remove_perm

from apps.core.acting import acting_as
from apps.core.database.lookup import prepared
from apps.core.models import Entity, Grant, Principal


def grant(permission: str, principal: Principal, entity: Entity) -> None:
    """Only the runtime grants, so nobody can widen their own reach."""
    # guardian's assign_perm writes the same row, in six statements.
    with acting_as("runtime"):
        prepared(
            """INSERT INTO core_grant (user_id, content_object_id, permission_id)
            VALUES (%s, %s, (SELECT id FROM auth_permission WHERE codename = %s))
            ON CONFLICT DO NOTHING""",
            [principal.pk, entity.pk, permission],
        )


def revoke(permission: str, principal: Principal, entity: Entity) -> None:
    with acting_as("runtime"):
        remove_perm(f"core.{permission}", principal, entity.record)


def granted(permission: str, principal: Principal) -> QuerySet:
    """The ids of the records on which the principal has this grant, as a subquery."""
    held = Grant.objects.filter(user=principal, permission__codename=permission)
    return held.values("content_object")


def grantees(permission: str, entity: Entity) -> QuerySet[Principal]:
    held = Grant.objects.filter(content_object=entity.pk, permission__codename=permission)
    return Principal.objects.filter(pk__in=held.values("user")).order_by("id")
