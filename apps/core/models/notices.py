from django.db import models
from django.db.models import Q

from apps.core.models.base import Entity
from apps.core.models.principals import Principal
from apps.core.models.records import Record


class Notice(Entity):
    """An outcome, which stays in its recipient's inbox until they acknowledge it."""

    recipient = models.ForeignKey(Principal, models.PROTECT, related_name="notices")
    about = models.ForeignKey(Record, models.PROTECT, related_name="+")
    text = models.TextField()
    read_at = models.DateTimeField("acknowledged", null=True)

    found_sql = "false"
    prefix, title_sql, audience_sql = "NTC", "text", "recipient_id"

    class Meta:
        indexes = [models.Index("recipient", condition=Q(read_at=None), name="unread_notices")]
