"""How the runtime carries out each kind of approved change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import Q
from django.utils import timezone

from apps.core.actions.notices import notify
from apps.core.models import Citation, Grant, Membership, Principal
from apps.core.refusals import from_database
from apps.core.writes.conditions import passes
from apps.core.writes.grants import revoke
from apps.org import channels, flow
from apps.org.models import (
    Agent,
    Channel,
    Competence,
    Desk,
    DeskStaff,
    Message,
    OrgChange,
    Playbook,
    Role,
    Team,
    TeamMember,
)
from apps.org.models.agents import LEVELS
from apps.org.models.changes import FITS_ITS_SUBJECT
from apps.org.readiness import open_ready_desks

FITS = [str(rule.name) for rule in FITS_ITS_SUBJECT]
_SUBJECT = ("kind", "status", "agent_id", "successor_id", "desk_id", "team_id", "role_id")
_still_fits = passes(
    OrgChange, *FITS, adding=lambda _, change: {name: getattr(change, name) for name in _SUBJECT}
)


@dataclass(frozen=True)
class Handover:
    old: Principal
    # None where the old agent retires with no successor.
    new: Principal | None
    # The charters that move. With None, the old agent is leaving and everything does.
    roles: list[Role] | None


_handovers: list[Callable[[Handover], None]] = []


def on_handover(function: Callable[[Handover], None]) -> Callable[[Handover], None]:
    """Let a higher app move its own records when one agent takes over from another."""
    _handovers.append(function)
    return function


def apply(change: OrgChange) -> None:
    """The company may have moved on since the proposal. Then the change fails, and says why."""
    for subject in filter(None, (change.agent, change.successor, change.team)):
        subject.lock()
    misfit = _still_fits(change.created_by, change)
    if not (failure := misfit.message if misfit else obstacle(change)):
        try:
            with transaction.atomic():
                _APPLY[change.kind](change)
        except IntegrityError as error:
            if not (refusal := from_database(error)):
                raise
            failure = refusal.message
    change.update(status="FAILED" if failure else "APPLIED", failure=failure)


def set_career(agent: Agent, *stages: str, reason: str = "") -> Agent:
    for stage in stages:
        agent.update(lifecycle=stage, standing_reason=reason)
    agent.principal.update(is_active=stages[-1] not in ("SUSPENDED", "RETIRED"))
    if not agent.principal.is_active:
        flow.go_on_without(agent.principal)
    return agent


def obstacle(change: OrgChange) -> str:
    """Why it could not be applied today, by the lists that it names. The rules that would refuse
    it are on other tables, so this foresees them, for the proposer's sake."""
    agent, successor = change.agent, change.successor
    roles = set(Citation.of(change, "charter", Role))
    if any(role.by_software for role in roles):
        return "No agent holds a charter that is software's."
    if _name_is_taken(change):
        return f"The name {change.name} is taken."
    if agent and change.kind == "FISSION" and not (roles and roles < set(_roles(agent))):
        return f"Move some of {agent}'s charters, and leave it at least one."
    if agent and change.kind == "RETIRE" and not successor and _holds_alone(agent):
        return f"Only {agent} holds some of its charters. Name a successor."
    if (
        agent
        and change.kind == "GRANT_COMPETENCE"
        and agent.competences.filter(name__iexact=change.name)
    ):
        return f"{agent} has that competence already."
    newcomers = [*_named(change, "lead"), *_named(change, "member")]
    if any(each.kind == "SOFTWARE" or not each.is_active for each in newcomers):
        return "Those who join or lead a team are active agents and people."
    return _team_obstacle(change) if change.kind == "CHANGE_TEAM" else ""


def _name_is_taken(change: OrgChange) -> bool:
    if change.kind == "FORM_TEAM":
        # A name finds the newest channel, so the team's would get another's messages.
        in_use = Channel.objects.exclude(kind="TEAM", posting="NOBODY")
        return in_use.filter(name__iexact=change.name).exists()
    is_new_agent = change.kind in ("HIRE", "FISSION")
    return is_new_agent and Principal.objects.filter(username=change.name.lower()).exists()


