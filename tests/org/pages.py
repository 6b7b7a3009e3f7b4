"""Short ways to use an action as a person does, from its form."""

from apps.core.writes.actions import ACTIONS, offered_on
from tests.support.cast import fresh, who
from tests.support.forms import forms_in, submit


def form_in(response, name):
    url = ACTIONS[name].url
    return next(
        f for f in forms_in(response.text) if f.attributes.get("action", "").startswith(url)
    )


def form_of(client, name, subject=None):
    action = ACTIONS[name]
    return form_in(client.get(action.url, {action.on: subject.ref} if subject else {}), name)


def sent(client, name, subject=None, /, **typed):
    return submit(client, "", form_of(client, name, subject), **typed)


def offered(username, record):
    return {action.name for action in offered_on(fresh(record), who(username))}
