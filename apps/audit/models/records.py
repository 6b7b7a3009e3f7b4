from datetime import timedelta

from django.db import models
from django.db.models.functions import Now

from apps.core.database.rules import INSERT, UPDATE, Derive, Rule
from apps.core.models import Entity, Principal, Record
from apps.core.models.fields import Markdown, choices

USUAL_DAYS = 7


class AuditRecord(Entity):
    """An auditor's finding against any record. Its respondent answers; an auditor resolves."""

    Severity = choices("Severity", "MINOR MAJOR CRITICAL")
    Status = choices("Status", "OPEN ANSWERED RESOLVED")

    target = models.ForeignKey(Record, models.PROTECT, related_name="audit_records")
    severity = models.TextField(choices=Severity)
    finding = Markdown()
    respondent = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    response = Markdown(blank=True)
    resolution = Markdown(blank=True)
    status = models.TextField(choices=Status, default=Status.OPEN)
    due_at = models.DateTimeField("answer due", db_default=Now() + timedelta(days=USUAL_DAYS))
    answered_at = models.DateTimeField("answered", null=True)
    resolved_at = models.DateTimeField("resolved", null=True)

    prefix, title_sql = "AUD", "finding"
    # A finding about a private record is private too.
    audience_sql = """CASE WHEN EXISTS (
        SELECT FROM core_record r WHERE r.id = target_id AND r.audience_id IS NOT NULL) THEN id END"""

    class Meta:
        verbose_name = "audit record"
        triggers = [
            Derive(
                "status_follows_the_text",
                on=INSERT | UPDATE,
                status="""CASE WHEN NEW.resolution <> '' THEN 'RESOLVED'
                    WHEN NEW.response <> '' THEN 'ANSWERED' ELSE 'OPEN' END""",
                answered_at="coalesce(OLD.answered_at, "
                "CASE WHEN NEW.response <> '' THEN NEW.updated_at END)",
                resolved_at="coalesce(OLD.resolved_at, "
                "CASE WHEN NEW.resolution <> '' THEN NEW.updated_at END)",
            ),
            Rule(
                "audit_record_starts_open",
                require="NEW.status = 'OPEN'",
                code="ILLEGAL_FIRST_STATE",
                message="File the finding alone. The answer is the respondent's to write.",
            ),
            Rule(
                "respondent_can_answer",
                require="""SELECT kind <> 'SOFTWARE' AND is_active AND id <> NEW.created_by_id
                    FROM core_principal WHERE id = NEW.respondent_id""",
                code="WRONG_RESPONDENT",
                message="Name an active person or agent, other than yourself, to answer.",
            ),
            Rule(
                "respondent_does_not_resolve",
                on=UPDATE,
                only_if="NEW.resolution <> OLD.resolution",
                require="NEW.updated_by_id <> NEW.respondent_id",
                code="OWN_CASE",
                message="Another auditor must resolve a record that you had to answer.",
            ),
        ]

    def waits_for(self) -> str:
        if self.status == self.Status.OPEN and self.respondent.is_active:
            return f"{self.respondent} to answer"
        return "" if self.status == self.Status.RESOLVED else "an auditor to resolve it"
