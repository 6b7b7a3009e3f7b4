from django.db.models import BooleanField, QuerySet
from django.db.models.expressions import RawSQL

from apps.core.models import Principal
from apps.core.reads.inbox import waits
from apps.org.actions.board import cast_vote
from apps.org.models import Meeting


@waits(cast_vote, "Vote")
def votes_owed(member: Principal) -> QuerySet[Meeting]:
    may_vote = RawSQL("%s IN (SELECT mc_voters(org_meeting.id))", [member.pk], BooleanField())
    in_session = Meeting.objects.filter(may_vote, status=Meeting.Status.IN_SESSION)
    return in_session.exclude(votes__created_by=member)
