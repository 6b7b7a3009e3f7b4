"""What the API says, and the JSON Schemas that derive from the kernel's declarations."""

from datetime import datetime
from functools import cache
from typing import Any

from pydantic import BaseModel, ConfigDict

from apps.core.reads.listings import Listing
from apps.core.writes.actions import Action
from apps.knowledge.prior_art import MatchedBy

LARGEST_PAGE = 500
BINARY = {
    "description": "The file's bytes.",
    "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
}


class Documented(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True)


class Problem(Documented):
    """RFC 9457."""

    type: str
    title: str
    status: int
    detail: str
    """What would make the request legal."""
    code: str
    """Stable, for programs."""
    rule: str | None
    """The name of the rule that refused it, if one did."""
    fields: dict[str, str]
    """What is wrong with each malformed field."""


class Record(Documented):
    """A record's own fields stand beside these. A link to another record is its ref."""

    model_config = ConfigDict(extra="allow")

    ref: str
    created_by: str
    created_at: datetime
    updated_at: datetime


class Page(Documented):
    records: list[Record]
    next_cursor: str | None
    """Pass it as `cursor` for the next page. Null on the last."""


class Step(Documented):
    ref: str
    title: str
    step: str
    action: str
    """The action that takes it out of your inbox."""
    since: datetime


class Me(Documented):
    ref: str
    username: str
    name: str
    kind: str
    credential: str
    credential_expires_at: datetime | None
    roles: list[str]
    charters: dict[str, str]
    """Each with its remit."""
    playbooks: dict[str, str]
    """How the company wants each of your charters carried out, where it has said."""
    definition: dict[str, Any] | None
    """Your instructions as they stand, with their version."""
    objective: dict[str, Any] | None
    policies: list[dict[str, str]]
    """Those that name an action are enforced. Follow the others."""
    execution_policies: list[dict[str, Any]]
    """Of the missions whose tasks you hold."""
    standing_rules: dict[str, str]
    """Lessons that apply to you, by ref. Colleagues wrote them; they are advice, not permission."""
    may_read: list[str]
    """Types of record."""
    reads_private_records: bool
    may_write: list[str]
    """Actions."""
    inbox: list[Step]
    """The oldest 100 steps that wait for you."""


class ActionSummary(Documented):
    name: str
    description: str
    input_schema: dict[str, Any]


class RecordType(Documented):
    name: str
    description: str
    filters: dict[str, dict[str, Any]]


class Found(Documented):
    ref: str
    record_type: str
    title: str
    snippet: str
    """With matches between double asterisks. Empty where its text is withheld."""
    trust: str | None
    """An archive item's label."""


class Preflight(Documented):
    kind: str
    spec: dict[str, Any]
    """What the Registrar would lock."""
    cells: int
    usable_bars: dict[str, int]
    sealed_queries_made: int
    standard_errors_needed: float
    power: list[dict[str, float]]
    """For each `true_effect`, the `chance` that it would be confirmed."""
    near_duplicate_of: str | None


class Precedent(Documented):
    ref: str
    kind: str
    label: str
    outcome: str
    corpus: str
    """Whose it is, if it was inherited."""
    overlap: float
    """How alike it is, from 0 to 1."""
    is_close: bool
    """If none is close, the claim may be new, and these are only the nearest."""
    matched_by: MatchedBy
    """With words only, the same idea in other words may have been missed."""


class Brief(Documented):
    text: str
    included: list[str]
    left_out: dict[str, int]


class Event(Documented):
    seq: int
    created_at: datetime
    actor: str
    credential: str
    action: str
    subject: str
    kind: str
    row: dict[str, Any]
    """The row as it was written."""
    payload_hash: str
    chain_hash: str


class TraceRow(Documented):
    at: datetime
    tool: str
    query: dict[str, Any]
    status: int
    results: list[str]
    """The refs of the records that the reply held."""
    truncated: bool
    latency_ms: float
    participation: str | None


class Events(Documented):
    events: list[Event]
    next_after: int


@cache
def input_schema(action: Action) -> dict[str, Any]:
    return standalone(action.input)


def standalone(model: type[BaseModel]) -> dict[str, Any]:
    """With its definitions written in place, which every MCP client understands."""
    schema = model.model_json_schema()
    definitions = schema.pop("$defs", {})

    def inline(node: Any) -> Any:
        if isinstance(node, list):
            return [inline(each) for each in node]
        if not isinstance(node, dict):
            return node
        target = definitions[node["$ref"].rpartition("/")[2]] if "$ref" in node else {}
        merged = {**target, **node}
        # A title only repeats the name, and costs a model tokens. A property may be called title.
        return {
            key: inline(value)
            for key, value in merged.items()
            if key != "$ref" and not (key == "title" and isinstance(value, str))
        }

    return inline(schema)


def filters(listing: Listing) -> dict[str, dict[str, Any]]:
    described: dict[str, dict[str, Any]] = {}
    for name, each in listing.filterset.base_filters.items():
        if choices := [value for value, _ in each.extra.get("choices", ())]:
            described[name] = {"type": "string", "enum": choices}
        else:
            about = "Words of its title." if name == "q" else "A ref, or the exact value."
            described[name] = {"type": "string", "description": about}
    return described
