"""Who writes: principals, the groups they belong to, and their grants on single records."""

from functools import cached_property, lru_cache
from typing import Any

from django.contrib.auth import hashers
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import Group, Permission
from django.db import models
from django.db.models import Q
from django.utils.crypto import salted_hmac
from guardian.core import ObjectPermissionChecker
from guardian.models import UserObjectPermissionBase

from apps.core.charters import HUMAN_ROLES, SOFTWARE
from apps.core.database.lookup import values_by
from apps.core.database.rules import DELETE, INSERT, LOCK_LEDGER, UPDATE, Rule, check, unique
from apps.core.matrix import group_permissions
from apps.core.matrix.who import AUDITORS
from apps.core.models.base import Entity, Part
from apps.core.models.fields import choices
from apps.core.models.records import Record

USERNAME_PATTERN = r"^[a-z0-9][a-z0-9._-]{0,39}$"


def _managed_by_right_hands(principal_kind: str, on: Any, only_if: str = "true") -> Rule:
    return Rule(
        "operators_manage_people_only",
        on=on,
        only_if=only_if,
        require=f"{principal_kind} = 'HUMAN' OR mc_kind(mc_claimed_actor()) IS DISTINCT FROM 'HUMAN'",
        code="OUT_OF_SCOPE",
        message="An operator manages people. Agents change through an org change.",
    )


def _someone_stays_in_charge(on: Any, only_if: str) -> Rule:
    return Rule(
        "someone_stays_in_charge",
        on=on,
        only_if=only_if,
        at_commit=True,
        first=LOCK_LEDGER,
        require="""EXISTS (SELECT FROM mc_members('role:operator'))
            AND EXISTS (SELECT FROM mc_members('role:board'))""",
        code="LAST_IN_CHARGE",
        message="The company needs an operator and a board member. Appoint another one first.",
    )


@lru_cache(256)
def _rights_of(groups: frozenset[str]) -> frozenset[str]:
    return frozenset(code for group, code in group_permissions() if group in groups)


class Principal(Entity, AbstractBaseUser):
    Kind = choices("Kind", "HUMAN AGENT SOFTWARE")

    username = models.TextField(unique=True)
    name = models.TextField()
    kind = models.TextField(choices=Kind)
    is_active = models.BooleanField("active", default=True)
    groups = models.ManyToManyField(
        Group, through="Membership", through_fields=("principal", "group"), related_name="members"
    )

    # Django would write this with no principal. Sign-ins are kept by django-axes.
    last_login = None
    is_superuser = False
    objects = BaseUserManager()

    USERNAME_FIELD = known_as = "username"
    prefix, title_sql, secret_columns = "USR", "name", ("password",)

    class Meta:
        constraints = [
            check(
                "username_is_plain",
                Q(username__regex=USERNAME_PATTERN),
                "A username is up to 40 lower-case letters, digits, dots, dashes or underscores.",
            ),
            check(
                "only_people_have_passwords",
                Q(kind="HUMAN") | Q(password=""),
                "Only a person has a password.",
            ),
        ]
        triggers = [
            _managed_by_right_hands("NEW.kind", INSERT | UPDATE),
            _someone_stays_in_charge(UPDATE, "NEW.kind = 'HUMAN' AND NOT NEW.is_active"),
            Rule(
                "restored_person_has_no_old_credential",
                on=UPDATE,
                only_if="NEW.kind = 'HUMAN' AND NEW.is_active AND NOT OLD.is_active",
                require="""NOT EXISTS (SELECT FROM core_credential
                    WHERE principal_id = NEW.id AND revoked_at IS NULL)""",
                code="WRONG_STATE",
                message="Revoke a removed person's tokens and keys before restoring them.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def check_password(self, raw_password: str | None) -> bool:
        # Django's version may re-hash and save, which would be a write with no principal.
        return hashers.check_password(raw_password, self.password or "!")

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """The row changes only with its password or its access, and either ends every session."""
        said = f"{self.password} {self.updated_at.isoformat()}"
        return salted_hmac("session", said, secret, algorithm="sha256").hexdigest()

    @cached_property
    def group_names(self) -> frozenset[str]:
        return frozenset(
            name for (name,) in values_by(Membership, "principal", self.pk, "group__name")
        )

    @property
    def roles(self) -> list[str]:
        return [role for role in HUMAN_ROLES if f"role:{role}" in self.group_names]

    @property
    def rights(self) -> frozenset[str]:
        """Codenames, from the matrix. The triggers read its copy, which `verify` compares."""
        return _rights_of(self.group_names) if self.is_active else frozenset()

    @property
    def reads_everything(self) -> bool:
        """Auditors do, and so does the software that keeps the record."""
        keeps_record = self.kind == self.Kind.SOFTWARE and self.username in SOFTWARE
        return self.is_active and (keeps_record or bool(self.group_names & {*AUDITORS.groups}))

    def has_perm(self, perm: str, obj: Entity | None = None) -> bool:
        codename = perm.rpartition(".")[2]
        if obj is None:
            return codename in self.rights
        return (
            ObjectPermissionChecker(self)
            .get_user_perms(obj.record)
            .filter(codename=codename)
            .exists()
        )


class Membership(Part):
    principal = models.ForeignKey(Principal, models.PROTECT, related_name="memberships")
    group = models.ForeignKey(Group, models.PROTECT, verbose_name="role or charter")

    part_of = "principal"

    class Meta:
        constraints = [unique("held_once", "principal group", "They hold that already.")]
        triggers = [
            _managed_by_right_hands(
                "mc_kind(coalesce(NEW.principal_id, OLD.principal_id))", INSERT | DELETE
            ),
            _someone_stays_in_charge(DELETE, "mc_kind(OLD.principal_id) = 'HUMAN'"),
            Rule(
                "group_suits_principal",
                require="""(mc_kind(NEW.principal_id),
                        (SELECT split_part(name, ':', 1) FROM auth_group WHERE id = NEW.group_id))
                    IN (('HUMAN', 'role'), ('HUMAN', 'charter'), ('AGENT', 'charter'),
                        ('SOFTWARE', 'software'))""",
                code="WRONG_KIND",
                message="Roles are for people, charters for people and agents, "
                "and software's duties for software alone.",
            ),
        ]


class Grant(Part, UserObjectPermissionBase):
    """django-guardian's object permission, with a direct key to the record index."""

    content_object = models.ForeignKey(Record, models.PROTECT, related_name="grants")
    permission = models.ForeignKey(Permission, models.PROTECT, verbose_name="as", db_index=False)

    part_of = "content_object"

    class Meta:
        constraints = [
            unique("granted_once", "user permission content_object", "That is granted already.")
        ]
