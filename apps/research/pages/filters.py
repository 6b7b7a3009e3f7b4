from datetime import UTC, datetime

import django_filters
from django import forms
from django_filters.fields import IsoDateTimeField


class MomentField(IsoDateTimeField):
    """In UTC, since PostgreSQL takes fewer offsets than Python reads."""

    def clean(self, value: str) -> datetime | None:
        try:
            return (moment := super().clean(value)) and moment.astimezone(UTC)
        except OverflowError:
            raise forms.ValidationError("The year is out of range.") from None


class MomentFilter(django_filters.IsoDateTimeFilter):
    field_class = MomentField
