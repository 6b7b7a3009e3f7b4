from apps.knowledge.models.archive import (
    Actor,
    Attachment,
    CitationOfItem,
    Collection,
    Item,
    Occurrence,
    Relation,
    Review,
    Source,
)
from apps.knowledge.models.corpora import Corpus, CorpusTrial
from apps.knowledge.models.gists import Gist
from apps.knowledge.models.graph import Edge, Lead
from apps.knowledge.models.imports import ArchiveImport, Scan, ScanWarning
from apps.knowledge.models.lessons import Lesson, MemoryEntry

__all__ = [
    "Actor",
    "ArchiveImport",
    "Attachment",
    "CitationOfItem",
    "Collection",
    "Corpus",
    "CorpusTrial",
    "Edge",
    "Gist",
    "Item",
    "Lead",
    "Lesson",
    "MemoryEntry",
    "Occurrence",
    "Relation",
    "Review",
    "Scan",
    "ScanWarning",
    "Source",
]
