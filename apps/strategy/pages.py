from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from apps.core.models import Citation
from apps.core.reads.listings import listing, newest
from apps.core.reads.panels import panel
from apps.org.models import Dissent
from apps.research.pages.intervals import with_intervals
from apps.strategy import gates
from apps.strategy.actions.composing import differences
from apps.strategy.actions.validating import committee_decisions
from apps.strategy.models import (
    Component,
    DegradationRule,
    GateEvaluation,
    PromotionGate,
    Strategy,
    StrategyVersion,
)
from apps.strategy.models.components import ORIGIN
from apps.strategy.queries import origins

SHOWN = 25

listing(
    Strategy,
    "name state desk current_version created_by",
    "Ideas for trading, each composed of components.",
    start="compose_strategy",
    featured="name",
)
listing(
    StrategyVersion,
    "strategy n state dataset created_at",
    "What a strategy's components make. None ever changes.",
    featured="known_weaknesses reason",
    absorbs="versioncomponent portability promotiongate degradationrule objection result run",
)
listing(
    Component,
    "name kind formula origin desk",
    "The pieces of strategies, each with where it came from.",
    start="write_component",
    featured="name",
)
listing(
    PromotionGate, "version gate criterion", "What each version must show, fixed before its test."
)
listing(GateEvaluation, "gate passed observed created_at", "What software saw at each gate.")
listing(DegradationRule, "version max_drawdown max_shortfall", "What would degrade each version.")


@panel(Strategy, "strategy/version.html")
def its_leading_version(request: Any, strategy: Strategy) -> dict[str, Any] | None:
    version = strategy.leading_version
    return standing(request, version) if version else None


@panel(Component, "strategy/component.html")
def uses(request: Any, component: Component) -> dict[str, Any]:
    versions = StrategyVersion.objects.filter(pieces__component=component)
    return {"versions": versions.select_related("strategy").order_by("-id")[:SHOWN]}


@panel(StrategyVersion, "strategy/version.html")
def standing(request: Any, version: StrategyVersion) -> dict[str, Any]:
    pieces = list(version.pieces.select_related("component").order_by("position"))
    components, old, design = (
        [each.component for each in pieces],
        version.supersedes,
        version.design,
    )
    cited = list(
        Citation.objects.filter(source__in=[c.pk for c in components], role=ORIGIN).select_related(
            "cited"
        )
    )
    changes = differences(old, version.spec, version.dataset, components) if old else {}
    dissents = Dissent.objects.filter(decision__in=committee_decisions(version.pk))
    return {
        "version": version,
        "gates": gates.standing(version),
        "rule": DegradationRule.objects.filter(version=version).first(),
        "pieces": [
            (each, [c.cited for c in cited if c.source_id == each.component_id]) for each in pieces
        ],
        "origins": {
            Component.Origin(name).label.lower(): count for name, count in origins(version).items()
        },
        "changes": {name.replace("_", " "): pair for name, pair in changes.items()},
        "portability": version.portability.select_related("desk", "evidence").order_by("id"),
        "verdicts": with_intervals([design.hypothesis]) if design and design.verdict else [],
        "doubts": gates.objections_to(version).exclude(status="RESOLVED_REJECTED").order_by("id"),
        "committee": f"Validate {version}",
        "dissents": dissents.select_related("decision", "member", "turn").order_by("id"),
    }


def room(request: Any) -> HttpResponse:
    versions = (
        StrategyVersion.visible_to(request.user)
        .select_related("strategy__desk")
        .order_by("-id")[:SHOWN]
    )
    latest = GateEvaluation.objects.filter(gate__version__in=list(versions))
    seen = (
        latest.order_by("gate", "-id")
        .distinct("gate")
        .values_list("gate__version", "gate__gate", "passed")
    )
    passed: dict[Any, bool] = {(version, gate): outcome for version, gate, outcome in seen}
    components = Component.visible_to(request.user)
    counts = dict(components.values_list("origin").annotate(Count("id")))
    context = {
        "versions": [(v, [(g, passed.get((v.pk, g))) for g in gates.CRITERIA]) for v in versions],
        "origins": [
            (value, words, counts.get(value, 0)) for value, words in Component.Origin.choices
        ],
        "components": newest(Component, request.user, SHOWN),
    }
    return render(request, "strategy/room.html", context)


urlpatterns = [path("strategies/", room, name="strategies")]
