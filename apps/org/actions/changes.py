"""Proposals to change the company. Each locks its prediction, and goes to the board."""

from typing import Annotated, Any

from pydantic import AfterValidator, Field

from apps.core.acting import acting_as
from apps.core.models import Citation, Principal
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action
from apps.core.writes.conditions import Condition, passes, when
from apps.core.writes.forms import Menu, Options
from apps.core.writes.inputs import Input, Line, Matching, Number, Prose, Records
from apps.org import restructure
from apps.org.actions.board import convene_board, once_decided, once_withdrawn
from apps.org.actions.inputs import Budget, Claims, Colleague, Colleagues
from apps.org.metrics import METRICS
from apps.org.models import Agent, Decision, Department, Desk, OrgChange, Role, Team

PROPOSE, SPONSOR = "org.OrgChange:add", "org.OrgChange:sponsor"
Charters = Annotated[list[Role], Menu(by_software=False), Field(min_length=1, max_length=100)]
AgentName = Annotated[
    str,
    Matching(
        r"^[A-Za-z0-9][A-Za-z0-9._-]{0,39}$",
        "Use up to 40 letters, digits, dots and hyphens, with no spaces, like FACTOR-2",
    ),
    AfterValidator(str.upper),
]
MetricName = Annotated[str, Options(lambda: {name: each.label for name, each in METRICS.items()})]


class Proposal(Input):
    justification: Prose
    predicted_effect: Prose
    """What will be different. It is locked now, and checked by the metric below."""
    metric: MetricName = "tasks_done"
    """Compared between a window before the change and one after. It should get better."""
    least_change: Annotated[Number, Field(ge=0, le=1e12)] = 0
    """By how much, in the metric's own units, for it to count as improved."""
    window_days: Annotated[Number, Field(gt=0, le=3650, title="Days in each window")] = 30
    trigger: Annotated[Line | None, Field(title="Prompted by")] = None
    evidence: Records = []
    revises: OrgChange | None = None
    """The proposal that was sent back, if this is its new version."""

    folded = (
        "least_change trigger evidence revises model_policy memory_scope budget_money budget_tokens "
        "liquidity_model constraints dormant_after_days"
    )


def propose(kind: str, title: str, data: Proposal, cites: Any = None, **terms: Any) -> OrgChange:
    shared = {name: getattr(data, name) for name in Proposal.model_fields.keys() - {"evidence"}}
    shared.update(trigger=data.trigger or "", direction=METRICS[data.metric].better)
    change = OrgChange.objects.create(kind=kind, title=title, **shared, **terms)
    for role, cited in {"evidence": data.evidence, **(cites or {})}.items():
        Citation.add(change, cited, role)
    if reason := restructure.obstacle(change):
        raise Refused("CANNOT_APPLY", "change_can_be_applied", reason)
    meeting = convene_board(change, title)
    with acting_as("runtime"):
        return change.update(meeting=meeting)


@once_decided(OrgChange)
def carry_out(change: OrgChange, decision: Decision) -> None:
    if change.update(status=decision.outcome, decision=decision).status == "APPROVED":
        restructure.apply(change)


@once_withdrawn(OrgChange)
def drop(change: OrgChange) -> None:
    change.update(status=OrgChange.Status.WITHDRAWN)


def may_propose(kind: str, subject: str) -> list[Condition]:
    """The database would accept a change of this kind, with the record in this column."""
    rules = ["no_agent_changes_itself", *restructure.FITS]
    return [
        passes(OrgChange, *rules, adding=lambda _, row: {"kind": kind, f"{subject}_id": row.pk})
    ]


# A form shows a class's last base first, so each kind's own terms come before the proposal's.
class NewAgent(Input):
    name: AgentName
    """The new agent's name, such as FACTOR."""
    charters: Charters
    model_policy: Line | None = None
    """Which model it should run on. Mission Control records this, and calls no model."""
    memory_scope: Agent.Memory = Agent.Memory.DEPARTMENT


class AboutAgent(Input):
    agent: Agent


def _settings(data: Any) -> dict[str, Any]:
    names = {"model_policy", "memory_scope", *Budget.model_fields}
    return data.model_dump(mode="json", include=names, exclude_none=True)


