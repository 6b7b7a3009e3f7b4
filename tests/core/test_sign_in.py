from datetime import timedelta
from urllib.parse import urlsplit

import pytest
from django.test import Client
from django.utils import timezone

from apps.core.actions.people import remove_person, restore_person
from apps.core.actions.sign_in import link_from_command, set_password
from apps.core.models import Company, Event, SignInLink
from apps.core.pages.sign_in import founding_link
from tests.support.cast import PASSWORD, refused, who
from tests.support.credentials import problem


def link(username):
    return urlsplit(link_from_command(username)).path


def signed_in(client):
    return client.get("/").status_code == 200


def attempt(client, username="board", password=PASSWORD):
    return client.post("/sign-in/", {"username": username, "password": password})


@pytest.mark.parametrize(
    "path",
    ["/", "/r/USR-0001/", "/list/principal/?format=csv", "/r/ART-0002/download/", "/ledger/1/"],
)
def test_nobody_is_signed_in_by_default(db, client, path):
    assert client.get(path).url.startswith("/sign-in/")


def test_a_password_signs_in_whatever_the_names_case(db, client):
    assert attempt(client, "Board").status_code == 302
    assert signed_in(client)


@pytest.mark.parametrize("username", ["viewer", "quant", "runtime"])
def test_there_is_no_default_password(db, client, username):
    for password in ("", username, "!"):
        attempt(client, username, password)
    assert not signed_in(client)


def test_repeated_failures_lock_the_name_until_a_link_is_used(db, client):
    for name in ("board", "Board", "BOARD", " board", "bOard"):
        attempt(client, name, "a wrong guess")
    assert attempt(client).status_code == 429
    assert not signed_in(client)
    Client().post(link("board"))
    assert attempt(client).status_code == 302


def test_a_link_survives_a_preview_and_is_spent_by_one_post(db, client):
    path = link("viewer")
    assert Client().get(path).status_code == 200
    assert client.post(path).url == "/do/set_password/"
    assert signed_in(client)
    assert Client().post(path).status_code == 410
    assert not Event.objects.filter(payload__contains=path.split("/")[2]).exists()


def test_a_link_cannot_be_unspent_or_spent_late(sql, owner, client):
    client.post(link("viewer"))
    with sql.refused("viewer", "spend_signinlink"):
        sql.update(SignInLink.objects.latest("id"), used_at=None)
    path = link("viewer")
    owner("SET session_replication_role = replica; UPDATE core_signinlink SET expires_at = now()")
    assert Client().post(path).status_code == 410
    with sql.refused("viewer", "link_is_spent_in_time"):
        sql.update(SignInLink.objects.latest("id"), used_at="now")


def test_only_people_get_links(db):
    with refused("WRONG_KIND"):
        link("quant")


def test_login_link_prints_a_working_link_or_a_sentence(command, client):
    client.post(urlsplit(command.run("login_link", "auditor").split()[0]).path)
    assert signed_in(client)
    assert "nobody" in command.run("login_link", "nobody", fails=True)


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(browse):
    here, elsewhere = browse("board"), browse("board")
    new = {"new_password": "another long phrase", "repeat": "another long phrase"}
    assert here.post("/do/set_password/", new).status_code == 422
    assert here.post("/do/set_password/", {**new, "current_password": PASSWORD}).status_code == 302
    assert signed_in(here)
    assert not signed_in(elsewhere)


def test_a_weak_password_is_refused(db):
    with refused("INVALID_INPUT", "too short"):
        set_password(who("viewer"), new_password="short", repeat="short")


def test_an_operator_cannot_set_anothers_password(sql):
    with sql.refused("board", "secure_principal"):
        sql.update(who("auditor"), password="md5$x$y")


def test_an_expired_session_does_not_send_htmx_away_from_its_page(db, client):
    assert client.get("/graveyard/", headers={"HX-Request": "true"}).status_code == 401
    assert client.get("/graveyard/").url == "/sign-in/?next=/graveyard/"


@pytest.mark.company("empty")
def test_the_founding_link_works_once_and_cannot_be_guessed(db, client):
    founder = {"company": "Acme", "name": "Owner", "username": "Owner"}
    founder.update(password=PASSWORD, repeat=PASSWORD)
    assert client.post("/welcome/first:guess:guess/", founder).status_code == 410
    path = urlsplit(founding_link()).path
    assert client.post(path, founder).status_code == 302
    assert signed_in(client)
    assert who("owner").group_names == {"role:board", "role:operator"}
    assert Client().post(path, {**founder, "username": "second"}).status_code == 410
    assert Company.objects.count() == 1


def test_a_link_lasts_a_day(clock, client):
    early, late = link("viewer"), link("auditor")
    clock.advance(timedelta(hours=23))
    assert client.post(early).status_code == 302
    assert abs(SignInLink.objects.latest("updated_at").updated_at - timezone.now()) < timedelta(
        hours=1
    )
    clock.advance(timedelta(hours=2))
    assert client.post(late).status_code == 410


def test_restoring_a_person_revives_no_session_link_or_token(browse, api, client, sql):
    session, token, path = browse("viewer"), api("viewer"), link("viewer")
    remove_person(who("board"), person="viewer")
    meanwhile = api("viewer")
    with sql.refused("board", "restored_person_has_no_old_credential"):
        sql.update(who("viewer"), is_active=True)
    restore_person(who("board"), person="viewer")
    assert not signed_in(session)
    assert client.post(path).status_code == 410
    for old in (token, meanwhile):
        with problem(401, "REVOKED_CREDENTIAL"):
            old.me()
    assert client.post(link("viewer")).status_code == 302


def test_a_newer_link_or_a_new_password_ends_a_link(sql, client):
    older = link("viewer")
    stored, newer = SignInLink.objects.latest("id"), link("viewer")
    assert client.get(older).status_code == 410
    with sql.refused("viewer", "link_is_the_latest"):
        sql.update(stored, used_at="now")
    assert client.get(newer).status_code == 200
    set_password(who("viewer"), new_password=PASSWORD, repeat=PASSWORD)
    assert client.post(newer).status_code == 410