def _named(change: OrgChange, role: str) -> list[Principal]:
    return list(Citation.of(change, role, Principal))


def _team_obstacle(change: Any) -> str:
    present = {place.member for place in change.team.places}
    leads, joining, leaving = (_named(change, role) for role in ("lead", "member", "leaver"))
    lead = leads[0] if leads else change.team.lead
    if strangers := [each for each in leaving if each not in present]:
        return f"{strangers[0]} is not in this team."
    if already := [each for each in joining if each in present]:
        return f"{already[0]} is in this team already."
    if lead in leaving or lead not in {*present, *joining}:
        return "The lead must be in the team afterwards."
    if lead == change.team.lead and not (joining or leaving):
        return "This would change nothing. Name a new lead, or someone to join or leave."
    return ""


def _roles(agent: Agent) -> list[Role]:
    return list(Role.held_by(agent.principal))


def _holds_alone(agent: Agent) -> bool:
    others = Membership.objects.filter(principal__kind="AGENT").exclude(
        principal=agent.principal_id
    )
    return agent.principal.memberships.exclude(group__in=others.values("group")).exists()


def _hire(change: OrgChange) -> Agent:
    roles = list(Citation.of(change, "charter", Role))
    principal = Principal.objects.create(
        username=change.name.lower(), name=change.name, kind=Principal.Kind.AGENT, is_active=False
    )
    agent = Agent.objects.create(
        name=change.name,
        principal=principal,
        department=change.department or roles[0].department,
        hired_by=change,
        **change.settings or {},
    )
    _give(principal, roles)
    channels.follow_charters(principal)
    return set_career(agent, "ONBOARDING", "ACTIVE")


def _give(principal: Principal, roles: list[Role]) -> None:
    for role in roles:
        Membership.objects.get_or_create(principal=principal, group_id=role.group_id)


def _fission(change: OrgChange) -> None:
    assert change.agent
    roles, new = list(Citation.of(change, "charter", Role)), _hire(change)
    change.agent.principal.memberships.filter(group__role__in=roles).delete()
    _hand_over(change.agent, new, roles)


def _retire(change: OrgChange) -> None:
    """Also a fusion, which is a retirement into another agent."""
    agent = change.agent
    assert agent
    if change.successor:
        _give(change.successor.principal, _roles(agent))
    agent.principal.memberships.all().delete()
    if change.successor:
        _hand_over(agent, change.successor, None)
    else:
        _hand_over_elsewhere(Handover(agent.principal, None, None))
    _leave_teams(agent.principal)
    Grant.objects.filter(user=agent.principal).delete()
    set_career(agent, "SUSPENDED", "RETIRED", reason=change.ref)


def _leave_teams(leaver: Principal) -> None:
    """A team that it still leads passes to the next member, or is dissolved if it has none."""
    for team in Team.of(leaver).order_by("id"):
        team.lock().places.filter(member=leaver).update(left_at=timezone.now())
        if team.lead != leaver:
            continue
        if next_in_line := team.places.order_by("-member__is_active", "id").first():
            team.update(lead=next_in_line.member)
        else:
            channels.close_for(team.update(status=Team.Status.DISSOLVED))


def _hand_over(old_agent: Agent, new_agent: Agent, roles: list[Role] | None) -> None:
    # Read afresh, for the rights that they have now.
    old, new = (Principal.objects.get(pk=each.principal_id) for each in (old_agent, new_agent))
    held = Grant.objects.filter(user=old).exclude(
        permission__codename__in=("participant", "assignee")
    )
    shared = Q(content_object__in=Channel.objects.exclude(kind="DEPARTMENT").values("pk"))
    # Authorship of a kind of record goes to whichever of the two may still write that kind.
    lost = [
        name.removeprefix("add_") for name in new.rights - old.rights if name.startswith("add_")
    ]
    moved = Q(permission__codename="author", content_object__kind__regex=rf"\.({'|'.join(lost)})$")
    for grant in held if roles is None else held.filter(shared | moved):
        Grant.objects.get_or_create(
            user=new, permission=grant.permission, content_object=grant.content_object
        )
    held.filter(moved).delete()
    if roles is None:
        asked = Message.objects.filter(
            requires_response=True, recipients__member=old, hidden_at=None
        )
        for message in asked.order_by("id"):
            if old in message.unanswered_by():
                notify(new.pk, message, f"{old} left {message.ref} unanswered")
    for team in Team.of(old):
        TeamMember.objects.get_or_create(team=team, member=new, left_at=None)
        if roles is None and team.lead == old:
            team.update(lead=new)
    for seat in DeskStaff.objects.filter(member=old, plan__in=Desk.objects.values("plan")):
        DeskStaff.objects.get_or_create(plan=seat.plan, member=new)
    for each in (old, new):
        channels.follow_charters(each)
    _hand_over_elsewhere(Handover(old, new, roles))


