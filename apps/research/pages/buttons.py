"""Buttons that open another record's action, filled in from the record on whose page they are."""

from typing import Any
from urllib.parse import urlencode

from apps.core.provenance import trust
from apps.core.reads.panels import panel
from apps.core.writes.actions import Action
from apps.knowledge.models import Item
from apps.research.actions.data import upload_prices
from apps.research.actions.findings import add_evidence
from apps.research.actions.hypotheses import propose_hypothesis
from apps.research.models import Dataset, Finding, Hypothesis
from apps.research.models.hypotheses import DEAD

TEMPLATE = "research/next_step.html"


def _step(action: Action, label: str, about: str, **start: str) -> dict[str, Any]:
    return {"label": label, "about": about, "url": f"{action.url}?{urlencode(start)}"}


@panel(Hypothesis, TEMPLATE)
def follow_up(request: Any, dead: Hypothesis) -> dict[str, Any] | None:
    if dead.state not in DEAD or not propose_hypothesis.is_offered(request.user, dead.desk):
        return None
    return _step(
        propose_hypothesis,
        "Follow up",
        "Propose what this failure suggests. It stays in the family, whose trials add up.",
        desk=dead.desk.ref,
        parent=dead.ref,
        derivation=Hypothesis.Derivation.FOLLOW_UP_FROM_FAILURE,
    )


@panel(Dataset, TEMPLATE)
def add_prices(request: Any, dataset: Dataset) -> dict[str, Any] | None:
    if not upload_prices.is_offered(request.user, dataset.desk):
        return None
    # Otherwise a file under another name would add a second symbol.
    first, *others = dataset.latest_version().coverage
    return _step(
        upload_prices,
        "Add prices",
        "Newer or corrected bars make the next version, which keeps the sealed window.",
        desk=dataset.desk.ref,
        name=dataset.name,
        **{} if others else {"symbol": first},
    )


@panel(Item, TEMPLATE)
def cite(request: Any, item: Item) -> dict[str, Any] | None:
    may_cite = trust.permits(item.label, "cite") and add_evidence.within_reach_of(request.user)
    if not (may_cite and Finding.objects.exists()):
        return None
    about = "Quote a passage as evidence for or against a finding."
    return _step(add_evidence, "Cite", about, item=item.ref, kind="SOURCED_CLAIM")
