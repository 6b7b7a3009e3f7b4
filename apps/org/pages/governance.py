"""What binds the agents, what they are for, and what is proposed to change."""

from collections import defaultdict
from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.reads.listings import LISTINGS, listing, newest
from apps.core.reads.panels import panel
from apps.org import guidance
from apps.org.metrics import Window, measured
from apps.org.models import (
    Agent,
    AgentPolicy,
    Checkpoint,
    CheckpointBrief,
    DriftSignal,
    EvaluationReport,
    Objective,
    PolicyOverride,
    RevisionProposal,
    RevisionReview,
)
from apps.org.models.policies import LIVE
from apps.org.models.revisions import OPEN

SHOWN = 20

listing(
    AgentPolicy,
    "description kind action scope effective_until status",
    "Rules that bind or guide agents.",
    start="write_policy",
    featured="description",
)
listing(
    PolicyOverride, "policy agent until created_by", "Policies lifted for one agent, for a while."
)
listing(
    Checkpoint,
    "requester action policy status created_at",
    "Requests that a policy held for the board.",
)
listing(
    CheckpointBrief,
    "checkpoint outcome assessed created_by",
    "What was assessed at each checkpoint, and by whom.",
)
listing(
    Objective,
    "title level department agent status",
    "What the company, its departments and its agents are for.",
    start="set_objective",
    featured="title",
)
listing(
    EvaluationReport,
    "objective created_by overall_score period_end",
    "Agents' accounts of how they have done.",
)
listing(
    DriftSignal,
    "observation severity work created_by",
    "Where agents found that their guidance did not fit.",
    featured="observation",
)
listing(
    RevisionProposal,
    "summary status created_by created_at",
    "Changes to agents' guidance. Each takes an endorsement and a person's approval.",
    featured="summary signature proposed_change",
    absorbs="proposalevidence",
)
listing(
    RevisionReview,
    "proposal step approves notes created_by",
    "Endorsements and approvals of revisions.",
)


@panel(RevisionProposal, "org/revision.html")
def change_and_evidence(request: Any, proposal: RevisionProposal) -> dict[str, Any]:
    signals = DriftSignal.objects.filter(uses__proposal=proposal).select_related(
        "work", "created_by"
    )
    return {"signals": LISTINGS[DriftSignal].table(signals.order_by("id"), 200)}


@panel(Agent, "org/guidance.html")
def what_guides_it(request: Any, agent: Agent) -> dict[str, Any]:
    principal = agent.principal
    return {
        "objective": guidance.objective_of(principal),
        "policies": LISTINGS[AgentPolicy].table(guidance.policies_of(principal), 100),
    }


@panel(AgentPolicy, "org/conflicts.html")
def its_conflicts(request: Any, policy: AgentPolicy) -> dict[str, Any]:
    return {"conflicts": [pair for pair in guidance.conflicts() if policy in pair]}


@panel(EvaluationReport, "org/evaluation.html")
def what_the_record_says(request: Any, report: EvaluationReport) -> dict[str, Any]:
    period = Window(report.period_start, report.period_end, [report.created_by_id])
    return {"metrics": measured(period)}


def _objective_tree() -> list[tuple[Objective, int, list[Agent]]]:
    """Each with its depth, and the agents whose definitions hang from it."""
    active = list(
        Objective.objects.filter(status="ACTIVE").select_related("department").order_by("id")
    )
    children, agents = (
        defaultdict(list),
        list(Agent.objects.exclude(lifecycle="RETIRED").order_by("id")),
    )
    for each in active:
        children[each.parent_id].append(each)
    with_own = {each.agent_id for each in active}

    def branch(objective: Objective, depth: int) -> list[tuple[Objective, int, list[Agent]]]:
        inherit = (
            a
            for a in agents
            if a.department_id == objective.department_id and a.principal_id not in with_own
        )
        own = [*inherit, *(a for a in agents if a.principal_id == objective.agent_id)]
        return [
            (objective, depth, own),
            *(row for c in children[objective.pk] for row in branch(c, depth + 1)),
        ]

    return [row for root in children[None] for row in branch(root, 0)]


def governance(request: Any) -> HttpResponse:
    reader = request.user
    context = {
        "conflicts": guidance.conflicts(),
        "checkpoints": newest(Checkpoint, reader, SHOWN, pk__in=Checkpoint.undecided()),
        "proposals": newest(RevisionProposal, reader, SHOWN, status__in=OPEN),
        "policies": newest(AgentPolicy, reader, SHOWN, status__in=LIVE),
        "signals": newest(DriftSignal, reader, SHOWN),
        "tree": _objective_tree(),
    }
    return render(request, "org/governance.html", context)
