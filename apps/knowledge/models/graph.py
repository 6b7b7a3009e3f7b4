"""The knowledge graph. A node is a record itself, so an edge cannot point at nothing."""

from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import check, points_at, unique
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown, choices
from apps.knowledge.models.archive import cites_only_reviewed
from apps.org.models import Desk

NODES = (
    "knowledge.lead",
    "knowledge.lesson",
    "knowledge.corpustrial",
    "org.decision",
    "research.finding",
    "research.hypothesis",
    "research.marketobservation",
    "strategy.strategy",
)


class Lead(Entity):
    """A node that is nothing else: something worth following, noticing or generalising."""

    Kind = choices("Kind", "LEAD OBSERVATION META_FINDING")

    kind = models.TextField(choices=Kind)
    statement = models.TextField()
    detail = Markdown(blank=True)
    family = models.TextField(blank=True)
    desk = models.ForeignKey(Desk, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "LED", "statement"


class Edge(Entity):
    """Its author's assertion about two nodes. The graph scores nothing."""

    Kind = choices(
        "Kind",
        "SUPPORTS CONTRADICTS DEPENDS_ON SUPERSEDES CORRELATED_WITH INSPIRED_BY REPLICATES INVALIDATES",
    )

    source = models.ForeignKey(Record, models.PROTECT, related_name="edges_out")
    kind = models.TextField(choices=Kind)
    target = models.ForeignKey(Record, models.PROTECT, related_name="edges_in")
    weight = models.FloatField("correlation", null=True)
    evidence = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    note = Markdown(blank=True)

    prefix = "EDG"
    title_sql = """(SELECT ref FROM core_record r WHERE r.id = source_id) || ' '
        || lower(replace(kind, '_', ' ')) || ' ' || (SELECT ref FROM core_record r WHERE r.id = target_id)"""

    class Meta:
        constraints = [
            check(
                "edge_joins_two_nodes",
                ~Q(source=F("target")),
                "A record cannot be linked to itself.",
            ),
            check(
                "correlation_states_its_weight",
                Q(kind="CORRELATED_WITH", weight__isnull=False, weight__range=(-1, 1))
                | ~Q(kind="CORRELATED_WITH") & Q(weight=None),
                "A correlation states its weight, from -1 to 1. No other edge has one.",
            ),
            unique(
                "asserted_once", "source target kind created_by", "You have asserted that already."
            ),
        ]
        triggers = [
            points_at("source", *NODES),
            points_at("target", *NODES),
            cites_only_reviewed("evidence"),
        ]
