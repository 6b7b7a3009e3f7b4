from apps.missions.models.tasks import Blocker, BudgetedTurn, Claim, Task
from apps.missions.models.undertakings import Mission, Project, Undertaking, WorkMeeting

__all__ = [
    "Blocker",
    "BudgetedTurn",
    "Claim",
    "Mission",
    "Project",
    "Task",
    "Undertaking",
    "WorkMeeting",
]
