from typing import Annotated, Any

from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.people import hold_exactly, restore_person
from apps.core.actions.sign_in import IS_ACTIVE_PERSON, Person
from apps.core.models import Principal
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import may_change
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Input, Line
from apps.org import channels
from apps.org.actions.inputs import IS_NOT_RETIRED, NewBudget
from apps.org.models import Agent, Role
from apps.org.readiness import open_ready_desks
from apps.org.restructure import set_career


class SetCharters(Input):
    person: Person
    charters: Annotated[list[Role], Menu(by_software=False), Field(max_length=100)] = []

    @classmethod
    def current(cls, person: Principal) -> dict[str, Any]:
        held = Role.held_by(person)
        return {"charters": list(held.values_list("ref", flat=True))}


@action("Change charters", needs="core.Membership:add", on="person", requires=[IS_ACTIVE_PERSON])
def set_charters(actor: Principal, data: SetCharters) -> Principal:
    """Replace this person's charters. With one, they work under exactly an agent's rules."""
    hold_exactly(data.person, "charter:", (role.group.name for role in data.charters))
    with acting_as("runtime"):
        channels.follow_charters(data.person)
    return data.person


class ActivateAgent(Input):
    agent: Agent


@action("Activate", needs="org.Agent:activate", on="agent")
def activate_agent(actor: Principal, data: ActivateAgent) -> Agent:
    """Let a hired agent start work under its charters."""
    with acting_as("runtime"):
        return set_career(data.agent, "ONBOARDING", "ACTIVE")


class ChangeStanding(Input):
    agent: Agent
    reason: Line


@action("Pause", needs="org.Agent:pause", on="agent")
def pause_agent(actor: Principal, data: ChangeStanding) -> Agent:
    """Suspend an agent at once. From its next request it can neither write nor read."""
    return _set_standing(actor, data, Agent.Career.SUSPENDED)


@action("Retrain", needs="org.Agent:retrain", on="agent")
def retrain_agent(actor: Principal, data: ChangeStanding) -> Agent:
    """Take an agent off new tasks while its prompt or model is changed. It can still write."""
    return _set_standing(actor, data, Agent.Career.RETRAINING)


@action(
    "Resume",
    needs="org.Agent:resume",
    on="agent",
    requires=[
        may_change(
            "voted_suspension_ends_by_vote", to=lambda _, agent: {"lifecycle": agent.seniority}
        )
    ],
)
def resume_agent(actor: Principal, data: ChangeStanding) -> Agent:
    """Let a paused or retraining agent work again, at the level that it had."""
    return _set_standing(actor, data, data.agent.seniority)


def _set_standing(actor: Principal, data: ChangeStanding, career: str) -> Agent:
    with acting_as("runtime"):
        return set_career(data.agent, career, reason=f"{actor}: {data.reason}")


class SetDailyBudget(NewBudget):
    agent: Agent


@action("Set its daily budget", needs="org.Agent:budget", on="agent", requires=[IS_NOT_RETIRED])
def set_daily_budget(actor: Principal, data: SetDailyBudget) -> Agent:
    """Limit what an agent may reserve and spend in one day, in UTC."""
    return data.agent.update(**data.budget())


@after(set_charters, restore_person, activate_agent, resume_agent)
def staff_may_complete_a_desk(_: Any) -> None:
    open_ready_desks()
