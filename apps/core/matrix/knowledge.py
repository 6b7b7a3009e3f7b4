from apps.core.matrix.who import (
    ANYONE,
    BOARD,
    IMPORTER,
    INTELLIGENCE,
    KNOWLEDGE,
    OPERATOR,
    REVIEWERS,
    RUNTIME,
    STAFF,
)
from apps.core.scopes import (
    Right,
    ask,
    change,
    create,
)

RIGHTS: dict[str, list[Right]] = {
    "knowledge.Lead": [create(STAFF)],
    "knowledge.Edge": [create(STAFF)],
    "knowledge.Lesson": [
        create(STAFF),
        change("retire", "retired_reason", KNOWLEDGE | BOARD, during={"retired_at": (None,)}),
    ],
    "knowledge.MemoryEntry": [
        create(ANYONE),
        change(
            "forget", "forgotten_at", ANYONE, own="created_by_id", during={"forgotten_at": (None,)}
        ),
    ],
    "knowledge.Corpus": [create(IMPORTER), ask("import", KNOWLEDGE | OPERATOR | IMPORTER)],
    "knowledge.CorpusTrial": [create(IMPORTER)],
    "knowledge.ArchiveImport": [
        create(KNOWLEDGE | INTELLIGENCE | OPERATOR | IMPORTER),
        change(
            "settle",
            "status added unchanged warnings problem",
            IMPORTER,
            during={"status": ("RUNNING",)},
        ),
    ],
    "knowledge.Scan": [create(IMPORTER), change("advance", "lines_done items complete", IMPORTER)],
    "knowledge.ScanWarning": [create(IMPORTER)],
    "knowledge.Source": [create(IMPORTER)],
    "knowledge.Collection": [create(IMPORTER)],
    "knowledge.Actor": [create(IMPORTER)],
    "knowledge.Item": [
        create(IMPORTER),
        change("supersede", "superseded", IMPORTER),
        change("label", "label", RUNTIME),
    ],
    "knowledge.Occurrence": [create(IMPORTER)],
    "knowledge.Attachment": [create(IMPORTER)],
    "knowledge.Relation": [
        create(IMPORTER),
        change("resolve", "target", IMPORTER, during={"target_id": (None,)}),
    ],
    "knowledge.Review": [create(REVIEWERS)],
}
