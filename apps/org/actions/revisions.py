"""An agent signals drift. Someone proposes a change, another endorses it, and a person approves."""

from typing import Annotated, Any, Literal

import rfc8785
from joserfc import jws
from joserfc.errors import JoseError
from pydantic import Field

from apps.core import keys
from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.jobs import defer
from apps.core.models import Principal, Record
from apps.core.refusals import Refused
from apps.core.writes.actions import action
from apps.core.writes.conditions import can_become, passes
from apps.core.writes.forms import Answers
from apps.core.writes.inputs import Flag, Input, Line, Matching, Prose
from apps.org.models import (
    Agent,
    AgentPolicy,
    DriftSignal,
    ProposalEvidence,
    RevisionProposal,
    RevisionReview,
)

ALGORITHM = "Ed25519"
Signals = Annotated[list[DriftSignal], Field(max_length=200)]


class SignalDrift(Input):
    observation: Line
    """How what you met differs from your guidance."""
    work: Record | None = None
    """The task, project, hypothesis or strategy version where you met it. Only signals from
    different ones add up."""
    severity: DriftSignal.Severity = DriftSignal.Severity.MINOR
    proposed_revision: Line | None = None
    """The rule that you would rather have."""
    assumption: Line | None = None
    contradicts: AgentPolicy | None = None
    cross_cutting: Annotated[Flag, Field(title="It concerns more than me")] = False


@action("Signal drift", needs="org.DriftSignal:add")
def signal_drift(actor: Principal, data: SignalDrift) -> DriftSignal:
    """Say that your guidance does not fit what you meet. A pattern of signals becomes a proposal."""
    defer("generalize", agent=actor.pk)
    return DriftSignal.objects.create(**data.given())


def change_for(kind: str, target: Any, text: str) -> dict[str, Any]:
    if kind == "SUSPEND":
        return {"op": "correct", "entity_id": target.ref, "fields": {"status": "SUSPENDED"}}
    if kind == "AMEND":
        return {
            "op": "amend",
            "entity_type": "agent_definition",
            "fields": {"agent": target.ref, "append": text},
        }
    fields = {"scope": "AGENT", "kind": "ADVISORY", "agent": target.ref, "description": text}
    return {"op": "create", "entity_type": "agent_policy", "fields": fields}


def defining_fields(target: Any, change: dict[str, Any]) -> bytes:
    return rfc8785.dumps({"target": target.ref, "proposed_change": change})


def _check_signature(proposal: RevisionProposal) -> None:
    """Software's proposals come by no signed request, so each carries a signature of its own."""
    if proposal.created_by.kind != Principal.Kind.SOFTWARE:
        return
    held = proposal.created_by.credentials.get(thumbprint=proposal.signer_thumbprint)
    try:
        signed = jws.deserialize_compact(
            proposal.signature, keys.load(held.public_key or {}), [ALGORITHM]
        ).payload
    except JoseError, ValueError:
        signed = b""
    if signed != defining_fields(proposal.target, proposal.proposed_change):
        message = "Its target and change were not signed by the proposer's own key."
        raise Refused("SIGNATURE_REQUIRED", "a_proposal_is_signed_by_its_own", message)


class ProposeRevision(Input):
    kind: Literal["ADVISE", "AMEND", "SUSPEND"]
    """Give an agent an advisory policy, add to its instructions, or suspend a generated policy."""
    target: Record
    """The agent, or the policy."""
    text: Line
    """The advice or the addition. For a suspension, why."""
    signals: Signals = []
    affects_higher_layer: Flag = False
    signature: Prose | None = None
    """For software alone. Everyone else signs the request."""


@action("Propose a revision", needs="org.RevisionProposal:add")
def propose_revision(actor: Principal, data: ProposeRevision) -> RevisionProposal:
    """Propose a change to an agent's guidance. The request must be signed with your own key. Nothing
    changes until someone else has endorsed it and a person has approved it."""
    agent = Agent.objects.filter(pk=data.target.pk).first()
    target = agent.principal if agent else data.target
    verb = {"ADVISE": "Advise", "AMEND": "Instruct", "SUSPEND": "Suspend"}[data.kind]
    proposal = RevisionProposal.objects.create(
        summary=f"{verb} {data.target.ref if data.kind == 'SUSPEND' else data.target.title}: {data.text}",
        target_id=target.pk,
        proposed_change=change_for(data.kind, target, data.text),
        affects_higher_layer=data.affects_higher_layer,
        signature=data.signature or "",
    )
    _check_signature(proposal)
    ProposalEvidence.objects.bulk_create(
        ProposalEvidence(proposal=proposal, signal=s) for s in dict.fromkeys(data.signals)
    )
    return proposal


