import json
from typing import Any

import pgtrigger
from django.db import models
from django.db.models import Q

from apps.core.database.lookup import prepared
from apps.core.database.rules import DELETE, UPDATE, check, refuse
from apps.core.kinds import kind_of, model_of
from apps.core.models.base import Entity, entities
from apps.core.models.fields import Markdown
from apps.core.models.principals import Principal
from apps.core.models.records import Record


class Event(models.Model):
    """One write, chained to the one before. Only the ledger triggers insert here."""

    # The action of what a migration changed.
    MIGRATE = "migrate"

    seq = models.BigIntegerField(primary_key=True)
    created_at = models.DateTimeField()
    actor = models.ForeignKey(
        Principal, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False
    )
    credential = models.TextField()
    action = models.TextField()
    subject = models.ForeignKey(
        Record, models.DO_NOTHING, related_name="events", db_constraint=False
    )
    kind = models.TextField()
    payload = models.TextField()
    payload_hash = models.TextField()
    prev_hash = models.TextField()
    chain_hash = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["kind", "seq"], name="events_by_kind")]
        constraints = [
            check(
                "chained_fields_are_one_line",
                ~Q(action__contains="\n") & ~Q(credential__contains="\n"),
                "An action or credential is one line, since line ends separate the chained fields.",
            )
        ]
        triggers = [
            pgtrigger.Trigger(
                name="ledger_is_append_only",
                level=pgtrigger.Statement,
                when=pgtrigger.Before,
                operation=UPDATE | DELETE | pgtrigger.Truncate,
                func=refuse("IMMUTABLE", "ledger_is_append_only", "An event never changes."),
            )
        ]

    def get_absolute_url(self) -> str:
        return f"/ledger/{self.seq}/"

    def row(self) -> dict[str, Any]:
        """The payload, without any column that its record now withholds."""
        row, model = json.loads(self.payload), model_of(self.kind.rpartition(".")[0])
        for column in getattr(model, "withheld_columns", ()):
            if model(id=self.subject_id).is_withheld(column):
                row[column] = None
        return row

    @classmethod
    def holding_withheld_words(cls) -> Q:
        """For an export, which can only withhold a payload whole."""
        rows = (
            Q(
                kind__startswith=f"{kind_of(model)}.",
                subject__in=model._base_manager.filter(condition).values("pk"),
            )
            for model in entities()
            for condition in model.withheld_columns.values()
        )
        return Q(*rows, _connector=Q.OR)

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Event]:
        if reader.reads_everything:
            return cls.objects.all()
        subject = Record.visible_to(reader).filter(pk=models.OuterRef("subject"))
        return cls.objects.filter(models.Exists(subject))


class Refusal(Entity):
    """A write that was tried and refused, recorded after its rollback."""

    principal = models.ForeignKey(Principal, models.PROTECT, related_name="refusals")
    action = models.TextField()
    code = models.TextField()
    rule = models.TextField()
    message = models.TextField()

    prefix, title_sql, audience_sql = "RFS", "action || ' refused: ' || code", "principal_id"


class Restoration(Entity):
    """A restore from a backup. Credentials and sealed queries are held until it is reviewed."""

    last_event = models.BigIntegerField("the backup's last event")
    statement = models.TextField("signed statement")
    review = Markdown(blank=True)

    prefix, title_sql = "RST", "'Restored from a backup of ' || last_event || ' events'"
    UNREVIEWED = "EXISTS (SELECT FROM core_restoration WHERE review = '')"
    HELD = (
        "The company was restored from a backup, and an operator has not reviewed that yet. "
        "They sign in with `login_link` to do so."
    )

    @classmethod
    def is_unreviewed(cls) -> bool:
        return prepared(f"SELECT {cls.UNREVIEWED}")[0][0]

    def waits_for(self) -> str:
        return "" if self.review else "an operator to review credentials and sealed queries"
