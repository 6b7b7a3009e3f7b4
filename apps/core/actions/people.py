"""Founding the company, and an operator's care of its people."""

from collections.abc import Iterable
from typing import Annotated, Any

from django.contrib.auth.models import Group
from django.db import models
from django.utils import timezone
from pydantic import BeforeValidator, Field

from apps.core.actions.sign_in import IS_ACTIVE_PERSON, NewPassword, Person, hashed, new_link
from apps.core.charters import HUMAN_ROLES
from apps.core.models import Company, Membership, Principal
from apps.core.models.principals import USERNAME_PATTERN
from apps.core.refusals import Invalid
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import when
from apps.core.writes.inputs import Flag, Input, Line, Matching, Password

HumanRole: Any = models.TextChoices("HumanRole", [(r, (r, n)) for r, n in HUMAN_ROLES.items()])  # type: ignore[call-overload]
Roles = Annotated[list[HumanRole], Field(min_length=1, max_length=len(HUMAN_ROLES))]
Username = Annotated[
    str,
    Field(max_length=40),
    Matching(USERNAME_PATTERN, "Use letters, digits, dots and dashes, with no spaces"),
    BeforeValidator(lambda name: name.strip().lower() if isinstance(name, str) else name),
]


def hold_exactly(person: Principal, prefix: str, groups: Iterable[str]) -> None:
    """Make these the person's only groups among those with the prefix."""
    wanted = set(groups)
    Membership.objects.bulk_create(
        Membership(principal=person, group=group)
        for group in Group.objects.filter(name__in=wanted).exclude(members=person.lock())
    )
    unwanted = person.memberships.filter(group__name__startswith=prefix)
    # An operator who steps down needs that role until the last of these.
    for held in sorted(
        unwanted.exclude(group__name__in=wanted).select_related("group"),
        key=lambda held: held.group.name == "role:operator",
    ):
        held.delete()


def _add_person(username: str, name: str, roles: Iterable[str], password: str = "") -> Principal:
    if Principal.objects.filter(username=username).exists():
        raise Invalid({"username": f"“{username}” is taken. Choose another."})
    person = Principal.objects.create(
        username=username, name=name, kind=Principal.Kind.HUMAN, password=password
    )
    hold_exactly(person, "role:", (f"role:{role}" for role in roles))
    return person


class Founder(Input):
    company: Annotated[Line, Field(title="Company name")]
    name: Annotated[Line, Field(title="Your name")]
    username: Username
    """Letters, digits, dots and dashes."""
    password: NewPassword
    """At least 10 characters."""
    repeat: Annotated[Password, Field(title="Password again")]


class FoundCompany(Founder):
    password: NewPassword | None = None  # type: ignore[assignment]
    repeat: Password | None = None  # type: ignore[assignment]
    is_demo: Flag = False


@action("Create the company", needs="core.Company:add")
def found_company(actor: Principal, data: FoundCompany) -> Principal:
    """Create the company and its first person, who is board member and operator."""
    Company.objects.create(name=data.company, is_demo=data.is_demo)
    password = hashed(data.password, data.repeat or "") if data.password else ""
    return _add_person(data.username, data.name, ["board", "operator"], password)


class InvitePerson(Input):
    name: Line
    username: Username
    """Letters, digits, dots and dashes."""
    roles: Roles
    """Everyone reads. Board members decide, auditors file records, operators manage people."""


@action("Invite a person", needs="core.Principal:add")
def invite_person(actor: Principal, data: InvitePerson) -> Outcome:
    """Add a person, and get a one-time link to send them. They choose their own password."""
    return new_link(_add_person(data.username, data.name, data.roles))


class SetRoles(Input):
    person: Person
    roles: Roles

    @classmethod
    def current(cls, person: Principal) -> dict[str, Any]:
        return {"roles": person.roles}


@action("Change roles", needs="core.Membership:add", on="person", requires=[IS_ACTIVE_PERSON])
def set_roles(actor: Principal, data: SetRoles) -> Principal:
    """Replace this person's roles with the ones given."""
    hold_exactly(data.person, "role:", (f"role:{role}" for role in data.roles))
    return data.person


class ChoosePerson(Input):
    person: Person


@action(
    "Remove",
    needs="core.Principal:activate",
    on="person",
    requires=[
        IS_ACTIVE_PERSON,
        when(
            lambda actor, person: person != actor,
            "Ask another operator to remove you.",
            "OWN_RECORD",
        ),
    ],
)
def remove_person(actor: Principal, data: ChoosePerson) -> Principal:
    """End this person's access at once. What they wrote stays in the record."""
    _revoke_credentials(data.person)
    return data.person.update(is_active=False)


@action(
    "Restore",
    needs="core.Principal:activate",
    on="person",
    requires=[
        when(
            lambda _, person: person.kind == Principal.Kind.HUMAN and not person.is_active,
            "Only a person who has been removed can be restored.",
        )
    ],
)
def restore_person(actor: Principal, data: ChoosePerson) -> Principal:
    """Give a removed person their access back, with the roles that they had. Their old sessions,
    links, tokens and keys stay ended."""
    _revoke_credentials(data.person)
    return data.person.update(is_active=True)


def _revoke_credentials(person: Principal) -> None:
    person.credentials.filter(revoked_at=None).update(revoked_at=timezone.now())
