"""All that an org change puts in force, as its ballot shows it."""

from collections.abc import Iterator
from typing import Any

from django.utils.html import format_html
from django.utils.safestring import SafeString
from django.utils.text import capfirst

from apps.core.models import Citation, Principal
from apps.core.reads.cells import cell, plain
from apps.core.reads.listings import own_fields
from apps.org.models import Agent, DeskPlan, OrgChange, Role
from apps.org.models.agents import LEVELS

Term = tuple[str, str]
EFFECTS = {
    "HIRE": "A new agent starts work at once, and shares these charters with their holders.",
    "FISSION": "These charters move to a new agent, with their tasks and drafts. "
    "It joins the old agent's desks and teams.",
    "FUSION": "The agent retires for good. Its charters, work, teams and private threads pass on.",
    "PROMOTE": "The agent goes up one level.",
    "SUSPEND": "The agent can neither read nor write until the board votes to reinstate it.",
    "REINSTATE": "The agent resumes at the level that it had.",
    "RETIRE": "The agent retires for good. Any successor takes over its charters, work, teams "
    "and private threads.",
    "OPEN_DESK": "The desk works under exactly these terms, once it has all that it needs.",
    "CLOSE_DESK": "The desk and its channel close. Opening it again takes a new plan.",
    "FORM_TEAM": "The team is formed, with a channel of its own.",
    "CHANGE_TEAM": "Those who join can read the team's channel, its past included. "
    "Those who leave lose it.",
    "DISSOLVE_TEAM": "The team ends for good. Its channel stays readable.",
    "GRANT_COMPETENCE": "The skill is recorded. It widens no permission.",
    "REVISE_PLAYBOOK": "This text replaces the charter's playbook, for all its holders.",
    "REQUIRE_COMPETENCES": "This list replaces what the charter asks of its holders. "
    "It narrows no permission.",
}
SUBJECTS = ("agent", "successor", "department", "desk", "team", "role", "name", "text")
SETTINGS = ("budget_money", "budget_tokens", "model_policy", "memory_scope")
LABELS = {
    "successor": "Taken over by",
    "budget_money": "Budget for a day",
    "budget_tokens": "Tokens for a day",
}


def of(change: OrgChange) -> list[Term]:
    terms = [_term(change, name) for name in SUBJECTS if getattr(change, name)]
    terms += _lists(change)
    if change.kind in ("HIRE", "FISSION"):
        terms += _settings(change.settings or {})
    elif change.kind == "OPEN_DESK":
        terms += _plan(change.desk_plan, beside_the_present=change.status == "PROPOSED")
    elif change.role and change.kind == "REQUIRE_COMPETENCES":
        terms.append(("Required", plain(change.competences)))
    if change.status == OrgChange.Status.PROPOSED:
        terms += _as_things_stand(change)
    return terms


def _term(row: Any, name: str) -> Term:
    field = row._meta.get_field(name)
    return LABELS.get(name) or capfirst(field.verbose_name), cell(row, field, in_full=True)


def _lists(change: OrgChange) -> Iterator[Term]:
    named = {"lead": "Lead", "member": "Joining" if change.team else "Members", "leaver": "Leaving"}
    for role, label in named.items():
        if people := list(Citation.of(change, role, Principal)):
            yield label, plain(people)
    if charters := list(Citation.of(change, "charter", Role)):
        yield "Charters", plain(charters)
    if required := [name for charter in charters for name in charter.required_competences]:
        yield "They require", plain(list(dict.fromkeys(required)))


def _settings(settings: dict[str, Any]) -> Iterator[Term]:
    """Those that are left at their default too, since a budget that is not set is unlimited."""
    fields: dict[str, Any] = {name: Agent._meta.get_field(name) for name in settings}
    agent = Agent(**{name: fields[name].to_python(value) for name, value in settings.items()})
    return (_term(agent, name) for name in SETTINGS)


def _plan(plan: DeskPlan, *, beside_the_present: bool) -> Iterator[Term]:
    present = plan.desk.plan if beside_the_present else None
    before = dict(_plan(present, beside_the_present=False)) if present else {}
    staff = [seat.member for seat in plan.staff.select_related("member").order_by("id")]
    names = [field.name for field in own_fields(DeskPlan) if field.name not in ("change", "desk")]
    for label, value in [("Staff", plain(staff)), *(_term(plan, name) for name in names)]:
        yield label, _instead_of(value, before.get(label, value))


def _instead_of(value: str, present: str) -> str | SafeString:
    if value == present:
        return value
    return format_html('{}<small class="under">Until now: {}</small>', value, present)


def _as_things_stand(change: OrgChange) -> Iterator[Term]:
    """What depends on the company as it is now, and so is true only until the decision."""
    agent = change.agent
    if agent and change.kind in ("FUSION", "RETIRE", "SUSPEND"):
        yield "Its charters", plain(list(Role.held_by(agent.principal)))
    if agent and change.kind == "PROMOTE" and agent.lifecycle in LEVELS[:-1]:
        yield "New level", LEVELS[LEVELS.index(agent.lifecycle) + 1].capitalize()
    if change.role and change.kind == "REQUIRE_COMPETENCES":
        yield "Until now", plain(change.role.required_competences)