class ProposeHire(Proposal, Budget, NewAgent):
    pass


@action("Propose a hire", needs=PROPOSE)
def propose_hire(actor: Principal, data: ProposeHire) -> OrgChange:
    """Ask the board for a new agent, which shares these charters with their present holders.
    Its budget is for one day."""
    terms = {
        "name": data.name,
        "department": data.charters[0].department,
        "settings": _settings(data),
    }
    return propose("HIRE", f"Hire {data.name}", data, {"charter": data.charters}, **terms)


class ProposeFission(Proposal, Budget, NewAgent, AboutAgent):
    @classmethod
    def menus(cls, agent: Agent) -> dict[str, Menu]:
        return {"charters": Menu(group__members=agent.principal_id)}


@action(
    "Propose a fission",
    needs=PROPOSE,
    on="agent",
    requires=[
        *may_propose("FISSION", "agent"),
        when(
            lambda _, agent: agent.principal.memberships.count() > 1,
            "It holds one charter, and a fission must leave it at least one.",
            "CANNOT_APPLY",
        ),
    ],
)
def propose_fission(actor: Principal, data: ProposeFission) -> OrgChange:
    """Ask the board to move some of an agent's charters to a new agent, with the tasks and
    drafts that go with them."""
    terms = {"agent": data.agent, "name": data.name, "settings": _settings(data)}
    title = f"Split {data.name} from {data.agent}"
    return propose("FISSION", title, data, {"charter": data.charters}, **terms)


class Merging(AboutAgent):
    into: Agent


class ProposeFusion(Proposal, Merging):
    pass


@action("Propose a fusion", needs=PROPOSE, on="agent", requires=may_propose("FUSION", "agent"))
def propose_fusion(actor: Principal, data: ProposeFusion) -> OrgChange:
    """Ask the board to merge an agent into another, which takes its charters, tasks, channels
    and grants."""
    title = f"Merge {data.agent} into {data.into}"
    return propose("FUSION", title, data, agent=data.agent, successor=data.into)


class ProposeAboutAgent(Proposal, AboutAgent):
    pass


@action("Propose promotion", needs=PROPOSE, on="agent", requires=may_propose("PROMOTE", "agent"))
def propose_promotion(actor: Principal, data: ProposeAboutAgent) -> OrgChange:
    """Ask the board to raise an agent one level: senior, lead, then director."""
    return propose("PROMOTE", f"Promote {data.agent}", data, agent=data.agent)


@action("Propose suspension", needs=PROPOSE, on="agent", requires=may_propose("SUSPEND", "agent"))
def propose_suspension(actor: Principal, data: ProposeAboutAgent) -> OrgChange:
    """Ask the board to suspend an agent. It keeps its charters, and can write nothing until
    the board reinstates it."""
    return propose("SUSPEND", f"Suspend {data.agent}", data, agent=data.agent)


@action(
    "Propose reinstating", needs=PROPOSE, on="agent", requires=may_propose("REINSTATE", "agent")
)
def propose_reinstatement(actor: Principal, data: ProposeAboutAgent) -> OrgChange:
    """Ask the board to end a suspension that it voted. The agent resumes at the level that it had."""
    return propose("REINSTATE", f"Reinstate {data.agent}", data, agent=data.agent)


class Leaving(AboutAgent):
    successor: Agent | None = None
    """Takes over its charters and work. Needed unless other agents hold all its charters."""


class ProposeRetirement(Proposal, Leaving):
    pass


@action("Propose retirement", needs=PROPOSE, on="agent", requires=may_propose("RETIRE", "agent"))
def propose_retirement(actor: Principal, data: ProposeRetirement) -> OrgChange:
    """Ask the board to retire an agent for good."""
    return propose(
        "RETIRE", f"Retire {data.agent}", data, agent=data.agent, successor=data.successor
    )


class Skill(AboutAgent):
    competence: Line


class ProposeCompetence(Proposal, Skill):
    pass


@action(
    "Propose a competence",
    needs=PROPOSE,
    on="agent",
    requires=may_propose("GRANT_COMPETENCE", "agent"),
)
def propose_competence(actor: Principal, data: ProposeCompetence) -> OrgChange:
    """Ask the board to recognise a skill of an agent. It widens no permission."""
    title = f"Recognise {data.agent} for {data.competence}"
    return propose("GRANT_COMPETENCE", title, data, agent=data.agent, name=data.competence)


