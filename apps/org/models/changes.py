from django.db import models

from apps.core.database.rules import INSERT, UPDATE, Lifecycle, Rule
from apps.core.models import Entity
from apps.core.models.fields import Markdown, choices
from apps.org.models.meetings import Decision, Meeting


class OrgChange(Entity):
    """A change to the company's structure: proposed with a prediction, decided, then applied."""

    Kind = choices("Kind", "OPEN_DESK")
    Status = choices("Status", "PROPOSED APPROVED REJECTED APPLIED")

    kind = models.TextField(choices=Kind)
    title = models.TextField()
    justification = Markdown()
    predicted_effect = Markdown()
    status = models.TextField(choices=Status, default=Status.PROPOSED)
    meeting = models.OneToOneField(Meeting, models.PROTECT, null=True, related_name="change")
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="change")
    applied_at = models.DateTimeField("applied", null=True)

    prefix, title_sql = "ORG", "title"

    class Meta:
        verbose_name = "org change"
        triggers = [
            Lifecycle(
                "status", "PROPOSED", {"PROPOSED": "APPROVED REJECTED", "APPROVED": "APPLIED"}
            ),
            Rule(
                "change_keeps_its_meeting",
                on=INSERT | UPDATE,
                only_if="NEW.meeting_id IS DISTINCT FROM OLD.meeting_id",
                require="""OLD.meeting_id IS NULL
                    AND (SELECT about_id FROM org_meeting WHERE id = NEW.meeting_id) = NEW.id""",
                code="WRONG_MEETING",
                message="A change is decided in the one meeting that was convened about it.",
            ),
            Rule(
                "change_follows_its_decision",
                on=INSERT | UPDATE,
                only_if="NEW.status <> 'PROPOSED' OR NEW.decision_id IS NOT NULL",
                require="""SELECT outcome = replace(NEW.status, 'APPLIED', 'APPROVED')
                    FROM org_decision WHERE id = NEW.decision_id AND meeting_id = NEW.meeting_id""",
                code="NOT_DECIDED",
                message="A change moves on only as its own meeting decided.",
            ),
        ]

    def waits_for(self) -> str:
        return self.meeting.waits_for() if self.meeting else ""
