"""The board votes; the runtime counts, records the decision and carries it out."""

from collections.abc import Callable
from typing import Any

from django.db.models import QuerySet
from pydantic import Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.actions.people import remove_person, set_roles
from apps.core.database.lookup import prepared
from apps.core.models import Entity, Principal
from apps.core.writes.actions import Outcome, action, after
from apps.core.writes.conditions import passes, when
from apps.core.writes.inputs import Input, Prose
from apps.org import flow
from apps.org.models import Decision, Dissent, Meeting, Vote

Consequence = Callable[[Any, Decision], None]
Withdrawal = Callable[[Any], None]
_consequences: dict[type[Entity], Consequence] = {}
_withdrawals: dict[type[Entity], Withdrawal] = {}


def once_decided(model: type[Entity]) -> Callable[[Consequence], Consequence]:
    """Register what the runtime does with the board's decision on this kind of proposal."""
    return lambda consequence: _consequences.setdefault(model, consequence)


def once_withdrawn(model: type[Entity]) -> Callable[[Withdrawal], Withdrawal]:
    """Register how this kind of proposal ends when it is withdrawn. Without that it stands as if
    it had been sent back."""
    return lambda consequence: _withdrawals.setdefault(model, consequence)


def convene_board(proposal: Entity, subject: str) -> Meeting:
    """Whoever is acting is this round's proposer, though another may have written an earlier one."""
    ((proposer,),) = prepared("SELECT mc_claimed_actor()")
    with acting_as("runtime"):
        meeting = Meeting.objects.create(
            type="BOARD", subject=subject, about=proposal.record, proposer_id=proposer
        )
        return meeting.update(status=Meeting.Status.IN_SESSION, phase="DECIDE")


def proposal_before(meeting: Meeting) -> Any:
    assert meeting.about, "A board meeting is about a proposal."
    return meeting.about.entity()


class CastVote(Input):
    meeting: Meeting
    choice: Vote.Choice = Field(title="Your vote")
    reason: Prose
    """Kept with the decision, and shown to the proposer. Anything but approval is stored as dissent."""


@action(
    "Vote",
    needs="org.Vote:add",
    on="meeting",
    requires=[
        passes(
            Vote,
            "vote_is_in_time",
            "voter_is_not_the_proposer",
            adding=lambda _, meeting: {"meeting_id": meeting.pk},
        ),
        when(
            lambda actor, meeting: not meeting.votes.filter(created_by=actor).exists(),
            "You have voted already.",
            "ALREADY_EXISTS",
            "one_vote_each",
        ),
    ],
)
def cast_vote(actor: Principal, data: CastVote) -> Outcome:
    """Vote on what is before the board. A majority approves and a tie does not."""
    vote = Vote.objects.create(meeting=data.meeting, choice=data.choice, reason=data.reason)
    with acting_as("runtime"):
        if vote.late:
            return _keep_on_record(vote)
        _decide_if_settled(data.meeting)
    proposal = proposal_before(data.meeting)
    return Outcome(proposal, warning=_failure_of(proposal))


def _keep_on_record(vote: Vote) -> Outcome:
    decision = vote.meeting.decisions.get()
    if vote.choice != Vote.Choice.FOR:
        Dissent.objects.create(decision=decision, member_id=vote.created_by_id, reason=vote.reason)
    warning = (
        f"The board had decided already: {decision.get_outcome_display().lower()}. "
        "Your vote and reason are kept with the decision, and do not change it."
    )
    return Outcome(proposal_before(vote.meeting), warning=warning)


def _failure_of(proposal: Entity) -> str:
    failure = getattr(proposal, "failure", "")
    return failure and f"The board voted for it, but it could not be applied. {failure}"


class WithdrawProposal(Input):
    meeting: Meeting
    """The board meeting that is voting on it."""
    reason: Prose


@action(
    "Withdraw",
    needs="org.Meeting:withdraw_the_proposal_of",
    on="meeting",
    lock=lambda _, meeting: meeting.lock(),
)
def withdraw_proposal(actor: Principal, data: WithdrawProposal) -> Outcome:
    """Take your proposal from the board before it is decided. The votes cast so far stay on record."""
    meeting = data.meeting.update(withdrawn_because=data.reason)
    flow.end(meeting)
    proposal = proposal_before(meeting)
    for voter in meeting.votes.order_by("id").values_list("created_by", flat=True):
        notify(voter, proposal, f"Withdrawn by {actor}: {meeting.subject}")
    if not (consequence := _withdrawals.get(type(proposal))):
        return Outcome(proposal, warning="It is withdrawn from the board. Revise it, or cancel it.")
    with acting_as("runtime"):
        consequence(proposal)
    return Outcome(proposal)


def open_votes() -> QuerySet[Meeting]:
    return Meeting.objects.filter(type="BOARD", status="IN_SESSION").order_by("id")


@after(set_roles, remove_person)
def recount(_: Any) -> None:
    """A smaller board may make a majority of the votes already cast."""
    for meeting in open_votes():
        _decide_if_settled(meeting)


def _decide_if_settled(meeting: Meeting) -> None:
    if meeting.lock().status != Meeting.Status.IN_SESSION or not (tally := meeting.tally()).outcome:
        return
    decision = Decision.objects.create(meeting=meeting, subject=meeting.subject, **tally._asdict())
    flow.keep_dissent(decision)
    flow.end(meeting)
    proposal = proposal_before(meeting)
    _consequences[type(proposal)](proposal, decision)
    news = f"{decision.get_outcome_display()}: {meeting.subject}"
    if failure := _failure_of(proposal):
        news = f"Failed: {meeting.subject}. {failure}"
    for author in dict.fromkeys([meeting.proposer_id, proposal.created_by_id]):
        # Whoever is the whole board has just seen what came of their own vote.
        if author and not (
            tally.eligible == 1 and meeting.votes.filter(created_by=author).exists()
        ):
            notify(author, proposal, news)
