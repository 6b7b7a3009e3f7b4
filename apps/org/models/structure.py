from django.contrib.auth.models import Group
from django.db import models

from apps.core.database.rules import Lifecycle, Rule
from apps.core.models import Entity, Principal
from apps.core.models.fields import choices


class Department(Entity):
    name = models.TextField(unique=True)
    purpose = models.TextField()

    prefix, title_sql, known_as = "DPT", "name", "name"

    def __str__(self) -> str:
        return self.name


class Role(Entity):
    """A charter. Whoever is in its group holds it."""

    name = models.TextField(unique=True)
    department = models.ForeignKey(Department, models.PROTECT, related_name="roles")
    remit = models.TextField()
    by_software = models.BooleanField("held by software")
    group = models.OneToOneField(Group, models.PROTECT, related_name="role")

    prefix, title_sql, known_as = "ROL", "name", "name"

    class Meta:
        verbose_name = "charter"

    def __str__(self) -> str:
        return self.name


class Agent(Entity):
    Career = choices("Career", "HIRED ONBOARDING ACTIVE SUSPENDED")

    name = models.TextField(unique=True)
    principal = models.OneToOneField(Principal, models.PROTECT, related_name="agent")
    department = models.ForeignKey(Department, models.PROTECT, related_name="agents")
    lifecycle = models.TextField("career", choices=Career, default=Career.HIRED)
    standing_reason = models.TextField("reason", blank=True)

    prefix, title_sql, known_as = "AGT", "name", "name"

    class Meta:
        triggers = [
            Lifecycle(
                "lifecycle",
                "HIRED",
                {
                    "HIRED": "ONBOARDING",
                    "ONBOARDING": "ACTIVE",
                    "ACTIVE": "SUSPENDED",
                    "SUSPENDED": "ACTIVE",
                },
            ),
            Rule(
                "agent_writes_as_an_agent",
                require="mc_kind(NEW.principal_id) = 'AGENT'",
                code="WRONG_KIND",
                message="An agent's principal must be of the kind AGENT.",
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def waits_for(self) -> str:
        return "an operator to activate it" if self.lifecycle == self.Career.HIRED else ""
