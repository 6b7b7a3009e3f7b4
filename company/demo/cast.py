from apps.core.models import Entity, Principal
from apps.org.actions.board import cast_vote
from apps.org.models import Meeting
from apps.research import runner
from apps.research.models import Progress, Reproduction


def who(username: str) -> Principal:
    return Principal.objects.get(username=username)


def vote(proposal: Entity, choice: str, reason: str) -> None:
    meeting = Meeting.objects.filter(about=proposal.pk, type="BOARD").latest("id")
    cast_vote(who("board"), meeting=meeting, choice=choice, reason=reason)
    proposal.refresh_from_db()


def approve(proposal: Entity, reason: str) -> None:
    vote(proposal, "FOR", reason)


def run_what_is_queued() -> None:
    """What a worker would do, done here because it cannot see this transaction."""
    for _ in ("engine", "custodian"):
        for queued in Progress.objects.order_by("pk"):
            runner.step(queued.experiment)
    for reproduction in Reproduction.objects.filter(status="QUEUED"):
        runner.reproduce(reproduction)
