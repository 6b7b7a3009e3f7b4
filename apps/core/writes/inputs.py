"""The types that an action's input is made of. Forms and JSON schemas both derive from them."""

import binascii
import re
from base64 import b64decode
from collections.abc import Container
from dataclasses import dataclass
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Annotated, Any, ClassVar

from django.conf import settings
from pydantic import (
    AfterValidator,
    AwareDatetime,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    WithJsonSchema,
    model_validator,
)
from pydantic import StringConstraints as Text
from pydantic_core import core_schema

from apps.core.models import Record

LONGEST_LINE, LONGEST_PROSE = 300, 20_000


class Input(BaseModel):
    """A field's docstring is its help in the form and its description in the schema."""

    model_config = ConfigDict(
        extra="forbid", allow_inf_nan=False, use_attribute_docstrings=True, defer_build=True
    )

    # Inputs that few people need, which a form folds away.
    folded: ClassVar[str] = ""
    # Inputs that a program may leave out, but that a person must fill in or choose.
    required_in_forms: ClassVar[str] = ""
    # For an input, the address of a fragment to show under it while it is typed.
    while_typing: ClassVar[dict[str, str]] = {}
    # The address of a fragment that says what the whole form would do, as it is filled in.
    previewed_at: ClassVar[str] = ""
    # Where a person's best default is not a program's.
    form_defaults: ClassVar[dict[str, Any]] = {}

    def given(self, but: Container[str] = ()) -> dict[str, Any]:
        """The inputs that have a value, so that a column's own default serves for the rest."""
        return {name: value for name, value in self if value is not None and name not in but}

    def changes_to(self, row: Any, but: Container[str] = ()) -> dict[str, Any]:
        """For an edit. An input that was left out keeps its column, and a null one empties it."""
        sent = {
            name: value for name, value in self if name in self.model_fields_set and name not in but
        }
        return {
            name: row._meta.get_field(name).get_default() if value is None else value
            for name, value in sent.items()
        }

    @classmethod
    def menus(cls, subject: Any) -> dict[str, Any]:
        """A `Menu` for each input whose choices depend on the subject."""
        return {}

    @classmethod
    def current(cls, subject: Any) -> dict[str, Any]:
        """The values that a form on the subject's page starts from. One that is emptied there is sent
        as empty, and the form is stale once any of them has changed."""
        return {}

    @classmethod
    def relies_on(cls, subject: Any) -> dict[str, Any]:
        """Any other facts whose change makes an open form stale, each by a name for people."""
        return {}


@dataclass(frozen=True)
class Matching:
    """Marks text that must match a pattern, with the words that say how to."""

    pattern: str
    advice: str

    def __get_pydantic_core_schema__(self, source: Any, handler: Any) -> core_schema.CoreSchema:
        return core_schema.no_info_after_validator_function(self._checked, handler(source))

    def __get_pydantic_json_schema__(self, schema: Any, handler: Any) -> dict[str, Any]:
        return {**handler(schema), "pattern": self.pattern}

    def _checked(self, text: str) -> str:
        if not re.fullmatch(self.pattern, text):
            raise ValueError(self.advice)
        return text


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("Text cannot contain a NUL character")
    return text


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _in_range(moment: datetime) -> datetime:
    if not 1900 < moment.year < 3000:
        raise ValueError("The year is out of range")
    return moment.astimezone(UTC)  # PostgreSQL refuses some offsets that Python takes.


def _decoded(content: Any) -> Any:
    if isinstance(content, str):
        try:
            content = b64decode(content, validate=True)
        except binascii.Error as error:
            raise ValueError("The content must be base64") from error
    if isinstance(content, bytes) and len(content) > settings.MAX_UPLOAD_BYTES:
        raise ValueError(f"A file can be at most {settings.MAX_UPLOAD_BYTES // 2**20} MB")
    return content


Line = Annotated[
    str,
    Text(strip_whitespace=True, min_length=1, max_length=LONGEST_LINE),
    AfterValidator(_storable),
    AfterValidator(_one_line),
]
Prose = Annotated[
    str,
    Text(strip_whitespace=True, min_length=1, max_length=LONGEST_PROSE),
    AfterValidator(_storable),
]
Password = Annotated[
    str,
    Text(min_length=1, max_length=200),
    AfterValidator(_storable),
    WithJsonSchema({"type": "string", "format": "password", "minLength": 1, "maxLength": 200}),
]
# Strict, so that `true` is not taken for 1, nor "yes" for true.
Number = Annotated[float, Field(strict=True)]
Count = Annotated[int, Field(strict=True, ge=0, le=10**9)]
Dollars = Annotated[Decimal, Field(ge=0, lt=10**9), AfterValidator(lambda sum: round(sum, 4))]
Tokens = Annotated[int, Field(strict=True, ge=0, le=10**15)]
Moment = Annotated[AwareDatetime, AfterValidator(_in_range)]
Day = Annotated[date, Field(gt=date(1800, 1, 1), lt=date(2200, 1, 1))]
Flag = Annotated[bool, Field(strict=True)]
Records = Annotated[list[Record], Field(max_length=50)]


Content = Annotated[
    bytes,
    BeforeValidator(_decoded),
    WithJsonSchema({"type": "string", "contentEncoding": "base64"}),
]


class File(Input):
    name: Line
    content: Content = Field(b"", repr=False)
    """The file's bytes, in base64."""
    text: str = Field("", repr=False)
    """Instead of content: the file as text."""

    @model_validator(mode="after")
    def _has_bytes(self) -> File:
        if bool(self.content) == bool(self.text):
            raise ValueError("Give the file's content or its text, and not an empty one")
        # Only bytes are reduced to a digest when an input is stored, as at a checkpoint.
        self.content, self.text = self.content or self.text.encode(), ""
        return self
