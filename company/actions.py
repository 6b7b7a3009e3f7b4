"""The one action that spans the apps: getting a new company to work."""

from typing import Annotated

from django.db.models import QuerySet
from django.utils import timezone
from pydantic import Field

from apps.core.matrix.who import INTELLIGENCE, RESEARCHERS
from apps.core.models import Company, Principal
from apps.core.reads.inbox import waits
from apps.core.writes.actions import action
from apps.core.writes.inputs import File, Flag, Input
from apps.org.actions.board import cast_vote
from apps.org.actions.desks import DEFAULT_LIMITS, propose_desk
from apps.org.actions.staffing import activate_agent, set_charters
from apps.org.models import Agent, Desk, Role
from apps.research.actions.data import upload_prices
from apps.research.models import PriceUpload

FIRST_RESEARCHERS = ("LEAD-R", "QUANT")


class SetUpCompany(Input):
    company: Company
    desk: Desk = Field(title="First desk")
    prices: File | None = None
    """A CSV with a date and a close. You see a preview before it is imported. Without one,
    the desk opens at its first import."""
    take_charters: Annotated[Flag, Field(title="Give me the research charters")] = True
    """So that you can propose and test hypotheses yourself, under an agent's rules."""
    activate_agents: Annotated[Flag, Field(title="Activate the 17 launch agents")] = True
    """They do nothing, and cost nothing, until you run a program as one of them."""


@action("Set up the company", needs="core.Company:set_up", on="company")
def set_up_company(actor: Principal, data: SetUpCompany) -> Desk | PriceUpload:
    """Take charters, activate the launch agents and open a first desk with default limits.
    Each step is recorded as if you had taken it by hand."""
    data.company.update(set_up_at=timezone.now())
    if data.take_charters:
        working = (RESEARCHERS | INTELLIGENCE).groups
        roles = Role.objects.filter(group__name__in=[*working, *actor.group_names])
        set_charters.as_step(actor, person=actor, charters=list(roles))
    if data.activate_agents:
        for agent in Agent.objects.filter(lifecycle=Agent.Career.HIRED).order_by("id"):
            activate_agent.as_step(actor, agent=agent)
    researchers = Principal.objects.filter(agent__name__in=FIRST_RESEARCHERS).order_by("id")
    change = propose_desk.as_step(
        actor,
        desk=data.desk,
        justification="The company's first desk, opened at set-up.",
        predicted_effect="Hypotheses can be registered and tested.",
        staff=[*researchers, actor] if data.take_charters else list(researchers),
        **DEFAULT_LIMITS,
    )
    if cast_vote.is_offered(actor, change.meeting):
        cast_vote.as_step(actor, meeting=change.meeting, choice="FOR", reason="Agreed at set-up.")
    if not data.prices:
        return data.desk
    files = [data.prices.model_dump(exclude={"text"})]
    return upload_prices.as_step(actor, desk=data.desk, files=files, preview=True)


@waits(set_up_company, "Set up the company")
def not_set_up(_: Principal) -> QuerySet[Company]:
    return Company.objects.filter(set_up_at=None)
