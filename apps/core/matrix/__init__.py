"""Who may write what. `migrate` turns this table into group permissions and triggers.

A column that no `change` names can never change, and a row with no `remove` is never deleted.
"""

from apps.core.matrix import audit, core, knowledge, missions, org, portfolio, research, strategy
from apps.core.scopes import Right

MATRIX: dict[str, list[Right]] = {
    label: rights
    for app in (core, org, missions, knowledge, research, strategy, portfolio, audit)
    for label, rights in app.RIGHTS.items()
}

# Tables outside the record. The application writes the first kind freely and only reads the second.
OPERATIONAL = (
    "sessions.",
    "axes.",
    "procrastinate.",
    "org.Receipt",
    "knowledge.Gist",
    "research.Progress",
    "audit.Trace",
    "audit.Told",
    "company.",
)
KEPT_BY_DATABASE = (
    "core.Record",
    "core.SearchText",
    "core.Event",
    "auth.",
    "contenttypes.",
    "guardian.",
)


def group_permissions() -> set[tuple[str, str]]:
    return {
        (group, right.codename(label.partition(".")[2].lower()))
        for label, rights in MATRIX.items()
        for right in rights
        for group in right.by.groups
    }
