from django.db import models

from apps.core.database.lookup import prepared
from apps.core.database.rules import (
    DELETE,
    INSERT,
    LOCK_LEDGER,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    stamp_on_entering,
    unique,
)
from apps.core.models import Membership, Part, Principal
from apps.core.models.fields import Markdown, choices
from apps.org.models.shared import Budgeted, as_approved, by_org_change
from apps.org.models.structure import Department, Role

LEVELS = ("ACTIVE", "SENIOR", "LEAD", "DIRECTOR")
ASIDE = "RETRAINING SUSPENDED"


def _access_follows_career(principal: str) -> Rule:
    return Rule(
        "access_follows_career",
        on=UPDATE,
        at_commit=True,
        require=f"""NOT EXISTS (SELECT FROM org_agent a JOIN core_principal p ON p.id = a.principal_id
            WHERE p.id = {principal}
            AND p.is_active = (a.lifecycle IN ('HIRED', 'SUSPENDED', 'RETIRED')))""",
        code="WRONG_STATE",
        message="An agent can write exactly while it is not hired, suspended or retired.",
    )


class Agent(Budgeted):
    """Its budget is for one day, in UTC."""

    Career = choices("Career", f"HIRED ONBOARDING {' '.join(LEVELS)} {ASIDE} RETIRED")
    Memory = choices("Memory", "OWN DEPARTMENT COMPANY")

    name = models.TextField(unique=True)
    principal = models.OneToOneField(Principal, models.PROTECT, related_name="agent")
    department = models.ForeignKey(Department, models.PROTECT, related_name="agents")
    lifecycle = models.TextField("career", choices=Career, default=Career.HIRED)
    seniority = models.TextField(choices=choices("Level", " ".join(LEVELS)), default="ACTIVE")
    standing_reason = models.TextField("reason", blank=True)
    instructions = Markdown(blank=True)
    definition_version = models.PositiveIntegerField("version of its definition", db_default=1)
    model_policy = models.TextField(blank=True)
    memory_scope = models.TextField(choices=Memory, default=Memory.DEPARTMENT)
    hired_by = models.OneToOneField("OrgChange", models.PROTECT, null=True, related_name="hired")
    onboarded_at = models.DateTimeField("onboarded", null=True)
    promoted_at = models.DateTimeField("last promoted", null=True)
    suspended_at = models.DateTimeField("last suspended", null=True)
    retired_at = models.DateTimeField("retired", null=True)

    prefix, title_sql, known_as = "AGT", "name", "name"

    class Meta:
        triggers = [
            Derive(
                "career",
                on=INSERT | UPDATE,
                seniority=f"""CASE WHEN NEW.lifecycle IN {LEVELS} THEN NEW.lifecycle
                    ELSE coalesce(OLD.seniority, 'ACTIVE') END""",
                promoted_at="CASE WHEN NEW.seniority <> OLD.seniority THEN NEW.updated_at "
                "ELSE OLD.promoted_at END",
                definition_version="""coalesce(OLD.definition_version + (
                    (NEW.instructions, NEW.model_policy, NEW.memory_scope)
                    <> (OLD.instructions, OLD.model_policy, OLD.memory_scope))::int, 1)""",
                onboarded_at=stamp_on_entering("lifecycle", "ONBOARDING", "onboarded_at"),
                suspended_at=stamp_on_entering("lifecycle", "SUSPENDED", "suspended_at"),
                retired_at=stamp_on_entering("lifecycle", "RETIRED", "retired_at"),
            ),
            Lifecycle(
                "lifecycle",
                "HIRED",
                {
                    "HIRED": "ONBOARDING",
                    "ONBOARDING": "ACTIVE",
                    "ACTIVE": f"SENIOR {ASIDE}",
                    "SENIOR": f"LEAD {ASIDE}",
                    "LEAD": f"DIRECTOR {ASIDE}",
                    "DIRECTOR": ASIDE,
                    "RETRAINING": f"{' '.join(LEVELS)} SUSPENDED",
                    "SUSPENDED": f"{' '.join(LEVELS)} RETIRED",
                },
            ),
            Rule(
                "software_amends_only_as_approved",
                on=UPDATE,
                only_if="NEW.instructions <> OLD.instructions AND mc_kind(NEW.updated_by_id) = 'SOFTWARE'",
                require=r"""EXISTS (SELECT FROM org_revisionproposal WHERE target_id = NEW.principal_id
                    AND NEW.instructions
                        = ltrim(OLD.instructions || E'\n\n' ||
                        (mc_approved_change(id)#>>'{fields,append}'), E'\n'))""",
                code="NOT_APPROVED",
                message="Software adds to an agent's instructions exactly what was approved.",
            ),
            Rule(
                "agent_writes_as_an_agent",
                require="mc_kind(NEW.principal_id) = 'AGENT'",
                code="WRONG_KIND",
                message="An agent's principal must be of the kind AGENT.",
            ),
            by_org_change(
                "hiring",
                "NOT EXISTS (SELECT FROM core_company) OR mc_applying('HIRE FISSION', NEW.hired_by_id)",
            ),
            by_org_change(
                "promotion",
                "OLD.lifecycle = OLD.seniority AND mc_applying('PROMOTE', NEW.id)",
                UPDATE,
                "NEW.seniority <> OLD.seniority",
            ),
            by_org_change(
                "retiring",
                """mc_applying('RETIRE FUSION', NEW.id)
                    AND NOT EXISTS (SELECT FROM core_membership WHERE principal_id = NEW.principal_id)""",
                UPDATE,
                "NEW.lifecycle = 'RETIRED'",
            ),
            Rule(
                "voted_suspension_ends_by_vote",
                on=UPDATE,
                only_if=f"OLD.lifecycle = 'SUSPENDED' AND NEW.lifecycle IN {LEVELS}",
                require="NOT mc_suspended_by_vote(NEW.id) OR mc_applying('REINSTATE', NEW.id)",
                code="NOT_DECIDED",
                message="The board voted for this suspension, so only the board ends it. "
                "Propose reinstating the agent.",
            ),
            Rule(
                "retired_agent_stays_as_it_was",
                on=UPDATE,
                require="OLD.lifecycle <> 'RETIRED'",
                code="WRONG_STATE",
                message="A retired agent's record no longer changes.",
            ),
            _access_follows_career("NEW.principal_id"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def is_suspended_by_vote(self) -> bool:
        return prepared("SELECT mc_suspended_by_vote(%s::bigint)", [self.pk])[0][0]

    def lacks_for(self, role: Role) -> list[str]:
        """The competences that this charter requires, and that the board has not recognised in it."""
        has = {each.name.casefold() for each in self.competences.all()}
        return [name for name in role.required_competences if name.casefold() not in has]

    def waits_for(self) -> str:
        if self.lifecycle == self.Career.SUSPENDED and self.is_suspended_by_vote:
            return "the board to reinstate it by a vote"
        if self.lifecycle in ASIDE.split():
            return "a board member to let it resume"
        return "an operator to activate it" if self.lifecycle == self.Career.HIRED else ""


class Competence(Part):
    agent = models.ForeignKey(Agent, models.PROTECT, related_name="competences")
    name = models.TextField()
    change = models.OneToOneField("OrgChange", models.PROTECT, related_name="+")

    part_of = "agent"

    class Meta:
        constraints = [unique("competent_once", "agent name", "It has that competence already.")]
        triggers = [
            by_org_change(
                "competence",
                as_approved("GRANT_COMPETENCE", "change_id", agent_id="agent_id", name="name"),
            )
        ]


class AgentPrincipal(Principal):
    """Carries this app's rule about the kernel's table."""

    class Meta:
        proxy = True
        triggers = [_access_follows_career("NEW.id")]


class AgentCharter(Membership):
    """Carries this app's rules about the kernel's table."""

    class Meta:
        proxy = True
        triggers = [
            by_org_change(
                "recharter",
                "mc_restructuring(coalesce(NEW.principal_id, OLD.principal_id))",
                INSERT | DELETE,
                "mc_kind(coalesce(NEW.principal_id, OLD.principal_id)) = 'AGENT'",
            ),
            Rule(
                "charter_stays_held",
                on=DELETE,
                only_if="mc_kind(OLD.principal_id) <> 'HUMAN'",
                at_commit=True,
                first=LOCK_LEDGER,
                # People come and go without a vote, so they do not count.
                require="""EXISTS (SELECT FROM core_membership
                    WHERE group_id = OLD.group_id AND mc_kind(principal_id) <> 'HUMAN')""",
                code="CHARTER_UNHELD",
                message="Every charter is held at all times. Name an agent to take it over.",
            ),
        ]
