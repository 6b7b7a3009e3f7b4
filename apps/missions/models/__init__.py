from apps.missions.models.execution import ExecutionPolicy
from apps.missions.models.payments import PaymentProfile
from apps.missions.models.tasks import Blocker, BudgetedTurn, Claim, Task
from apps.missions.models.undertakings import Mission, Project, Undertaking, WorkMeeting
from apps.missions.models.workflows import HarnessEvent, Participation, Stage, Workflow

__all__ = [
    "Blocker",
    "BudgetedTurn",
    "Claim",
    "ExecutionPolicy",
    "HarnessEvent",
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
