from collections import defaultdict
from typing import Any

from django.apps import apps
from django.contrib.auth.models import Group
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render

from apps.core.charters import group_label
from apps.core.matrix import MATRIX
from apps.core.models import Membership, Principal
from apps.core.reads.listings import LISTINGS
from apps.core.reads.panels import panel
from apps.org.activity import states
from apps.org.metrics import measured, since
from apps.org.models import Department, Desk, OrgChange, Role, Team
from apps.org.pages.board import plan_context
from apps.org.queries import competences_lacking

CHANGES_SHOWN = 10


@panel(Desk, "org/readiness.html#panel")
def readiness(request: Any, desk: Desk) -> dict[str, Any] | None:
    return {"desk": plan_context(desk.plan)} if desk.plan else None


@panel(Role, "org/holders.html")
def holders(request: Any, role: Role) -> dict[str, Any]:
    held_by = Principal.objects.filter(groups=role.group_id).order_by("id")
    lacking = competences_lacking(role)
    return {
        "holders": [
            (each, lacking.get(each.name) if each.kind == "AGENT" else None) for each in held_by
        ],
        "playbook": role.playbooks.order_by("version").last(),
        "rights": sorted(role.group.permissions.values_list("codename", flat=True)),
    }


@panel(Department, "org/department.html")
def who_is_in(request: Any, department: Department) -> dict[str, Any]:
    holders = holders_by_department()[department.pk]
    return {
        "holders": holders,
        "metrics": measured(since(department.created_at, [who.pk for who, *_ in holders])),
    }


@panel(Team, "org/metrics.html")
def how_it_has_done(request: Any, team: Team) -> dict[str, Any]:
    members = {team.lead_id, *team.places.values_list("member", flat=True)}
    return {"metrics": measured(since(team.created_at, list(members)))}


def holders_by_department() -> dict[int, list[tuple[Principal, str, list[Role]]]]:
    """Who holds its charters, what they are doing, and which they hold."""
    doing, holding, by_department = states(), defaultdict(list), defaultdict(list)
    for held in (
        Membership.objects.filter(group__role__isnull=False)
        .select_related("group__role", "principal__agent")
        .order_by("group__role", "id")
    ):
        holding[held.group.role.department_id, held.principal].append(held.group.role)
    for (department, who), roles in holding.items():
        by_department[department].append((who, doing.get(who.pk, "IDLE"), roles))
    return by_department


def organisation(request: Any) -> HttpResponse:
    holders = holders_by_department()
    teams = Prefetch("teams", Team.objects.filter(status="ACTIVE").order_by("id"))
    departments = Department.visible_to(request.user).prefetch_related(teams).order_by("id")
    chart = [(department, holders[department.pk]) for department in departments]
    changes = OrgChange.visible_to(request.user).order_by("-id")
    context = {
        "board": Principal.objects.filter(groups__name="role:board", is_active=True).order_by("id"),
        "chart": chart,
        "desks": Desk.visible_to(request.user).order_by("id"),
        "changes": LISTINGS[OrgChange].table(changes, CHANGES_SHOWN),
    }
    return render(request, "org/organisation.html", context)


def write_scopes(request: Any) -> HttpResponse:
    """Who holds each right comes from the permission rows that the triggers read."""
    live = defaultdict(set)
    held = Group.permissions.through.objects.values_list("permission__codename", "group__name")
    for codename, group in held:
        live[codename].add(group)
    asked = Principal.find(request.user, request.GET["as"]) if request.GET.get("as") else None
    sections: dict[str, list] = defaultdict(list)
    for label, rights in MATRIX.items():
        meta = apps.get_model(label)._meta
        for right in rights:
            groups = live[right.codename(str(meta.model_name))]
            if asked is None or groups & asked.group_names:
                row = {
                    "noun": meta.verbose_name,
                    "right": right,
                    "differs": groups != {*right.by.groups},
                }
                row["software"] = all(group.startswith("software:") for group in groups)
                row["holders"] = sorted(map(group_label, groups))
                sections[str(meta.app_config.verbose_name)].append(row)
    context = {
        "sections": dict(sections),
        "asked": asked,
        "principals": Principal.objects.order_by("kind", "id"),
    }
    return render(request, "org/write_scopes.html", context)
