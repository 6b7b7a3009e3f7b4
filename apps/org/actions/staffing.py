from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.people import hold_exactly
from apps.core.actions.sign_in import Person, is_active_person
from apps.core.models import Principal
from apps.core.writes.actions import action
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Input, Line
from apps.org.models import Agent, Role


class SetCharters(Input):
    person: Person
    charters: Annotated[list[Role], Menu(by_software=False), Field(max_length=100)] = []

    @classmethod
    def current(cls, person: Principal) -> dict[str, Any]:
        held = Role.objects.filter(group__members=person)
        return {"charters": list(held.values_list("ref", flat=True))}


@action("Change charters", needs="core.Membership:add", on="person", offered=is_active_person)
def set_charters(actor: Principal, data: SetCharters) -> Principal:
    """Replace this person's charters. With one, they work under exactly an agent's rules."""
    hold_exactly(data.person, "charter:", (role.group.name for role in data.charters))
    return data.person


class ActivateAgent(Input):
    agent: Agent


@action("Activate", needs="org.Agent:activate", on="agent")
def activate_agent(actor: Principal, data: ActivateAgent) -> Agent:
    """Let a hired agent start work under its charters."""
    with acting_as("runtime"):
        data.agent.update(lifecycle=Agent.Career.ONBOARDING)
        data.agent.update(lifecycle=Agent.Career.ACTIVE)
        data.agent.principal.update(is_active=True)
    return data.agent


class ChangeStanding(Input):
    agent: Agent
    reason: Line


@action("Pause", needs="org.Agent:pause", on="agent")
def pause_agent(actor: Principal, data: ChangeStanding) -> Agent:
    """Suspend an agent at once. From its next request it can neither write nor read."""
    return _set_standing(actor, data, Agent.Career.SUSPENDED)


@action("Resume", needs="org.Agent:resume", on="agent")
def resume_agent(actor: Principal, data: ChangeStanding) -> Agent:
    """Let a suspended agent work again."""
    return _set_standing(actor, data, Agent.Career.ACTIVE)


def _set_standing(actor: Principal, data: ChangeStanding, career: str) -> Agent:
    with acting_as("runtime"):
        data.agent.principal.update(is_active=career == Agent.Career.ACTIVE)
        return data.agent.update(lifecycle=career, standing_reason=f"{actor}: {data.reason}")
