from typing import Any

from django.contrib.auth.models import Group
from django.db import models
from django.db.models import Q, QuerySet

from apps.core.database.rules import INSERT, UPDATE, Derive, Lifecycle, Rule, unique
from apps.core.models import Entity, Part, Principal
from apps.core.models.fields import Markdown, choices
from apps.org.models.shared import as_approved, by_org_change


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
    required_competences = models.JSONField(default=list, db_default=[])
    heads_department = models.BooleanField("heads its department")
    by_software = models.BooleanField("held by software")
    group = models.OneToOneField(Group, models.PROTECT, related_name="role")

    prefix, title_sql, known_as = "ROL", "name", "name"

    class Meta:
        verbose_name = "charter"
        triggers = [
            by_org_change(
                "requirement",
                """EXISTS (SELECT FROM org_orgchange WHERE (status, kind, role_id, competences)
                    = ('APPROVED', 'REQUIRE_COMPETENCES', NEW.id, NEW.required_competences))""",
                UPDATE,
                "NEW.required_competences <> OLD.required_competences",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def held_by(cls, principal: Principal) -> QuerySet[Role]:
        return cls.objects.filter(group__members=principal).order_by("id")


class Playbook(Entity):
    """How a charter is to be carried out. The highest version is the one in force."""

    role = models.ForeignKey(Role, models.PROTECT, related_name="playbooks", verbose_name="charter")
    version = models.PositiveIntegerField(db_default=0)
    text = Markdown()
    change = models.OneToOneField("OrgChange", models.PROTECT, related_name="+")

    prefix = "PBK"
    title_sql = (
        "(SELECT name FROM org_role r WHERE r.id = role_id) || ' playbook, version ' || version"
    )

    class Meta:
        constraints = [unique("playbook_versioned_once", "role version", "That version exists.")]
        triggers = [
            Derive(
                "version",
                version="(SELECT count(*) + 1 FROM org_playbook WHERE role_id = NEW.role_id)",
            ),
            by_org_change(
                "playbook",
                as_approved("REVISE_PLAYBOOK", "change_id", role_id="role_id", text="text"),
            ),
        ]


def _lead_is_a_member(team: str, on: Any) -> Rule:
    return Rule(
        "lead_is_a_member",
        on=on,
        at_commit=True,
        require=f"""SELECT status <> 'ACTIVE' OR EXISTS (SELECT FROM org_teammember
                WHERE (team_id, member_id) = (t.id, t.lead_id) AND left_at IS NULL)
            FROM org_team t WHERE t.id = {team}""",
        code="CANNOT_APPLY",
        message="A team is led by one of its members.",
    )


class Team(Entity):
    Status = choices("Status", "ACTIVE DISSOLVED")

    name = models.TextField()
    department = models.ForeignKey(Department, models.PROTECT, related_name="teams")
    desk = models.ForeignKey("Desk", models.PROTECT, null=True, related_name="teams")
    lead = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    charter = Markdown()
    status = models.TextField(choices=Status, default=Status.ACTIVE)
    formed_by = models.OneToOneField("OrgChange", models.PROTECT, related_name="+")

    prefix, title_sql, known_as = "TEA", "name", "name"

    class Meta:
        triggers = [
            Lifecycle("status", "ACTIVE", {"ACTIVE": "DISSOLVED"}),
            by_org_change(
                "forming",
                as_approved(
                    "FORM_TEAM",
                    "formed_by_id",
                    name="name",
                    charter="text",
                    department_id="department_id",
                ),
            ),
            by_org_change(
                "dissolving",
                """mc_applying('DISSOLVE_TEAM', NEW.id) OR mc_restructuring(NEW.lead_id)
                    AND NOT EXISTS (SELECT FROM org_teammember WHERE team_id = NEW.id AND left_at IS NULL)""",
                UPDATE,
                "NEW.status <> OLD.status",
            ),
            by_org_change(
                "new_lead",
                "mc_changing_team(NEW.id, 'lead', NEW.lead_id) OR mc_restructuring(OLD.lead_id)",
                UPDATE,
                "NEW.lead_id <> OLD.lead_id",
            ),
            _lead_is_a_member("NEW.id", INSERT | UPDATE),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(cls, member: Principal) -> QuerySet[Team]:
        places = member.team_places.filter(left_at=None)
        return cls.objects.filter(pk__in=places.values("team"), status=cls.Status.ACTIVE)

    @property
    def places(self) -> QuerySet[TeamMember]:
        """Those of its present members."""
        return self.members.filter(left_at=None).order_by("id")


class TeamMember(Part):
    team = models.ForeignKey(Team, models.PROTECT, related_name="members")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="team_places")
    left_at = models.DateTimeField("left", null=True)

    part_of = "team"

    class Meta:
        verbose_name = "member"
        constraints = [
            unique(
                "in_team_once",
                "team member",
                "They are in this team already.",
                condition=Q(left_at=None),
            )
        ]
        triggers = [
            Derive(
                "leaving",
                on=INSERT | UPDATE,
                left_at="CASE WHEN TG_OP = 'UPDATE' AND NEW.left_at IS NOT NULL THEN NEW.updated_at END",
            ),
            by_org_change(
                "joining",
                """mc_restructuring(NEW.member_id) OR mc_applying('FORM_TEAM',
                    (SELECT formed_by_id FROM org_team WHERE id = NEW.team_id))
                    OR mc_changing_team(NEW.team_id, 'member', NEW.member_id)""",
            ),
            by_org_change(
                "leaving",
                """mc_changing_team(NEW.team_id, 'leaver', NEW.member_id) OR mc_restructuring(NEW.member_id)
                    AND NOT EXISTS (SELECT FROM core_membership WHERE principal_id = NEW.member_id)""",
                UPDATE,
            ),
            Rule(
                "member_can_work",
                require="mc_is_at_work(NEW.member_id)",
                code="CANNOT_APPLY",
                message="Those who join or lead a team are active agents and people.",
            ),
            _lead_is_a_member("NEW.team_id", UPDATE),
        ]

    @property
    def when_empty(self) -> dict[str, str]:
        if self.team.status == Team.Status.DISSOLVED:
            return {"left_at": "when it was dissolved"}
        return {"left_at": "still in it" if self.member.is_active else "not at work now"}