def _hand_over_elsewhere(handover: Handover) -> None:
    for hand_over in _handovers:
        hand_over(handover)


def _promote(change: OrgChange) -> None:
    agent = change.agent
    assert agent
    set_career(agent, LEVELS[LEVELS.index(agent.lifecycle) + 1], reason=change.ref)


def _suspend(change: OrgChange) -> None:
    assert change.agent
    set_career(change.agent, "SUSPENDED", reason=change.ref)


def _reinstate(change: OrgChange) -> None:
    assert change.agent
    set_career(change.agent, change.agent.seniority, reason=change.ref)
    open_ready_desks()


def _open_desk(change: OrgChange) -> None:
    plan = change.desk_plan
    status = "ACTIVE" if plan.desk.lock().status == "ACTIVE" else "OPENING"
    plan.desk.update(plan=plan, status=status, closure_reason="")
    staff = [seat.member for seat in plan.staff.all()]
    channels.open_for(plan.desk, "DESK", f"{plan.desk} desk", staff)
    open_ready_desks()


def _close_desk(change: OrgChange) -> None:
    assert change.desk
    change.desk.lock().update(status=Desk.Status.CLOSED, closure_reason=change.justification)
    channels.close_for(change.desk)


def _form_team(change: Any) -> None:
    lead = Citation.of(change, "lead", Principal).get()
    team = Team.objects.create(
        name=change.name,
        department_id=change.department_id,
        desk=change.desk,
        lead=lead,
        charter=change.text,
        formed_by=change,
    )
    _join(team, list(dict.fromkeys([lead, *_named(change, "member")])))


def _join(team: Team, members: list[Principal]) -> None:
    TeamMember.objects.bulk_create(TeamMember(team=team, member=member) for member in members)
    channels.open_for(team, "TEAM", team.name, members)


def _change_team(change: Any) -> None:
    team = change.team
    _join(team, _named(change, "member"))
    for lead in _named(change, "lead"):
        team.update(lead=lead)
    for leaver in _named(change, "leaver"):
        team.places.filter(member=leaver).update(left_at=timezone.now())
        revoke("reader", leaver, Channel.objects.get(about=team.pk))


def _dissolve_team(change: OrgChange) -> None:
    assert change.team
    channels.close_for(change.team.update(status=Team.Status.DISSOLVED))


def _grant_competence(change: Any) -> None:
    Competence.objects.create(agent_id=change.agent_id, name=change.name, change=change)


def _revise_playbook(change: Any) -> None:
    Playbook.objects.create(role_id=change.role_id, text=change.text, change=change)


def _require_competences(change: Any) -> None:
    change.role.update(required_competences=change.competences)


_APPLY: dict[str, Callable[[OrgChange], object]] = {
    "HIRE": _hire,
    "FISSION": _fission,
    "FUSION": _retire,
    "PROMOTE": _promote,
    "SUSPEND": _suspend,
    "REINSTATE": _reinstate,
    "RETIRE": _retire,
    "OPEN_DESK": _open_desk,
    "CLOSE_DESK": _close_desk,
    "FORM_TEAM": _form_team,
    "CHANGE_TEAM": _change_team,
    "DISSOLVE_TEAM": _dissolve_team,
    "GRANT_COMPETENCE": _grant_competence,
    "REVISE_PLAYBOOK": _revise_playbook,
    "REQUIRE_COMPETENCES": _require_competences,
}
