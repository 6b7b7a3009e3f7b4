from apps.org.models.changes import OrgChange
from apps.org.models.desks import Desk, DeskPlan, DeskStaff
from apps.org.models.meetings import Decision, Dissent, Meeting, Vote
from apps.org.models.structure import Agent, Department, Role

__all__ = [
    "Agent",
    "Decision",
    "Department",
    "Desk",
    "DeskPlan",
    "DeskStaff",
    "Dissent",
    "Meeting",
    "OrgChange",
    "Role",
    "Vote",
]
