"""What someone who holds the application's database login cannot do."""

import psycopg
import pytest
from django.apps import apps

from apps.core.matrix import MATRIX
from apps.core.models import Event, Membership, Record
from apps.org.models import Role
from tests.support.cast import draft, fresh, registered, who
from tests.support.credentials import problem


def test_cannot_write_without_a_principal(sql):
    with pytest.raises(psycopg.IntegrityError, match="needs a principal"):
        sql.copy(draft())


def test_cannot_change_or_delete_or_forge_an_event(sql):
    sql.denied("UPDATE core_event SET payload = '{}'")
    sql.denied("DELETE FROM core_event")
    sql.denied("INSERT INTO core_event SELECT * FROM core_event LIMIT 1")
    sql.denied("SELECT mc_append(1, 1, 'core.principal.update', '{}')")


def test_cannot_write_the_record_index_or_the_matrix(sql):
    sql.denied("INSERT INTO core_record SELECT * FROM core_record LIMIT 1")
    sql.denied("UPDATE core_record SET audience_id = NULL")
    sql.denied("INSERT INTO auth_group_permissions (group_id, permission_id) VALUES (1, 1)")
    sql.denied("UPDATE auth_group SET name = 'role:board'")
    sql.denied("SELECT setval('mc_ref_hyp', 1)")


def test_cannot_truncate_anything(sql):
    tables = sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").fetchall()
    assert len(tables) > len(MATRIX)
    for (table,) in tables:
        sql.denied(f"TRUNCATE {table} CASCADE")


def test_cannot_delete_from_the_record(sql):
    for label in MATRIX.keys() - {"core.Membership", "core.Grant"}:
        sql.denied(f"DELETE FROM {apps.get_model(label)._meta.db_table}")


@pytest.mark.parametrize(
    "statement",
    [
        "CREATE TEMP TABLE research_run (id bigint)",
        "CREATE TABLE pg_temp.core_membership (id bigint)",
        "CREATE TEMP VIEW core_principal AS SELECT 1",
        "CREATE TABLE public.shadow (id bigint)",
        "CREATE SCHEMA mission_control_app",
        "CREATE FUNCTION pg_temp.mc_holds(bigint, text) RETURNS boolean RETURN true",
    ],
)
def test_cannot_shadow_a_table_or_function(sql, statement):
    sql.denied(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "ALTER TABLE research_registration DISABLE TRIGGER USER",
        "SET session_replication_role = replica",
        "SET ROLE mission_control_owner",
        "DROP FUNCTION mc_refuse CASCADE",
        "ALTER FUNCTION _pgtrigger_should_ignore RENAME TO other",
    ],
)
def test_cannot_switch_a_trigger_off(sql, statement):
    sql.denied(statement)


def test_pgtriggers_own_switch_does_nothing(sql):
    registration = registered()
    names = sql.one("SELECT array_agg(tgname)::text FROM pg_trigger WHERE NOT tgisinternal")
    sql("SELECT set_config('pgtrigger.ignore', %s, false)", names)
    with sql.refused("registrar", "registration_is_immutable"):
        sql.update(registration, seed_root=1)


def test_cannot_grant_itself_a_charter_unrecorded(sql):
    charter = Role.objects.get(name="Risk Manager").group_id
    with sql.refused("quant", "add_membership"):
        sql.insert("core_membership", principal_id=who("quant"), group_id=charter)
    with sql.refused("board", "operators_manage_people_only"):
        sql.insert("core_membership", principal_id=who("quant"), group_id=charter)

    with sql.as_("board"):
        held = sql.insert("core_membership", principal_id=who("board"), group_id=charter)
    with sql.as_("board"):
        sql("DELETE FROM core_membership WHERE id = %s", held)
    last = Event.objects.order_by("-seq").values_list("kind", "actor", "subject", "action")[:2]
    me = who("board").pk
    assert list(last) == [
        ("core.membership.delete", me, me, "sql"),
        ("core.membership.insert", me, me, "sql"),
    ]


@pytest.mark.parametrize(
    ("member", "group"),
    [("quant", "software:Engine"), ("board", "software:Custodian"), ("quant", "role:board")],
)
def test_not_even_the_runtime_can_mix_kinds_of_principal(sql, member, group):
    group_id = sql.one("SELECT id FROM auth_group WHERE name = %s", group)
    with sql.refused("runtime", "group_suits_principal"):
        sql.insert("core_membership", principal_id=who(member), group_id=group_id)


def test_cannot_move_a_membership_or_grant_itself_a_record(sql):
    hypothesis = draft()
    with sql.refused("board", "membership_is_immutable"):
        sql.update(Membership.objects.filter(principal=who("quant"))[0], principal_id=who("board"))
    with sql.refused("strat", "add_grant"):
        sql.copy(hypothesis.record.grants.get(), user_id=who("strat"))


def test_the_database_stamps_author_time_id_and_ref(sql):
    first = draft()
    with sql.as_("strat"):
        copied = sql.copy(first, ref="HYP-9999", created_by_id=who("ceo"), created_at="1999-01-01")
    second = type(first).objects.get(pk=copied)
    assert (second.ref, second.created_by) == ("HYP-0002", who("strat"))
    assert second.created_at > first.created_at

    with sql.as_("quant"):
        sql.update(first, created_by_id=who("ceo"), ref="HYP-0007", claim="Reworded")
    assert (fresh(first).ref, fresh(first).created_by) == ("HYP-0001", who("quant"))
    assert Record.objects.get(pk=first.pk).title == "Reworded"


def test_refs_grow_past_four_digits(sql, owner):
    owner("SELECT setval('mc_ref_hyp', 9998)")
    assert [draft().ref, draft().ref] == ["HYP-9999", "HYP-10000"]


def test_a_skipped_insert_leaves_no_index_row(sql):
    before = Record.objects.count()
    with sql.as_("runtime"):
        sql(
            "INSERT INTO org_department (name, purpose) VALUES ('Executive', 'x') ON CONFLICT DO NOTHING"
        )
    assert Record.objects.count() == before


def test_numbers_are_finite_and_choices_are_closed(sql):
    hypothesis = draft()
    with sql.refused("quant", "research_hypothesis_minimum_effect_finite"):
        sql.copy(hypothesis, minimum_effect=float("nan"))
    with sql.refused("quant", "research_hypothesis_derivation_choice"):
        sql.copy(hypothesis, derivation="LUCK", parent_id=hypothesis)
    with sql.refused("quant", "research_hypothesis_claim_filled"):
        sql.copy(hypothesis, claim="")


def test_only_software_stores_a_report(sql):
    artifact = registered().dataset.all_bars
    with sql.refused("quant", "only_software_stores_facts"):
        sql.copy(artifact, kind="REPORT")


def test_a_second_row_with_a_sealed_files_hash_does_not_open_it(sql, api):
    with sql.as_("quant"):
        forged = sql.copy(registered().dataset.all_bars, kind="UPLOAD", sealed=False)
    with problem(403, "FILE_DAMAGED"):
        api("quant").download(Record.objects.get(pk=forged).ref)


def test_a_removal_cannot_be_blamed_on_nobody(sql):
    with pytest.raises(psycopg.errors.NotNullViolation), sql.as_("board"):
        sql("DELETE FROM core_membership WHERE principal_id = %s", who("viewer"))
        sql("SET LOCAL mc.remover = 999999")
