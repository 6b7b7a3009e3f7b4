"""Tell people, by e-mail or webhook, what waits for them. Off until someone is listed."""

import logging

from django.conf import settings

from apps.audit import anchors
from apps.audit.models import Told
from apps.core.models import Principal
from apps.core.reads.inbox import Inbox

MOST_LISTED = 20


def _send(urls: list[str], title: str, body: str) -> bool:
    import apprise

    sent = bool(apprise.Apprise(urls).notify(title=title, body=body, body_format="text"))
    if not sent:
        logging.getLogger(__name__).warning("“%s” could not be sent.", title)
    return sent


def tell_people() -> None:
    """A message holds only fixed words and links, so nothing that an agent wrote leaves in it."""
    for person in Principal.objects.filter(username__in=settings.NOTIFY, is_active=True):
        steps = {f"{item.step.text}: {settings.PUBLIC_URL}{item.url}" for item in Inbox(person)}
        told = Told.objects.filter(person=person)
        told.exclude(step__in=steps).delete()
        new = sorted(steps - set(told.values_list("step", flat=True)))
        body = "\n".join([*new[:MOST_LISTED], f"Your inbox: {settings.PUBLIC_URL}/"])
        title = f"Mission Control: {len(new)} new in your inbox"
        if new and _send(settings.NOTIFY[person.username], title, body):
            Told.objects.bulk_create(Told(person=person, step=step) for step in new)


def send_anchor() -> None:
    if settings.SEND_ANCHORS:
        anchor = anchors.make()
        body = f"Keep this. `verify --anchor FILE` checks the record against it.\n\n{anchor.text}"
        if not _send(settings.SEND_ANCHORS, f"Mission Control anchor {anchor.seq}", body):
            raise ConnectionError("The anchor could not be sent.")
