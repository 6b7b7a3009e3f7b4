from django.utils import timezone

from apps.core.acting import acting_as
from apps.core.models import Entity, Notice, Principal
from apps.core.writes.actions import action
from apps.core.writes.inputs import Input


def notify(recipient_id: int, about: Entity, text: str) -> None:
    with acting_as("runtime"):
        Notice.objects.create(recipient_id=recipient_id, about=about.record, text=text)


class Acknowledge(Input):
    notice: Notice


@action("Acknowledge", needs="core.Notice:acknowledge", on="notice")
def acknowledge(actor: Principal, data: Acknowledge) -> Notice:
    """Take a notice out of your inbox, once you have read the record that it is about."""
    return data.notice.update(read_at=timezone.now())
