"""The runtime keeps a channel for each department, desk, team and mission."""

from collections.abc import Iterable

from apps.core.acting import acting_as
from apps.core.models import Entity, Principal
from apps.core.writes.grants import grant, granted, revoke
from apps.org.models import Channel, Role


def open_for(subject: Entity, kind: str, name: str, members: Iterable[Principal]) -> Channel:
    with acting_as("runtime"):
        channel, _ = Channel.objects.get_or_create(
            about_id=subject.pk, defaults={"kind": kind, "name": name}
        )
        if kind == Channel.Kind.DESK:  # The one kind whose subject can open again.
            channel.update(posting=Channel.Posting.MEMBERS)
    for member in members:
        grant("reader", member, channel)
    return channel


def close_for(subject: Entity) -> None:
    """Its members can still read it."""
    with acting_as("runtime"):
        for channel in Channel.objects.filter(about=subject.pk):
            channel.update(posting=Channel.Posting.NOBODY)


def follow_charters(principal: Principal) -> None:
    """A department's channel is for those who hold one of its charters."""
    departments = Role.held_by(principal).values("department")
    channels = Channel.objects.filter(kind=Channel.Kind.DEPARTMENT).order_by("id")
    for channel in channels.filter(about__in=departments):
        grant("reader", principal, channel)
    for channel in channels.filter(pk__in=granted("reader", principal)).exclude(
        about__in=departments
    ):
        revoke("reader", principal, channel)
