"""The permanent name of each kind of row, as events, the record index and addresses have it.

It comes from the table's name, so a model that is renamed keeps it by keeping its `db_table`.
"""

from functools import cache
from typing import Any

from django.apps import apps


def kind_of(model: Any) -> str:
    """Such as `research.hypothesis`, for a model or one of its rows."""
    return model._meta.db_table.replace("_", ".", 1)


def slug_of(model: Any) -> str:
    """Such as `hypothesis`."""
    return kind_of(model).partition(".")[2]


@cache
def model_of(kind: str) -> Any:
    return {kind_of(each): each for each in apps.get_models() if not each._meta.proxy}[kind]
