"""Store archive files in batches. Each batch commits with how far its file has been read."""

import hashlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import IO, Any, cast

from django.db import connection
from django.utils import timezone

from apps.core.acting import software_writes
from apps.core.database.bulk import copy_in
from apps.knowledge import versions
from apps.knowledge.models import (
    Actor,
    ArchiveImport,
    Attachment,
    Collection,
    Item,
    Occurrence,
    Relation,
    Scan,
    ScanWarning,
    Source,
)
from apps.knowledge.readers import Unreadable, files
from apps.knowledge.readers.entries import Entry
from apps.knowledge.readers.files import Line
from apps.knowledge.readers.stamps import Stamp, identity, shown, shown_file, stamp

BATCH_LINES, BATCH_BYTES = 500, 8 * 2**20
WARNINGS_KEPT = 1000
# The newest version of the item that a relation names, preferring the relating item's collection.
RESOLVE = """
    UPDATE knowledge_relation SET target_id = found.target FROM (
        SELECT DISTINCT ON (r.id) r.id, item.id AS target FROM knowledge_relation r
        JOIN knowledge_item item ON item.external_id = r.target_external_id
        JOIN knowledge_collection c ON c.id = item.collection_id
            AND r.target_collection IN ('', c.external_id)
        JOIN knowledge_source s ON s.id = item.source_id AND s.kind = r.target_source
        JOIN knowledge_item own ON own.id = r.item_id
        WHERE r.target_id IS NULL AND r.target_external_id = ANY (%s)
        ORDER BY r.id, item.collection_id <> own.collection_id, item.id DESC) found
    WHERE knowledge_relation.id = found.id
"""


@dataclass
class Archiving:
    run: ArchiveImport
    credential: str
    on_progress: Callable[[int], None] = lambda bytes_read: None
    added: int = 0
    unchanged: int = 0
    warnings: list[str] = field(default_factory=list)
    more_warnings: int = 0

    def __post_init__(self) -> None:
        self._named = lru_cache(2000)(_get_or_create)

    @classmethod
    def begin(cls, name: str) -> Archiving:
        """An import that a command makes."""
        with software_writes("import_archive", "command", by="importer"):
            return cls(ArchiveImport.objects.create(name=name), "command")

    def add_file(self, file: IO[bytes], name: str, folder: str) -> None:
        name = shown_file(name)
        digest, size = hashlib.file_digest(cast(Any, file), "sha256").hexdigest(), file.tell()
        # The same lines are the same items under any name. A note is known by its name.
        known_as = f"{folder}/{name}" if files.is_note(name) else None
        scans = Scan.objects.filter(hash=digest, **{"name": known_as} if known_as else {})
        alike = (
            each for each in scans.order_by("id") if files.is_note(each.name) == bool(known_as)
        )
        scan = next(alike, None)
        # A note can go back to what it once said, and that version is then current again.
        earlier = None if known_as and not versions.is_current(digest, name, folder) else scan
        replaced = versions.note_called(name, folder) if known_as and not earlier else None
        if earlier:
            self.unchanged += earlier.items
        if not (earlier and earlier.complete):
            done = earlier.lines_done if earlier else 0
            lines = (line for line in files.read(file, name, folder) if line.number > done)
            for batch, is_last in _batches(lines):
                with self._writing():
                    scan = (
                        scan
                        or Scan.objects.get_or_create(
                            hash=digest, name=known_as or name, size=size
                        )[0]
                    )
                    self._store(scan, batch, name, is_last)
                self.on_progress(file.tell())
        assert scan
        if replaced and self.run.file_id and replaced != versions.note_called(name, folder):
            self.warnings.append(f"{name} replaces {replaced.ref}, which search no longer finds.")
        room = max(WARNINGS_KEPT - len(self.warnings), 0)
        kept = [f"{name} line {w.line}: {w.problem}" for w in scan.warnings.order_by("line")[:room]]
        self.warnings += kept
        self.more_warnings += scan.warnings.count() - len(kept) if len(kept) == room else 0

    def finish(self, problem: str = "") -> None:
        if self.warnings and not (problem or self.added or self.unchanged):
            problem = "No line could be read."
        if self.more_warnings:
            self.warnings.append(f"And {self.more_warnings:,} more, on each file's scan manifest.")
        with self._writing():
            counts = {"added": self.added, "unchanged": self.unchanged, "warnings": self.warnings}
            self.run.update(status="FAILED" if problem else "DONE", problem=problem, **counts)

    def _writing(self) -> Any:
        return software_writes("import_archive", self.credential, by="importer")

    def _store(self, scan: Scan, batch: list[Line], name: str, is_last: bool) -> None:
        with connection.cursor() as cursor:
            versions.lock_archive()
            done = scan.lock().lines_done
            new, readable = self._new_items(batch, name)
            _insert(new)
            if ids := [item.external_id for item, _ in new] + [
                shown(r.target.external_id) for _, e in new for r in e.relations
            ]:
                cursor.execute(RESOLVE, [ids])
        unseen = [line for line in batch if line.number > done]
        copy_in(
            ScanWarning(scan=scan, line=line.number, problem=line.problem)
            for line in unseen
            if line.problem
        )
        scan.update(
            lines_done=max([done, *(line.number for line in batch)]),
            items=scan.items + sum(line.entry is not None for line in unseen),
            complete=scan.complete or is_last,
        )
        self.added, self.unchanged = self.added + len(new), self.unchanged + readable - len(new)
        if not is_last:
            self.run.update(added=self.added, unchanged=self.unchanged)

    def _new_items(self, batch: list[Line], name: str) -> tuple[list[tuple[Item, Entry]], int]:
        now, candidates = timezone.now().isoformat(), []
        for line in batch:
            if entry := line.entry:
                try:
                    stamped = stamp(line, now)
                except Unreadable as problem:
                    line.entry, line.problem = None, str(problem)
                else:
                    line.problem = stamped.warning
                    candidates.append((self._item(line, entry, stamped, name), entry))
        new = versions.sift(candidates)
        if candidates and not new and files.is_note(name):
            versions.make_current(candidates[0][0])
        return new, len(candidates)

    def _item(self, line: Line, entry: Entry, stamped: Stamp, name: str) -> Item:
        item, collection, actor = entry.item, entry.collection, entry.actor
        source = self._named(
            Source, None, entry.source.kind, name=entry.source.name, version=entry.source.version
        )
        actor_id = actor.external_id or actor.name
        return Item(
            source_id=source,
            collection_id=self._named(
                Collection,
                source,
                collection.external_id,
                kind=collection.kind,
                name=collection.name or collection.external_id,
            ),
            actor_id=self._named(
                Actor, source, actor_id, type=actor.type, name=actor.name or actor_id
            )
            if actor_id
            else None,
            external_id=shown(item.external_id),
            kind=shown(item.kind),
            label=stamped.envelope["trust"]["label"],
            tags=stamped.tags,
            metadata=stamped.metadata,
            provenance=stamped.envelope,
            identity=identity(entry),
            imported_by_id=self.run.pk,
            raw_path=name,
            raw_ordinal=line.number,
            text=item.text,
            summary=item.summary,
            attached_text=stamped.attached_text,
            raw=line.raw,
        )


