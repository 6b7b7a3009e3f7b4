"""What every row of the record has in common."""

from typing import TYPE_CHECKING, Any, ClassVar, Self

from django.apps import apps
from django.db import models
from django.db.models.functions import Now
from django.db.models.signals import class_prepared
from django.dispatch import receiver

from apps.core.database.lookup import Link, row_by, values_by
from apps.core.kinds import kind_of
from apps.core.models.fields import Markdown, column_checks
from apps.core.models.records import Record, Referable

if TYPE_CHECKING:
    from apps.core.models.principals import Principal

# Set by the database, whatever the caller sent.
STAMPS = ("id", "ref", "created_by", "created_at", "updated_by", "updated_at")
# The first of these that a model has is where its records stand.
STATUS_COLUMNS = ("state", "status", "outcome", "lifecycle", "decision")
# Principals are never deleted and the trigger checks the actor, so a constraint would only cost.
_WRITER: dict[str, Any] = {
    "on_delete": models.DO_NOTHING,
    "related_name": "+",
    "editable": False,
    "db_default": 0,
    "db_index": False,
    "db_constraint": False,
}


class Ledgered(models.Model):
    """A row that is checked against the matrix, stamped and ledgered by triggers."""

    created_by = models.ForeignKey("core.Principal", verbose_name="written by", **_WRITER)
    created_at = models.DateTimeField("written", db_default=Now(), editable=False)
    updated_by = models.ForeignKey("core.Principal", **_WRITER)
    updated_at = models.DateTimeField(db_default=Now(), editable=False)

    # Never shown, and in the ledger only as digests.
    secret_columns: ClassVar[tuple[str, ...]] = ()

    class Meta:
        abstract = True

    @classmethod
    def subject_column(cls) -> str:
        """The column that names the record which this row's events are about."""
        raise NotImplementedError

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Self]:
        """Where every read starts."""
        return cls._default_manager.all()

    def update(self, **values: Any) -> Self:
        for name, value in values.items():
            setattr(self, name, value)
        self.save(update_fields=values)
        return self


class InProgress(str):
    """What `waits_for` gives while software has the work in hand, so that it is worth polling.
    The mark travels with the words, through every record that waits on another."""

    in_progress = True


class Entity(Referable, Ledgered):
    """A record with a ref, a page and a row of the same id in the record index."""

    id = models.BigIntegerField(primary_key=True, db_default=0, editable=False)
    ref = models.TextField(db_default="", editable=False, db_collation="C", unique=True)

    prefix: ClassVar[str]
    # SQL over the row: its title in the index.
    title_sql: ClassVar[str]
    # SQL over the row: whether search finds it. Figures that come in thousands are left out.
    found_sql: ClassVar[str] = "true"
    more_statuses: ClassVar[str] = ""
    # Columns that no page, export or event may show in the rows of which the condition is true.
    withheld_columns: ClassVar[dict[str, models.Q]] = {}

    class Meta:
        abstract = True

    @classmethod
    def subject_column(cls) -> str:
        return "id"

    @classmethod
    def visible_to(cls, reader: Principal) -> models.QuerySet[Self]:
        rows = cls._default_manager.all()
        if not cls.audience_sql:
            return rows
        indexed = Record.visible_to(reader).filter(kind=kind_of(cls))
        return rows.filter(pk__in=indexed.values("pk"))

    @classmethod
    def text_sql(cls) -> str:
        """What search matches besides the title."""
        columns = [f'"{field.column}"' for field in cls._meta.fields if isinstance(field, Markdown)]
        return f"concat_ws(' ', {', '.join(columns) or 'NULL'})"

    def snippet_text(self) -> str:
        """What a search result may quote."""
        return " ".join(getattr(self, f.name) for f in self._meta.fields if isinstance(f, Markdown))

    @property
    def record(self) -> Record:
        """Stands for this entity in foreign keys and grants, without a query."""
        return Record(id=self.pk, ref=self.ref, kind=kind_of(self))

    @classmethod
    def status_field(cls) -> Any:
        fields = {field.name: field for field in cls._meta.fields if field.choices}
        return next((fields[name] for name in STATUS_COLUMNS if name in fields), None)

    @classmethod
    def status_expression(cls) -> Any:
        """Where the stored status alone would mislead, as for a policy that has expired: the
        expression that gives the true one. `more_statuses` lists what it adds to the choices."""
        return None

    @classmethod
    def has_effective(cls, field: Any) -> bool:
        """Whether this field is a stored status for which the effective one stands in."""
        return cls.status_expression() is not None and field == cls.status_field()

    @property
    def effective_status(self) -> str:
        """What every page, list, notice and export says of where it stands."""
        if (expression := self.status_expression()) is not None:
            return (
                vars(self).get("stands_at")
                or values_by(type(self), "pk", self.pk, expression)[0][0]
            )
        return getattr(self, field.name) if (field := self.status_field()) else ""

    def is_withheld(self, column: str) -> bool:
        if (known := vars(self).get(f"withholds_{column}")) is not None:
            return known
        condition = self.withheld_columns.get(column)
        return (
            condition is not None
            and type(self)._base_manager.filter(condition, pk=self.pk).exists()
        )

    @classmethod
    def for_display(cls) -> dict[str, Any]:
        """Annotations that spare a list a query for each row's status and withheld columns."""
        status = cls.status_expression()
        return {
            f"withholds_{column}": models.Case(models.When(condition, then=True), default=False)
            for column, condition in cls.withheld_columns.items()
        } | ({} if status is None else {"stands_at": status})

    def standing(self) -> dict[str, Any]:
        """Where it stands, in words. An open form is stale once any of these has changed."""
        return {"status": self.effective_status.replace("_", " ").capitalize()}

    def lock(self) -> Self:
        """Wait for other writers of this record, then read it afresh."""
        fresh = row_by(type(self), "pk", self.pk, locking=True)
        vars(self).update(vars(fresh), _prefetched_objects_cache={})
        return self

    def waits_for(self) -> str:
        """Who has to do what before this record can move on; empty if it is not waiting."""
        return ""

    def progress_mark(self) -> str:
        """While it waits, its open page reloads whenever this changes."""
        return self.waits_for()


class Part(Ledgered):
    """A row that belongs to one entity, and appears on that entity's page and in its history."""

    part_of: ClassVar[str]

    class Meta:
        abstract = True

    @classmethod
    def subject_column(cls) -> str:
        return f"{cls.part_of}_id"


def ledgered_models() -> list[type[Ledgered]]:
    return [m for m in apps.get_models() if issubclass(m, Ledgered) and not m._meta.proxy]


def entities() -> list[type[Entity]]:
    return [model for model in ledgered_models() if issubclass(model, Entity)]


@receiver(class_prepared)
def _prepare(sender: type[models.Model], **_: Any) -> None:
    if issubclass(sender, Ledgered) and not sender._meta.proxy:
        constraints = [*sender._meta.constraints, *column_checks(sender)]
        sender._meta.constraints = sender._meta.original_attrs["constraints"] = constraints
        for field in sender._meta.local_fields:
            if field.many_to_one:
                setattr(sender, field.name, Link(field))
