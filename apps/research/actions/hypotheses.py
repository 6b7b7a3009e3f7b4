from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.models import Principal
from apps.core.writes.actions import action
from apps.core.writes.forms import Menu
from apps.core.writes.grants import grant
from apps.core.writes.inputs import Input, Line, Number, Prose
from apps.missions.models import Project
from apps.org.models import Desk
from apps.org.readiness import wake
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

    folded = "project parent derivation"
    while_typing = {"claim": "/prior-art/"}


@action(
    "Propose a hypothesis",
    needs="research.Hypothesis:add",
    on="desk",
    offered=lambda _, desk: desk.status in Desk.OPEN,
)
def propose_hypothesis(actor: Principal, data: ProposeHypothesis) -> Hypothesis:
    """State a claim on an active desk, after looking at its prior art. It stays a draft until
    you submit a design for it."""
    wake(data.desk)
    hypothesis = Hypothesis.objects.create(**dict(data))
    grant("author", actor, hypothesis)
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


class RecordForecast(Input):
    hypothesis: Hypothesis
    probability: Annotated[Number, Field(ge=0, le=1)]
    """The chance, from 0 to 1, that it will be confirmed."""
    reason: Prose | None = None


def _can_forecast(actor: Principal, hypothesis: Hypothesis) -> bool:
    return (
        hypothesis.state == "DRAFT" and not hypothesis.forecasts.filter(created_by=actor).exists()
    )


@action("Forecast", needs="research.Forecast:add", on="hypothesis", offered=_can_forecast)
def record_forecast(actor: Principal, data: RecordForecast) -> Forecast:
    """Say how likely a hypothesis is to be confirmed. Once, and only before anything has run."""
    return Forecast.objects.create(
        hypothesis=data.hypothesis, probability=data.probability, reason=data.reason or ""
    )
