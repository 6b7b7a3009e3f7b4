"""An item's versions: which are new, and which one is current. The caller holds the archive's lock."""

from apps.core.database.lookup import prepared
from apps.knowledge import quarantine
from apps.knowledge.models import Item
from apps.knowledge.readers.entries import Entry


def sift(candidates: list[tuple[Item, Entry]]) -> list[tuple[Item, Entry]]:
    """Those that are not stored yet. Each supersedes the version before it."""
    versions = stored([item for item, _ in candidates])
    seen, new = set(versions), []
    latest: dict[tuple, Item] = {}
    for item, entry in candidates:
        key = item.collection_id, item.external_id
        if (*key, item.identity) not in seen:
            seen.add((*key, item.identity))
            new.append((item, entry))
            if key in latest:
                latest[key].superseded = True
            latest[key] = item
    outdated = Item.objects.filter(
        pk__in=[pk for key, (pk, old) in versions.items() if key[:2] in latest and not old]
    )
    quarantine.pass_on(outdated, [item for item, _ in new])
    outdated.update(superseded=True)
    return new


def is_current(digest: str, name: str, folder: str) -> bool:
    note = note_called(name, folder)
    return note is not None and note.provenance["hashes"]["raw"] == digest


def make_current(twin: Item) -> None:
    versions = Item.objects.filter(collection=twin.collection_id, external_id=twin.external_id)
    versions.exclude(identity=twin.identity).filter(superseded=False).update(superseded=True)
    versions.filter(identity=twin.identity, superseded=True).update(superseded=False)


def stored(items: list[Item]) -> dict[tuple, tuple]:
    """The id of each stored version of these items, and whether it is superseded."""
    stored = Item.objects.filter(
        external_id__in={item.external_id for item in items},
        collection__in={item.collection_id for item in items},
    )
    rows = stored.values_list("collection", "external_id", "identity", "id", "superseded")
    return {row[:3]: row[3:] for row in rows}


def note_called(name: str, folder: str) -> Item | None:
    notes = Item.objects.filter(external_id=name, collection__external_id=folder, superseded=False)
    return notes.defer("raw").first()


def lock_archive() -> None:
    """Until the transaction ends. One writer at a time decides what is new, or quarantined."""
    prepared("SELECT pg_advisory_xact_lock(hashtext('mission control: archive'))")
