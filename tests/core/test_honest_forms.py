"""A form does what its user meant, or says why not."""

from decimal import Decimal
from typing import Annotated

import pytest
from django.http import QueryDict
from pydantic import Field

from apps.core.actions.people import invite_person, remove_person, set_roles
from apps.core.models import Record
from apps.core.refusals import Invalid
from apps.core.writes.actions import validate
from apps.core.writes.forms import ActionForm, Answers, Percent
from apps.core.writes.inputs import Flag, Input, Line, Records
from tests.support.cast import draft, refused, who
from tests.support.credentials import problem
from tests.support.forms import forms_in, submit


class Sample(Input):
    agreed: Annotated[Flag, Answers("Approve", "Reject")]
    limit: Annotated[Decimal | None, Field(gt=0, le=1), Percent()] = None
    note: Line | None = None
    cited: Records = []
    levels: list[float] = []

    folded = "note"

    @classmethod
    def current(cls, subject):
        return {"limit": Decimal("0.25"), "note": "Old"}


def sent(query):
    form = ActionForm(Sample, who("board"), QueryDict(query), subject=object())
    form.is_valid()
    return form


def form_at(client, path, control):
    return next(f for f in forms_in(client.get(path).text) if control in f.controls)


def test_a_decision_must_be_chosen(db):
    assert "agreed" in sent("note=x").errors
    assert [sent(f"agreed={word}").values()["agreed"] for word in ("yes", "no")] == [True, False]


def test_a_share_is_typed_as_it_is_shown(db):
    opened = ActionForm(Sample, who("board"), initial=Sample.current(None))
    assert opened["limit"].value() == "25"
    assert sent("agreed=yes&limit=12.5 %25").values()["limit"] == 0.125
    assert "100" in sent("agreed=yes&limit=500").errors["limit"][0]


def test_blank_means_blank_in_an_edit(db):
    values = sent("agreed=yes&limit=&note=").values()
    assert (values["limit"], values["note"]) == (None, None)


def test_nothing_that_was_typed_is_dropped_or_hidden(db):
    first, second = draft(), draft()
    both = f"{second.ref}, {first.ref}"
    assert sent(f"agreed=yes&cited={both}").values()["cited"] == [second.ref, first.ref]
    with pytest.raises(Invalid, match="names several records"):
        validate(Sample, {"agreed": True, "cited": [both]}, who("board"))
    suggested = validate(
        Sample, {"agreed": True, "cited": [f"{first.ref} · Like {second.ref}"]}, who("board")
    )
    assert suggested.cited == [Record.objects.get(pk=first.pk)]
    assert "one number or two" in sent("agreed=yes&levels=1,000").errors["levels"][0]
    assert (sent("agreed=yes&note=Mine").unfolded, sent("agreed=yes").unfolded) == (True, False)


def test_an_edit_asks_for_its_record_and_opens_filled_in(browse):
    operator = browse("board")
    chooser = form_at(operator, set_roles.url, "person")
    assert list(chooser.controls) == ["person"]
    opened = submit(operator, "", chooser, person=who("auditor").ref)
    assert next(f for f in forms_in(opened.text) if "roles" in f.controls).controls[
        "roles"
    ].values == ["auditor"]


def test_a_stale_form_is_refused_with_its_text_and_goes_through_once_seen(browse):
    operator = browse("board")
    form = form_at(operator, f"{set_roles.url}?person=viewer", "roles")
    set_roles(who("board"), person="viewer", roles=["auditor"])
    stale = submit(operator, "", form, roles=["board"])
    assert (stale.status_code, "Roles: now “auditor”" in stale.text) == (409, True)
    assert who("viewer").roles == ["auditor"]
    again = next(f for f in forms_in(stale.text) if "roles" in f.controls)
    assert submit(operator, "", again).status_code == 302
    assert who("viewer").roles == ["board"]


def test_an_action_without_a_button_gives_the_same_reason_at_every_door(browse, api):
    removed, operator = remove_person(who("board"), person="viewer"), browse("board")
    assert set_roles.name not in api("board").record(removed.ref)["actions"]
    reason = "who have not been removed"
    for path in (f"{set_roles.url}?person=viewer", f"/r/{removed.ref}/?do=set_roles"):
        assert reason in operator.get(path).text
    assert reason in operator.post(set_roles.url, {"person": removed.ref, "roles": "board"}).text
    with problem(403, "OUT_OF_SCOPE"):
        api("board", signed=True).act("set_roles", person="viewer", roles=["board"])


def test_a_username_with_a_space_is_told_what_would_work(db):
    with refused("INVALID_INPUT", "with no spaces"):
        invite_person(who("board"), name="New", username="new comer", roles=["viewer"])
