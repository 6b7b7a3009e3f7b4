from typing import Annotated, Any

from pydantic import Field, WrapValidator

from apps.core.models import Citation, Principal, Record
from apps.core.reads import figures
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes
from apps.core.writes.forms import Options
from apps.core.writes.inputs import Input, Line, Prose
from apps.knowledge.models import Item
from apps.research import conclusions
from apps.research.models import (
    Evidence,
    Finding,
    Hypothesis,
    MarketObservation,
    Registration,
    Verdict,
)
from apps.research.models.findings import INFERRED_FROM


class Words(Input):
    statement: Line
    """What the company now knows, in one sentence."""
    interpretation: Prose
    """What it means, and where it stops. Write a figure as [[RES-0042]]; a typed number that the
    results do not contain is marked as unsourced."""

    def columns(self, author: Principal, design: Registration) -> dict[str, Any]:
        said = f"{self.statement}\n\n{self.interpretation}"
        judged = Record.objects.filter(pk__in=design.judged_results().values("pk"))
        own = [design.record, design.hypothesis.record, *judged]
        cited = [*own, *figures.referenced(said, author, "interpretation")]
        written = self.model_dump(include=set(Words.model_fields))
        return {**written, "unsourced": figures.unsourced(said, cited)}


class OfHypothesis(Input):
    hypothesis: Hypothesis


class WriteFinding(Words, OfHypothesis):
    registration: Registration | None = None
    """The design that it rests on. The hypothesis's first, if left blank."""

    folded = "registration"


def _any_verdict(_: Principal, hypothesis: Hypothesis) -> dict[str, Any]:
    verdicts = Verdict.objects.filter(registration__hypothesis=hypothesis)
    return {"verdict_id": verdicts.values_list("pk", flat=True).first()}


@action(
    "Write a finding",
    needs="research.Finding:add",
    on="hypothesis",
    requires=[passes(Finding, "finding_follows_a_verdict", adding=_any_verdict)],
)
def write_finding(actor: Principal, data: WriteFinding) -> Finding:
    """Say what a verdict means. Software attaches the measured facts, and its confidence is
    derived from the record each time that it is read."""
    designs = data.hypothesis.registrations.filter(verdicts__isnull=False)
    design = designs.filter(
        **{"pk": data.registration.pk} if data.registration else {"attempt": 1}
    ).first()
    if design is None:
        raise Invalid(
            {"registration": "A finding rests on a design of this hypothesis that has a verdict."}
        )
    finding = Finding.objects.create(registration=design, **data.columns(actor, design))
    if effect := finding.verdict.effect:
        conclusions.observe(finding, effect, "SUPPORTS", f"On {effect.split} the effect")
    for replication in design.replications.order_by("id"):
        conclusions.observe_replication(finding, replication)
    return finding


class OfFinding(Input):
    finding: Finding


class ReviseFinding(Words, OfFinding):
    @classmethod
    def current(cls, finding: Finding) -> dict[str, Any]:
        return {name: getattr(finding, name) for name in Words.model_fields}


@action("Revise", needs="research.Finding:revise", on="finding")
def revise_finding(actor: Principal, data: ReviseFinding) -> Finding:
    """Reword your finding, before anyone has reviewed it."""
    return data.finding.update(**data.columns(actor, data.finding.registration))


AUTHORS_KINDS = {
    "SOURCED_CLAIM": "Sourced claim",
    "INFERRED_CLAIM": "Inferred claim",
    "SPECULATION": "Speculation",
}
# A try at any other rung goes on to the database, whose refusal an auditor can read.
Rung = Annotated[
    str,
    Options(lambda: AUTHORS_KINDS),
    WrapValidator(lambda kind, offered: kind if kind in Evidence.Kind.values else offered(kind)),
]


class AddEvidence(OfFinding):
    kind: Rung
    """A sourced claim quotes an archive item or names a market observation. An inferred one names
    its parents. Speculation is kept and counts for nothing. Software attaches the observed facts."""
    polarity: Evidence.Polarity = Evidence.Polarity.SUPPORTS
    statement: Line
    item: Item | None = None
    """For a sourced claim: the reviewed archive item."""
    passage: Prose | None = None
    """The item's own words, exactly."""
    observation: MarketObservation | None = None
    """For a sourced claim, in place of an item: what someone else observed."""
    parents: Annotated[list[Evidence], Field(max_length=50)] = []
    """For an inferred claim: the evidence that it follows from."""

    required_in_forms = "polarity"


@action("Add evidence", needs="research.Evidence:add", on="finding")
def add_evidence(actor: Principal, data: AddEvidence) -> Evidence:
    """Put something for or against a finding on the rung that it has earned. It stays there."""
    if data.parents and data.kind != Evidence.Kind.INFERRED_CLAIM:
        raise Invalid({"parents": "Only an inferred claim has parents."})
    facts = data.given(but=["parents"])
    if data.item and data.passage and data.passage not in "".join(data.item.content("cite")[:3]):
        facts["passage"] = data.passage.replace("\r\n", "\n")  # A browser adds the returns.
    evidence = Evidence.objects.create(**facts)
    Citation.add(evidence, data.parents, INFERRED_FROM)
    return evidence
