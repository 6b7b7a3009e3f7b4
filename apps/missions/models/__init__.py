from apps.missions.models.execution import ExecutionPolicy
from apps.missions.models.meetings import BudgetedActionItem, BudgetedTurn, MeetingCost, WorkMeeting
from apps.missions.models.payments import PaymentProfile
from apps.missions.models.tasks import Blocker, Claim, Task
from apps.missions.models.undertakings import Mission, Project, Undertaking
from apps.missions.models.workflows import HarnessEvent, Participation, Stage, Workflow

__all__ = [
    "Blocker",
    "BudgetedActionItem",
    "BudgetedTurn",
    "Claim",
    "ExecutionPolicy",
    "HarnessEvent",
    "MeetingCost",
    "Mission",
    "Participation",
    "PaymentProfile",
    "Project",
    "Stage",
    "Task",
    "Undertaking",
    "WorkMeeting",
    "Workflow",
]
