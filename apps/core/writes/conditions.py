"""What must hold of a record for an action to be offered on it, and to be accepted.

Where the database has the rule already, `passes` and `can_become` ask that very rule, so it is
stated once. `when` is for the rest.
"""

import json
from collections.abc import Callable
from functools import cache
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone

from apps.core.database.lookup import prepared
from apps.core.database.rules import Lifecycle, Rule
from apps.core.database.triggers import every_trigger
from apps.core.kinds import kind_of, model_of
from apps.core.models import Principal
from apps.core.refusals import Refused

# Given the actor and the record, it gives the refusal, or None if it holds.
type Condition = Callable[[Principal, Any], Refused | None]
type Columns = Callable[[Principal, Any], dict[str, Any]]


def when(
    test: Callable[[Principal, Any], object],
    otherwise: str | Callable[[Any], str],
    code: str = "WRONG_STATE",
    rule: str = "",
) -> Condition:
    """`otherwise` says what would make it legal. The rule is named after the action by default."""

    def condition(actor: Principal, subject: Any) -> Refused | None:
        if test(actor, subject):
            return None
        return Refused(code, rule, otherwise if isinstance(otherwise, str) else otherwise(subject))

    return condition


def of_kind(*kinds: str) -> Condition:
    """For an action on any record: the kinds that it makes sense for."""

    def otherwise(_: Any) -> str:
        nouns = ", ".join(str(model_of(kind)._meta.verbose_name) for kind in kinds)
        return f"Choose one of these kinds of record: {nouns}."

    return when(lambda _, subject: kind_of(subject) in kinds, otherwise, "WRONG_KIND")


def can_become(state: str) -> Condition:
    """The record's `Lifecycle` has a move from where it is to this state."""

    def condition(_: Principal, subject: Any) -> Refused | None:
        (lifecycle,) = (t for t in _triggers(kind_of(subject)) if isinstance(t, Lifecycle))
        now = getattr(subject, lifecycle.column)
        if state in lifecycle.moves.get(now, ()):
            return None
        return Refused("ILLEGAL_TRANSITION", *lifecycle.refusal_from(now, type(subject)))

    return condition


def passes(model: Any, *rules: str, adding: Columns) -> Condition:
    """These rules would accept a new row of the model with these columns, written by the actor.
    Columns that are left out are null, and none is derived."""

    def condition(actor: Principal, subject: Any) -> Refused | None:
        stamps = {"created_by_id": actor.pk, "created_at": timezone.now()}
        return _ask(model, rules, actor, None, stamps | adding(actor, subject))

    return condition


def may_change(*rules: str, to: Columns) -> Condition:
    """These rules of the record's own table would accept the actor's change of these columns."""
    return lambda actor, subject: _ask(type(subject), rules, actor, subject.pk, to(actor, subject))


def _ask(
    model: Any, names: tuple[str, ...], actor: Principal, row_id: int | None, columns: dict
) -> Refused | None:
    rules, query = _question(model, names, is_new=row_id is None)
    columns = {"updated_by_id": actor.pk, "updated_at": timezone.now(), **columns}
    given = {"actor": actor.pk, "id": row_id, "row": json.dumps(columns, cls=DjangoJSONEncoder)}
    for rule, holds in zip(rules, prepared(query, given)[0], strict=True):
        if not holds:
            return Refused(rule.code, str(rule.name), rule.message)
    return None


@cache
def _question(model: Any, names: tuple[str, ...], *, is_new: bool) -> tuple[list[Rule], str]:
    """A trigger's NEW and OLD are ordinary aliases here."""
    declared = {each.name: each for each in _triggers(kind_of(model)) if isinstance(each, Rule)}
    rules, table = [declared[name] for name in names], model._meta.db_table
    tests = (
        ", ".join(f"CASE WHEN {r.only_if} THEN ({r.require}) IS TRUE ELSE true END" for r in rules)
        .replace("%", "%%")
        .replace("mc_claimed_actor()", "%(actor)s::bigint")
        .replace("TG_OP", "'INSERT'" if is_new else "'UPDATE'")
    )
    return rules, (
        f"SELECT {tests} FROM (SELECT) one LEFT JOIN {table} AS old ON old.id = %(id)s::bigint, "
        "jsonb_populate_record(old, %(row)s::jsonb) AS new"
    )


@cache
def _triggers(kind: str) -> list[Any]:
    """Those that a higher app puts on a proxy too."""
    return [each for owner, each in every_trigger() if kind_of(owner) == kind]
