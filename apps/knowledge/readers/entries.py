"""The one shape that every archive format is read into: an adapter record."""

import re
from datetime import UTC, datetime
from typing import Annotated, Any, Literal

import pydantic
from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from apps.knowledge.readers import Unreadable

ADAPTER_SCHEMA = "miseledger.adapter.v1"
INDEXED_METADATA = (
    "project",
    "workspace",
    "harness",
    "event_type",
    "session_id",
    "model",
    "file_path",
)
LONGEST_NAME = 400
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def storable(value: Any) -> Any:
    """PostgreSQL holds neither NUL nor half a surrogate pair. The raw line keeps them."""
    return _UNSTORABLE.sub("\ufffd", value) if isinstance(value, str) else value


def _time(value: Any) -> Any:
    return value or None


def _in_utc(moment: datetime | None) -> datetime | None:
    if moment and not 1 < moment.year < 9999:
        raise ValueError("the year is out of range")
    return moment and (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC))


Text = Annotated[str, BeforeValidator(storable)]
Name = Annotated[Text, AfterValidator(lambda name: name[:LONGEST_NAME])]
Key = Annotated[
    str, Field(min_length=1, max_length=LONGEST_NAME, pattern=r"\S"), BeforeValidator(storable)
]


class Shape(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, data: Any) -> Any:
        return (
            {key: value for key, value in data.items() if value is not None}
            if isinstance(data, dict)
            else data
        )


class Source(Shape):
    kind: Key
    name: Name = ""
    version: Name = ""


class Collection(Shape):
    external_id: Key
    kind: Key
    name: Name = ""


class Item(Shape):
    external_id: Key
    kind: Key
    created_at: Annotated[datetime | None, BeforeValidator(_time), AfterValidator(_in_utc)] = None
    text: Text = ""
    summary: Text = ""
    tags: Annotated[list[Name], Field(max_length=200)] = []
    metadata: dict[str, Any] = {}


class Actor(Shape):
    external_id: Name = ""
    type: Name = ""
    name: Name = ""


class Attachment(Shape):
    external_id: Name = ""
    kind: Name = ""
    path: Text = ""
    url: Text = ""
    mime_type: Name = ""
    text: Text = ""
    hash: Name = ""


class Target(Shape):
    source: Name = ""
    collection: Name = ""
    external_id: Key


class Relation(Shape):
    type: Name = ""
    confidence: float | None = None
    target: Target

    @model_validator(mode="before")
    @classmethod
    def _short_form(cls, data: Any) -> Any:
        if isinstance(data, dict) and not data.get("target"):
            return {**data, "target": {"external_id": data.get("target_external_id")}}
        return data


class Entry(Shape):
    format: Literal["miseledger.adapter.v1"] = Field(alias="schema")
    source: Source
    collection: Collection
    item: Item
    actor: Actor = Actor()
    artifacts: Annotated[list[Attachment], Field(max_length=1000)] = []
    links: Annotated[list[Attachment], Field(max_length=1000)] = []
    relations: Annotated[list[Relation], Field(max_length=1000)] = []


def entry(record: Any) -> Entry:
    try:
        return Entry.model_validate(record)
    except pydantic.ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:5])
        raise Unreadable(f"{'; '.join(faults)}.") from None
