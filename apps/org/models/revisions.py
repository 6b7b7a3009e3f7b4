"""Reviewed self-improvement: signals, the proposals that they add up to, and two approvals."""

from typing import Any

from django.db import models
from django.db.models import Q

from apps.core.database.rules import (
    UPDATE,
    Derive,
    Lifecycle,
    Rule,
    check,
    lock_row,
    points_at,
    unique,
)
from apps.core.models import Entity, Part, Record
from apps.core.models.fields import Digest, Markdown, choices
from apps.org.models.policies import AgentPolicy
from apps.org.models.shared import WORK_ITEMS, asked_of

OPEN = ("PROPOSED", "ENDORSED")
# The key that signed this request, whatever the row claims.
SIGNER = "coalesce(substring(current_setting('mc.credential', true) FROM '^key:(.+)$'), '')"


class DriftSignal(Entity):
    """An agent saying that what it met differs from its guidance."""

    Severity = choices("Severity", "MINOR MAJOR CRITICAL")

    observation = models.TextField()
    severity = models.TextField(choices=Severity)
    work = models.ForeignKey(
        Record, models.PROTECT, null=True, related_name="+", verbose_name="work item"
    )
    assumption = models.TextField("assumption in doubt", blank=True)
    proposed_revision = models.TextField(blank=True)
    contradicts = models.ForeignKey(AgentPolicy, models.PROTECT, null=True, related_name="+")
    cross_cutting = models.BooleanField("concerns more than its author", default=False)

    prefix, title_sql = "DRF", "observation"

    class Meta:
        verbose_name = "drift signal"
        triggers = [points_at("work", *WORK_ITEMS)]


class RevisionProposal(Entity):
    """Its target and change never alter. Only evidence is added."""

    Status = choices("Status", "PROPOSED ENDORSED APPLIED REJECTED")

    summary = models.TextField()
    target = models.ForeignKey(Record, models.PROTECT, related_name="+")
    proposed_change = models.JSONField()
    digest = Digest("digest of the change", db_default="")
    affects_higher_layer = models.BooleanField(default=False)
    signer_thumbprint = models.TextField("signed with the key", db_default="")
    signature = models.TextField(blank=True)
    status = models.TextField(choices=Status, default=Status.PROPOSED)

    prefix, title_sql = "REV", "summary"
    more_statuses = "REVERTED"

    class Meta:
        verbose_name = "revision proposal"
        constraints = [
            unique(
                "one_open_proposal_a_rule",
                "digest",
                "That change is proposed already.",
                condition=Q(status__in=OPEN),
            )
        ]
        triggers = [
            Derive(
                "signer", digest="mc_digest(NEW.proposed_change::text)", signer_thumbprint=SIGNER
            ),
            Lifecycle(
                "status",
                "PROPOSED",
                {"PROPOSED": "ENDORSED REJECTED", "ENDORSED": "APPLIED REJECTED"},
            ),
            Rule(
                "a_proposal_is_signed_by_its_own",
                require="mc_is_own_key(NEW.created_by_id, NEW.signer_thumbprint)",
                code="SIGNATURE_REQUIRED",
                message="A proposal is signed with its proposer's own key. A token or a session is "
                "not enough.",
            ),
            Rule(
                "change_is_to_its_target",
                require="""SELECT CASE NEW.proposed_change->>'op'
                        WHEN 'correct' THEN NEW.proposed_change = jsonb_build_object('op', 'correct',
                                'entity_id', r.ref, 'fields', '{"status": "SUSPENDED"}'::jsonb)
                            AND EXISTS (SELECT FROM org_agentpolicy WHERE id = r.id
                            AND proposal_id IS NOT NULL)
                        ELSE NEW.proposed_change#>>'{fields,agent}' = r.ref AND mc_kind(r.id) = 'AGENT'
                            AND (NEW.proposed_change->>'op' = 'amend' OR NEW.proposed_change
                                @> '{"op": "create", "fields": {"scope": "AGENT", "kind": "ADVISORY"}}') END
                    FROM core_record r WHERE r.id = NEW.target_id""",
                code="WRONG_KIND",
                message="A proposal gives one agent advice, amends its definition, or suspends a generated "
                "policy. It never touches a policy that someone wrote.",
            ),
            Rule(
                "status_follows_the_approvals",
                on=UPDATE,
                require="""CASE NEW.status WHEN 'APPLIED' THEN mc_approved_change(NEW.id) IS NOT NULL
                    ELSE EXISTS (SELECT FROM org_revisionreview WHERE proposal_id = NEW.id
                        AND approves = (NEW.status = 'ENDORSED')) END""",
                code="NOT_APPROVED",
                message="A proposal stands as its reviews say.",
            ),
        ]

    @classmethod
    def status_expression(cls) -> Any:
        return asked_of("mc_revision_status")

    def waits_for(self) -> str:
        return {
            "PROPOSED": "someone in Governance or Audit to endorse it, in a request signed with a key "
            "that an operator has registered for them",
            "ENDORSED": "a board member to approve it",
        }.get(self.status, "")


