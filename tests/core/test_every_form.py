"""Each form is fetched as a page, filled in from the controls that it shows, and submitted."""

from unittest import mock
from urllib.parse import urlsplit

import pytest
from django.test import Client

from apps.core.actions.sign_in import link_from_command
from apps.core.models import Company, Principal
from apps.core.pages.sign_in import founding_link
from apps.core.writes.actions import ACTIONS, Action
from apps.org.actions.staffing import set_charters
from apps.org.models import Role
from apps.research.actions.data import upload_prices
from tests.support.cast import PASSWORD, invite, who
from tests.support.forms import fill_in, forms_in, submit, try_out


def only_form(client, path):
    (form,) = forms_in(client.get(path).text)
    return form


def form_of(client, action, query=None):
    # So that each form opens, whatever state the demo has left its records in.
    with mock.patch.object(Action, "refusal_on", return_value=None):
        forms = forms_in(client.get(action.url, query).text)
    (form,) = (f for f in forms if f.attributes.get("action", "").startswith(action.url))
    return form


@pytest.fixture
def stranger(db):
    return Client(enforce_csrf_checks=True)


@pytest.mark.company("demo")
def test_the_form_of_every_action_hands_each_input_to_its_action(browse, monkeypatch):
    upload_prices(who("intel"), desk="EQUITIES", files=[{"name": "a.csv", "text": "a"}])
    invite("everything", "board", "auditor", "operator")
    set_charters(
        who("board"), person="everything", charters=list(Role.objects.filter(by_software=False))
    )
    actor, received, perform = who("everything"), {}, Action.perform

    def noting(action, actor, values, *rest, **options):
        received[action.name] = values
        return perform(action, actor, values, *rest, **options)

    monkeypatch.setattr(Action, "perform", noting)
    reachable = [each for each in ACTIONS.values() if each.within_reach_of(actor)]
    for action in reachable:
        client = browse("everything")
        form = form_of(client, action)
        if form.attributes.get("method") != "post":  # An edit first asks for its record.
            subject = action.subject_type.objects.order_by("id").first()
            assert [each.name for each in form.shown] == [action.on]
            form = form_of(client, action, {action.on: subject.ref})
        try_out(client, action.url, form)
        assert received.get(action.name, {}).keys() == action.input.model_fields.keys(), action.name
    software = Principal.objects.filter(kind="SOFTWARE")
    for action in (each for each in ACTIONS.values() if each not in reachable):
        assert any(map(action.within_reach_of, software)), action.name


def test_signing_in_and_out(stranger):
    form = only_form(stranger, "/sign-in/")
    wrong = submit(stranger, "/sign-in/", form, username="board", password="no")
    assert "do not match" in wrong.text
    (again,) = forms_in(wrong.text)
    assert submit(stranger, "/sign-in/", again, password=PASSWORD).url == "/"
    (out,) = (
        f for f in forms_in(stranger.get("/").text) if f.attributes.get("action") == "/sign-out/"
    )
    assert submit(stranger, "/", out).url == "/sign-in/"
    assert stranger.get("/").status_code == 302


def test_a_sign_in_link(stranger):
    path = urlsplit(link_from_command("board")).path
    assert submit(stranger, path, only_form(stranger, path)).url == "/"


@pytest.mark.company("empty")
def test_founding_the_company(stranger):
    path = urlsplit(founding_link()).path
    assert fill_in(stranger, path, only_form(stranger, path)).url == "/"
    assert Company.objects.get().name == "1"
