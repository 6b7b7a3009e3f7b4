from apps.core.matrix.who import (
    ANYONE,
    CUSTODIAN,
    ENGINE,
    IMPORTER,
    OPERATOR,
    RUNTIME,
)
from apps.core.scopes import (
    PEOPLE,
    Right,
    change,
    create,
    remove,
)

RIGHTS: dict[str, list[Right]] = {
    "core.Company": [
        create(RUNTIME),
        change("set_up", "set_up_at", OPERATOR, during={"set_up_at": (None,)}, signed=True),
    ],
    "core.Principal": [
        create(OPERATOR | RUNTIME, signed=True),
        change("activate", "is_active", OPERATOR | RUNTIME, signed=True),
        change("secure", "password", PEOPLE, own="id", signed=True),
    ],
    "core.Membership": [
        create(OPERATOR | RUNTIME, signed=True),
        remove(OPERATOR | RUNTIME, signed=True),
    ],
    "core.Grant": [create(RUNTIME), remove(RUNTIME)],
    "core.Credential": [
        create(OPERATOR | RUNTIME, signed=True),
        change("revoke", "revoked_at", OPERATOR, during={"revoked_at": (None,)}, signed=True),
    ],
    "core.Notice": [
        create(RUNTIME),
        change("acknowledge", "read_at", ANYONE, own="recipient_id", during={"read_at": (None,)}),
    ],
    "core.SignInLink": [
        create(OPERATOR | RUNTIME, signed=True),
        change("spend", "used_at", PEOPLE, own="person_id", during={"used_at": (None,)}),
    ],
    "core.Citation": [create(ANYONE | RUNTIME)],
    "core.Refusal": [create(RUNTIME)],
    "core.Restoration": [
        create(RUNTIME),
        change("review", "review", OPERATOR, during={"review": ("",)}, signed=True),
    ],
    "core.Artifact": [create(ANYONE | ENGINE | CUSTODIAN | IMPORTER)],
}
