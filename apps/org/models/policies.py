"""Rules that bind agents, and the checkpoints at which an action waits for a person."""

from typing import Any, Self

from django.db import models
from django.db.models import Case, F, Q, Value, When
from django.utils.html import format_html

from apps.core.database.rules import (
    INSERT,
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    unique,
)
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Digest, Markdown, choices
from apps.core.reads.cells import link
from apps.core.writes.actions import ACTIONS
from apps.org.models.shared import asked_of
from apps.org.models.structure import Department

LIVE = ("PROVISIONAL", "ACTIVE")
MOST_GENERATED, LONGEST_OVERRIDE_HOURS = 8, 24 * 30


class AgentPolicy(Entity):
    Scope = choices("Scope", "GLOBAL DOMAIN AGENT")
    Kind = choices("Kind", "ALLOW DENY REQUIRE PREFER ADVISORY")
    Status = choices("Status", "PROVISIONAL ACTIVE SUSPENDED RETIRED")

    description = models.TextField()
    kind = models.TextField(choices=Kind)
    action = models.TextField(blank=True, db_index=True)
    applies_when = models.TextField(blank=True)
    scope = models.TextField("binds", choices=Scope)
    department = models.ForeignKey(Department, models.PROTECT, null=True, related_name="+")
    agent = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="+")
    effective_from = models.DateTimeField(null=True)
    effective_until = models.DateTimeField(null=True)
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    overridable_by = models.ForeignKey(Principal, models.PROTECT, null=True, related_name="+")
    proposal = models.OneToOneField(
        "RevisionProposal",
        models.PROTECT,
        null=True,
        related_name="policy",
        verbose_name="generated from",
    )
    status = models.TextField(choices=Status, default=Status.PROVISIONAL)
    reason = Markdown("last reason given", blank=True)

    prefix, title_sql = "POL", "description"
    more_statuses = "SCHEDULED EXPIRED SUPERSEDED"
    when_empty = {"action": "none: it is guidance", "effective_until": "no end"}

    class Meta:
        verbose_name, verbose_name_plural = "agent policy", "agent policies"
        constraints = [
            check(
                "scope_names_whom_it_binds",
                Q(scope="GLOBAL", department=None, agent=None)
                | Q(scope="DOMAIN", department__isnull=False, agent=None)
                | Q(scope="AGENT", department=None, agent__isnull=False),
                "A policy binds everyone, one department, or one agent.",
            ),
            check(
                "guidance_names_no_action",
                Q(action="") | Q(kind__in=("ALLOW", "DENY", "REQUIRE")),
                "Only a policy that allows, denies or requires can name an action.",
            ),
            check(
                "only_guidance_has_a_condition",
                Q(applies_when="") | Q(action="", proposal=None),
                "Software cannot judge a condition in words, so only written guidance has one.",
            ),
            check(
                "policy_ends_after_it_begins",
                Q(effective_until__gt=F("effective_from")),
                "It ends after it begins.",
            ),
            check(
                "policy_stops_for_a_reason",
                ~Q(status__in=("SUSPENDED", "RETIRED"), reason=""),
                "Say why it is suspended or retired.",
            ),
        ]
        triggers = [
            Lifecycle(
                "status",
                "PROVISIONAL",
                {
                    "PROVISIONAL": "ACTIVE RETIRED",
                    "ACTIVE": "SUSPENDED RETIRED",
                    "SUSPENDED": "ACTIVE RETIRED",
                },
            ),
            Rule(
                "generated_is_what_was_approved",
                only_if="NEW.proposal_id IS NOT NULL OR mc_kind(NEW.created_by_id) = 'SOFTWARE'",
                require="""num_nonnulls(NEW.supersedes_id, NEW.effective_from, NEW.effective_until,
                        NEW.overridable_by_id) = 0
                    AND mc_approved_change(NEW.proposal_id) = jsonb_build_object(
                        'op', 'create', 'entity_type', 'agent_policy', 'fields', jsonb_build_object(
                            'scope', NEW.scope, 'kind', NEW.kind, 'description', NEW.description,
                            'agent', (SELECT ref FROM core_principal WHERE id = NEW.agent_id)))""",
                code="NOT_APPROVED",
                message="A generated policy is exactly the change that was approved.",
            ),
            Rule(
                "software_moves_only_as_approved",
                on=UPDATE,
                only_if="mc_kind(NEW.updated_by_id) = 'SOFTWARE' AND NEW.status <> OLD.status",
                require="""NEW.proposal_id IS NOT NULL AND CASE OLD.status
                    WHEN 'PROVISIONAL' THEN NEW.status = 'ACTIVE'
                    ELSE NEW.status = 'SUSPENDED' AND EXISTS (SELECT FROM org_revisionproposal p
                        WHERE target_id = NEW.id AND mc_approved_change(p.id)->>'op' = 'correct') END""",
                code="NOT_APPROVED",
                message="Software changes only a generated policy, and only as was approved.",
            ),
            Rule(
                "generated_policies_are_few",
                on=INSERT | UPDATE,
                only_if=f"NEW.proposal_id IS NOT NULL AND NEW.status IN {LIVE}",
                first=lock_row("core_principal", "NEW.agent_id"),
                require=f"""SELECT count(*) < {MOST_GENERATED} FROM org_agentpolicy
                    WHERE agent_id = NEW.agent_id AND proposal_id IS NOT NULL AND status IN {LIVE}
                    AND id <> NEW.id""",
                code="OVER_LIMIT",
                message=f"An agent has at most {MOST_GENERATED} live generated policies. Revert one first.",
            ),
        ]

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Self]:
        return super().visible_to(reader).select_related("agent", "department")  # For its scope.

    @classmethod
    def status_expression(cls) -> Any:
        return asked_of("mc_policy_status")

    def show_action(self) -> str:
        known = ACTIONS.get(self.action)
        return format_html(
            '<span title="{}">{}</span>', self.action, known.label if known else self.action
        )

    def show_scope(self) -> str:
        return link(bound) if (bound := self.agent or self.department) else "Everyone"

    def waits_for(self) -> str:
        if self.effective_from and self.effective_status == "SCHEDULED":
            return f"its start at {self.effective_from:%Y-%m-%d %H:%M} UTC"
        return "a board member to put it in force" if self.status == self.Status.PROVISIONAL else ""


