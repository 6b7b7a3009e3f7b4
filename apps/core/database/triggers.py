"""The triggers that every table of the record gets: scope, stamp, index and ledger.

PostgreSQL fires triggers in name order, so the digits put these before a model's own rules.
"""

from collections.abc import Iterable
from functools import cache
from typing import Any

import pgtrigger

from apps.core.database.rules import DELETE, INSERT, UPDATE, literal, refuse
from apps.core.kinds import kind_of
from apps.core.matrix import MATRIX
from apps.core.models.base import STAMPS, Entity, Ledgered, ledgered_models
from apps.core.scopes import BEARER, UNSIGNED, Right

# What a payload's text depends on. A session could otherwise change how its rows are recorded.
PAYLOAD_SETTINGS = {"timezone": "'UTC'", "extra_float_digits": "1", "intervalstyle": "iso_8601"}
# Even of the widest characters, this many stay under the 1 MB that a tsvector can hold.
SEARCHED_CHARACTERS = 100_000
# The title's words, and those said at least three times and once for every 50 different ones.
STRESSED = """array_to_tsvector(ARRAY(SELECT lexeme FROM unnest(vector)
    WHERE weights[1] = 'A' OR cardinality(positions) >= greatest(3, length(vector) / 50)))"""


class OwnersTrigger(pgtrigger.Trigger):
    """Runs as the owner, to write what the application's role cannot."""


@cache
def every_trigger() -> list[tuple[Any, pgtrigger.Trigger]]:
    """The kernel's are not registered with pgtrigger, which would slow every start."""
    kernel = [(model, each) for model in ledgered_models() for each in _kernel_triggers(model)]
    return [*pgtrigger.registered(), *kernel]


def _kernel_triggers(model: type[Ledgered]) -> list[pgtrigger.Trigger]:
    triggers = [_scope(model), stamp(model, INSERT | UPDATE), _ledger(model)]
    return [*triggers, *_index(model)] if issubclass(model, Entity) else triggers


def ref_sequence(model: type[Entity]) -> str:
    return f"mc_ref_{model.prefix.lower()}"


def payload_sql(row: str, secret_columns: Iterable[str]) -> str:
    digests = "".join(
        f" || jsonb_build_object({literal(column)}, mc_digest({row}.{column}))"
        for column in secret_columns
    )
    # Qualified, or a function of that name for this table's rows would be the better match.
    return f"(pg_catalog.to_jsonb({row}){digests})"


def _scope(model: type[Ledgered]) -> pgtrigger.Trigger:
    rights = MATRIX.get(model._meta.label, [])
    noun, name = model._meta.verbose_name, model._meta.model_name

    def guard(operation: str, row: str, never: str, column: str | None = None) -> str:
        fitting = [r for r in rights if r.operation == operation and column in (None, *r.columns)]
        if not fitting:
            return refuse("IMMUTABLE", f"{name}_is_immutable", never)
        holds = [_holds(model, right, row) for right in fitting]
        timely = [f"{held} AND {_during(r, row)}" for held, r in zip(holds, fitting, strict=True)]
        first, rule = fitting[0], fitting[0].codename(str(name))
        sql = f"IF ({' OR '.join(holds)}) IS NOT TRUE THEN "
        sql += refuse("OUT_OF_SCOPE", rule, first.who_sentence(str(noun)))
        if any(right.during for right in fitting):
            sql += f" ELSIF ({' OR '.join(timely)}) IS NOT TRUE THEN "
            timed = next(right for right in fitting if right.during)
            sql += refuse("WRONG_STATE", timed.codename(str(name)), timed.when_sentence(str(noun)))
        if all(right.signed for right in fitting):
            sql += f" ELSIF current_setting('mc.credential', true) ^@ '{BEARER}' THEN "
            sql += refuse(*UNSIGNED)
        return f"{sql} END IF;"

    updates = "\n".join(
        f'IF NEW."{field.column}" IS DISTINCT FROM OLD."{field.column}" THEN '
        + guard(
            "UPDATE",
            "OLD",
            f"The {field.verbose_name} of this {noun} can never change. Write a new record.",
            field.name,
        )
        + " END IF;"
        for field in model._meta.concrete_fields
        if field.name not in STAMPS and not field.generated
    )
    return pgtrigger.Trigger(
        name="0_scope",
        when=pgtrigger.Before,
        operation=INSERT | UPDATE | DELETE,
        declare=[("actor", "bigint := mc_actor()")],
        func=f"""
            IF TG_OP = 'INSERT' THEN
                {guard("INSERT", "NEW", f"Nobody may add this {noun}.")}
            ELSIF TG_OP = 'UPDATE' THEN
                {updates}
            ELSE
                {guard("DELETE", "OLD", "Nothing is deleted from the record.")}
                PERFORM set_config('mc.remover', actor::text, true);
                RETURN OLD;
            END IF;
            RETURN NEW;
        """,
    )


def _holds(model: type[Ledgered], right: Right, row: str) -> str:
    tests = [f"mc_holds(actor, {literal(right.codename(str(model._meta.model_name)))})"]
    if right.grant:
        column = f"{right.on}_id" if right.on else model.subject_column()
        tests.append(f"mc_granted(actor, {literal(right.grant)}, {row}.{column})")
    if right.own:
        tests.append(f"{row}.{right.own} = actor")
    return " AND ".join(tests)


