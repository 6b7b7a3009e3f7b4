from django.db.models import QuerySet

from apps.core.actions.notices import acknowledge
from apps.core.models import Notice, Principal
from apps.core.reads.inbox import waits


@waits(acknowledge, "Read the outcome")
def unread_notices(recipient: Principal) -> QuerySet[Notice]:
    return recipient.notices.filter(read_at=None)
