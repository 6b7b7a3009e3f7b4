from django.urls import path

from apps.core.reads.listings import listing
from apps.knowledge.models import (
    Actor,
    ArchiveImport,
    Collection,
    Corpus,
    CorpusTrial,
    Edge,
    Item,
    Lead,
    Lesson,
    MemoryEntry,
    Review,
    Scan,
    Source,
)
from apps.knowledge.pages import archive, finding, room
from apps.knowledge.search import item_filters

listing(
    Lesson,
    "statement standing_rule source created_by retired_at",
    "What the company has learned, each with its source.",
    start="record_lesson",
    featured="statement",
    absorbs="edge",
)
listing(
    Lead,
    "statement kind desk created_by",
    "Leads, observations and patterns in the graph.",
    start="note_lead",
    featured="statement",
    absorbs="edge",
)
listing(
    Edge,
    "source kind target weight created_by",
    "How nodes bear on each other.",
    start="link_nodes",
)
listing(
    MemoryEntry, "text scope department created_by", "Notes that you can recall.", start="remember"
)
listing(
    Corpus,
    "name entries claimed_total documented_total unallocated",
    "Other organisations' trials, reconciled with what they claimed.",
    start="import_corpus",
    featured="name",
)
listing(
    CorpusTrial,
    "hypothesis title corpus family trial_count verdict dsr_published dsr_n_trials",
    "Inherited trials, with figures as published.",
    featured="dsr",
    absorbs="edge",
)
listing(
    Item,
    "external_id kind label source collection",
    "Outside material. Open one to read what its trust label permits.",
    start="import_archive",
    featured="provenance",
    filters=item_filters(),
)
listing(Source, "kind name version", "The tools that archive items came from.")
listing(
    Collection,
    "name kind source",
    "Channels, sessions and folders in the archive.",
    featured="name",
    absorbs="item",
)
listing(Actor, "name type source", "Who wrote archive items at their source.", featured="name")
listing(Review, "item label created_by reason", "Each change of an item's trust label.")
listing(
    ArchiveImport,
    "name status added unchanged created_by created_at",
    "Imports into the archive, with their warnings.",
    start="import_archive",
    featured="warnings",
)
listing(Scan, "name items complete size hash", "Files that have been read, and need not be again.")

urlpatterns = [
    path("knowledge/", room.knowledge, name="knowledge"),
    path("search/", finding.search_page, name="search"),
    path("prior-art/", finding.prior_art_page, name="prior_art"),
    path("archive/export/", archive.export, name="archive_export"),
]
