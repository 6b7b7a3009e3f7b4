from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.models import Citation, Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes, when
from apps.core.writes.forms import Menu, Percent
from apps.core.writes.grants import grant, granted
from apps.core.writes.inputs import Flag, Input, Line, Number, Prose
from apps.missions.models import Project
from apps.org.models import Desk
from apps.org.readiness import wake
from apps.org.restructure import Handover, on_handover
from apps.research.models import Forecast, Hypothesis

ActiveDesk = Annotated[Desk, Menu(status__in=Desk.OPEN)]


class ProposeHypothesis(Input):
    desk: ActiveDesk
    claim: Line
    """One sentence that data could refute."""
    rationale: Prose
    """Why it should be true."""
    minimum_effect: Annotated[Number, Field(gt=0, le=100)] = 0.5
    """The smallest annual Sharpe worth having, after costs and with the benchmark removed."""
    project: Project | None = None
    parent: Hypothesis | None = None
    """The hypothesis that this one grew from, if any."""
    derivation: Hypothesis.Derivation = Hypothesis.Derivation.ROOT
    merges: Annotated[list[Hypothesis], Field(max_length=10)] = []
    """For a merge: the others that it grew from, besides its parent."""
    replaces_parent: Annotated[Flag, Field(title="It replaces its parent")] = False
    """If that is an untested draft of your own, which then ends as revised."""
    expected_variability: Annotated[Number | None, Field(gt=0, le=100)] = None
    """The standard error that you expect of the DEV effect, if the preflight's is too hopeful."""

    folded = "project parent derivation merges replaces_parent expected_variability"
    while_typing = {"claim": "/prior-art/"}


@action(
    "Propose a hypothesis",
    needs="research.Hypothesis:add",
    on="desk",
    requires=[
        passes(
            Hypothesis, "research_needs_an_open_desk", adding=lambda _, desk: {"desk_id": desk.pk}
        )
    ],
    # The rule takes a shared lock, so that a desk's researchers need not wait for each other.
    lock=lambda *_: None,
)
def propose_hypothesis(actor: Principal, data: ProposeHypothesis) -> Hypothesis:
    """State a claim on an active desk, after looking at its prior art. It stays a draft until
    you submit a design for it."""
    if bool(data.merges) != (data.derivation == Hypothesis.Derivation.MERGE):
        raise Invalid(
            {"merges": "A merge, and nothing else, names other hypotheses besides its parent."}
        )
    if data.replaces_parent and not (data.parent and revise_claim.is_offered(actor, data.parent)):
        raise Invalid({"replaces_parent": "Only an untested draft of your own can be replaced."})
    wake(data.desk)
    hypothesis = Hypothesis.objects.create(**data.given(but=("merges", "replaces_parent")))
    grant("author", actor, hypothesis)
    Citation.add(hypothesis, data.merges, "merges")
    if data.parent and data.replaces_parent:
        with acting_as("runtime"):
            data.parent.update(state=Hypothesis.State.REVISED)
    return hypothesis


class ReviseClaim(Input):
    hypothesis: Hypothesis
    claim: Line

    @classmethod
    def current(cls, hypothesis: Hypothesis) -> dict[str, Any]:
        return {"claim": hypothesis.claim}


@action("Revise the claim", needs="research.Hypothesis:revise", on="hypothesis")
def revise_claim(actor: Principal, data: ReviseClaim) -> Hypothesis:
    """Reword your draft. The earlier wording stays in the ledger."""
    return data.hypothesis.update(claim=data.claim)


class ShelveHypothesis(Input):
    hypothesis: Hypothesis
    reason: Prose


@action("Shelve", needs="research.Hypothesis:shelve", on="hypothesis")
def shelve_hypothesis(actor: Principal, data: ShelveHypothesis) -> Hypothesis:
    """Give up your draft untested. It goes to the graveyard with your reason."""
    data.hypothesis.update(shelved_reason=data.reason)
    with acting_as("runtime"):
        return data.hypothesis.update(state=Hypothesis.State.SHELVED)


@on_handover
def shelve_orphaned_drafts(handover: Handover) -> None:
    """Only its author can move a draft on."""
    if handover.new is None:
        drafts = Hypothesis.objects.filter(state="DRAFT", pk__in=granted("author", handover.old))
        drafts.update(state="SHELVED", shelved_reason=f"Its author, {handover.old}, was retired.")


class RecordForecast(Input):
    hypothesis: Hypothesis
    probability: Annotated[Number, Field(ge=0, le=1), Percent()]
    """The chance that it will be confirmed."""
    reason: Prose | None = None

    @classmethod
    def relies_on(cls, hypothesis: Hypothesis) -> dict[str, Any]:
        return {"claim": hypothesis.claim}


@action(
    "Forecast",
    needs="research.Forecast:add",
    on="hypothesis",
    requires=[
        passes(
            Forecast,
            "forecast_is_of_a_live_claim",
            "forecast_precedes_any_run",
            adding=lambda _, hypothesis: {"hypothesis_id": hypothesis.pk},
        ),
        when(
            lambda actor, hypothesis: not hypothesis.forecasts.filter(created_by=actor).exists(),
            "You have forecast this already.",
            "ALREADY_EXISTS",
            "one_forecast_each",
        ),
    ],
    stays=True,
)
def record_forecast(actor: Principal, data: RecordForecast) -> Forecast:
    """Say how likely a hypothesis is to be confirmed. Once, and only before anything has run."""
    return Forecast.objects.create(**data.given())
