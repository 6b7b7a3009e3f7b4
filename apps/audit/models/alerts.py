from django.db import models

from apps.core.database.rules import Lifecycle, unique
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Markdown, choices


class Alert(Entity):
    """Something that a monitor saw. It is raised once for each occasion."""

    Source = choices("Source", "VERIFICATION DRAWDOWN BUDGET STALE_DATA JOBS REFUSALS OVERDUE")
    Severity = choices("Severity", "WARNING CRITICAL")
    Status = choices("Status", "OPEN ACKNOWLEDGED")

    message = models.TextField()
    source = models.TextField(choices=Source)
    severity = models.TextField(choices=Severity)
    subject = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    occasion = models.TextField()
    recommended_action = models.TextField()
    status = models.TextField(choices=Status, default=Status.OPEN, db_index=True)
    note = Markdown(blank=True)

    prefix, title_sql = "ALR", "message"

    class Meta:
        constraints = [unique("alert_is_raised_once", "source occasion", "It has been raised.")]
        triggers = [Lifecycle("status", "OPEN", {"OPEN": "ACKNOWLEDGED"})]

    def waits_for(self) -> str:
        return "an operator or a board member to acknowledge it" if self.status == "OPEN" else ""


class Told(models.Model):
    """What a message has told one address: a step in someone's inbox, or the day's anchor."""

    EVERY_ADDRESS = ""

    person = models.ForeignKey(Principal, models.DO_NOTHING, null=True, related_name="+")
    address = models.TextField("digest of the address", default=EVERY_ADDRESS)
    step = models.TextField()