class PolicyOverride(Entity):
    """Lifts one policy for one agent, for a while."""

    policy = models.ForeignKey(AgentPolicy, models.PROTECT, related_name="overrides")
    agent = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    until = models.DateTimeField()
    reason = Markdown()

    prefix = "OVR"
    title_sql = "'Override of ' || (SELECT ref FROM org_agentpolicy p WHERE p.id = policy_id)"

    class Meta:
        verbose_name = "policy override"
        triggers = [
            Rule(
                "override_is_by_whom_it_names",
                require="""SELECT overridable_by_id = NEW.created_by_id AND NEW.agent_id <> NEW.created_by_id
                    FROM org_agentpolicy WHERE id = NEW.policy_id""",
                code="OUT_OF_SCOPE",
                message="A policy is overridden only by whom it names, and only for someone else.",
            ),
            Rule(
                "override_is_of_a_policy_that_binds",
                require="mc_policy_status(NEW.policy_id) IN ('ACTIVE', 'SCHEDULED')",
                code="WRONG_STATE",
                message="This policy binds nobody, so there is nothing to override.",
            ),
            Rule(
                "override_is_short",
                require=f"NEW.until <= NEW.created_at + interval '{LONGEST_OVERRIDE_HOURS} hours'",
                code="INVALID_VALUE",
                message=f"An override lasts at most {LONGEST_OVERRIDE_HOURS // 24} days.",
            ),
        ]


