"""Every action and table, as every kind of principal, against the matrix. It grows by itself."""

import psycopg
import pytest
from django.apps import apps

from apps.core.charters import CHARTERS, SOFTWARE
from apps.core.matrix import MATRIX, group_permissions
from apps.core.refusals import Refused
from apps.core.writes.actions import ACTIONS
from apps.org.actions.staffing import set_charters
from apps.org.roster import FIRST_CHARTERS
from company.client import Problem
from tests.support.cast import invite, who


def kinds_of_agent():
    """One launch agent for each different set of rights."""
    rights = {}
    for charter in (each for each in CHARTERS.values() if not each.by_software):
        if charter.name in FIRST_CHARTERS:
            held = rights[FIRST_CHARTERS[charter.name].lower()] = set()
        held.update(codename for group, codename in group_permissions() if group == charter.group)
    return sorted({frozenset(held): name for name, held in rights.items()}.values())


AGENTS = kinds_of_agent()
PEOPLE = ["viewer", "auditor", "member", "operator", "researcher"]


@pytest.fixture
def everyone(db):
    invite("member", "board")
    invite("operator", "operator")
    set_charters(who("board"), person=invite("researcher", "viewer"), charters=["Quant Researcher"])


def groups_of(username):
    return set(who(username).groups.values_list("name", flat=True))


def right_of(action):
    label, _, verb = action.needs.rpartition(":")
    return next(right for right in MATRIX[label] if right.verb == verb)


def expected(groups, action, by_token=False):
    """Read from the matrix itself, not from the permissions that were made of it."""
    right = right_of(action)
    if groups.isdisjoint(right.by.groups):
        return "OUT_OF_SCOPE"
    return "SIGNATURE_REQUIRED" if by_token and right.signed else "INVALID_INPUT"


@pytest.mark.parametrize("username", PEOPLE + AGENTS)
def test_through_every_door(everyone, api, browse, username):
    """Input that no action takes: whoever is in scope gets as far as having it judged."""
    token, key, session = api(username), api(username, signed=True), browse(username)
    groups = groups_of(username)
    # Two people get whole pages, and the rest the form alone.
    headers = {} if username in ("viewer", "operator") else {"HX-Request": "true"}
    offered = {action["name"] for action in token.actions()}
    for name, action in ACTIONS.items():
        for caller in (token, key) if right_of(action).signed else (token,):
            with pytest.raises(Problem) as caught:
                caller.act(name, nonsense=1)
            assert caught.value.code == expected(groups, action, caller is token), name
        assert (name in offered) == (expected(groups, action, True) == "INVALID_INPUT"), name
        status = {"OUT_OF_SCOPE": 403, "INVALID_INPUT": 422}[expected(groups, action)]
        assert session.post(action.url, headers=headers).status_code == status, name


@pytest.mark.parametrize("username", SOFTWARE)
def test_as_software(db, username):
    groups = groups_of(username)
    for name, action in ACTIONS.items():
        with pytest.raises(Refused) as caught:
            action(username, nonsense=1)
        assert caught.value.code == expected(groups, action), name


def test_the_triggers_agree_on_who_may_add_to_each_table(everyone, sql):
    for username in [*PEOPLE, *AGENTS, *SOFTWARE]:
        groups = who(username).group_names
        for label, rights in MATRIX.items():
            meta = apps.get_model(label)._meta
            with pytest.raises(psycopg.Error) as caught, sql.as_(username):
                sql(f"INSERT INTO {meta.db_table} DEFAULT VALUES")
            may_add = any(
                r.operation == "INSERT" and not r.grant and groups & {*r.by.groups} for r in rights
            )
            assert (caught.value.diag.constraint_name != f"add_{meta.model_name}") == may_add


def test_no_person_or_agent_can_reach_a_fact(everyone):
    facts = ["run", "result", "verdict", "registration", "sealedquery", "dataset", "dissent"]
    for username in PEOPLE + AGENTS:
        assert who(username).rights.isdisjoint(f"add_{fact}" for fact in facts)
