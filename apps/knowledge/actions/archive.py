from itertools import chain, count
from typing import Annotated, Literal

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes, when
from apps.core.writes.inputs import File, Input, Prose
from apps.knowledge import quarantine, versions
from apps.knowledge.models import ArchiveImport, Item, Review
from apps.knowledge.readers.files import is_note
from apps.knowledge.readers.stamps import shown_file


class ImportArchive(Input):
    file: File
    """Adapter records or a Claude Code or Codex transcript as .jsonl, gzipped or not; or one
    note as .md or .txt."""
    same_name: Annotated[
        Literal["keep_both", "replace"], Field(title="If you have sent a note of this name before")
    ] = "replace"
    """A note that is replaced stays in the archive, but search finds only the new one."""

    form_defaults = {"same_name": "keep_both"}


@action("Import into the archive", needs="knowledge.ArchiveImport:add")
def import_archive(actor: Principal, data: ImportArchive) -> ArchiveImport:
    """Send a file for a worker to read. Its items start untrusted, and the whole company can read
    them. Someone other than you must review one before it can be cited."""
    # Sealed, since it may hold text that the scan will quarantine.
    name = shown_file(data.file.name)
    file = Artifact.store(data.file.content, "UPLOAD", name, sealed=True)
    if is_note(name) and data.same_name == "keep_both":
        name = _name_of_its_own(name, file, actor.lock())
    run = ArchiveImport.objects.create(name=name, file=file)
    defer("import_archive", run=run.pk)
    return run


def _name_of_its_own(name: str, file: Artifact, sender: Principal) -> str:
    """`notes (2).md`, if the last `notes.md` that they sent had other bytes."""
    stem, _, ending = name.rpartition(".")
    sent = ArchiveImport.objects.filter(created_by=sender, name__startswith=stem).order_by("id")
    last_sent = dict(sent.exclude(status="FAILED").values_list("name", "file"))
    names = chain([name], (f"{stem} ({number}).{ending}" for number in count(2)))
    return next(each for each in names if last_sent.get(each, file.pk) == file.pk)


class ReviewItem(Input):
    item: Item
    label: Literal["reviewed", "verified", "untrusted", "quarantined"]
    """Reviewed: you read it, and it is what it seems. Verified: you also checked it against its
    source. Untrusted releases withheld text for reading, which only a person can do."""
    reason: Prose


MAY_JUDGE = passes(
    Review,
    "nobody_vouches_for_their_own_item",
    "unread_text_is_released_by_a_person",
    adding=lambda _, item: {"item_id": item.pk, "label": "untrusted"},
)


@action("Review", needs="knowledge.Review:add", on="item", requires=[MAY_JUDGE])
def review_item(actor: Principal, data: ReviewItem) -> Item:
    """Set an archive item's trust label, with your reason. You cannot vouch for your own."""
    return _label(data.item, data.label, data.reason)


class QuarantineItem(Input):
    item: Item
    reason: Prose


@action(
    "Quarantine",
    needs="knowledge.Review:add",
    on="item",
    requires=[when(lambda _, item: item.label != "quarantined", "It is quarantined already.")],
)
def quarantine_item(actor: Principal, data: QuarantineItem) -> Item:
    """Withhold its words from everyone, here and in any item that has or later brings the same.
    You can do this to your own."""
    return _label(data.item, "quarantined", data.reason)


def _label(item: Item, label: str, reason: str) -> Item:
    twins = []
    if label == "quarantined":
        versions.lock_archive()
        twins = list(quarantine.readable_twins(item))
    for each in (item, *twins):
        Review.objects.create(item=each, label=label, reason=reason)
        with acting_as("runtime"):
            each.update(label=label)
    return item
