"""Outside material, each item with its provenance. Its text is read only through `Item.content`."""

from typing import NamedTuple

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q

from apps.core.database.rules import UPDATE, Derive, Rule, lock_row, unique, written_with
from apps.core.models import Citation, Entity, Part
from apps.core.models.fields import Digest, Markdown
from apps.core.provenance import envelope, trust
from apps.knowledge.models.imports import ArchiveImport

LABELS = [(label, label.capitalize()) for label in trust.ENTITLEMENTS]
LATEST_REVIEW = "FROM knowledge_review WHERE item_id = NEW.id ORDER BY id DESC LIMIT 1"
# One expression that reads no table, since it runs for every imported row.
IN_CLOSED_SETS = " AND ".join(
    f"NEW.provenance#>>'{{{path.replace('.', ',')}}}' IN {values}"
    for path, values in {**envelope.CLOSED_SETS, "locator.kind": envelope.LOCATOR_KINDS}.items()
)


def cites_only_reviewed(column: str) -> Rule:
    return Rule(
        "cited_item_is_reviewed",
        first=lock_row("knowledge_item", f"NEW.{column}_id", "SHARE"),
        require=f"""NOT EXISTS (SELECT FROM knowledge_item
            WHERE id = NEW.{column}_id AND label NOT IN {trust.labels_that_permit("cite")})""",
        code="NOT_REVIEWED",
        message="An archive item can be cited once someone has reviewed it.",
    )


class Source(Entity):
    kind = models.TextField(unique=True)
    name = models.TextField(blank=True)
    version = models.TextField(blank=True)

    prefix, title_sql, known_as = "SRC", "kind", "kind"

    def __str__(self) -> str:
        return self.kind


class Collection(Entity):
    source = models.ForeignKey(Source, models.PROTECT, related_name="collections", db_index=False)
    external_id = models.TextField("id at its source")
    kind = models.TextField()
    name = models.TextField()

    prefix, title_sql = "COL", "name"

    class Meta:
        constraints = [unique("collected_once", "source external_id", "That collection exists.")]


class Actor(Entity):
    """Whoever wrote an item at its source. Not a principal of this company."""

    source = models.ForeignKey(Source, models.PROTECT, related_name="+", db_index=False)
    external_id = models.TextField("id at its source")
    type = models.TextField(blank=True)
    name = models.TextField()

    prefix, title_sql = "ACT", "name"

    class Meta:
        constraints = [unique("acts_once", "source external_id", "That actor exists.")]


class Content(NamedTuple):
    text: str = ""
    summary: str = ""
    attached_text: str = ""
    # Why the rest is empty, if it is.
    withheld: str = ""


class Item(Entity):
    source = models.ForeignKey(Source, models.PROTECT, related_name="items")
    collection = models.ForeignKey(Collection, models.PROTECT, related_name="items", db_index=False)
    external_id = models.TextField("id at its source")
    kind = models.TextField()
    actor = models.ForeignKey(Actor, models.PROTECT, null=True, related_name="items")
    label = models.TextField("trust", choices=LABELS)
    superseded = models.BooleanField(default=False)
    tags = ArrayField(models.TextField(), default=list)
    metadata = models.JSONField(default=dict)
    provenance = models.JSONField()
    identity = Digest("digest of its words")
    imported_by = models.ForeignKey(ArchiveImport, models.PROTECT, related_name="items")
    raw_path = models.TextField("file", blank=True)
    raw_ordinal = models.PositiveBigIntegerField("line")

    text = models.TextField(blank=True)
    summary = models.TextField(blank=True)
    attached_text = models.TextField(blank=True)
    raw = models.BinaryField()

    # As secrets, these reach no list, export or ledger payload.
    secret_columns = ("text", "summary", "attached_text", "raw")
    prefix, found_sql = "ITM", "NOT superseded"
    title_sql = """left(external_id, 80) || ' in '
        || (SELECT name FROM knowledge_collection c WHERE c.id = collection_id)"""

    class Meta:
        verbose_name = "archive item"
        indexes = [
            GinIndex(fields=["tags"], name="items_by_tag"),
            GinIndex(fields=["metadata"], name="items_by_metadata", opclasses=["jsonb_path_ops"]),
            models.Index("label", "id", condition=~Q(label="untrusted"), name="items_by_label"),
            models.Index("identity", condition=Q(label="quarantined"), name="quarantined_words"),
            models.Index("external_id", name="items_by_external_id"),
        ]
        constraints = [
            unique("archived_once", "collection external_id identity", "That item exists.")
        ]
        triggers = [
            Derive(
                "trust",
                on=UPDATE,
                provenance=f"""CASE WHEN NEW.label = OLD.label THEN OLD.provenance ELSE jsonb_set(
                    OLD.provenance, '{{trust}}', (OLD.provenance->'trust') || jsonb_build_object(
                        'label', NEW.label,
                        'assigned_by', (SELECT 'review:' || ref {LATEST_REVIEW}),
                        'assigned_at', (SELECT created_at {LATEST_REVIEW}))) END""",
            ),
            Rule(
                "item_starts_without_trust",
                require=f"""NEW.label NOT IN {trust.labels_that_permit("cite")}
                    AND (NEW.label = 'quarantined'
                        OR NEW.provenance#>>'{{trust,injection,status}}' = 'clean')""",
                code="NOT_REVIEWED",
                message="A new item is untrusted, or quarantined if its scan was not clean.",
            ),
            Rule(
                "quarantine_follows_the_words",
                only_if="""NEW.label <> 'quarantined'
                    AND (NEW.text, NEW.summary, NEW.attached_text) <> ('', '', '')""",
                require="""NOT EXISTS (SELECT FROM knowledge_item
                    WHERE identity = NEW.identity AND label = 'quarantined'
                        AND provenance#>>'{trust,assigned_by}' ^@ 'review:')""",
                code="QUARANTINED",
                message="A reviewer has quarantined these words, so they arrive quarantined.",
            ),
            Rule(
                "envelope_is_the_items_own",
                require="""(NEW.provenance#>>'{trust,label}', NEW.provenance#>>'{hashes,content}',
                        NEW.provenance#>>'{hashes,raw}')
                    = (NEW.label, mc_digest(NEW.text), mc_digest(NEW.raw))""",
                code="WRONG_DIGEST",
                message="An item's envelope carries its label, and the digests of its exact bytes.",
            ),
            Rule(
                "envelope_keeps_to_its_closed_sets",
                require=IN_CLOSED_SETS,
                code="INVALID_VALUE",
                message="An envelope's origin, modality, attribution, label, scan status, scope "
                "and kind of locator are each one of a closed set.",
            ),
            Rule(
                "label_follows_the_last_review",
                on=UPDATE,
                only_if="NEW.label <> OLD.label",
                require=f"SELECT label = NEW.label {LATEST_REVIEW}",
                code="NOT_REVIEWED",
                message="Only a recorded review changes an item's label.",
            ),
        ]

    @classmethod
    def text_sql(cls) -> str:
        return f"""concat_ws(' ', kind, array_to_string(tags, ' '),
            (SELECT string_agg(value, ' ') FROM jsonb_each_text(metadata)),
            CASE WHEN label IN {trust.labels_that_permit("search")}
                THEN concat_ws(' ', summary, text, attached_text) END)"""

    def content(self, use: str = "show") -> Content:
        """The one way to an item's words, for pages, snippets, the API, exports and briefs."""
        if not trust.permits(self.label, use):
            return Content(withheld=f"Its text is withheld, because its label is {self.label}.")
        if envelope.digest(self.text) != self.provenance["hashes"]["content"]:
            return Content(withheld="Its text does not match its digest. Run `verify`.")
        return Content(self.text, self.summary, self.attached_text)

    def snippet_text(self) -> str:
        return " ".join(self.content()[:3])

    def as_figure(self) -> str:
        """What `[[ITM-0001]]` shows in someone's text."""
        return self.ref if trust.permits(self.label, "cite") else f"{self.ref} ({self.label})"

    @property
    def banner(self) -> str:
        return envelope.LEGACY_BANNER if envelope.is_legacy(self.provenance) else ""


