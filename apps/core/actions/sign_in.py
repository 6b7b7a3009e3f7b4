"""One-time links and passwords."""

import secrets
from datetime import timedelta
from typing import Annotated

from django.conf import settings
from django.contrib.auth import hashers, password_validation
from django.core.exceptions import ValidationError
from django.urls import reverse
from django.utils import timezone
from pydantic import AfterValidator, Field

from apps.core.acting import software
from apps.core.models import Principal, SignInLink
from apps.core.models.credentials import token_hash
from apps.core.refusals import Invalid
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import may_change, passes, when
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Input, Password

LINK_LIFETIME = timedelta(days=1)
# Whoever has just used a link may choose a password without knowing the old one.
RESET_WINDOW = timedelta(minutes=15)
LINK_LABEL = "Sign-in link"

Person = Annotated[Principal, Menu(kind="HUMAN")]


def _strong(password: str) -> str:
    try:
        password_validation.validate_password(password)
    except ValidationError as error:
        raise ValueError(" ".join(error.messages)) from error
    return password


NewPassword = Annotated[Password, AfterValidator(_strong)]


def new_link(person: Principal) -> Outcome:
    token = secrets.token_urlsafe(32)
    SignInLink.objects.create(
        person=person, token_hash=token_hash(token), expires_at=timezone.now() + LINK_LIFETIME
    )
    return Outcome(person, {LINK_LABEL: settings.PUBLIC_URL + reverse("link", args=[token])})


IS_ACTIVE_PERSON = when(
    lambda _, principal: principal.kind == Principal.Kind.HUMAN and principal.is_active,
    "An operator manages people who have not been removed. Agents change through an org change.",
    "OUT_OF_SCOPE",
)


class IssueLink(Input):
    person: Person


@action(
    "Issue a sign-in link",
    needs="core.SignInLink:add",
    on="person",
    requires=[passes(SignInLink, "links_are_for_people", adding=lambda _, p: {"person_id": p.pk})],
)
def issue_sign_in_link(actor: Principal, data: IssueLink) -> Outcome:
    """Make a link that signs this person in once, within a day. It is shown only now, and ends
    their earlier links."""
    return new_link(data.person)


def link_from_command(username: str) -> str:
    outcome = issue_sign_in_link.perform(software("runtime"), {"person": username}, "command")
    return outcome.secrets[LINK_LABEL]


why_link_has_ended = may_change("link_is_spent_in_time", "link_is_the_latest", to=lambda *_: {})


class SpendLink(Input):
    token: Password


@action("Use a sign-in link", needs="core.SignInLink:spend")
def spend_sign_in_link(actor: Principal, data: SpendLink) -> SignInLink:
    """Use up one of your own sign-in links."""
    link = actor.sign_in_links.filter(token_hash=token_hash(data.token)).first()
    if link is None:
        raise Invalid({"token": "This is not one of your links."})
    return link.update(used_at=timezone.now())


class SetPassword(Input):
    current_password: Password | None = None
    """Not needed for your first password, or within 15 minutes of using a sign-in link."""
    new_password: NewPassword
    """At least 10 characters."""
    repeat: Annotated[Password, Field(title="New password again")]


@action("Set your password", needs="core.Principal:secure")
def set_password(actor: Principal, data: SetPassword) -> Principal:
    """Choose the password that you sign in with. Your other sessions end."""
    by_link = actor.sign_in_links.filter(used_at__gt=timezone.now() - RESET_WINDOW).exists()
    if actor.password and not by_link and not actor.check_password(data.current_password or ""):
        raise Invalid({"current_password": "That is not your current password."})
    return actor.update(password=hashed(data.new_password, data.repeat))


def hashed(password: str, repeat: str) -> str:
    if password != repeat:
        raise Invalid({"repeat": "The two passwords differ."})
    return hashers.make_password(password)
