from collections.abc import Iterable
from typing import Any

from django.db import models

from apps.core.database.rules import Rule, literal, unique, written_with
from apps.core.models.base import Entity, Part
from apps.core.models.records import Record

PRINCIPAL = ("core.principal",)
# What each role may name. Any other takes every kind, or has a rule beside its source's model.
CITED_KINDS = {
    "addressee": PRINCIPAL,
    "applies to": ("org.department", "org.desk", "org.role", "org.team"),
    "assigned": PRINCIPAL,
    "charter": ("org.role",),
    "involved": ("org.department", "org.desk", "org.team"),
    "lead": PRINCIPAL,
    "leaver": PRINCIPAL,
    "member": PRINCIPAL,
    "merges": ("research.hypothesis",),
    "prior art": ("knowledge.corpustrial", "knowledge.lesson", "research.hypothesis"),
}
ALLOWED = ", ".join(
    f"({literal(role)}, {literal(kind)})" for role, kinds in CITED_KINDS.items() for kind in kinds
)


class Citation(Part):
    """One entry in a record's list of other records, such as its evidence. Written with it."""

    source = models.ForeignKey(Record, models.PROTECT, related_name="citations", db_index=False)
    role = models.TextField("as")
    cited = models.ForeignKey(Record, models.PROTECT, related_name="+")

    part_of = "source"

    class Meta:
        verbose_name_plural = "cites"
        constraints = [unique("cited_once", "source role cited", "That is cited already.")]
        triggers = [
            written_with("source", "core_record"),
            Rule(
                "cited_has_allowed_kind",
                only_if=f"NEW.role IN {tuple(CITED_KINDS)}",
                require=f"SELECT (NEW.role, kind) IN ({ALLOWED}) FROM core_record WHERE id = NEW.cited_id",
                code="WRONG_KIND",
                message="This list does not take that kind of record.",
            ),
        ]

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
