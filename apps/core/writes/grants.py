from django.db import connection

from apps.core.acting import acting_as
from apps.core.models import Entity, Principal


def grant(permission: str, principal: Principal, entity: Entity) -> None:
    """Only the runtime grants, so nobody can widen their own reach."""
    # guardian's assign_perm writes the same row, in six statements.
    with acting_as("runtime"), connection.cursor() as cursor:
        cursor.execute(
            """INSERT INTO core_grant (user_id, content_object_id, permission_id)
            VALUES (%s, %s, (SELECT id FROM auth_permission WHERE codename = %s))
            ON CONFLICT DO NOTHING""",
            [principal.pk, entity.pk, permission],
        )
