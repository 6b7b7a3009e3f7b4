"""The forms of a page, with only the controls that a browser would show and send."""

from dataclasses import dataclass, field
from html.parser import HTMLParser

from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction

from apps.core.models import Record
from tests.support.cast import PASSWORD
from tests.support.markets import closes, csv


@dataclass
class Control:
    name: str
    type: str
    attributes: dict
    # What a menu, or a group of boxes, offers.
    options: list = field(default_factory=list)
    values: list = field(default_factory=list)


@dataclass
class Form:
    attributes: dict
    controls: dict = field(default_factory=dict)

    @property
    def shown(self):
        return [each for each in self.controls.values() if each.type != "hidden"]

    def filled(self, **typed):
        """What is sent after typing these. Nothing can be typed where there is no control."""
        assert typed.keys() <= {each.name for each in self.shown}, typed.keys()
        return {name: each.values for name, each in self.controls.items()} | typed


class _Reader(HTMLParser):
    def __init__(self):
        super().__init__()
        self.forms, self.form, self.open = [], None, None

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        if tag == "form":
            self.forms.append(form := Form(given))
            self.form = form
        elif tag == "option" and self.open:
            self._offer(self.open, given["value"], "selected" in given)
        elif tag in ("input", "select", "textarea") and self.form and "name" in given:
            name, kind = given["name"], given.get("type", tag)
            control = self.form.controls.setdefault(name, Control(name, kind, given))
            if kind in ("checkbox", "radio"):
                self._offer(control, given.get("value", "on"), "checked" in given)
            elif tag != "input":
                self.open = control
            elif given.get("value"):
                control.values.append(given["value"])

    def _offer(self, control, value, is_chosen):
        if value:
            control.options.append(value)
            control.values += [value] * is_chosen

    def handle_data(self, data):
        if self.open and self.open.type == "textarea" and data.strip():
            self.open.values.append(data.removeprefix("\n"))

    def handle_endtag(self, tag):
        if tag == "form":
            self.form = None
        elif tag in ("select", "textarea"):
            self.open = None


def forms_in(html):
    reader = _Reader()
    reader.feed(html)
    return reader.forms


TYPED = {
    "number": "1",
    "date": "2100-01-01",
    "datetime-local": "2100-01-01T10:00",
    "password": PASSWORD,
}


def typed_into(control):
    if control.options:
        return control.values or control.options[:1]
    if control.type == "file":
        return SimpleUploadedFile("prices.csv", csv(closes(30)))
    if "list" in control.attributes:
        kind = control.attributes["hx-get"].partition("kind=")[2]
        return (
            Record.objects.filter(kind__contains=kind).values_list("ref", flat=True).first()
            or "HYP-1"
        )
    return control.values or TYPED.get(control.type, "1")


def submit(client, path, form, **typed):
    address = form.attributes.get("action", path)
    send = client.post if form.attributes.get("method") == "post" else client.get
    return send(address, form.filled(**typed))


def fill_in(client, path, form):
    return submit(client, path, form, **{each.name: typed_into(each) for each in form.shown})


def try_out(client, path, form):
    """Fill it in and submit it, then undo what it did. A rule may refuse it, but nothing may break."""
    with transaction.atomic():
        response = fill_in(client, path, form)
        transaction.set_rollback(True)
    assert response.status_code in (200, 302, 403, 409, 422), form.attributes
    assert "This field is required" not in response.text, form.attributes
