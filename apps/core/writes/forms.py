"""Turn an action's input into a Django form. The form shapes the values; the input judges them."""

import re
from collections.abc import Callable
from datetime import date
from decimal import Decimal
from enum import Enum
from types import GenericAlias, NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from django import forms
from django.db.models import Q
from django.utils.text import capfirst
from pydantic import AwareDatetime, TypeAdapter
from pydantic.fields import FieldInfo
from pydantic_core import core_schema

from apps.core.kinds import kind_of
from apps.core.models import Principal, Record
from apps.core.models.records import Referable, refs_in
from apps.core.refusals import Refused
from apps.core.writes.inputs import LONGEST_LINE, File, Input


class Menu:
    """Marks a record input whose menu should offer only some of the visible records."""

    def __init__(self, *conditions: Q, **lookups: Any) -> None:
        self.condition = Q(*conditions, **lookups)


class Options:
    """Marks a text input as one of some named values, which other apps may still be adding to."""

    def __init__(self, labels: Callable[[], dict[str, str]]) -> None:
        self.labels = labels

    def __get_pydantic_core_schema__(self, *_: Any) -> core_schema.CoreSchema:
        return core_schema.literal_schema(list(self.labels()))


class Percent:
    """Marks a share that pages show as a percentage. A form takes 25 where the API takes 0.25."""


class Answers:
    """Words for the two answers to a required flag, which a form asks as a choice."""

    def __init__(self, yes: str = "Yes", no: str = "No") -> None:
        self.choices = [("yes", yes), ("no", no)]


class Amount(forms.DecimalField):
    def prepare_value(self, value: Any) -> Any:
        return f"{value.normalize():f}" if isinstance(value, Decimal) else value


class Percentage(forms.DecimalField):
    widget = forms.TextInput(attrs={"inputmode": "decimal"})

    def prepare_value(self, value: Any) -> Any:
        return value if isinstance(value, str | None) else f"{_hundredfold(value):f}"

    def clean(self, value: Any) -> Any:
        typed = super().clean((value or "").strip().removesuffix("%").strip())
        return None if typed is None else float(typed / 100)


def _hundredfold(share: Any) -> Decimal:
    return (Decimal(str(share)) * 100).normalize()


def _percentage(schema: Any, label: str, **options: Any) -> forms.Field:
    """It checks the bounds itself, so that its message is in the unit that was typed."""
    bounds = {"min_value": "minimum exclusiveMinimum", "max_value": "maximum exclusiveMaximum"}
    for bound, keys in bounds.items():
        for key in schema.keys() & keys.split():
            options[bound] = Decimal(f"{_hundredfold(schema[key]):f}")
    return Percentage(label=f"{label}, %", **options)


class Picker(forms.TextInput):
    """Suggests records as their name is typed."""

    template_name = "core/widgets/picker.html"


class Pickers(Picker):
    allow_multiple_selected = True

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        typed = filter(str.strip, data.getlist(name))
        return [each for value in typed for each in refs_in(value) or [value]]

    def format_value(self, value: Any) -> Any:
        return [*(value or []), ""]


class Watched(forms.TextInput):
    template_name = "core/widgets/watched.html"


class Lines(forms.CharField):
    widget = forms.Textarea(attrs={"rows": 2})

    def prepare_value(self, value: Any) -> Any:
        return "\n".join(value) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[str]:
        return [line for line in super().clean(value).splitlines() if line.strip()]


class Numbers(forms.CharField):
    def prepare_value(self, value: Any) -> Any:
        return ", ".join(map(str, value)) if isinstance(value, list) else value

    def clean(self, value: Any) -> list[float]:
        if unclear := re.search(r"[\d.]*\d,\d{3}\b", text := super().clean(value)):
            raise forms.ValidationError(
                f"“{unclear[0]}” could be one number or two. Write a number without commas, "
                "and put a space after a comma between numbers."
            )
        return [forms.FloatField().clean(each) for each in text.replace(",", " ").split()]


class Upload(forms.FileField):
    def clean(self, data: Any, initial: Any = None) -> dict[str, Any] | None:
        file = super().clean(data, initial)
        return {"name": file.name, "content": file.read()} if file else None


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class Uploads(Upload):
    widget = FilesInput

    def clean(self, data: Any, initial: Any = None) -> Any:
        return [Upload.clean(self, each) for each in data] if data else super().clean(None)


def _text(schema: Any, /, **options: Any) -> forms.Field:
    if schema.get("format") == "password":
        return forms.CharField(widget=forms.PasswordInput, strip=False, **options)
    if schema.get("maxLength", 0) > LONGEST_LINE:
        return forms.CharField(widget=forms.Textarea(attrs={"rows": 3}), **options)
    return forms.CharField(**options)


FIELDS: dict[Any, Callable[..., forms.Field]] = {
    str: _text,
    int: lambda _, **options: forms.IntegerField(**options),
    float: lambda _, **options: forms.FloatField(**options),
    bool: lambda _, **options: forms.BooleanField(**{**options, "required": False}),
    Decimal: lambda _, **options: Amount(**options),
    AwareDatetime: lambda _, label, **options: forms.DateTimeField(
        widget=forms.DateTimeInput({"type": "datetime-local"}), label=f"{label}, UTC", **options
    ),
    list[str]: lambda _, **options: Lines(**options),
    # Typed as text, which the input's own validator reads.
    dict: lambda _, **options: forms.CharField(**options),
    list[float]: lambda _, **options: Numbers(**options),
    File: lambda _, **options: Upload(**options),
    list[File]: lambda _, **options: Uploads(**options),
    date: lambda _, **options: forms.DateField(widget=forms.DateInput({"type": "date"}), **options),
}


