from collections.abc import Iterable
from typing import Any

from django.db import models

from apps.core.database.rules import unique, written_with
from apps.core.models.base import Entity, Part
from apps.core.models.records import Record


class Citation(Part):
    """One entry in a record's list of other records, such as its evidence. Written with it."""

    source = models.ForeignKey(Record, models.PROTECT, related_name="citations", db_index=False)
    role = models.TextField("as")
    cited = models.ForeignKey(Record, models.PROTECT, related_name="+")

    part_of = "source"

    class Meta:
        verbose_name_plural = "cites"
        constraints = [unique("cited_once", "source role cited", "That is cited already.")]
        triggers = [written_with("source", "core_record")]

    @classmethod
    def add(cls, source: Entity, cited: Iterable[Any], role: str = "evidence") -> None:
        ids = dict.fromkeys(each.pk for each in cited)
        Citation.objects.bulk_create(
            Citation(source_id=source.pk, role=role, cited_id=pk) for pk in ids
        )

    @classmethod
    def of(cls, source: Entity, role: str, model: Any) -> models.QuerySet:
        cited = cls.objects.filter(source=source.pk, role=role).values("cited")
        return model.objects.filter(pk__in=cited).order_by("id")
