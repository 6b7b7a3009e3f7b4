from django.db.models import QuerySet

from apps.core.actions.notices import acknowledge
from apps.core.actions.restores import review_restoration
from apps.core.models import Notice, Principal, Restoration
from apps.core.reads.inbox import waits


@waits(acknowledge, "Read the outcome")
def unread_notices(recipient: Principal) -> QuerySet[Notice]:
    return recipient.notices.filter(read_at=None)


@waits(review_restoration, "Review a restore")
def unreviewed_restores(operator: Principal) -> QuerySet[Restoration]:
    return Restoration.objects.filter(review="")