class PlaybookText(Input):
    charter: Role
    text: Prose
    """The whole new playbook. Its holders receive it with their identity."""


class ProposePlaybook(Proposal, PlaybookText):
    @classmethod
    def current(cls, role: Role) -> dict[str, Any]:
        return {"text": role.playbooks.order_by("version").values_list("text", flat=True).last()}


@action(
    "Propose a playbook",
    needs=PROPOSE,
    on="charter",
    requires=may_propose("REVISE_PLAYBOOK", "role"),
)
def propose_playbook(actor: Principal, data: ProposePlaybook) -> OrgChange:
    """Ask the board to revise how a charter is carried out."""
    title = f"Revise the {data.charter} playbook"
    return propose("REVISE_PLAYBOOK", title, data, role=data.charter, text=data.text)


class Requirements(Input):
    charter: Role
    competences: Claims = []
    """The whole new list, one to a line. Its page shows which of them each holder lacks."""


class ProposeRequirements(Proposal, Requirements):
    @classmethod
    def current(cls, role: Role) -> dict[str, Any]:
        return {"competences": role.required_competences}


@action(
    "Propose required competences",
    needs=PROPOSE,
    on="charter",
    requires=may_propose("REQUIRE_COMPETENCES", "role"),
)
def propose_required_competences(actor: Principal, data: ProposeRequirements) -> OrgChange:
    """Ask the board to say which competences a charter's holders should have. It narrows no permission."""
    names = list({name.casefold(): name for name in data.competences}.values())
    if names == data.charter.required_competences:
        raise Invalid({"competences": "This would change nothing. Add one, or take one away."})
    title = f"Set the competences that {data.charter} requires"
    return propose("REQUIRE_COMPETENCES", title, data, role=data.charter, competences=names)


class NewTeam(Input):
    department: Department
    name: Line
    charter: Prose
    """What the team is for."""
    lead: Colleague
    members: Colleagues = []
    desk: Desk | None = None


class ProposeTeam(Proposal, NewTeam):
    pass


@action("Propose a team", needs=SPONSOR, on="department")
def propose_team(actor: Principal, data: ProposeTeam) -> OrgChange:
    """Ask the board to form a team, which gets a channel of its own."""
    terms = {
        "name": data.name,
        "department": data.department,
        "desk": data.desk,
        "text": data.charter,
    }
    people = {"lead": [data.lead], "member": data.members}
    return propose("FORM_TEAM", f"Form the team {data.name}", data, people, **terms)


class AboutTeam(Input):
    team: Team


class Restaffing(AboutTeam):
    joining: Colleagues = []
    leaving: Annotated[list[Principal], Field(max_length=100)] = []
    lead: Annotated[Colleague | None, Field(title="New lead")] = None
    """A member, or someone who is joining."""


class ProposeTeamChange(Proposal, Restaffing):
    @classmethod
    def menus(cls, team: Team) -> dict[str, Menu]:
        return {"leaving": Menu(pk__in=team.places.values("member"))}


@action(
    "Propose a change of members",
    needs=SPONSOR,
    on="team",
    requires=may_propose("CHANGE_TEAM", "team"),
)
def propose_team_change(actor: Principal, data: ProposeTeamChange) -> OrgChange:
    """Ask the board to change who is in a team, or who leads it. Its channel follows."""
    people = {"lead": filter(None, [data.lead]), "member": data.joining, "leaver": data.leaving}
    return propose("CHANGE_TEAM", f"Change the team {data.team}", data, people, team=data.team)


class ProposeDissolution(Proposal, AboutTeam):
    pass


@action(
    "Propose dissolving", needs=SPONSOR, on="team", requires=may_propose("DISSOLVE_TEAM", "team")
)
def propose_dissolution(actor: Principal, data: ProposeDissolution) -> OrgChange:
    """Ask the board to dissolve a team. Its channel stays readable."""
    return propose("DISSOLVE_TEAM", f"Dissolve the team {data.team}", data, team=data.team)
