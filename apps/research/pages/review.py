from typing import Any

from apps.core.reads.panels import panel
from apps.org.models import Meeting
from apps.research.engine.defects import MARKET_DEFECTS
from apps.research.models import Hypothesis, Objection, Replication
from apps.research.pages.intervals import Mark, intervals

UNREMARKABLE = ("window", "data_fingerprint", "periods_per_year", "benchmark", "grid")


@panel(Objection, "research/variation.html")
@panel(Replication, "research/variation.html")
def beside_the_original(request: Any, review: Objection | Replication) -> dict[str, Any] | None:
    design, test = review.registration, review.test
    if design is None or test is None:
        return None
    original = {**design.spec, "primary": design.open_run.judged_cell}
    on_dev = (
        each.judged_results().filter(split="DEV", metric="effect").first()
        for each in (design, test)
    )
    marks = [Mark(effect, design.spec["minimum_effect"]) for effect in on_dev if effect]
    return {
        "defect": MARKET_DEFECTS.get(getattr(review, "type", "")),
        "changes": [
            ("cell" if name == "primary" else name.replace("_", " "), original[name], value)
            for name, value in test.spec.items()
            if value != original[name] and name not in UNREMARKABLE
        ],
        "intervals": zip(("The design", "This test"), intervals(marks), strict=False),
        "run": test.open_run,
    }


@panel(Objection, "research/planned_test.html")
def test_not_built(request: Any, objection: Objection) -> dict[str, Any] | None:
    if objection.test_id:
        return None
    planned = objection.planned_test or {}
    return {
        "defect": MARKET_DEFECTS.get(objection.type),
        "changes": [(name.replace("_", " "), value) for name, value in planned.items()],
    }


@panel(Hypothesis, "research/early_objections.html")
def early_objections(request: Any, hypothesis: Hypothesis) -> dict[str, Any] | None:
    early = Objection.objects.filter(target=hypothesis.pk, registration=None).order_by("id")
    return {"objections": early} if early else None


@panel(Meeting, "research/objections.html", last=True)
def objections_raised(request: Any, meeting: Meeting) -> dict[str, Any] | None:
    raised = meeting.objections.select_related("created_by", "target").order_by("id")
    shown = [(each, beside_the_original(request, each)) for each in raised]
    return {"objections": shown} if shown else None
