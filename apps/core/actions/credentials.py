"""An operator issues, rotates and revokes the credentials that the API accepts."""

import json
import secrets
import sysconfig
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone
from pydantic import AfterValidator, BeforeValidator, Field

from apps.core import keys
from apps.core.charters import SOFTWARE
from apps.core.models import Credential, Principal
from apps.core.models.credentials import token_hash
from apps.core.refusals import Invalid
from apps.core.writes.actions import Outcome, action
from apps.core.writes.conditions import Condition, passes
from apps.core.writes.forms import Menu
from apps.core.writes.inputs import Count, Input, Prose

TOKEN_LABEL = "Token"


def _public_only(written: str) -> str:
    if keys.load(written).is_private:
        raise ValueError("This is a private key. Keep it beside the agent, and send the public one")
    return written


Holder = Annotated[Principal, Menu(~Q(username__in=SOFTWARE))]
Days = Annotated[Count, Field(ge=1, le=365, title="Days until it expires")]
PublicKey = Annotated[
    Prose,
    BeforeValidator(lambda key: json.dumps(key) if isinstance(key, dict) else key),
    AfterValidator(_public_only),
]


def connection_snippets(token: str) -> dict[str, str]:
    server = {
        "command": str(Path(sysconfig.get_path("scripts")) / "mission-control"),
        "args": ["mcp"],
        "env": {"MISSION_CONTROL_URL": settings.PUBLIC_URL, "MISSION_CONTROL_TOKEN": token},
    }
    return {
        "MCP configuration": json.dumps({"mcpServers": {"mission-control": server}}, indent=2),
        "With curl": f"curl -H 'Authorization: Bearer {token}' {settings.PUBLIC_URL}/api/v1/me",
    }


def _may_hold(kind: str) -> Condition:
    return passes(
        Credential,
        "software_has_no_credential",
        adding=lambda _, holder: {"principal_id": holder.pk, "kind": kind},
    )


class IssueToken(Input):
    principal: Holder
    days: Days = 30


@action("Issue a token", needs="core.Credential:add", on="principal", requires=[_may_hold("TOKEN")])
def issue_token(actor: Principal, data: IssueToken) -> Outcome:
    """Make a bearer token for the API. It is shown only now."""
    return new_token(data.principal, timedelta(days=data.days))


def new_token(holder: Principal, lifetime: timedelta) -> Outcome:
    token = f"mc_{secrets.token_urlsafe(32)}"
    credential = holder.credentials.create(
        kind=Credential.Kind.TOKEN,
        token_hash=token_hash(token),
        expires_at=timezone.now() + lifetime,
    )
    return Outcome(credential, {TOKEN_LABEL: token, **connection_snippets(token)})


class RegisterKey(Input):
    principal: Holder
    public_key: PublicKey
    """Ed25519 or P-256, as JWK or PEM. `mission-control new_key FILE` prints one."""


@action("Register a key", needs="core.Credential:add", on="principal", requires=[_may_hold("KEY")])
def register_key(actor: Principal, data: RegisterKey) -> Credential:
    """Accept requests that are signed with this key. It works until it is revoked."""
    return _new_key(data.principal, data.public_key)


def _new_key(holder: Principal, written: str) -> Credential:
    key: Any = keys.load(written)
    return holder.credentials.create(
        kind=Credential.Kind.KEY, thumbprint=key.thumbprint(), public_key=key.as_dict(private=False)
    )


class ChooseCredential(Input):
    credential: Credential


@action("Revoke", needs="core.Credential:revoke", on="credential")
def revoke_credential(actor: Principal, data: ChooseCredential) -> Credential:
    """End a credential for good. The next request that uses it is refused."""
    return data.credential.update(revoked_at=timezone.now())


class RotateCredential(ChooseCredential):
    public_key: PublicKey | None = None
    """The new public key, if this is a key. A token needs nothing."""


@action("Rotate", needs="core.Credential:revoke", on="credential")
def rotate_credential(actor: Principal, data: RotateCredential) -> Outcome | Credential:
    """Revoke a credential and put a new one in its place, in one step."""
    old = data.credential.update(revoked_at=timezone.now())
    if data.public_key:
        return _new_key(old.principal, data.public_key)
    if old.expires_at is None:
        raise Invalid({"public_key": "A key is replaced by a key. Give the new public one."})
    return new_token(old.principal, old.expires_at - old.created_at)
