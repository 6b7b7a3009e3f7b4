from typing import Any

from django.http import HttpResponse
from django.shortcuts import render

from apps.core.charters import group_label
from apps.core.models import Principal


def people(request: Any) -> HttpResponse:
    persons = Principal.visible_to(request.user).filter(kind=Principal.Kind.HUMAN)
    rows = [
        {
            "person": person,
            "roles": [
                group_label(g.name) for g in person.groups.all() if g.name.startswith("role:")
            ],
            "charters": sum(g.name.startswith("charter:") for g in person.groups.all()),
        }
        for person in persons.prefetch_related("groups").order_by("-is_active", "name")
    ]
    return render(request, "core/people.html", {"rows": rows})
