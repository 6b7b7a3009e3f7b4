from typing import Annotated, Any

from django.utils import timezone
from pydantic import Field

from apps.core.models import Citation, Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import may_change, passes
from apps.core.writes.inputs import Count, Input, Line, Number, Prose, Records
from apps.org.actions.inputs import IS_NOT_RETIRED, Claims
from apps.org.models import Agent, Department, EvaluationReport, Objective
from apps.org.models.objectives import USUAL_DRIFT_THRESHOLD

REVISE = "org.Objective:revise"
IS_ANOTHERS = may_change("nobody_sets_their_own_objective", to=lambda *_: {})


class Aim(Input):
    title: Line
    statement: Prose | None = None
    success_criteria: Claims = []
    """One to a line. Evaluation reports score each."""
    measure: Annotated[Line | None, Field(title="Guiding measure")] = None
    horizon: Line | None = None
    constraints: Claims = []
    evaluation_days: Annotated[
        Count | None, Field(ge=1, le=365, title="Days between evaluations")
    ] = None
    drift_threshold: Annotated[Count, Field(ge=2, le=100, title="Signals that make a pattern")] = (
        USUAL_DRIFT_THRESHOLD
    )

    folded = "measure horizon constraints evaluation_days drift_threshold"


class Placing(Input):
    department: Department | None = None
    agent: Agent | None = None
    """With neither, it is the company's."""


class SetObjective(Aim, Placing):
    pass


@action("Set an objective", needs="org.Objective:add")
def set_objective(actor: Principal, data: SetObjective) -> Objective:
    """Say what the company, a department or an agent is for. Each serves the one above it."""
    active, whose = Objective.objects.filter(status="ACTIVE"), data.agent or data.department
    above = (
        active.filter(department=data.agent.department)
        if data.agent
        else active.filter(level="COMPANY")
    )
    if whose and not above:
        raise Invalid(
            {
                "input": "First set the objective of "
                f"{data.agent.department if data.agent else 'the company'}."
            }
        )
    return Objective.objects.create(
        **data.model_dump(include=set(Aim.model_fields), exclude_none=True),
        level="AGENT" if data.agent else "DOMAIN" if data.department else "COMPANY",
        parent=above.get() if whose else None,
        department=None if data.agent else data.department,
        agent=data.agent.principal if data.agent else None,
    )


class ChooseObjective(Input):
    objective: Objective


class ReviseObjective(Aim, ChooseObjective):
    """Whatever is left out stays as it is, and null removes it."""

    @classmethod
    def current(cls, objective: Objective) -> dict[str, Any]:
        return {name: getattr(objective, name) for name in Aim.model_fields}


@action("Revise", needs=REVISE, on="objective", requires=[IS_ANOTHERS])
def revise_objective(actor: Principal, data: ReviseObjective) -> Objective:
    """Make its next version. Work that is under way keeps the one that it was dispatched with."""
    return data.objective.update(**data.changes_to(data.objective, but=["objective"])).lock()


@action(
    "Retire",
    needs=REVISE,
    on="objective",
    requires=[
        IS_ANOTHERS,
        may_change("objective_outlasts_those_that_serve_it", to=lambda *_: {"status": "RETIRED"}),
    ],
)
def retire_objective(actor: Principal, data: ChooseObjective) -> Objective:
    """End an objective that no other serves."""
    return data.objective.update(status=Objective.Status.RETIRED)


class DefineAgent(Input):
    """Whatever is left out stays as it is, and null removes it."""

    agent: Agent
    instructions: Prose | None = None
    """Given to it, whole, each time that it asks who it is."""
    model_policy: Line | None = None
    """Which model its program should use."""
    memory_scope: Agent.Memory | None = None
    """The widest that it may share its notes."""

    @classmethod
    def current(cls, agent: Agent) -> dict[str, Any]:
        return {name: getattr(agent, name) for name in cls.model_fields if name != "agent"}


@action("Change its definition", needs="org.Agent:define", on="agent", requires=[IS_NOT_RETIRED])
def define_agent(actor: Principal, data: DefineAgent) -> Agent:
    """Make the next version of an agent's definition."""
    return data.agent.update(**data.changes_to(data.agent, but=["agent"])).lock()


class Evaluate(ChooseObjective):
    scores: Annotated[list[Annotated[Number, Field(ge=0, le=1)]], Field(max_length=20)] = []
    """From 0 to 1, one for each success criterion, in order."""
    summary: Prose
    reviewed: Records = []
    """What you looked at, with any drift signals and proposals that came of it."""


@action(
    "Evaluate yourself",
    needs="org.EvaluationReport:add",
    on="objective",
    requires=[
        passes(
            EvaluationReport,
            "agent_reports_on_its_own_objective",
            adding=lambda _, objective: {"objective_id": objective.pk},
        )
    ],
)
def report_evaluation(actor: Principal, data: Evaluate) -> EvaluationReport:
    """Say how you have done against your objective since your last report."""
    criteria = data.objective.success_criteria
    if len(data.scores) != len(criteria):
        raise Invalid({"scores": f"Give {len(criteria)}, one for each of: {'; '.join(criteria)}"})
    last = data.objective.evaluations.filter(created_by=actor).order_by("id").last()
    report = data.objective.evaluations.create(
        period_start=last.period_end if last else data.objective.created_at,
        period_end=timezone.now(),
        scores=dict(zip(criteria, data.scores, strict=True)),
        summary=data.summary,
    )
    Citation.add(report, data.reviewed, "reviewed")
    return report
