from typing import Annotated, Any

from pydantic import Field

from apps.core.models import Citation, Principal
from apps.core.writes.actions import action
from apps.core.writes.conditions import may_change, passes
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Input, Line, Moment, Prose
from apps.missions.models import Mission, Project
from apps.missions.progress import join_channel
from apps.org import channels
from apps.org.actions.board import convene_board, once_decided
from apps.org.actions.inputs import Budget
from apps.org.models import Decision, Department, Desk, Team
from apps.org.models.shared import Priority

MissionOwner = Annotated[
    Principal | None, Menu(is_active=True, groups__permissions__codename="steer_mission")
]
ProjectOwner = Annotated[
    Principal | None, Menu(is_active=True, groups__permissions__codename="steer_project")
]


class Aim(Input):
    objective: Line
    scope: Prose
    """What is in, and what is out."""
    rationale: Prose
    constraints: Prose | None = None
    deadline: Moment | None = None


class Terms(Budget, Aim):
    def terms(self) -> dict[str, Any]:
        facts = {name: getattr(self, name) for name in Terms.model_fields}
        return {**facts, "constraints": self.constraints or ""}


class ProposeMission(Terms):
    priority: Priority = Priority.NORMAL
    owner: MissionOwner = None
    """You, if none is named."""
    departments: Annotated[list[Department], Field(max_length=10)] = []
    desks: Annotated[list[Desk], Field(max_length=7)] = []
    teams: Annotated[list[Team], Menu(status="ACTIVE"), Field(max_length=50)] = []

    folded = "constraints deadline priority owner departments desks teams"


@action("Propose a mission", needs="missions.Mission:add")
def propose_mission(actor: Principal, data: ProposeMission) -> Mission:
    """Ask the board for a mission and its budget."""
    mission = Mission.objects.create(
        owner=data.owner or actor, priority=data.priority, **data.terms()
    )
    Citation.add(mission, [*data.departments, *data.desks, *data.teams], "involved")
    convene_board(mission, f"Mission: {mission.objective}"[:300])
    return mission


class ReviseMission(Terms):
    mission: Mission

    @classmethod
    def current(cls, mission: Mission) -> dict[str, Any]:
        return {name: getattr(mission, name) for name in Terms.model_fields}


NOT_BEFORE_THE_BOARD = may_change("proposal_is_fixed_before_the_board", to=lambda *_: {})


@action("Revise", needs="missions.Mission:revise", on="mission", requires=[NOT_BEFORE_THE_BOARD])
def revise_mission(actor: Principal, data: ReviseMission) -> Mission:
    """Restate, in full, a mission that was sent back or withdrawn. It goes before the board again,
    with you as its proposer."""
    mission = data.mission.update(**data.terms())
    convene_board(mission, f"Mission: {mission.objective}"[:300])
    return mission


@once_decided(Mission)
def follow_the_board(mission: Mission, decision: Decision) -> None:
    status = {"APPROVED": "PLANNING", "REJECTED": "CANCELLED", "SENT_BACK": "PROPOSED"}
    if mission.update(decision=decision, status=status[decision.outcome]).status == "PLANNING":
        if not mission.owner.has_perm("steer_mission"):  # They left while the board was voting.
            mission.update(owner=Mission.steerers().order_by("kind", "id").first())
        proposer = decision.meeting and decision.meeting.proposer
        members = dict.fromkeys(
            each
            for each in (mission.owner, mission.created_by, proposer)
            if each and each.is_active
        )
        channels.open_for(mission, "MISSION", f"Mission {mission.ref}", members)


class Outline(Input):
    mission: Mission
    name: Line
    deliverables: Prose
    owner: Annotated[ProjectOwner, Field(title="Lead")] = None
    """You, if none is named."""
    team: Annotated[Team | None, Menu(status="ACTIVE")] = None
    desk: Desk | None = None


class CreateProject(Budget, Outline):
    pass


@action(
    "Add a project",
    needs="missions.Project:add",
    on="mission",
    requires=[
        passes(Project, "project_joins_a_live_mission", adding=lambda _, m: {"mission_id": m.pk})
    ],
)
def create_project(actor: Principal, data: CreateProject) -> Project:
    """Give part of a mission its own lead and budget. What it spends counts against both."""
    project = Project.objects.create(**{**dict(data), "owner": data.owner or actor})
    join_channel(project.mission_id, project.owner)
    return project
