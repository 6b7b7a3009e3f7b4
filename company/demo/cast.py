from apps.core.models import Entity, Principal
from apps.org.actions.board import cast_vote
from apps.org.models import Meeting


def who(username: str) -> Principal:
    return Principal.objects.get(username=username)


def vote(proposal: Entity, choice: str, reason: str) -> None:
    meeting = Meeting.objects.filter(about=proposal.pk, type="BOARD").latest("id")
    cast_vote(who("board"), meeting=meeting, choice=choice, reason=reason)
    proposal.refresh_from_db()


def approve(proposal: Entity, reason: str) -> None:
    vote(proposal, "FOR", reason)
