"""What a meeting costs its mission, and the tasks that come of it."""

from typing import Any

from apps.core.models import Citation, Principal
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import passes
from apps.core.writes.inputs import Input
from apps.missions import progress
from apps.missions.models import MeetingCost, Task
from apps.missions.models.undertakings import TAKES_WORK
from apps.missions.spend import payers
from apps.org.actions.decisions import decide_alone, decide_in_meeting
from apps.org.actions.inputs import Cost
from apps.org.actions.meetings import take_turn
from apps.org.models import Decision, Meeting, Turn


def _in_it(_: Principal, meeting: Meeting) -> dict[str, Any]:
    return {"meeting_id": meeting.pk}


take_turn.requires.append(passes(Turn, "turn_is_within_budget", adding=_in_it))


@after(take_turn)
def a_turn_may_spend_the_last(turn: Turn) -> None:
    if turn.money or turn.tokens:
        progress.exhaust_what_a_meeting_spent(turn.meeting)


class ChooseMeeting(Input):
    meeting: Meeting


class ReportUnheardTurn(Cost, ChooseMeeting):
    pass


@action(
    "Report an unheard turn's cost",
    needs="missions.MeetingCost:add",
    on="meeting",
    requires=[passes(MeetingCost, "cost_is_of_an_unheard_turn", adding=_in_it)],
)
def report_unheard_turn(actor: Principal, data: ReportUnheardTurn) -> Meeting:
    """Say what you spent on a turn that you could not take, because its phase or a budget had
    ended. It counts as the turn would have."""
    if MeetingCost.objects.create(**dict(data)).money or data.tokens:
        progress.exhaust_what_a_meeting_spent(data.meeting)
    return data.meeting


@after(decide_in_meeting, decide_alone)
def action_items_become_tasks(decision: Decision) -> None:
    if not (items := list(decision.action_items.order_by("id"))):
        return
    mission, project = payers(decision.meeting)
    if mission and mission.status not in TAKES_WORK:  # What follows from its retrospective.
        mission = project = None
    for item in items:
        task = Task.objects.create(
            type=Task.Type.MEETING_ACTION,
            subject=item.text,
            assignee=item.owner,
            project=project if project and project.status in TAKES_WORK else None,
            mission=mission,
        )
        Citation.add(task, [decision], "input")
        progress.assign(task, item.owner)