def _get_or_create(model: Any, source_id: int | None, key: str, **facts: str) -> int:
    found_by = (
        {"kind": shown(key)}
        if model is Source
        else {"source_id": source_id, "external_id": shown(key)}
    )
    return model.objects.get_or_create(
        {name: shown(value) for name, value in facts.items()}, **found_by
    )[0].pk


def _insert(new: list[tuple[Item, Entry]]) -> None:
    copy_in(item for item, _ in new)
    stored = versions.stored([item for item, _ in new])
    for item, _ in new:
        item.id = stored[item.collection_id, item.external_id, item.identity][0]
    copy_in(
        Occurrence(item=item, occurred_at=entry.item.created_at)
        for item, entry in new
        if entry.item.created_at
    )
    copy_in(
        Attachment(
            item=item,
            **{
                **{k: shown(v[:2000]) for k, v in each.model_dump(exclude={"text"}).items()},
                "kind": shown(each.kind) or usual,
            },
        )
        for item, entry in new
        for usual, attached in (("file", entry.artifacts), ("link", entry.links))
        for each in attached
    )
    copy_in(
        Relation(
            item=item,
            type=shown(each.type) or "related",
            confidence=each.confidence,
            target_source=shown(each.target.source or entry.source.kind),
            target_collection=shown(each.target.collection),
            target_external_id=shown(each.target.external_id),
        )
        for item, entry in new
        for each in entry.relations
    )


def _batches(lines: Iterator[Line]) -> Iterator[tuple[list[Line], bool]]:
    batch: list[Line] = []
    size = 0
    for line in lines:
        if len(batch) >= BATCH_LINES or size >= BATCH_BYTES:
            yield batch, False
            batch, size = [], 0
        batch.append(line)
        size += len(line.raw)
    yield batch, True
