"""The whole company at a glance."""

from typing import Any, NamedTuple
from urllib.parse import urlencode

from django.http import HttpResponse
from django.shortcuts import render

from apps.audit import verification
from apps.audit.models import Alert, AuditRecord, Escalation
from apps.core.models import Entity, Principal
from apps.core.reads.inbox import Inbox
from apps.core.reads.listings import LISTINGS
from apps.knowledge.models import Lesson
from apps.missions import spend
from apps.missions.models import Mission, Task
from apps.portfolio.models import Halt, RiskAssessment, TradingDay
from apps.research import queries
from apps.research.models import Hypothesis, Objection, Replication, Run
from apps.research.pages.intervals import with_intervals
from apps.strategy.models import StrategyVersion
from company.pages import floor, guide, timeline

VERDICTS_SHOWN, STORIES_SHOWN, STEPS_SHOWN, LESSONS_SHOWN, HALTS_SHOWN = 3, 7, 6, 2, 5


class Tally(NamedTuple):
    """The count and its link come from one filter, so they cannot disagree."""

    words: str
    model: type[Entity]
    filters: dict[str, str]

    @property
    def url(self) -> str:
        return f"{LISTINGS[self.model].url}?{urlencode(self.filters)}"


AT_RISK = [
    Tally("Open alerts", Alert, {"status": "OPEN"}),
    Tally("Open escalations", Escalation, {"status": "OPEN"}),
    Tally("Open objections", Objection, {"status": "OPEN"}),
    Tally("Degraded strategies", StrategyVersion, {"state": "DEGRADED"}),
    Tally("Blocked tasks", Task, {"status": "BLOCKED"}),
    Tally("Unanswered audit findings", AuditRecord, {"status": "OPEN"}),
]
FAILED = [
    Tally("Failed tasks", Task, {"status": "FAILED"}),
    Tally("Missions out of budget", Mission, {"status": "BUDGET_EXHAUSTED"}),
    Tally("Failed replications", Replication, {"outcome": "FAILED"}),
    Tally("Upheld objections", Objection, {"status": "RESOLVED_UPHELD"}),
    Tally("Runs that broke", Run, {"status": "INFRA_FAILURE"}),
    Tally("Runs out of time", Run, {"status": "TIMEOUT"}),
    Tally("Runs out of memory", Run, {"status": "OOM"}),
    Tally("Vetoed trades", RiskAssessment, {"decision": "VETO"}),
    Tally("Missed trading days", TradingDay, {"status": "MISSED"}),
]


def _counted(reader: Principal, tallies: list[Tally]) -> list[tuple[Tally, int]]:
    counts = (each.model.visible_to(reader).filter(**each.filters).count() for each in tallies)
    return [(tally, count) for tally, count in zip(tallies, counts, strict=True) if count]


def overview(request: Any) -> HttpResponse:
    reader, inbox = request.user, Inbox.of(request)
    judged = queries.with_verdicts(Hypothesis.visible_to(reader).filter(verdict__isnull=False))
    verdicts = with_intervals(judged.order_by("-verdict")[:VERDICTS_SHOWN])
    counts, at_risk = queries.counts_by_state(reader), _counted(reader, AT_RISK)
    halts = list(Halt.visible_to(reader).filter(cleared_at=None).select_related("portfolio"))
    lessons = Lesson.visible_to(reader).filter(retired_at=None).order_by("-id")
    steps = [] if verdicts else guide.steps(reader)
    context = {
        "guide": steps,
        "next_step": next((step for step in steps if not step.is_done), None),
        "waiting": list(inbox)[:STEPS_SHOWN],
        "floor": floor.plans(reader, counts),
        "counts": counts,
        "judged": verdicts,
        "lessons": lessons[:LESSONS_SHOWN],
        "stories": timeline.news(reader, STORIES_SHOWN)[0],
        "halts": halts[:HALTS_SHOWN],
        "at_risk": at_risk,
        "risk_count": len(halts) + sum(count for _, count in at_risk),
        "failed": _counted(reader, FAILED),
        "cost": spend.of_the_company(),
        "recurring": spend.monthly(reader),
        "verified": verification.last(),
    }
    return render(request, "overview.html", context)
