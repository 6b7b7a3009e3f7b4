from apps.core.matrix.who import (
    ANYONE,
    AUDITORS,
    BOARD,
    ENGINE,
    OPERATOR,
    RUNTIME,
    STAFF,
)
from apps.core.scopes import (
    CHARTERED,
    Right,
    change,
    create,
)

UNRESOLVED = {"status": ("OPEN", "ACKNOWLEDGED")}

RIGHTS: dict[str, list[Right]] = {
    "audit.Alert": [
        create(RUNTIME),
        change("acknowledge", "status note", OPERATOR | BOARD, during={"status": ("OPEN",)}),
        change("close", "status", RUNTIME, during=UNRESOLVED),
    ],
    "audit.ToolCall": [create(CHARTERED)],
    "audit.DaemonReport": [
        create(STAFF | ENGINE),
        change("attend", "status resolution", OPERATOR | BOARD, during=UNRESOLVED),
    ],
    "audit.Escalation": [
        create(STAFF | ENGINE),
        change("attend", "status resolution", OPERATOR | BOARD, during=UNRESOLVED),
    ],
    "audit.AuditRecord": [
        create(AUDITORS),
        change("answer", "response", ANYONE, grant="respondent", during={"status": ("OPEN",)}),
        change("resolve", "resolution", AUDITORS, during={"status": ("OPEN", "ANSWERED")}),
    ],
}
