from tests.support.forms import forms_in, submit


def sent(client, name, typed=None, **subject):
    """Open an action's form on its record, type into it, and give the page that follows."""
    ((on, record),) = subject.items()
    path = f"/do/{name}/?{on}={record.ref}"
    (form,) = (each for each in forms_in(client.get(path).text) if on in each.controls)
    response = submit(client, path, form, **typed or {})
    return (client.get(response.url) if response.status_code == 302 else response).text