class ChooseProposal(Input):
    proposal: RevisionProposal


class AddSignals(ChooseProposal):
    signals: Signals


@action("Add signals", needs="org.ProposalEvidence:add")
def add_signals(actor: Principal, data: AddSignals) -> RevisionProposal:
    """Add later evidence to an open proposal of your own. Its change stays as it is."""
    ProposalEvidence.objects.bulk_create(
        ProposalEvidence(proposal=data.proposal, signal=s) for s in dict.fromkeys(data.signals)
    )
    return data.proposal


class ReviewRevision(ChooseProposal):
    approves: Annotated[
        Flag,
        Answers("Approve exactly this change", "Reject it for good"),
        Field(title="Your decision"),
    ]
    digest: Annotated[
        str, Matching(r"^[0-9a-f]{64}$", "Copy the 64 characters of the proposal's digest")
    ]
    """The digest of the change that you read."""
    notes: Prose

    @classmethod
    def current(cls, proposal: RevisionProposal) -> dict[str, Any]:
        return {"digest": proposal.digest}


def _review(
    step: str, proposal: RevisionProposal, *, approves: bool, digest: str, notes: str
) -> RevisionProposal:
    proposal.lock().reviews.create(step=step, approves=approves, digest=digest, notes=notes)
    if approves:
        _check_signature(proposal)
    with acting_as("runtime"):
        if approves and step == RevisionReview.Step.APPROVAL:
            _apply(proposal)
            return proposal.update(status=RevisionProposal.Status.APPLIED)
        return proposal.update(status="ENDORSED" if approves else "REJECTED")


@action("Endorse or reject", needs="org.RevisionReview:endorse")
def endorse_revision(actor: Principal, data: ReviewRevision) -> RevisionProposal:
    """Approve or reject a proposal's exact change, in a request signed with your own key."""
    return _review(RevisionReview.Step.ENDORSEMENT, **dict(data))


@action(
    "Approve or reject",
    needs="org.RevisionReview:add",
    on="proposal",
    requires=[
        passes(
            RevisionReview,
            "reviews_come_in_order",
            "approver_is_someone_else",
            "signers_still_hold_their_keys",
            adding=lambda _, proposal: {
                "proposal_id": proposal.pk,
                "step": "APPROVAL",
                "approves": True,
            },
        )
    ],
)
def decide_revision(actor: Principal, data: ReviewRevision) -> RevisionProposal:
    """Have the last word on an endorsed proposal. Its change, and nothing else, is applied at once."""
    return _review(RevisionReview.Step.APPROVAL, **dict(data))


class RejectRevision(ChooseProposal):
    notes: Prose


@action("Reject", needs="org.RevisionReview:add", on="proposal", requires=[can_become("REJECTED")])
def reject_revision(actor: Principal, data: RejectRevision) -> RevisionProposal:
    """End a proposal for good, whether or not it could be approved."""
    step, digest = RevisionReview.Step.APPROVAL, data.proposal.digest
    return _review(step, data.proposal, approves=False, digest=digest, notes=data.notes)


def _apply(proposal: RevisionProposal) -> None:
    change = proposal.proposed_change
    fields = change["fields"]
    if change["op"] == "correct":
        policy = AgentPolicy.objects.get(ref=change["entity_id"]).lock()
        if policy.status == AgentPolicy.Status.ACTIVE:
            policy.update(status=fields["status"], reason=f"As {proposal.ref} proposed.")
        return
    bound = Principal.objects.get(ref=fields["agent"])
    if change["op"] == "amend":
        agent = bound.agent.lock()
        agent.update(instructions=f"{agent.instructions}\n\n{fields['append']}".lstrip("\n"))
    else:
        AgentPolicy.objects.create(**{**fields, "agent": bound}, proposal=proposal).update(
            status="ACTIVE"
        )
    notify(bound.pk, proposal, "Your guidance has changed. Ask who you are to read it.")
