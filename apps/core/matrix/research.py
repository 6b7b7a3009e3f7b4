from apps.core.matrix.who import (
    ANALYSTS,
    ANYONE,
    CRITICS,
    CUSTODIAN,
    ENGINE,
    IMPORTER,
    INTELLIGENCE,
    OPERATOR,
    REGISTRAR,
    RESEARCHERS,
    RUNTIME,
    STAFF,
)
from apps.core.scopes import (
    Right,
    ask,
    change,
    create,
    holders,
)

DRAFT = {"state": ("DRAFT",)}
UNSETTLED = {"outcome": ("",)}

RIGHTS: dict[str, list[Right]] = {
    "research.PriceUpload": [
        create(INTELLIGENCE | OPERATOR),
        change(
            "answer",
            "status confirmed",
            INTELLIGENCE | OPERATOR,
            own="created_by_id",
            during={"status": ("PREVIEWED",)},
        ),
        change(
            "settle",
            "status preview warnings dataset problem",
            IMPORTER,
            during={"status": ("QUEUED",)},
        ),
    ],
    "research.UploadedFile": [create(INTELLIGENCE | OPERATOR)],
    "research.MarketObservation": [create(INTELLIGENCE)],
    "research.Window": [create(IMPORTER)],
    "research.Dataset": [create(IMPORTER)],
    "research.Hypothesis": [
        create(RESEARCHERS),
        change("revise", "claim", RESEARCHERS, grant="author", during=DRAFT),
        change("shelve", "shelved_reason", RESEARCHERS, grant="author", during=DRAFT),
        ask("design", RESEARCHERS, grant="author"),
        change("shelve_orphaned", "shelved_reason", RUNTIME, during=DRAFT),
        change("advance", "state verdict review family", RUNTIME),
    ],
    "research.Screening": [create(RUNTIME)],
    "research.Forecast": [create(ANYONE)],
    "research.Registration": [create(REGISTRAR)],
    "research.Experiment": [create(RUNTIME), ask("retry", OPERATOR)],
    "research.Run": [create(ENGINE | CUSTODIAN)],
    "research.Result": [create(ENGINE | CUSTODIAN)],
    "research.Reproduction": [
        create(STAFF),
        change(
            "settle", "hash code_version note", ENGINE | CUSTODIAN, during={"status": ("QUEUED",)}
        ),
    ],
    "research.SealedQuery": [create(CUSTODIAN)],
    "research.Targets": [create(CUSTODIAN)],
    "research.Verdict": [create(RUNTIME)],
    "research.Finding": [
        create(ANALYSTS),
        change(
            "revise",
            "statement interpretation unsourced",
            ANALYSTS,
            own="created_by_id",
            during={"status": ("DRAFT",)},
        ),
        change("advance", "status", RUNTIME),
    ],
    "research.Evidence": [
        create(ANALYSTS | CRITICS),
        Right("observe", ENGINE | CUSTODIAN, "INSERT"),
    ],
    "research.Objection": [
        create(CRITICS),
        change(
            "settle",
            "registration test status resolution resolution_run",
            RUNTIME,
            during={"status": ("OPEN",)},
        ),
    ],
    "research.Replication": [
        create(RESEARCHERS | holders("the Replication Officer", "Replication Officer")),
        change("settle", "outcome run", RUNTIME, during=UNSETTLED),
    ],
    "research.Critique": [create(CRITICS | holders("the Peer Reviewer", "Peer Reviewer"))],
}