class ProposalEvidence(Part):
    proposal = models.ForeignKey(RevisionProposal, models.PROTECT, related_name="evidence")
    signal = models.ForeignKey(DriftSignal, models.PROTECT, related_name="uses")

    part_of = "proposal"

    class Meta:
        verbose_name, verbose_name_plural = "signal", "signals"
        constraints = [unique("signal_joins_once", "proposal signal", "That signal is among them.")]
        triggers = [
            Rule(
                "evidence_joins_ones_own_open",
                require=f"""SELECT created_by_id = NEW.created_by_id AND status IN {OPEN}
                    FROM org_revisionproposal WHERE id = NEW.proposal_id""",
                code="WRONG_STATE",
                message="Evidence joins a proposal while it is open, by its proposer's hand.",
            )
        ]


class RevisionReview(Entity):
    Step = choices("Step", "ENDORSEMENT APPROVAL")

    proposal = models.ForeignKey(RevisionProposal, models.PROTECT, related_name="reviews")
    step = models.TextField(choices=Step)
    approves = models.BooleanField()
    digest = Digest("digest reviewed")
    notes = Markdown()
    signer_thumbprint = models.TextField("signed with the key", blank=True, db_default="")

    prefix = "RRV"
    title_sql = "initcap(step) || ' of ' || (SELECT ref FROM org_revisionproposal p WHERE p.id = proposal_id)"

    class Meta:
        verbose_name = "revision review"
        constraints = [
            unique("one_review_a_step", "proposal step", "That step has been taken."),
            check(
                "endorsement_is_signed",
                ~Q(step="ENDORSEMENT", signer_thumbprint=""),
                "An endorsement is a request signed with your key.",
            ),
        ]
        triggers = [
            Derive(
                "signer",
                first=lock_row("org_revisionproposal", "NEW.proposal_id"),
                signer_thumbprint=SIGNER,
            ),
            Rule(
                "approver_is_someone_else",
                only_if="NEW.approves",
                require="""SELECT NEW.created_by_id NOT IN (p.created_by_id, p.target_id)
                        AND NOT EXISTS (SELECT FROM org_agentpolicy WHERE id = p.target_id
                        AND agent_id = NEW.created_by_id)
                        AND NOT EXISTS (SELECT FROM org_revisionreview
                            WHERE proposal_id = p.id AND created_by_id = NEW.created_by_id)
                    FROM org_revisionproposal p WHERE p.id = NEW.proposal_id""",
                code="OWN_RECORD",
                message="Proposer, endorser and approver are three principals, and none of the last two is "
                "the agent that it would bind.",
            ),
            Rule(
                "review_is_of_the_exact_change",
                require="SELECT digest = NEW.digest FROM org_revisionproposal WHERE id = NEW.proposal_id",
                code="WRONG_DIGEST",
                message="That is not the digest of this proposal's change. Read it again.",
            ),
            Rule(
                "reviews_come_in_order",
                require=f"""SELECT CASE NEW.step WHEN 'ENDORSEMENT' THEN status = 'PROPOSED'
                            AND mc_holds(NEW.created_by_id, 'endorse_revisionreview')
                            AND (NEW.signer_thumbprint = ''
                            OR mc_is_own_key(NEW.created_by_id, NEW.signer_thumbprint))
                        ELSE NEW.created_by_id IN (SELECT mc_members('role:board'))
                            AND (status = 'ENDORSED' OR status IN {OPEN} AND NOT NEW.approves) END
                    FROM org_revisionproposal WHERE id = NEW.proposal_id""",
                code="WRONG_STATE",
                message="Governance or Audit endorses a proposal with their own key, and then a board member "
                "approves it.",
            ),
            Rule(
                "signers_still_hold_their_keys",
                only_if="NEW.approves",
                require="mc_signers_hold_their_keys(NEW.proposal_id)",
                code="SIGNATURE_REQUIRED",
                message="A key that signed this proposal has been revoked. Reject it.",
            ),
        ]
