"""What each caller of the API asked for and was given, and what agents say that they did elsewhere."""

from typing import Any

import pgtrigger
from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import F, Q

from apps.core.database.rules import DELETE, UPDATE, Rule, check, refuse
from apps.core.models import Citation, Entity, Principal
from apps.core.models.fields import Markdown
from apps.missions.models import Participation

CONSULTED = "consulted"
_LOOSE: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "related_name": "+",
    "db_constraint": False,
}


class Trace(models.Model):
    """One request. There are too many for the ledger, but none can be changed."""

    principal = models.ForeignKey(Principal, db_index=False, **_LOOSE)
    at = models.DateTimeField()
    credential = models.TextField()
    tool = models.TextField()
    query = models.JSONField()
    status = models.PositiveSmallIntegerField()
    results = ArrayField(models.TextField())
    truncated = models.BooleanField()
    latency_ms = models.FloatField()
    participation = models.ForeignKey(Participation, null=True, db_index=False, **_LOOSE)

    class Meta:
        indexes = [
            models.Index("principal", "at", name="traces_by_principal"),
            models.Index(
                "participation", condition=Q(participation__isnull=False), name="traces_by_stage"
            ),
        ]
        triggers = [
            pgtrigger.Trigger(
                name="traces_are_append_only",
                level=pgtrigger.Statement,
                when=pgtrigger.Before,
                operation=UPDATE | DELETE,
                func=refuse("IMMUTABLE", "traces_are_append_only", "A trace never changes."),
            )
        ]

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Trace]:
        return (
            cls.objects.all() if reader.reads_everything else cls.objects.filter(principal=reader)
        )


class ToolCall(Entity):
    """An agent's own report of something that it did outside. Only its inputs can be checked."""

    tool = models.TextField()
    target = models.TextField("acted on", blank=True)
    identity = models.TextField("as", blank=True)
    started_at = models.DateTimeField("started", null=True)
    finished_at = models.DateTimeField("finished", null=True)
    success = models.BooleanField()
    summary = Markdown(blank=True)
    error = models.TextField(blank=True)
    participation = models.ForeignKey(Participation, models.PROTECT, null=True, related_name="+")

    prefix, title_sql = "TLC", "concat_ws(' on ', tool, nullif(target, ''))"

    class Meta:
        verbose_name = "tool call"
        constraints = [
            check(
                "call_runs_forward", Q(started_at__lte=F("finished_at")), "It ends after it begins."
            )
        ]
        triggers = [
            Rule(
                "call_is_in_ones_own_stage",
                only_if="NEW.participation_id IS NOT NULL",
                require="SELECT agent_id = NEW.created_by_id FROM missions_participation "
                "WHERE id = NEW.participation_id",
                code="OUT_OF_SCOPE",
                message="Name a participation of your own.",
            )
        ]


class ConsultedInput(Citation):
    """Carries this app's rule about the kernel's table."""

    class Meta:
        proxy = True
        triggers = [
            Rule(
                "consulted_means_retrieved",
                only_if=f"NEW.role = '{CONSULTED}'",
                require="""EXISTS (SELECT FROM audit_trace WHERE principal_id = NEW.created_by_id
                    AND (SELECT ref FROM core_record WHERE id = NEW.cited_id) = ANY (results))""",
                code="NOT_RETRIEVED",
                message="You can have consulted only what you really retrieved. Read it first.",
            )
        ]
