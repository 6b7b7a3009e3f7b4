"""The record index: one row for every entity, kept by the database."""

import re
from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.apps import apps
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Q
from guardian.shortcuts import get_objects_for_user
from pydantic_core import PydanticCustomError, core_schema

from apps.core.database.lookup import row_by
from apps.core.kinds import kind_of, model_of

if TYPE_CHECKING:
    from apps.core.models.base import Entity
    from apps.core.models.principals import Principal

REF = re.compile(r"([A-Za-z]{2,4})-0*(\d{1,18})\b")


def normal_ref(text: str) -> str | None:
    """`hyp-7` and `HYP-0007 · any title` both mean HYP-0007."""
    match = REF.match(text.strip())
    return f"{match[1].upper()}-{int(match[2]):04}" if match else None


def refs_in(text: str) -> list[str]:
    """The refs of a text such as `CMP-9, CMP-2`. None, if it says anything else besides."""
    words = [word for word in re.split(r"[\s,;]+", text) if word not in ("", "and")]
    return words if all(map(REF.fullmatch, words)) else []


class Referable(models.Model):
    """Known by its ref. As the type of an action's input, it turns a ref into the record."""

    # A unique column that may stand in for the ref. Such records are few enough for a menu.
    known_as: ClassVar[str] = ""
    # SQL over the row: the principal, or the record whose readers, alone may see it.
    audience_sql: ClassVar[str] = ""
    # Whether board members see it besides, since it is theirs to decide.
    board_reads: ClassVar[bool] = False

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return str(self.ref)  # type: ignore[attr-defined]

    def get_absolute_url(self) -> str:
        return f"/r/{self.ref}/"  # type: ignore[attr-defined]

    @classmethod
    def find(cls, reader: Principal, name: str) -> Self | None:
        found = row_by(cls, "ref", ref) if (ref := normal_ref(name)) else None
        if not found and cls.known_as:
            found = row_by(cls, f"{cls.known_as}__iexact", name.strip())
        return found if found and found.is_visible_to(reader) else None

    def is_visible_to(self, reader: Principal) -> bool:
        if not self.may_be_private:
            return True
        return self.visible_to(reader).filter(pk=self.pk).exists()  # type: ignore[attr-defined]

    @property
    def may_be_private(self) -> bool:
        return bool(self.audience_sql)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: Any) -> core_schema.CoreSchema:
        def resolve(name: str, info: core_schema.ValidationInfo) -> Referable:
            # A picker's suggestion ends in a title, which may name other records.
            if normal_ref(name) and len(REF.findall(name.partition("·")[0])) > 1:
                said = "“{name}” names several records. Give each by itself"
                raise PydanticCustomError("several_records", said, {"name": name})
            if found := cls.find((info.context or {})["actor"], name):
                return found
            raise PydanticCustomError(
                "unknown_record",
                "No {noun} that you can see is called “{name}”",
                {"noun": str(cls._meta.verbose_name), "name": name},
            )

        text = core_schema.str_schema(min_length=1, max_length=400, pattern=r"^[^\x00]*$")
        return core_schema.with_info_after_validator_function(resolve, text)

    @classmethod
    def __get_pydantic_json_schema__(cls, schema: Any, handler: Any) -> dict[str, Any]:
        named = f", or its {cls.known_as}" if cls.known_as else ""
        example = f"{getattr(cls, 'prefix', 'HYP')}-0001"
        about = f"The {cls._meta.verbose_name}'s ref, such as {example}{named}."
        # A field's own description replaces this one, so the example repeats the point.
        return {"type": "string", "maxLength": 400, "description": about, "examples": [example]}


class Record(Referable):
    id = models.BigIntegerField(primary_key=True)
    ref = models.TextField(unique=True, db_collation="C")
    kind = models.TextField()
    title = models.TextField()
    # Empty means the whole company. Otherwise: that principal, or that record's readers.
    audience = models.ForeignKey(
        "self", models.DO_NOTHING, null=True, related_name="+", db_index=False, db_constraint=False
    )
    created_by = models.ForeignKey(
        "core.Principal", models.DO_NOTHING, related_name="+", db_index=False, db_constraint=False
    )
    created_at = models.DateTimeField()

    class Meta:
        permissions = [
            ("author", "Wrote this record"),
            ("assignee", "Is to do this task"),
            ("participant", "May speak in this meeting"),
            ("reader", "May read this private record"),
            ("respondent", "Must answer this record"),
        ]
        indexes = [
            models.Index("kind", "id", condition=Q(audience__isnull=False), name="private_records"),
            models.Index("kind", "id", name="records_by_kind"),
        ]

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Record]:
        if reader.reads_everything:
            return cls.objects.all()
        granted = get_objects_for_user(
            reader, "core.reader", cls, use_groups=False, accept_global_perms=False
        )
        readable = Q(audience=None) | Q(audience=reader.pk) | Q(audience__in=granted.values("pk"))
        if "role:board" in reader.group_names:
            deciding = (each for each in apps.get_models() if getattr(each, "board_reads", False))
            readable |= Q(kind__in=[kind_of(each) for each in deciding])
        return cls.objects.filter(readable)

    @property
    def may_be_private(self) -> bool:
        return self.audience_id is not None

    @property
    def model(self) -> type[Entity]:
        return model_of(self.kind)

    def entity(self) -> Any:
        """The row that this stands for, whoever may see it."""
        return row_by(self.model, "pk", self.pk)

    @property
    def noun(self) -> str:
        return str(self.model._meta.verbose_name)


class SearchText(models.Model):
    """The words by which a record is found. Its title has weight A, and its text weight B."""

    record = models.OneToOneField(
        Record, models.DO_NOTHING, primary_key=True, related_name="words", db_constraint=False
    )
    # The record's own, repeated so that an app can keep a narrower index.
    kind = models.TextField()
    vector = SearchVectorField()
    # The few that it is about: those of its title, and those that it keeps repeating.
    stressed = SearchVectorField()

    class Meta:
        indexes = [
            GinIndex(fields=["vector"], name="records_by_word"),
            GinIndex(fields=["stressed"], name="records_by_stressed_word"),
        ]
