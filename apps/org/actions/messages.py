from typing import Annotated, Any

from pydantic import Field

from apps.core.models import Citation, Principal
from apps.core.refusals import Invalid
from apps.core.writes.actions import action
from apps.core.writes.conditions import passes, when
from apps.core.writes.forms import Menu
from apps.core.writes.grants import grant, grantees, revoke
from apps.core.writes.inputs import Count, Flag, Input, Line, Moment, Prose, Records
from apps.org.actions.inputs import Claims, Colleague, Colleagues
from apps.org.models import Channel, Message, Receipt, Recipient
from apps.org.models.shared import Priority

MAY_WRITE_THERE = ("sender_is_a_member", "sender_may_post")


class Content(Input):
    body: Prose
    type: Message.Type = Message.Type.OBSERVATION
    to: Colleagues = []
    """It waits in their inboxes until they have read it, or responded if you require that."""
    requires_response: Flag = False
    respond_by: Moment | None = None
    priority: Priority = Priority.NORMAL
    cc: Colleagues = []
    evidence: Records = []
    claims: Claims = []

    folded = "respond_by priority cc evidence claims"


class Heading(Input):
    channel: Channel | None = None
    """Without one, only you and those whom you address can read it."""
    subject: Line


class SendMessage(Content, Heading):
    pass


@action(
    "Write a message",
    needs="org.Message:add",
    on="channel",
    requires=[
        passes(Message, *MAY_WRITE_THERE, adding=lambda _, channel: {"channel_id": channel.pk})
    ],
    lock=lambda *_: None,  # Writers in one channel need not queue.
)
def send_message(actor: Principal, data: SendMessage) -> Message:
    """Start a thread, in a channel that you belong to or in private. Auditors can read it too."""
    if not (data.channel or data.to):
        raise Invalid({"to": "Name someone, or choose a channel."})
    message = _write(data, channel=data.channel, subject=data.subject)
    if data.channel is None:
        for member in (actor, *data.to, *data.cc):
            grant("reader", member, message)
    return _address(message, data, data.to)


class Answering(Input):
    message: Message


class Reply(Content, Answering):
    type: Message.Type = Message.Type.ANSWER

    folded = f"to requires_response {Content.folded}"


def _in_its_thread(_: Principal, message: Message) -> dict[str, Any]:
    return {"channel_id": message.channel_id, "thread_id": message.thread_id}


@action(
    "Reply",
    needs="org.Message:add",
    on="message",
    requires=[passes(Message, *MAY_WRITE_THERE, adding=_in_its_thread)],
)
def reply_to_message(actor: Principal, data: Reply) -> Message:
    """Answer a message in its thread. Unless you say otherwise, it is addressed to its sender."""
    original, sender = data.message, data.message.created_by
    reply = _write(data, in_reply_to=original, subject=f"Re: {original.thread.subject}"[:300])
    mark_read(actor, original)
    still_here = sender != actor and sender.is_active and original.is_visible_to(sender)
    member = still_here and (not original.channel or original.channel.has_member(sender))
    return _address(reply, data, data.to or ([sender] if member else []))


def _write(data: Content, **heading: Any) -> Message:
    needed = data.requires_response or data.respond_by is not None
    facts = data.model_dump(include={"body", "type", "respond_by", "priority", "claims"})
    return Message.objects.create(requires_response=needed, **facts, **heading)


def _address(message: Message, data: Content, to: list[Principal]) -> Message:
    if message.requires_response and not to:
        raise Invalid({"to": "Name who must respond."})
    copied = {**dict.fromkeys(data.cc, True), **dict.fromkeys(to, False)}
    Recipient.objects.bulk_create(
        Recipient(message=message, member=member, copied=only) for member, only in copied.items()
    )
    Citation.add(message, data.evidence)
    return message


def mark_read(reader: Principal, *messages: Message) -> None:
    for message in messages:
        message.check_intact()
    receipts = [Receipt(message=message, reader=reader) for message in messages]
    Receipt.objects.bulk_create(receipts, ignore_conflicts=True)


class Membership(Input):
    channel: Channel
    member: Colleague


HAS_MEMBERS = when(
    lambda _, channel: channel.kind != Channel.Kind.COMPANY,
    "Everyone is in the company's channel.",
)


@action("Add a member", needs="org.Channel:admit_to", on="channel", requires=[HAS_MEMBERS])
def add_to_channel(actor: Principal, data: Membership) -> Channel:
    """Let someone read a channel, its past included, and write in it."""
    grant("reader", data.member, data.channel)
    return data.channel


class RemoveMember(Membership):
    @classmethod
    def menus(cls, channel: Channel) -> dict[str, Menu]:
        return {"member": Menu(pk__in=grantees("reader", channel).values("pk"))}


@action("Remove a member", needs="org.Channel:admit_to", on="channel", requires=[HAS_MEMBERS])
def remove_from_channel(actor: Principal, data: RemoveMember) -> Channel:
    """End someone's access to a channel, its past included."""
    revoke("reader", data.member, data.channel)
    return data.channel


class GovernChannel(Input):
    channel: Channel
    posting: Annotated[Channel.Posting, Field(title="Who may post")]
    retention_days: Annotated[Count | None, Field(ge=1, le=36_500)] = None
    """Older messages are hidden from everyone but auditors, for good. Nothing is deleted."""

    @classmethod
    def current(cls, channel: Channel) -> dict[str, Any]:
        return {"posting": channel.posting, "retention_days": channel.retention_days}


@action("Change its rules", needs="org.Channel:govern", on="channel")
def govern_channel(actor: Principal, data: GovernChannel) -> Channel:
    """Set who may post in a channel, and how long its messages stay in view."""
    return data.channel.update(posting=data.posting, retention_days=data.retention_days)