class Checkpoint(Entity):
    """One request, held. An approval lets exactly that request through, once."""

    Status = choices("Status", "PENDING APPROVED REJECTED USED")

    requester = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    action = models.TextField()
    input = models.JSONField()
    input_digest = Digest()
    policy = models.ForeignKey(Record, models.PROTECT, related_name="+")
    criteria = models.JSONField("quality criteria", default=list)
    status = models.TextField(choices=Status, default=Status.PENDING)

    prefix, audience_sql, board_reads = "CHK", "requester_id", True
    more_statuses = "LAPSED"
    title_sql = (
        "(SELECT name FROM core_principal p "
        "WHERE p.id = requester_id) || ' asks to ' || replace(action, '_', ' ')"
    )

    class Meta:
        constraints = [
            unique(
                "asked_once",
                "requester action input_digest policy",
                "That request has its checkpoint.",
                condition=~Q(status="USED"),
            )
        ]
        triggers = [
            Lifecycle("status", "PENDING", {"PENDING": "APPROVED REJECTED", "APPROVED": "USED"}),
            Rule(
                "checkpoint_follows_its_brief",
                on=UPDATE,
                require="""SELECT outcome = replace(NEW.status, 'USED', 'APPROVED')
                    FROM org_checkpointbrief WHERE checkpoint_id = NEW.id""",
                code="NOT_DECIDED",
                message="A checkpoint stands as a board member's brief decided it.",
            ),
        ]

    @classmethod
    def status_expression(cls) -> Any:
        """Nothing waits at a checkpoint whose policy no longer holds requests."""
        has_lapsed = asked_of("mc_policy_has_lapsed", "policy", models.BooleanField)
        lapsed = When(Q(status__in=("PENDING", "APPROVED")) & Q(has_lapsed), then=Value("LAPSED"))
        return Case(lapsed, default=F("status"), output_field=models.TextField())

    @classmethod
    def undecided(cls, status: str = "PENDING") -> models.QuerySet[Checkpoint]:
        """Those that nobody has decided, and that have this effective status."""
        pending = cls.objects.filter(status=cls.Status.PENDING)
        return pending.alias(stands_at=cls.status_expression()).filter(stands_at=status)

    def waits_for(self) -> str:
        waiting = {
            "PENDING": "a board member to decide it",
            "APPROVED": f"{self.requester} to send the request again",
        }
        return waiting.get(self.effective_status, "")


class CheckpointBrief(Entity):
    Outcome = choices("Outcome", "APPROVED REJECTED")

    checkpoint = models.OneToOneField(Checkpoint, models.PROTECT, related_name="brief")
    outcome = models.TextField(choices=Outcome)
    assessed = Markdown("what was assessed")
    input_digest = Digest(db_default="")
    criteria = models.JSONField("against the criteria", db_default=[])

    prefix, board_reads = "BRF", True
    audience_sql = "(SELECT requester_id FROM org_checkpoint c WHERE c.id = checkpoint_id)"
    title_sql = "'Brief on ' || (SELECT ref FROM org_checkpoint c WHERE c.id = checkpoint_id)"

    class Meta:
        verbose_name = "checkpoint brief"
        triggers = [
            Derive(
                "snapshot",
                first="SELECT input_digest, criteria INTO NEW.input_digest, NEW.criteria "
                "FROM org_checkpoint WHERE id = NEW.checkpoint_id;",
            ),
            Rule(
                "brief_is_on_a_request_still_held",
                require="""SELECT NOT mc_policy_has_lapsed(policy_id)
                    FROM org_checkpoint WHERE id = NEW.checkpoint_id""",
                code="WRONG_STATE",
                message="Its policy no longer holds this request, so there is nothing to decide.",
            ),
            Rule(
                "nobody_passes_their_own",
                require="""SELECT requester_id <> NEW.created_by_id
                        OR NOT EXISTS (SELECT FROM mc_members('role:board') member
                        WHERE member <> requester_id)
                    FROM org_checkpoint WHERE id = NEW.checkpoint_id""",
                code="OWN_RECORD",
                message="Nobody decides their own checkpoint, unless they are the whole board.",
            ),
        ]
