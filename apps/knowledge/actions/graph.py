from typing import Annotated

from pydantic import Field

from apps.core.models import Citation, Principal, Record
from apps.core.writes.actions import action
from apps.core.writes.conditions import of_kind
from apps.core.writes.inputs import Input, Line, Number, Prose, Records
from apps.knowledge.models import Edge, Lead
from apps.knowledge.models.graph import NODES
from apps.org.models import Desk


class NoteLead(Input):
    statement: Line
    kind: Lead.Kind = Lead.Kind.LEAD
    detail: Prose | None = None
    family: Line | None = None
    desk: Desk | None = None
    evidence: Records = []


@action("Note a lead", needs="knowledge.Lead:add")
def note_lead(actor: Principal, data: NoteLead) -> Lead:
    """Add a node to the knowledge graph: a lead to follow, an observation, or a pattern across
    findings. Hypotheses, lessons, decisions and inherited trials are nodes already."""
    facts = data.given(but=["evidence"])
    lead = Lead.objects.create(**facts)
    Citation.add(lead, data.evidence)
    return lead


class LinkNodes(Input):
    source: Record
    kind: Edge.Kind
    """Read as: the source supports the target."""
    target: Record
    weight: Annotated[Number | None, Field(ge=-1, le=1, title="Correlation")] = None
    """For a correlation, and only then: the one that was measured."""
    evidence: Record | None = None
    note: Prose | None = None


@action(
    "Link to another node",
    needs="knowledge.Edge:add",
    on="source",
    requires=[of_kind(*NODES)],
)
def link_nodes(actor: Principal, data: LinkNodes) -> Edge:
    """Assert, in your name and for good, how two hypotheses, findings, strategies, lessons,
    decisions, leads, market observations or inherited trials bear on each other."""
    return Edge.objects.create(**{**dict(data), "note": data.note or ""})
