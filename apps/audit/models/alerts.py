from django.db import models
from django.db.models import Q

from apps.core.database.rules import UPDATE, Lifecycle, Rule, unique
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Markdown, choices


class Alert(Entity):
    """Something that a monitor saw. It is raised once, and closes when its cause ends."""

    Source = choices("Source", "VERIFICATION DRAWDOWN BUDGET STALE_DATA JOBS REFUSALS OVERDUE")
    Severity = choices("Severity", "WARNING CRITICAL")
    Status = choices("Status", "OPEN ACKNOWLEDGED CLOSED")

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
        constraints = [
            unique(
                "alert_is_raised_once",
                "source occasion",
                "It has been raised, and its cause has not ended since.",
                condition=~Q(status="CLOSED"),
            )
        ]
        triggers = [
            Lifecycle("status", "OPEN", {"OPEN": "ACKNOWLEDGED CLOSED", "ACKNOWLEDGED": "CLOSED"}),
            Rule(
                "monitors_close_and_people_acknowledge",
                on=UPDATE,
                only_if="NEW.status <> OLD.status",
                require="(NEW.status = 'CLOSED') = (mc_kind(NEW.updated_by_id) = 'SOFTWARE')",
                code="NOT_AS_MEASURED",
                message="A person acknowledges an alert. Its monitor closes it, when its cause ends.",
            ),
        ]

    def waits_for(self) -> str:
        return "an operator or a board member to acknowledge it" if self.status == "OPEN" else ""


class Told(models.Model):
    """What a message has told one address: a step in someone's inbox, or the day's anchor."""

    EVERY_ADDRESS = ""

    person = models.ForeignKey(Principal, models.DO_NOTHING, null=True, related_name="+")
    address = models.TextField("digest of the address", default=EVERY_ADDRESS)
    step = models.TextField()