class Occurrence(Part):
    """When an item happened at its source."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="occurrences")
    occurred_at = models.DateTimeField("happened")

    part_of = "item"

    class Meta:
        triggers = [written_with("item", "knowledge_item")]


class Attachment(Part):
    """A file or link that came with an item. Any text of its own is the item's `attached_text`."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="attachments")
    kind = models.TextField()
    external_id = models.TextField("id at its source", blank=True)
    path = models.TextField(blank=True)
    url = models.TextField("URL", blank=True)
    mime_type = models.TextField("media type", blank=True)
    hash = models.TextField(blank=True)

    part_of = "item"

    class Meta:
        triggers = [written_with("item", "knowledge_item")]


class Relation(Part):
    """Kept while its target is unknown, and resolved by whichever import brings that."""

    item = models.ForeignKey(Item, models.PROTECT, related_name="relations")
    type = models.TextField()
    target = models.ForeignKey(Item, models.PROTECT, null=True, related_name="related_from")
    target_source = models.TextField()
    target_collection = models.TextField(blank=True)
    target_external_id = models.TextField("target's id")
    confidence = models.FloatField(null=True)

    part_of = "item"
    when_empty = {"target": "not imported yet"}

    class Meta:
        indexes = [
            models.Index(
                "target_external_id", condition=Q(target=None), name="unresolved_relations"
            )
        ]
        triggers = [written_with("item", "knowledge_item")]


class Review(Entity):
    item = models.ForeignKey(Item, models.PROTECT, related_name="reviews")
    label = models.TextField(choices=[each for each in LABELS if each[0] != "unknown"])
    reason = Markdown()

    prefix = "RVW"
    title_sql = "(SELECT ref FROM knowledge_item i WHERE i.id = item_id) || ' marked ' || label"

    class Meta:
        triggers = [
            Rule(
                "nobody_vouches_for_their_own_item",
                only_if="NEW.label <> 'quarantined'",
                require="""SELECT import.created_by_id <> NEW.created_by_id FROM knowledge_item item
                    JOIN knowledge_archiveimport import ON import.id = item.imported_by_id
                    WHERE item.id = NEW.item_id""",
                code="OWN_ITEM",
                message="You brought this item in, so someone else must review it.",
            ),
            Rule(
                "unread_text_is_released_by_a_person",
                first=lock_row("knowledge_item", "NEW.item_id"),
                require=f"""SELECT label IN {trust.labels_that_permit("show")} OR NEW.label = 'quarantined'
                        OR NEW.label = 'untrusted' AND mc_kind(NEW.created_by_id) = 'HUMAN'
                    FROM knowledge_item WHERE id = NEW.item_id""",
                code="NOT_READABLE",
                message="Its text is withheld, so nobody can vouch for it. "
                "A person can release it as untrusted, and it can then be read and reviewed.",
            ),
        ]


class CitationOfItem(Citation):
    """Carries this app's rule about the kernel's table."""

    class Meta:
        proxy = True
        triggers = [cites_only_reviewed("cited")]
