import re

from django.test import Client

from apps.core.actions.people import invite_person, remove_person, restore_person, set_roles
from apps.org.actions.staffing import set_charters
from tests.support.cast import draft, invite, refused, who
from tests.support.sql import racing


def test_an_invitation_shows_its_link_once(browse):
    page = browse("board").post(
        "/do/invite_person/", {"name": "Second", "username": "second", "roles": ["auditor"]}
    )
    assert page["Cache-Control"] == "no-store"
    assert Client().post(re.search(r"/link/[\w-]+/", page.text)[0]).status_code == 302
    assert who("second").group_names == {"role:auditor"}


def test_only_an_operator_invites(db):
    invitation = {"name": "Friend", "username": "friend", "roles": ["board"]}
    with refused("OUT_OF_SCOPE", "operator"):
        invite_person(who("auditor"), **invitation)
    assert invite_person(who("board"), **invitation).is_active


def test_a_removed_person_is_out_at_once_and_can_be_restored(browse, sql):
    session = browse("auditor")
    remove_person(who("board"), person="auditor")
    assert session.get("/").status_code == 302
    with sql.refused("auditor", "writer_is_active"):
        sql.update(who("auditor"), password="md5$x$y")
    restore_person(who("board"), person="auditor")
    assert browse("auditor").get("/").status_code == 200


def test_an_operator_cannot_switch_off_an_agent_or_software(db):
    for name in ("quant", "custodian"):
        with refused("OUT_OF_SCOPE", "manages people"):
            remove_person(who("board"), person=name)


def test_the_last_operator_and_board_member_stay(db, sql):
    with refused("OWN_RECORD", "another operator"):
        remove_person(who("board"), person="board")
    with sql.refused("board", "someone_stays_in_charge"):
        sql.update(who("board"), is_active=False)
    with refused("LAST_IN_CHARGE"):
        set_roles(who("board"), person="board", roles=["operator"])
    invite("second", "board", "operator")
    set_roles(who("board"), person="board", roles=["viewer"])
    assert who("board").group_names == {"role:viewer"}


def test_two_operators_cannot_remove_each_other(connect):
    board, second = who("board"), invite("second", "board", "operator")
    first, other = connect(), connect()

    def remove_board():
        with other.as_("second"):
            other.update(board, is_active=False)

    with racing(first, "board", remove_board) as outcome:
        first.update(second, is_active=False)
        first("SET CONSTRAINTS ALL IMMEDIATE")
    assert outcome[0].diag.constraint_name == "someone_stays_in_charge"


def test_a_person_with_a_charter_works_under_an_agents_rules(db):
    with refused("OUT_OF_SCOPE"):
        draft(by="viewer")
    set_charters(who("board"), person="viewer", charters=["Quant Researcher"])
    assert draft(by="viewer").created_by == who("viewer")
    with refused("WRONG_KIND"):
        set_charters(who("board"), person="viewer", charters=["Registrar"])
