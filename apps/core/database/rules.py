"""How a model states its rules. Each becomes a trigger or constraint with a refusal to match."""

from collections.abc import Iterable
from typing import Any

import pgtrigger
from django.db import models

INSERT, UPDATE, DELETE = pgtrigger.Insert, pgtrigger.Update, pgtrigger.Delete


def literal(value: object) -> str:
    return "'{}'".format(str(value).replace("'", "''"))


def refuse(code: str, rule: str, message: str) -> str:
    return f"PERFORM mc_refuse({literal(code)}, {literal(rule)}, {literal(message)});"


# For a rule at commit about a whole table. Every commit takes this lock anyway, for its events.
LOCK_LEDGER = "PERFORM pg_advisory_xact_lock(hashtext('mission control: ledger'));"


def lock_row(table: str, row_id: str, mode: str = "NO KEY UPDATE") -> str:
    """Both sides of a race take this lock. FOR UPDATE would deadlock with foreign-key checks."""
    return f"PERFORM FROM {table} WHERE id = {row_id} FOR {mode};"


class Rule(pgtrigger.Trigger):
    """Refuses the write unless `require` is true. NULL refuses as well.

    `first` is SQL to run beforehand, such as a lock. A rule `at_commit` sees the whole transaction.
    """

    def __init__(
        self,
        name: str,
        *,
        require: str,
        code: str,
        message: str,
        on: Any = INSERT,
        only_if: str = "true",
        first: str = "",
        at_commit: bool = False,
    ) -> None:
        self.require, self.only_if, self.code, self.message = require, only_if, code, message
        super().__init__(
            name=name,
            operation=on,
            when=pgtrigger.After if at_commit else pgtrigger.Before,
            timing=pgtrigger.Deferred if at_commit else None,
            func=f"""
                IF {only_if} THEN
                    {first}
                    IF ({require}) IS NOT TRUE THEN {refuse(code, name, message)} END IF;
                END IF;
                RETURN coalesce(NEW, OLD);
            """,
        )


class Derive(pgtrigger.Trigger):
    """Sets columns from the row, whatever the caller sent. Runs before the model's rules."""

    def __init__(self, name: str, *, on: Any = INSERT, first: str = "", **columns: str) -> None:
        sets = " ".join(f"NEW.{column} := {value};" for column, value in columns.items())
        super().__init__(
            name=f"2_{name}",
            operation=on,
            when=pgtrigger.Before,
            func=f"{first} {sets} RETURN NEW;",
        )


class Lifecycle(pgtrigger.Trigger):
    """Allows only the first states on insert, and only the listed moves on update."""

    def __init__(self, column: str, first: str, moves: dict[str, str]) -> None:
        self.column, self.first = column, first
        self.moves = {state: targets.split() for state, targets in moves.items()}
        name = f"3_{column}_lifecycle"
        super().__init__(name=name, operation=INSERT | UPDATE, when=pgtrigger.Before)

    def refusal_from(self, state: str | None, model: Any) -> tuple[str, str]:
        """The rule's name, and the sentence for a move that this state does not allow."""
        noun, rule = model._meta.verbose_name, f"{model._meta.model_name}_lifecycle"
        if state not in self.moves:
            return rule, f"This {noun} has reached its last state."
        targets = " or ".join(self.moves[state])
        return rule, f"From {state or 'open'}, this {noun} can go only to {targets}."

    def get_func(self, model: Any) -> str:
        noun, (rule, has_ended) = model._meta.verbose_name, self.refusal_from(None, model)
        starts = f"Every {noun} starts as {self.first.replace(' ', ' or ') or 'open'}."
        old, new = f"OLD.{self.column}", f"NEW.{self.column}"
        branches = " ".join(
            f"ELSIF {old} = {literal(state)} THEN IF {new} NOT IN ({_listed(targets)}) THEN "
            + refuse("ILLEGAL_TRANSITION", *self.refusal_from(state, model))
            + " END IF;"
            for state, targets in self.moves.items()
        )
        return f"""
            IF TG_OP = 'INSERT' THEN
                IF {new} IS NULL OR {new} NOT IN ({_listed(self.first.split(" "))}) THEN
                    {refuse("ILLEGAL_FIRST_STATE", rule, starts)}
                END IF;
            ELSIF {old} = {new} THEN NULL;
            {branches}
            ELSE {refuse("ILLEGAL_TRANSITION", rule, has_ended)}
            END IF;
            RETURN NEW;
        """


def stamp_on_entering(column: str, states: str, stamp: str) -> str:
    """SQL for `Derive`: the time at which `column` last became one of these states."""
    entered = f"NEW.{column} IN ({_listed(states.split())}) AND NEW.{column} IS DISTINCT FROM OLD.{column}"
    return f"CASE WHEN {entered} THEN NEW.updated_at ELSE OLD.{stamp} END"


def points_at(column: str, *kinds: str) -> Rule:
    """Limits a foreign key to the record index to some kinds of record."""
    return Rule(
        f"{column}_has_allowed_kind",
        on=INSERT | UPDATE,
        only_if=f"NEW.{column}_id IS NOT NULL",
        require=f"(SELECT kind FROM core_record WHERE id = NEW.{column}_id) IN ({_listed(kinds)})",
        code="WRONG_KIND",
        message=f"The {column} must be one of: {', '.join(kinds)}.",
    )


def written_with(parent: str, table: str, unless: str = "false") -> Rule:
    """A row that is part of its parent's statement cannot be slipped in afterwards."""
    return Rule(
        f"written_with_its_{parent}",
        only_if=f"NOT ({unless})",
        require=f"SELECT mc_is_new(id, created_by_id) FROM {table} WHERE id = NEW.{parent}_id",
        code="ALREADY_WRITTEN",
        message=f"This can be written only together with its {parent}, by the same principal.",
    )


def check(name: str, condition: models.Q, message: str) -> models.CheckConstraint:
    return models.CheckConstraint(
        name=name,
        condition=condition,
        violation_error_code="INVALID_VALUE",
        violation_error_message=message,
    )


def unique(name: str, fields: str, message: str, **options: Any) -> models.UniqueConstraint:
    return models.UniqueConstraint(
        name=name,
        fields=fields.split(),
        violation_error_code="ALREADY_EXISTS",
        violation_error_message=message,
        **options,
    )


def _listed(values: Iterable[str]) -> str:
    return ", ".join(map(literal, values))
