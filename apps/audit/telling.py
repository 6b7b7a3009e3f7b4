"""Tell people, by e-mail or webhook, what waits for them. Off until someone is listed.

Each address is tracked by itself, so one that fails is tried again and no other is.
"""

import logging

from django.conf import settings
from django.utils import timezone
from django.utils.crypto import salted_hmac

from apps.audit import anchors
from apps.audit.models import Told
from apps.core.models import Principal
from apps.core.reads.inbox import Inbox

MOST_LISTED = 20


def _digest(url: str) -> str:
    """An address may hold a password."""
    return salted_hmac("told", url, algorithm="sha256").hexdigest()


def _untold(person: Principal | None, url: str, steps: set[str]) -> list[str]:
    told = Told.objects.filter(person=person)
    told.exclude(step__in=steps).delete()
    here = told.filter(address__in=[_digest(url), Told.EVERY_ADDRESS])
    return sorted(steps - set(here.values_list("step", flat=True)))


def _send(person: Principal | None, url: str, steps: list[str], title: str, body: str) -> None:
    import apprise

    if apprise.Apprise(url).notify(title=title, body=body, body_format="text"):
        Told.objects.bulk_create(Told(person=person, address=_digest(url), step=s) for s in steps)
    else:
        said = "“%s” could not be sent to a %s address of %s."
        whose = person.username if person else "MISSION_CONTROL_SEND_ANCHORS"
        logging.getLogger(__name__).warning(said, title, url.partition(":")[0], whose)


def tell_people() -> None:
    """A message holds only fixed words and links, so nothing that an agent wrote leaves in it."""
    for person in Principal.objects.filter(username__in=settings.NOTIFY, is_active=True):
        steps = {f"{item.step.text}: {settings.PUBLIC_URL}{item.url}" for item in Inbox(person)}
        for url in settings.NOTIFY[person.username]:
            if new := _untold(person, url, steps):
                body = "\n".join([*new[:MOST_LISTED], f"Your inbox: {settings.PUBLIC_URL}/"])
                _send(person, url, new, f"Mission Control: {len(new)} new in your inbox", body)


def send_anchor() -> None:
    """To each address that has not had one today."""
    for url in settings.SEND_ANCHORS:
        if new := _untold(None, url, {f"The anchor of {timezone.now():%F}"}):
            anchor = anchors.make()
            body = (
                f"Keep this. `verify --anchor FILE` checks the record against it.\n\n{anchor.text}"
            )
            _send(None, url, new, f"Mission Control anchor {anchor.seq}", body)
