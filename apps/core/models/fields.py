"""Field types of the record, and the checks that every column of a type gets."""

import math
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from django.db import models
from django.db.models import Q

from apps.core.database.rules import check


class Markdown(models.TextField):
    """Text that an author wrote, shown as sanitised Markdown."""


class Digest(models.TextField):
    """A SHA-256 in lower-case hexadecimal."""


class Money(models.DecimalField):
    """US dollars, to a hundredth of a cent, since a model's call can cost less than one."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **{"max_digits": 14, "decimal_places": 4, **options})


class Exact(models.DecimalField):
    """A signed decimal with its own size and its own way of being shown."""

    digits, places, pattern = 0, 0, ""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(
            *args, **{"max_digits": self.digits, "decimal_places": self.places, **options}
        )

    def show(self, value: Decimal) -> str:
        return format(value, self.pattern).replace("-", "−")


class Cash(Exact):
    """In a book's own currency."""

    digits, places, pattern = 20, 2, "z,.2f"


class Share(Exact):
    digits, places, pattern = 20, 8, "z.1%"


class Units(Exact):
    digits, places, pattern = 28, 8, "z,.4f"


class Price(Exact):
    digits, places = 42, 24

    def show(self, value: Decimal) -> str:
        return f"{value.normalize():,f}".replace("-", "−")


def choices(name: str, words: str) -> Any:
    """An enumeration whose values are its names, labelled in sentence case."""
    members = [(word, (word, word.replace("_", " ").capitalize())) for word in words.split()]
    return models.TextChoices(name, members)  # type: ignore[call-overload]


def column_checks(model: type[models.Model]) -> Iterator[models.CheckConstraint]:
    """Make the database keep the promises that the fields' declarations imply."""
    for field in model._meta.local_concrete_fields:
        name, column = f"{model._meta.db_table}_{field.name}", field.name
        subject = f"The {field.verbose_name}"
        if field.choices:
            values = [value for value, _ in field.flatchoices]
            allowed = Q(**{f"{column}__in": [*values, ""] if field.blank else values})
            yield check(f"{name}_choice", allowed, f"{subject} must be one of {', '.join(values)}.")
        elif isinstance(field, Digest):
            is_hex = Q(**{f"{column}__regex": "^[0-9a-f]{64}$"})
            yield check(f"{name}_digest", is_hex, f"{subject} must be a SHA-256 in hexadecimal.")
        elif isinstance(field, models.FloatField):
            # PostgreSQL sorts NaN above infinity, so this refuses it too.
            finite = Q(**{f"{column}__gt": -math.inf, f"{column}__lt": math.inf})
            yield check(f"{name}_finite", finite, f"{subject} must be a finite number.")
        elif isinstance(field, Exact):
            # As with floats, NaN sorts above every number.
            bounded = Q(**{f"{column}__lt": 10 ** (field.digits - field.places) - 1})
            yield check(f"{name}_finite", bounded, f"{subject} must be a finite number.")
        elif isinstance(field, Money):
            amount = Q(**{f"{column}__gte": 0, f"{column}__lt": 10**10})
            yield check(f"{name}_amount", amount, f"{subject} must be an amount, zero or more.")
        elif isinstance(field, models.TextField) and field.editable and not field.blank:
            yield check(f"{name}_filled", ~Q(**{column: ""}), f"{subject} cannot be empty.")
