"""What each principal is doing now. Higher apps add what they know."""

from collections.abc import Callable

from apps.org.models import Agent, Participant
from apps.org.models.meetings import SITTING

Activity = Callable[[], dict[int, str]]
_activities: list[Activity] = []


def shows_activity(source: Activity) -> Activity:
    """Register a source of principals' states, by id. A later source wins over an earlier one."""
    _activities.append(source)
    return source


def states() -> dict[int, str]:
    """What each principal is doing now, where it is not idle."""
    found = {pk: state for source in _activities for pk, state in source().items()}
    seated = Participant.objects.filter(meeting__status__in=SITTING, observer=False).exclude(
        attending=False
    )
    found.update(dict.fromkeys(seated.values_list("member", flat=True), "IN_MEETING"))
    aside = Agent.objects.filter(principal__is_active=False)
    return {**found, **dict(aside.values_list("principal", "lifecycle"))}
