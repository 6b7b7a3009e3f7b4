"""Page a list by its last row, so that new rows neither repeat nor hide one."""

from django.db.models import Q, QuerySet

from apps.core.models.records import normal_ref
from apps.core.refusals import Invalid


def after(rows: QuerySet, cursor: str) -> QuerySet:
    """The rows that follow the one whose ref is `cursor`, in their present order."""
    if not cursor:
        return rows
    keys = [str(key) for key in rows.query.order_by]
    columns = [key.lstrip("-") for key in keys]
    last = rows.model._base_manager.filter(ref=normal_ref(cursor)).values_list(*columns).first()
    if last is None:
        raise Invalid({"cursor": "Pass the next_cursor of the page before."})
    later, tied = Q(pk__in=[]), Q()
    for key, column, value in zip(keys, columns, last, strict=True):
        later |= tied & _beyond(column, value, descending=key.startswith("-"))
        tied &= Q(**{column: value})
    return rows.filter(later)


def _beyond(column: str, value: object, *, descending: bool) -> Q:
    # PostgreSQL sorts NULL above every value.
    is_null = Q(**{f"{column}__isnull": True})
    if descending:
        return ~is_null if value is None else Q(**{f"{column}__lt": value})
    return Q(pk__in=[]) if value is None else Q(**{f"{column}__gt": value}) | is_null
