from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_POST

from apps.core.reads.listings import LISTINGS
from apps.core.refusals import Invalid
from apps.core.writes.actions import validate
from apps.core.writes.forms import ActionForm
from apps.org.pages.calibration import calibration
from apps.research import queries
from apps.research.actions.designs import SubmitDesign, foresee
from apps.research.belief import belief_in
from apps.research.engine.spec import Spec
from apps.research.models import Dataset, Finding, Hypothesis, Objection
from apps.research.models.hypotheses import UNDER_WAY
from apps.research.pages import charts
from apps.research.pages.intervals import with_intervals

SHOWN, FINDINGS_SHOWN, VERDICTS_SHOWN, FOREST_SHOWN = 15, 5, 5, 24


@require_POST
def preflight(request: Any) -> HttpResponse:
    """What the design form would lock, shown as it is filled in."""
    form = ActionForm(SubmitDesign, request.user, request.POST)
    context: dict[str, Any] = {}
    if form.is_valid():
        try:
            context = foresee(validate(SubmitDesign, form.values(), request.user))
            context["spec"] = Spec(**context["spec"])
        except Invalid as invalid:
            form.show(invalid)
    return render(request, "research/preflight.html", {**context, "form": form})


def research(request: Any) -> HttpResponse:
    hypotheses = Hypothesis.visible_to(request.user).order_by("-id")
    datasets = Dataset.visible_to(request.user).order_by("-id")
    judged = queries.with_verdicts(hypotheses.filter(verdict__isnull=False))
    findings = Finding.visible_to(request.user).order_by("-id")
    doubts = Objection.visible_to(request.user).filter(status="OPEN").order_by("-id")
    counts, latest = queries.counts_by_state(request.user), list(judged[:FOREST_SHOWN])
    measured = [each for each in latest if each.verdict and each.verdict.effect]
    context = {
        "counts": counts,
        "funnel": latest and charts.funnel(queries.stages(counts)),
        "forest": measured and charts.forest(measured),
        "calibration": calibration(queries.latest_forecasts()),
        "open": LISTINGS[Hypothesis].table(
            hypotheses.filter(state__in=["DRAFT", *UNDER_WAY]), SHOWN
        ),
        "judged": with_intervals(latest[:VERDICTS_SHOWN]),
        "findings": [(each, belief_in(each).confidence) for each in findings[:FINDINGS_SHOWN]],
        "objections": LISTINGS[Objection].table(doubts, SHOWN),
        "datasets": LISTINGS[Dataset].table(datasets, SHOWN),
    }
    return render(request, "research/room.html", context)
