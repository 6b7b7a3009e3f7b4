"""What agents and daemons bring to an operator's attention."""

from django.db import models
from django.db.models import Q

from apps.core.database.rules import Derive, Lifecycle, check
from apps.core.models import Entity, Record
from apps.core.models.fields import Markdown, choices

URGENT = ("ERROR", "CRITICAL")
MOVES = {"OPEN": "ACKNOWLEDGED RESOLVED", "ACKNOWLEDGED": "RESOLVED"}


def _resolved_in_words(noun: str) -> models.CheckConstraint:
    return check(
        f"{noun}_is_resolved_in_words",
        ~Q(status="RESOLVED", resolution=""),
        "Say how it was resolved.",
    )


class Trouble(Entity):
    Severity = choices("Severity", "INFO WARNING ERROR CRITICAL")
    Status = choices("Status", "NOTED OPEN ACKNOWLEDGED RESOLVED")

    message = models.TextField()
    severity = models.TextField(choices=Severity)
    detail = Markdown(blank=True)
    about = models.ForeignKey(Record, models.PROTECT, null=True, related_name="+")
    status = models.TextField(choices=Status, db_default="OPEN", db_index=True)
    resolution = Markdown(blank=True)

    title_sql = "message"

    class Meta:
        abstract = True

    def waits_for(self) -> str:
        steps = {"OPEN": "acknowledge it", "ACKNOWLEDGED": "resolve it"}
        return (
            f"an operator or a board member to {steps[self.status]}" if self.status in steps else ""
        )


class DaemonReport(Trouble):
    prefix = "DMN"

    class Meta:
        verbose_name = "daemon report"
        constraints = [_resolved_in_words("report")]
        triggers = [
            Derive(
                "urgency", status=f"CASE WHEN NEW.severity IN {URGENT} THEN 'OPEN' ELSE 'NOTED' END"
            ),
            Lifecycle("status", "OPEN NOTED", MOVES),
        ]


class Escalation(Trouble):
    prefix = "ESC"

    class Meta:
        constraints = [_resolved_in_words("escalation")]
        triggers = [Lifecycle("status", "OPEN", MOVES)]