def _during(right: Right, row: str) -> str:
    def equals(column: str, value: Any) -> str:
        return f"{row}.{column} IS NULL" if value is None else f"{row}.{column} = {literal(value)}"

    tests = [" OR ".join(equals(c, v) for v in values) for c, values in right.during.items()]
    return " AND ".join(f"({test})" for test in tests) or "true"


def stamp(model: type[Ledgered], operation: Any) -> pgtrigger.Trigger:
    identify = ""
    if issubclass(model, Entity):
        identify = f"""
            number := nextval({literal(ref_sequence(model))});
            NEW.id := nextval('mc_record_id');
            NEW.ref := '{model.prefix}-' || lpad(number, greatest(length(number), 4), '0');
        """
    keep = " ".join(
        f"NEW.{field.column} := OLD.{field.column};"
        for field in model._meta.concrete_fields
        if field.name in STAMPS or field.generated
    )
    return OwnersTrigger(
        name="1_stamp",
        when=pgtrigger.Before,
        operation=operation,
        declare=[("number", "text")],
        func=f"""
            IF TG_OP = 'UPDATE' THEN
                {keep}
                IF NEW IS NOT DISTINCT FROM OLD THEN RETURN OLD; END IF;
            END IF;
            NEW.updated_by_id := mc_claimed_actor();
            NEW.updated_at := clock_timestamp();
            IF TG_OP = 'INSERT' THEN
                NEW.created_by_id := NEW.updated_by_id;
                NEW.created_at := NEW.updated_at;
                {identify}
            END IF;
            RETURN NEW;
        """,
    )


def index_statements(model: type[Entity]) -> tuple[str, str, str]:
    """For the rows in `written`: add their index entries, change those, and keep their words."""
    title, audience = (
        f"mc_unmarked(left({model.title_sql}, 300))",
        f"({model.audience_sql or 'NULL'})::bigint",
    )
    # PostgreSQL takes a name such as forum-tip.md for one word, so its parts are added.
    parts = f"regexp_replace({title}, '(?:^|\\s)[^\\s./]*[./]*(?=\\s|$)|[./]', ' ', 'g')"
    vector = f"""setweight(to_tsvector('english', {title} || ' ' || {parts}), 'A')
        || setweight(to_tsvector('english', left({model.text_sql()}, {SEARCHED_CHARACTERS})), 'B')"""
    words = f"""
        INSERT INTO core_searchtext (record_id, kind, vector, stressed)
        SELECT id, {literal(kind_of(model))}, vector, {STRESSED}
        FROM (SELECT id, CASE WHEN {model.found_sql} THEN {vector} ELSE '' END AS vector
            FROM written OFFSET 0) words
        ON CONFLICT (record_id) DO UPDATE SET vector = excluded.vector, stressed = excluded.stressed
        WHERE core_searchtext.vector <> excluded.vector;
    """
    add = f"""
        INSERT INTO core_record (id, ref, kind, title, audience_id, created_by_id, created_at)
        SELECT id, ref, {literal(kind_of(model))}, {title},
            {audience}, created_by_id, created_at
        FROM written;
    """
    change = f"""
        UPDATE core_record r SET title = w.title, audience_id = w.audience
        FROM (SELECT id, {title} AS title, {audience} AS audience FROM written) w
        WHERE r.id = w.id AND (r.title, r.audience_id) IS DISTINCT FROM (w.title, w.audience);
    """
    return add, change, "" if model.found_sql == "false" else words


def _index(model: type[Entity]) -> list[pgtrigger.Trigger]:
    # After the statement: a row that ON CONFLICT skipped must leave no entry behind.
    add, change, words = index_statements(model)
    return [
        OwnersTrigger(
            name=f"index_{str(operation).lower()}",
            level=pgtrigger.Statement,
            when=pgtrigger.After,
            operation=operation,
            referencing=pgtrigger.Referencing(new="written"),
            func=f"{statement} {words} RETURN NULL;",
        )
        for operation, statement in ((INSERT, add), (UPDATE, change))
    ]


def _ledger(model: type[Ledgered]) -> pgtrigger.Trigger:
    # Deferred, so the chain's lock is held only while committing. By then the transaction's
    # actor may have changed, so the actor comes from the row.
    subject, label = model.subject_column(), kind_of(model)
    return OwnersTrigger(
        name="ledger",
        when=pgtrigger.After,
        timing=pgtrigger.Deferred,
        operation=INSERT | UPDATE | DELETE,
        func=f"""
            IF TG_OP = 'DELETE' THEN
                PERFORM mc_append(
                    (SELECT id FROM core_principal WHERE id = current_setting('mc.remover')::bigint),
                    OLD.{subject},
                    '{label}.delete', {payload_sql("OLD", model.secret_columns)}::text);
            ELSIF TG_OP = 'INSERT' OR NEW IS DISTINCT FROM OLD THEN
                PERFORM mc_append(NEW.updated_by_id, NEW.{subject},
                    '{label}.' || lower(TG_OP), {payload_sql("NEW", model.secret_columns)}::text);
            END IF;
            RETURN NULL;
        """,
    )
