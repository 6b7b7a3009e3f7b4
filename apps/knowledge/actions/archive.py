from typing import Literal

from apps.core.acting import acting_as
from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.writes.actions import action
from apps.core.writes.inputs import File, Input, Prose
from apps.knowledge.models import ArchiveImport, Item, Review
from apps.knowledge.readers.stamps import shown_file


class ImportArchive(Input):
    file: File
    """Adapter records or a Claude Code or Codex transcript as .jsonl, gzipped or not; or one
    note as .md or .txt."""


@action("Import into the archive", needs="knowledge.ArchiveImport:add")
def import_archive(actor: Principal, data: ImportArchive) -> ArchiveImport:
    """Send a file for a worker to read. Its items start untrusted, and the whole company can read
    them. Someone other than you must review one before it can be cited."""
    # Sealed, since it may hold text that the scan will quarantine.
    name = shown_file(data.file.name)
    file = Artifact.store(data.file.content, "UPLOAD", name, sealed=True)
    run = ArchiveImport.objects.create(name=name, file=file)
    defer("import_archive", run=run.pk)
    return run


class ReviewItem(Input):
    item: Item
    label: Literal["reviewed", "verified", "untrusted", "quarantined"]
    """Reviewed: you read it, and it is what it seems. Verified: you also checked it against its
    source. Untrusted releases withheld text for reading, which only a person can do."""
    reason: Prose


@action("Review", needs="knowledge.Review:add", on="item")
def review_item(actor: Principal, data: ReviewItem) -> Item:
    """Set an archive item's trust label, with your reason. You cannot vouch for your own."""
    Review.objects.create(**dict(data))
    with acting_as("runtime"):
        return data.item.update(label=data.label)
