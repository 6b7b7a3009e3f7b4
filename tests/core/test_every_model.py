"""No model or action escapes the kernel."""

from pathlib import Path

import pytest
from django.apps import apps
from django.urls import reverse

from apps.core.matrix import KEPT_BY_DATABASE, MATRIX, OPERATIONAL
from apps.core.models import Entity, Ledgered, Principal
from apps.core.models.base import entities
from apps.core.reads.listings import LISTINGS
from apps.core.writes.actions import ACTIONS
from apps.core.writes.forms import ActionForm
from tests.support import invariants

RECORD = [
    model
    for model in apps.get_models(include_auto_created=True)
    if not model._meta.proxy and not model._meta.label.startswith(OPERATIONAL + KEPT_BY_DATABASE)
]


@pytest.mark.parametrize("model", RECORD, ids=lambda model: model._meta.label)
def test_has_a_matrix_row_and_a_page(model):
    reverse("overview")
    assert issubclass(model, Ledgered)
    assert model._meta.label in MATRIX
    if issubclass(model, Entity):
        assert model in LISTINGS
    else:
        assert any(model in listing.parts for listing in LISTINGS.values())
    for right in MATRIX[model._meta.label]:
        assert set(right.columns) <= {field.name for field in model._meta.fields}


def test_has_its_ledger_trigger(sql):
    ledgered = sql("""SELECT tgrelid::regclass::text FROM pg_trigger
        WHERE tgname ^@ 'pgtrigger_ledger' AND tgdeferrable AND tgenabled = 'O'""")
    assert {table for (table,) in ledgered} == {model._meta.db_table for model in RECORD}


def test_prefixes_and_model_names_are_unique():
    assert len({model.prefix for model in entities()}) == len(entities())
    assert len({model._meta.model_name for model in RECORD}) == len(RECORD)


def test_every_action_within_anyones_reach_has_a_form(db):
    workers = list(Principal.objects.exclude(kind="SOFTWARE"))
    for action in ACTIONS.values():
        assert action.description
        if actor := next((each for each in workers if action.within_reach_of(each)), None):
            assert ActionForm(action.input, actor).fields.keys() == action.input.model_fields.keys()


def test_every_rule_is_listed_with_a_test_that_exists():
    """`./run test -n2 --write-invariants` lists a new one."""
    listed, tests = invariants.documented(), Path(__file__).parents[1]
    assert listed.keys() == {(each.table, each.name) for each in invariants.declared()}
    for rule, test in listed.items():
        file, _, name = test.partition("[")[0].partition("::")
        assert name and f"def {name}(" in (tests / file).read_text(), rule
