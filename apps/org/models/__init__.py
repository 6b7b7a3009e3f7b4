from apps.org.models.agents import Agent, AgentCharter, AgentPrincipal, Competence
from apps.org.models.changes import OrgChange
from apps.org.models.decisions import ActionItem, Decision, Dissent, Vote
from apps.org.models.desks import Desk, DeskPlan, DeskStaff
from apps.org.models.meetings import Absence, Meeting, Participant
from apps.org.models.messages import Channel, Message, Receipt, Recipient
from apps.org.models.objectives import EvaluationReport, Objective
from apps.org.models.policies import AgentPolicy, Checkpoint, CheckpointBrief, PolicyOverride
from apps.org.models.revisions import (
    DriftSignal,
    ProposalEvidence,
    RevisionProposal,
    RevisionReview,
)
from apps.org.models.structure import Department, Playbook, Role, Team, TeamMember
from apps.org.models.turns import MeetingForecast, Turn

__all__ = [
    "Absence",
    "ActionItem",
    "Agent",
    "AgentCharter",
    "AgentPolicy",
    "AgentPrincipal",
    "Channel",
    "Checkpoint",
    "CheckpointBrief",
    "Competence",
    "Decision",
    "Department",
    "Desk",
    "DeskPlan",
    "DeskStaff",
    "Dissent",
    "DriftSignal",
    "EvaluationReport",
    "Meeting",
    "MeetingForecast",
    "Message",
    "Objective",
    "OrgChange",
    "Participant",
    "Playbook",
    "PolicyOverride",
    "ProposalEvidence",
    "Receipt",
    "Recipient",
    "RevisionProposal",
    "RevisionReview",
    "Role",
    "Team",
    "TeamMember",
    "Turn",
    "Vote",
]
