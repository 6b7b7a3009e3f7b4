"""Start, pause, review, close, cancel and budget: the same verbs for missions and projects."""

from collections.abc import Callable
from typing import Any

from pydantic import create_model

from apps.core.acting import acting_as
from apps.core.models import Principal
from apps.core.refusals import Refused
from apps.core.writes.actions import Action, action
from apps.core.writes.conditions import Condition, can_become, may_change
from apps.core.writes.inputs import Input, Prose
from apps.missions import progress
from apps.missions.actions.undertakings import NOT_BEFORE_THE_BOARD
from apps.missions.models import Mission, Project, Undertaking
from apps.missions.models.undertakings import ENDED, OPEN_TASK
from apps.org import channels
from apps.org.actions.inputs import NewBudget


class Reasoned(Input):
    reason: Prose


def _for_both(
    label: str, *requires: Condition, base: type[Input] = Input, right: str = "steer"
) -> Callable[[Callable[[Any, Any], Undertaking]], dict[type, Action]]:
    """Declare `verb(work, data)` as `verb_mission` and as `verb_project`."""

    def declare(verb: Callable[[Any, Any], Undertaking]) -> dict[type, Action]:
        return {model: one(verb, model, model.__name__.lower()) for model in (Mission, Project)}

    def one(verb: Callable[[Any, Any], Undertaking], model: Any, noun: str) -> Action:
        def function(actor: Principal, data: Any) -> Undertaking:
            return verb(getattr(data, noun), data)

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
            requires=requires,
            lock=lambda _, work: work.lock_with_its_mission(),
        )(function)

    return declare


def _only(model: type[Undertaking], condition: Condition) -> Condition:
    return lambda actor, work: condition(actor, work) if isinstance(work, model) else None


def _starting(_: Principal, work: Undertaking) -> dict[str, Any]:
    kickoff = work.kickoff or work.held("KICKOFF")
    return {"status": "ACTIVE", "kickoff_id": kickoff and kickoff.pk}


def _closing(_: Principal, work: Undertaking) -> dict[str, Any]:
    retrospective = work.held("RETROSPECTIVE")
    return {"status": "CLOSED", "retrospective_id": retrospective and retrospective.pk}


@_for_both(
    "Start",
    can_become("ACTIVE"),
    may_change("active_after_a_kickoff", to=_starting),
    _only(Project, may_change("project_runs_in_an_active_mission", to=_starting)),
)
def start(work: Undertaking, data: Any) -> Undertaking:
    """Start or resume a {}, so that its tasks can be claimed. First convene and close a KICKOFF
    meeting about it."""
    return work.update(status="ACTIVE", kickoff=work.kickoff or work.held("KICKOFF"))


@_for_both("Pause", can_become("PAUSED"), base=Reasoned)
def pause(work: Undertaking, data: Reasoned) -> Undertaking:
    """Stop new claims on a {}'s tasks. Claims under way can finish."""
    return work.update(status="PAUSED", reason=data.reason)


def _open_projects(work: Undertaking) -> list[Project]:
    return (
        list(work.projects.exclude(status__in=ENDED).order_by("id"))
        if isinstance(work, Mission)
        else []
    )


@_for_both(
    "Send to review",
    can_become("REVIEWING"),
    may_change("ends_with_no_work_open", to=lambda *_: {"status": "REVIEWING"}),
)
def review(work: Undertaking, data: Any) -> Undertaking:
    """End the work on a {} that has nothing open. Its retrospective comes next."""
    return work.update(status="REVIEWING")


@_for_both("Close", can_become("CLOSED"), may_change("closed_after_a_retrospective", to=_closing))
def close(work: Undertaking, data: Any) -> Undertaking:
    """Close a {} that is in review. First convene and close a RETROSPECTIVE meeting about it."""
    channels.close_for(work)
    return work.update(status="CLOSED", retrospective=work.held("RETROSPECTIVE"))


def _can_be_given_up(actor: Principal, work: Undertaking) -> Refused | None:
    """Active work is paused on the way, and so is each of a mission's open projects."""
    for each in (work, *_open_projects(work)):
        if each.status != "ACTIVE" and (refusal := can_become("CANCELLED")(actor, each)):
            waiting = f"Close {each.ref}, which is in review, first."
            return refusal if each == work else Refused("WORK_IS_OPEN", refusal.rule, waiting)
    return None


@_for_both("Cancel", _can_be_given_up, _only(Mission, NOT_BEFORE_THE_BOARD), base=Reasoned)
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


@_for_both("Change the budget", base=NewBudget, right="budget")
def budget(work: Undertaking, data: NewBudget) -> Undertaking:
    """Replace both of a {}'s budgets. One that is left out becomes unlimited."""
    return work.update(**data.budget())
