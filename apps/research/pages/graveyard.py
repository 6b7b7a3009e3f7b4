"""What died, why, and what came of it."""

from collections import defaultdict
from typing import Any

import django_filters
from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.http import JsonResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render

from apps.core.models.records import normal_ref
from apps.core.pages.lists import wants_fragment
from apps.core.reads import exports
from apps.core.reads.listings import search_titles
from apps.core.reads.tables import pages_for, paginate
from apps.knowledge.models import CorpusTrial, Lesson
from apps.org.models import Desk
from apps.research import queries
from apps.research.models import Finding, Hypothesis
from apps.research.models.hypotheses import DEAD, FROM_FAILURE, UNTESTED
from apps.research.models.verdicts import CAUSES
from apps.research.pages.downloads import JUDGED, as_csv
from apps.research.pages.intervals import with_intervals

INHERITED_SHOWN = 8
# A corpus has its own words for a verdict. These are the ones that mean death.
DEAD_IN_THEIR_WORDS = (
    r"kill|dead|fail|reject|refut|abandon|park|shelv|drop|inconclusive|negative|null|no.?(edge|go)"
)
DAY = forms.DateInput({"type": "date"})


def _choice(field: str, label: str, choices: Any, **options: Any) -> django_filters.ChoiceFilter:
    return django_filters.ChoiceFilter(
        field, label=label, choices=choices, **{"empty_label": "Any", **options}
    )


def _in_family(rows: QuerySet, _: str, name: str) -> QuerySet:
    return rows.filter(family__in=Hypothesis.objects.filter(ref=normal_ref(name)).values("family"))


def _taught_something(rows: QuerySet, *_: Any) -> QuerySet:
    findings = Finding.objects.filter(hypothesis=OuterRef(OuterRef("pk"))).values("pk")
    lessons = Lesson.objects.filter(
        Q(source=OuterRef("pk")) | Q(source__in=findings), retired_at=None
    )
    follow_ups = Hypothesis.objects.filter(parent=OuterRef("pk"), derivation__in=FROM_FAILURE)
    return rows.filter(Exists(lessons) | Exists(follow_ups))


class Filters(django_filters.FilterSet):
    q = django_filters.CharFilter(label="Search", method=search_titles)
    state = _choice(
        "state",
        "Outcome",
        [*((state, Hypothesis.State(state).label) for state in DEAD), ("UNTESTED", "Any untested")],
        method=lambda rows, _, state: rows.filter(
            state__in=UNTESTED if state == "UNTESTED" else [state]
        ),
    )
    cause = _choice(
        "verdict__cause",
        "Cause",
        [(cause, words) for cause, (end, words) in CAUSES.items() if end in DEAD],
    )
    desk = _choice("desk__code", "Desk", Desk.Code.choices)
    family = django_filters.CharFilter(label="Family", method=_in_family)
    since = django_filters.DateFilter("died", "date__gte", label="Died since", widget=DAY)
    until = django_filters.DateFilter("died", "date__lte", label="Until", widget=DAY)
    learned = _choice(
        "learned",
        "What did we learn?",
        [("yes", "Left a lesson or follow-up")],
        method=_taught_something,
    )
    origin = _choice(
        "origin",
        "Origin",
        [("COMPANY", "Our own"), ("INHERITED", "Inherited")],
        method=lambda rows, _, origin: rows if origin == "COMPANY" else rows.none(),
    )


def graveyard(request: Any) -> HttpResponseBase:
    dead = queries.with_verdicts(Hypothesis.visible_to(request.user).filter(state__in=DEAD))
    dated = dead.annotate(died=Coalesce("verdict__created_at", "updated_at")).select_related(
        "family"
    )
    filters = Filters(request.GET, dated)
    asked = (
        {name: value for name, value in filters.form.cleaned_data.items() if value}
        if filters.is_valid()
        else None
    )
    own, trials = dated.none() if asked is None else filters.qs, _inherited(request, asked)
    if asked is not None and request.GET.get("format") in ("csv", "json"):
        return _export(request, own, trials)
    only_inherited = request.GET.get("origin") == "INHERITED"
    page = paginate(request, trials if only_inherited else own)
    graves = [] if only_inherited else list(page)
    _add_legacies(graves)
    context = {
        "filters": filters.form,
        "is_filtered": any(field.value() for field in filters.form),
        "page": page,
        "graves": with_intervals(graves),
        "trials": list(page if only_inherited else trials[:INHERITED_SHOWN]),
        "only_inherited": only_inherited,
        "counts": queries.counts_by_state(request.user),
    }
    fragment = "#results" if wants_fragment(request) else ""
    status = 422 if asked is None else 200
    return render(request, f"research/graveyard.html{fragment}", context, status=status)


def _export(request: Any, own: QuerySet, trials: QuerySet) -> HttpResponseBase:
    """Inherited trials have their source's figures, so they never share a file with our own."""
    if request.GET.get("origin") == "INHERITED":
        rows, columns = trials, exports.lookups(CorpusTrial)
    else:
        rows, columns = own, {**JUDGED, "shelved_reason": "shelved_reason", "died": "died"}
    values = rows.values_list(*columns.values())
    if request.GET["format"] == "csv":
        return as_csv("graveyard", columns, values.iterator())
    records = [dict(zip(columns, row, strict=True)) for row in paginate(request, values)]
    return JsonResponse({"count": (n := rows.count()), "pages": pages_for(n), "records": records})


def _inherited(request: Any, asked: dict[str, Any] | None) -> QuerySet[CorpusTrial]:
    trials = CorpusTrial.visible_to(request.user).filter(verdict__iregex=DEAD_IN_THEIR_WORDS)
    # An inherited trial has no desk, date or cause that the company could vouch for.
    if (
        asked is None
        or asked.keys() - {"q", "family", "origin"}
        or asked.get("origin") == "COMPANY"
    ):
        trials = trials.none()
    elif "q" in asked:
        trials = search_titles(trials, "", asked["q"])
    if asked and "family" in asked:
        trials = trials.filter(family__iexact=asked["family"])
    return trials.select_related("corpus").order_by("-id")


def _add_legacies(graves: list[Any]) -> None:
    owner = {
        **dict(Finding.objects.filter(hypothesis__in=graves).values_list("pk", "hypothesis")),
        **{g.pk: g.pk for g in graves},
    }
    lessons, children = defaultdict(list), defaultdict(list)
    for lesson in Lesson.objects.filter(source__in=owner, retired_at=None).order_by("id"):
        lessons[owner[lesson.source_id]].append(lesson)
    for child in Hypothesis.objects.filter(parent__in=graves).order_by("id"):
        children[child.parent_id].append(child)
    for grave in graves:
        grave.lessons, grave.descendants = lessons[grave.pk], children[grave.pk]
