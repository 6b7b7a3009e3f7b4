"""Start, pause, review, close, cancel and budget: the same verbs for missions and projects."""

from collections.abc import Callable
from typing import Any

from pydantic import create_model

from apps.core.acting import acting_as
from apps.core.models import Principal
from apps.core.writes.actions import Action, action
from apps.core.writes.inputs import Input, Prose
from apps.missions import progress
from apps.missions.actions.undertakings import was_sent_back
from apps.missions.models import Mission, Project, Undertaking
from apps.missions.models.undertakings import ENDED, OPEN_TASK, TAKES_WORK
from apps.org import channels
from apps.org.actions.inputs import NewBudget


class Reasoned(Input):
    reason: Prose


def _for_both(
    label: str, offered: Callable[[Any], Any], base: type[Input] = Input, right: str = "steer"
) -> Callable[[Callable[[Any, Any], Undertaking]], dict[type, Action]]:
    """Declare `verb(work, data)` as `verb_mission` and as `verb_project`."""

    def declare(verb: Callable[[Any, Any], Undertaking]) -> dict[type, Action]:
        return {model: one(verb, model, model.__name__.lower()) for model in (Mission, Project)}

    def one(verb: Callable[[Any, Any], Undertaking], model: Any, noun: str) -> Action:
        def function(actor: Principal, data: Any) -> Undertaking:
            work = getattr(data, noun)
            getattr(work, "mission", work).lock()
            return verb(work.lock(), data)

        fields: Any = {noun: (model, ...)}
        # It has no source, and pydantic's search for one would add 0.1 s to every start.
        fields["__cls_kwargs__"] = {"use_attribute_docstrings": False}
        function.__annotations__["data"] = create_model(verb.__name__, __base__=base, **fields)
        function.__doc__ = str(verb.__doc__).format(noun)
        return action(
            label,
            name=f"{verb.__name__}_{noun}",
            needs=f"{model._meta.label}:{right}",
            on=noun,
            offered=lambda _, work: bool(offered(work)),
        )(function)

    return declare


def _can_start(work: Any) -> Any:
    within = isinstance(work, Mission) or work.mission.status == "ACTIVE"
    return within and work.status in ("PLANNING", "PAUSED") and work.held("KICKOFF")


@_for_both("Start", _can_start)
def start(work: Undertaking, data: Any) -> Undertaking:
    """Start or resume a {}, so that its tasks can be claimed. First convene and close a KICKOFF
    meeting about it."""
    return work.update(status="ACTIVE", kickoff=work.kickoff or work.held("KICKOFF"))


@_for_both("Pause", lambda work: work.status == "ACTIVE", Reasoned)
def pause(work: Undertaking, data: Reasoned) -> Undertaking:
    """Stop new claims on a {}'s tasks. Claims under way can finish."""
    return work.update(status="PAUSED", reason=data.reason)


def _open_projects(work: Undertaking) -> list[Project]:
    return (
        list(work.projects.exclude(status__in=ENDED).order_by("id"))
        if isinstance(work, Mission)
        else []
    )


def _is_finished(work: Undertaking) -> bool:
    busy = work.tasks.filter(status__in=OPEN_TASK).exists() or _open_projects(work)
    return work.status == "ACTIVE" and not busy


@_for_both("Send to review", _is_finished)
def review(work: Undertaking, data: Any) -> Undertaking:
    """End the work on a {} that has nothing open. Its retrospective comes next."""
    return work.update(status="REVIEWING")


@_for_both("Close", lambda work: work.status == "REVIEWING" and work.held("RETROSPECTIVE"))
def close(work: Undertaking, data: Any) -> Undertaking:
    """Close a {} that is in review. First convene and close a RETROSPECTIVE meeting about it."""
    channels.close_for(work)
    return work.update(status="CLOSED", retrospective=work.held("RETROSPECTIVE"))


def _can_cancel(work: Any) -> bool:
    if work.status == "PROPOSED":
        return was_sent_back(work.owner, work)
    return work.status in TAKES_WORK and all(p.status != "REVIEWING" for p in _open_projects(work))


@_for_both("Cancel", _can_cancel, Reasoned)
def cancel(work: Undertaking, data: Reasoned) -> Undertaking:
    """Give up a {} for good, with its open work."""
    for task in work.tasks.filter(status__in=OPEN_TASK).order_by("id"):
        progress.finish(task, "CANCELLED", f"{work.ref} was cancelled.")
    with acting_as("runtime"):
        for project in _open_projects(work):
            _abandon(project, f"{work.ref} was cancelled.")
    channels.close_for(work)
    return _abandon(work, data.reason)


def _abandon(work: Undertaking, reason: str) -> Undertaking:
    if work.status == "ACTIVE":
        work.update(status="PAUSED")
    return work.update(status="CANCELLED", reason=reason)


@_for_both("Change the budget", lambda work: work.status in TAKES_WORK, NewBudget, right="budget")
def budget(work: Undertaking, data: NewBudget) -> Undertaking:
    """Replace both of a {}'s budgets. One that is left out becomes unlimited."""
    return work.update(**data.budget())