class PlainForm(forms.Form):
    template_name = "core/form_fields.html"


class ActionForm(PlainForm):
    def __init__(
        self, shape: type[Input], actor: Principal, *args: Any, subject: Any = None, **options: Any
    ) -> None:
        super().__init__(*args, **options)
        menus = shape.menus(subject) if subject else {}
        self.fields = {
            name: _field(
                name, info, actor, menus.get(name), name in shape.required_in_forms.split()
            )
            for name, info in shape.model_fields.items()
        }
        for name, url in shape.while_typing.items():
            self.fields[name].widget = Watched({"url": url})
        for name, value in shape.form_defaults.items():
            self.fields[name].initial = value
        self.previewed_at = shape.previewed_at
        self.folded = shape.folded.split()
        for name, field in self.fields.items():
            field.is_folded = name in self.folded  # type: ignore[attr-defined]
        # Without a subject the form starts blank, so nothing in it has been emptied.
        self.cleared = {
            name: shape.model_fields[name].get_default(call_default_factory=True)
            for name in (shape.current(subject) if subject else ())
            if not shape.model_fields[name].is_required()
        }

    @property
    def unfolded(self) -> bool:
        """Nothing is sent unseen, and a refusal by a rule names no field. So any value shows."""
        return any(
            name in self.errors or str(self[name].value() or "") != str(field.initial or "")
            for name, field in self.fields.items()
            if name in self.folded
        )

    def values(self) -> dict[str, Any]:
        """What was filled in. A blank leaves the input's default in place."""
        filled = {
            name: value for name, value in self.cleaned_data.items() if value not in ("", None)
        }
        return {**self.cleared, **filled}

    def show(self, refusal: Refused) -> None:
        for path, problem in refusal.fields.items():
            name = path.partition(".")[0]
            self.add_error(name if name in self.fields else None, problem)
        if not refusal.fields:
            self.add_error(None, refusal.message)


def _field(
    name: str, info: FieldInfo, actor: Principal, menu: Menu | None, is_required: bool
) -> forms.Field:
    is_required = is_required or info.is_required()
    default = None if is_required else info.get_default(call_default_factory=True)
    options: dict[str, Any] = {
        "label": info.title or capfirst(name.replace("_", " ")),
        "help_text": " ".join((info.description or "").split()),
        "required": is_required,
        "initial": None if default in ([], {}) else default,
    }
    kind, notes = _unwrap(info.annotation)
    many = get_origin(kind) is list
    item = _unwrap(get_args(kind)[0])[0] if many else kind
    marks = {type(note): note for note in [*info.metadata, *notes]}
    if Options in marks:
        return _choice(list(marks[Options].labels().items()), many, options)
    if get_origin(item) is Literal:
        return _choice(
            [(v, capfirst(v.replace("_", " ").lower())) for v in get_args(item)], many, options
        )
    if isinstance(item, type) and issubclass(item, Enum):
        return _choice(item.choices, many, options)  # type: ignore[attr-defined]
    if isinstance(item, type) and issubclass(item, Referable):
        return _record(item, menu or marks.get(Menu, Menu()), many, actor, options)
    if kind is bool and default is None:
        # An unticked box would say No for someone who never meant to.
        radios = forms.RadioSelect({"class": "choices"})
        answers = marks.get(Answers, Answers()).choices
        return forms.TypedChoiceField(
            choices=answers, coerce="yes".__eq__, widget=radios, **options
        )
    has_schema = kind is str or Percent in marks
    schema = TypeAdapter(info.rebuild_annotation()).json_schema() if has_schema else {}
    schema = schema.get("anyOf", [schema])[0]
    if Percent in marks:
        return _percentage(schema, **options)
    return FIELDS[GenericAlias(list, item) if many else get_origin(kind) or kind](schema, **options)


def _unwrap(annotation: Any) -> tuple[Any, list[Any]]:
    """The plain type under `Annotated` and `| None`, and the notes that were on it."""
    if get_origin(annotation) in (Union, UnionType):
        return _unwrap(next(each for each in get_args(annotation) if each is not NoneType))
    if get_origin(annotation) is Annotated:
        kind, *notes = get_args(annotation)
        kind, inner = _unwrap(kind)
        return kind, [*inner, *notes]
    return annotation, []


def _choice(choices: list[tuple[str, str]], many: bool, options: dict[str, Any]) -> forms.Field:
    if many:
        boxes = forms.CheckboxSelectMultiple({"class": "choices"})
        return forms.MultipleChoiceField(choices=choices, widget=boxes, **options)
    if len(choices) <= 3 and (options["required"] or options["initial"]):
        radios = forms.RadioSelect({"class": "choices"})
        return forms.ChoiceField(choices=choices, widget=radios, **options)
    return forms.ChoiceField(choices=[("", "Choose…"), *choices], **options)


def _record(
    model: Any, menu: Menu, many: bool, actor: Principal, options: dict[str, Any]
) -> forms.Field:
    if model.known_as:
        rows = model.visible_to(actor).filter(menu.condition).distinct().order_by("id")
        return _choice([(row.ref, str(row)) for row in rows], many, options)
    kind = "" if model is Record else kind_of(model)
    return forms.Field(
        widget=(Pickers if many else Picker)({"kind": kind, "many": many}), **options
    )
