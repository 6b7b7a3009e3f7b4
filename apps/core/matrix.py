"""Who may write what. `migrate` turns this table into group permissions and triggers.

A column that no `change` names can never change, and a row with no `remove` is never deleted.
"""

from apps.core.scopes import (
    CHARTERED,
    PEOPLE,
    Right,
    Who,
    ask,
    change,
    create,
    department,
    holders,
    remove,
)

BOARD = Who("a board member", ("role:board",))
OPERATOR = Who("an operator", ("role:operator",))
RUNTIME = Who("the runtime", ("software:Runtime",))
ENGINE = Who("an engine", ("software:Engine",))
IMPORTER = Who("the importer", ("software:Importer",))
REGISTRAR = holders("the Registrar", "Registrar")
CUSTODIAN = holders("the Custodian", "Custodian")
ORG_LEAD = holders("the Org Development Lead", "Org Development Lead")
INTELLIGENCE = department("in Market Intelligence", "Market Intelligence")
RESEARCHERS = department("in Quantitative Research", "Quantitative Research") | department(
    "the Strategy Laboratory", "Strategy Laboratory"
)
AUDITORS = Who("an auditor", ("role:auditor", *department("", "Audit & Governance").groups))
ANYONE = PEOPLE | CHARTERED
DRAFT = {"state": ("DRAFT",)}

MATRIX: dict[str, list[Right]] = {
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
    "core.Refusal": [create(RUNTIME)],
    "core.Artifact": [create(ANYONE | ENGINE | CUSTODIAN | IMPORTER)],
    "org.Department": [create(RUNTIME), change("restate", "purpose", RUNTIME)],
    "org.Role": [create(RUNTIME), change("restate", "remit", RUNTIME)],
    "org.Agent": [
        create(RUNTIME),
        ask("activate", OPERATOR, during={"lifecycle": ("HIRED",)}, signed=True),
        ask("pause", BOARD, during={"lifecycle": ("ACTIVE",)}, signed=True),
        ask("resume", BOARD, during={"lifecycle": ("SUSPENDED",)}, signed=True),
        change("advance", "lifecycle standing_reason", RUNTIME),
    ],
    "org.Desk": [create(RUNTIME), change("advance", "status plan opened_at", RUNTIME)],
    "org.OrgChange": [
        create(ORG_LEAD | BOARD),
        change("advance", "status meeting decision applied_at", RUNTIME),
    ],
    "org.DeskPlan": [create(ORG_LEAD | BOARD)],
    "org.DeskStaff": [create(ORG_LEAD | BOARD)],
    "org.Meeting": [create(RUNTIME), change("advance", "status", RUNTIME)],
    "org.Vote": [create(BOARD, signed=True)],
    "org.Decision": [create(RUNTIME)],
    "org.Dissent": [create(RUNTIME)],
    "research.PriceUpload": [
        create(INTELLIGENCE | OPERATOR),
        change("settle", "status dataset problem", IMPORTER, during={"status": ("QUEUED",)}),
    ],
    "research.Window": [create(IMPORTER)],
    "research.Dataset": [create(IMPORTER)],
    "research.Hypothesis": [
        create(RESEARCHERS),
        change("revise", "claim", RESEARCHERS, grant="author", during=DRAFT),
        change("shelve", "shelved_reason", RESEARCHERS, grant="author", during=DRAFT),
        ask("design", RESEARCHERS, grant="author"),
        change("advance", "state verdict", RUNTIME),
    ],
    "research.Forecast": [create(ANYONE)],
    "research.Registration": [create(REGISTRAR)],
    "research.Experiment": [create(RUNTIME), ask("retry", OPERATOR)],
    "research.Run": [create(ENGINE | CUSTODIAN)],
    "research.Result": [create(ENGINE | CUSTODIAN)],
    "research.SealedQuery": [create(CUSTODIAN)],
    "research.Verdict": [create(RUNTIME)],
    "audit.AuditRecord": [
        create(AUDITORS),
        change("answer", "response", ANYONE, grant="respondent", during={"status": ("OPEN",)}),
        change("resolve", "resolution", AUDITORS, during={"status": ("OPEN", "ANSWERED")}),
    ],
    "audit.AuditEvidence": [create(AUDITORS)],
}

# Tables outside the record. The application writes the first kind freely and only reads the second.
OPERATIONAL = ("sessions.", "axes.", "procrastinate.", "company.Nonce", "company.Reply")
KEPT_BY_DATABASE = ("core.Record", "core.Event", "auth.", "contenttypes.", "guardian.")
