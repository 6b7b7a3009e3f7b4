"""The rules of the archive and the graph, against raw SQL."""

from copy import deepcopy

from apps.core.models.citations import CITED_KINDS
from apps.core.provenance.envelope import CLOSED_SETS
from apps.knowledge.actions.archive import review_item
from apps.knowledge.actions.graph import link_nodes, note_lead
from apps.knowledge.actions.lessons import record_lesson
from apps.knowledge.models import Edge
from apps.org.models import Desk
from tests.support import archive
from tests.support.cast import who


def edge():
    one, two = (note_lead(who("quant"), statement="Look") for _ in range(2))
    link_nodes(who("quant"), source=one, kind="SUPPORTS", target=two)
    return Edge.objects.get()


def test_nothing_cites_an_item_before_its_review_or_after_its_quarantine(sql):
    item, link = archive.item(), edge()
    lesson = record_lesson(who("quant"), statement="Costs bite", source=link.source)
    citing = [
        lambda: sql.copy(link, kind="DEPENDS_ON", evidence_id=item),
        lambda: sql.copy(lesson, source_id=item),
        lambda: sql.insert(
            "core_citation", source_id=sql.copy(lesson), role="evidence", cited_id=item
        ),
    ]

    def none_cites():
        for cite in citing:
            with sql.refused("quant", "cited_item_is_reviewed"):
                cite()

    none_cites()
    review_item(who("auditor"), item=item, label="reviewed", reason="Read it")
    with sql.as_("quant"):
        for cite in citing:
            cite()
    review_item(who("auditor"), item=item, label="quarantined", reason="Read it again")
    none_cites()


def test_an_edge_starts_at_a_node(sql):
    link = edge()
    for start in (Desk.objects.first(), link, 10**9):
        with sql.refused("quant", "source_has_allowed_kind"):
            sql.copy(link, source_id=start)
    with sql.as_("quant"):
        sql.copy(link, source_id=link.target_id, target_id=link.source_id)


def test_an_items_envelope_keeps_to_its_closed_sets(sql):
    item = archive.item()
    for path in (*CLOSED_SETS.keys() - {"trust.label"}, "locator.kind"):
        for wrong in ("other", None):
            inner = envelope = deepcopy(item.provenance)
            *outer, last = path.split(".")
            for key in outer:
                inner = inner[key]
            inner[last] = wrong
            with sql.refused("importer", "envelope_keeps_to_its_closed_sets"):
                sql.copy(item, external_id="two", provenance=envelope)
    with sql.as_("importer"):
        sql.copy(item, external_id="two")


def test_each_role_of_a_citation_takes_only_its_kinds(sql):
    lead = note_lead(who("quant"), statement="Look")
    for role in CITED_KINDS:
        with sql.refused("quant", "cited_has_allowed_kind"):
            sql.insert("core_citation", source_id=sql.copy(lead), role=role, cited_id=lead)
    with sql.as_("quant"):
        for role, cited in {"evidence": lead, "involved": Desk.objects.first()}.items():
            sql.insert("core_citation", source_id=sql.copy(lead), role=role, cited_id=cited)


def test_an_item_gains_no_attachment_date_or_relation_afterwards(sql):
    item = archive.item(
        item={"created_at": "2020-01-01T00:00:00Z"},
        artifacts=[{"path": "chart.png"}],
        relations=[{"target_external_id": "two"}],
    )
    for parts in (item.attachments, item.occurrences, item.relations):
        with sql.refused("importer", "written_with_its_item"):
            sql.copy(parts.get())
