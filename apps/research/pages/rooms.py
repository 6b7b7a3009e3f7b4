from typing import Any

import django_filters
from django.http import HttpResponse
from django.shortcuts import render

from apps.core.pages.lists import wants_fragment
from apps.core.reads.listings import LISTINGS, search_titles
from apps.core.reads.tables import paginate
from apps.org.models import Desk
from apps.research import queries
from apps.research.models import Dataset, Hypothesis
from apps.research.models.hypotheses import DEAD, UNDER_WAY
from apps.research.models.verdicts import CAUSES
from apps.research.pages.intervals import with_intervals

SHOWN = 15


class GraveyardFilters(django_filters.FilterSet):
    q = django_filters.CharFilter(label="Search", method=search_titles)
    state = django_filters.ChoiceFilter(
        label="Outcome", empty_label="Any", choices=[(state, state.capitalize()) for state in DEAD]
    )
    cause = django_filters.ChoiceFilter(
        "verdict__cause",
        label="Cause",
        empty_label="Any",
        choices=[(cause, words) for cause, (outcome, words) in CAUSES.items() if outcome in DEAD],
    )
    desk = django_filters.ChoiceFilter(
        "desk__code", label="Desk", empty_label="Any", choices=Desk.Code.choices
    )


def graveyard(request: Any) -> HttpResponse:
    filters = GraveyardFilters(request.GET, queries.graveyard(request.user))
    page = paginate(request, filters.qs if filters.is_valid() else filters.qs.none())
    context = {
        "filters": filters.form,
        "is_filtered": any(field.value() for field in filters.form),
        "page": page,
        "graves": with_intervals(page),
        "counts": queries.counts_by_state(request.user),
    }
    fragment = "#results" if wants_fragment(request) else ""
    return render(request, f"research/graveyard.html{fragment}", context)


def research(request: Any) -> HttpResponse:
    hypotheses = Hypothesis.visible_to(request.user).order_by("-id")
    datasets = Dataset.visible_to(request.user).order_by("-id")
    judged = queries.with_verdicts(hypotheses.filter(verdict__isnull=False))
    context = {
        "counts": queries.counts_by_state(request.user),
        "open": LISTINGS[Hypothesis].table(
            hypotheses.filter(state__in=["DRAFT", *UNDER_WAY]), SHOWN
        ),
        "judged": with_intervals(judged[:SHOWN]),
        "datasets": LISTINGS[Dataset].table(datasets, SHOWN),
    }
    return render(request, "research/room.html", context)
