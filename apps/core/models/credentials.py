"""Ways in, other than a password. No secret is stored, only what can check one."""

import hashlib

from django.db import models
from django.db.models import Q
from django.utils import timezone

from apps.core.charters import SOFTWARE
from apps.core.database.rules import UPDATE, Rule, check, unique
from apps.core.models.base import Entity
from apps.core.models.fields import Digest, choices
from apps.core.models.principals import Principal
from apps.core.scopes import BEARER


def token_hash(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough."""
    return hashlib.sha256(token.encode()).hexdigest()


class SignInLink(Entity):
    person = models.ForeignKey(Principal, models.PROTECT, related_name="sign_in_links")
    token_hash = Digest(unique=True)
    expires_at = models.DateTimeField("expires")
    used_at = models.DateTimeField("used", null=True)

    found_sql = "false"
    prefix, secret_columns = "LNK", ("token_hash",)
    title_sql, audience_sql = "'Sign-in link'", "person_id"

    class Meta:
        verbose_name = "sign-in link"
        triggers = [
            Rule(
                "links_are_for_people",
                require="SELECT kind = 'HUMAN' AND is_active FROM core_principal "
                "WHERE id = NEW.person_id",
                code="WRONG_KIND",
                message="Only an active person signs in with a link.",
            ),
            Rule(
                "link_is_spent_in_time",
                on=UPDATE,
                require="OLD.expires_at > clock_timestamp()",
                code="LINK_EXPIRED",
                message="This link has expired. Ask an operator for a new one.",
            ),
            Rule(
                "link_is_the_latest",
                on=UPDATE,
                require="""SELECT p.updated_at < OLD.created_at AND NOT EXISTS (
                        SELECT FROM core_signinlink WHERE person_id = p.id AND id > OLD.id)
                    FROM core_principal p WHERE p.id = OLD.person_id""",
                code="LINK_EXPIRED",
                message="A newer link, a new password or a removal has ended this link. "
                "Ask an operator for a new one.",
            ),
        ]


class Credential(Entity):
    """A bearer token, or the public half of a signing key."""

    Kind = choices("Kind", "TOKEN KEY")

    principal = models.ForeignKey(Principal, models.PROTECT, related_name="credentials")
    kind = models.TextField(choices=Kind)
    token_hash = Digest(null=True, unique=True)
    thumbprint = models.TextField(blank=True)
    public_key = models.JSONField(null=True)
    expires_at = models.DateTimeField("expires", null=True)
    revoked_at = models.DateTimeField("revoked", null=True)

    prefix, secret_columns = "CRD", ("token_hash",)
    title_sql = """initcap(kind) || ' of '
        || (SELECT name FROM core_principal p WHERE p.id = principal_id)"""

    class Meta:
        constraints = [
            check(
                "credential_is_a_token_or_a_key",
                Q(kind="TOKEN", thumbprint="", token_hash__isnull=False, expires_at__isnull=False)
                | Q(kind="KEY", token_hash=None, thumbprint__gt="", public_key__has_key="x")
                & ~Q(public_key__has_key="d"),
                "A token has a hash and an expiry. A key has its public half and nothing more.",
            ),
            unique(
                "key_is_registered_once",
                "thumbprint",
                "That key has been registered before. Make a new one.",
                condition=~Q(thumbprint=""),
            ),
        ]
        triggers = [
            Rule(
                "software_has_no_credential",
                require=f"""SELECT username NOT IN {tuple(SOFTWARE)}
                        OR (username, NEW.kind, mc_kind(NEW.created_by_id)) = ('generalizer',
                        'KEY', 'SOFTWARE')
                    FROM core_principal WHERE id = NEW.principal_id""",
                code="WRONG_KIND",
                message="Credentials are for agents, people and outside engines. "
                "Nobody can act as the built-in software.",
            )
        ]

    @property
    def label(self) -> str:
        """How events name it. A key is known by its thumbprint alone."""
        return f"key:{self.thumbprint}" if self.kind == self.Kind.KEY else f"{BEARER}{self.ref}"

    @property
    def lapse(self) -> str:
        """Why it no longer works; empty while it does."""
        if self.revoked_at:
            return "revoked"
        return "expired" if self.expires_at and self.expires_at <= timezone.now() else ""
