from django.db import models
from django.db.models import Q
from django.db.models.functions import Now
from django.utils import timezone

from apps.core.database.lookup import prepared
from apps.core.database.rules import (
    UPDATE,
    Derive,
    Rule,
    check,
    points_at,
    unique,
    written_with,
)
from apps.core.models import Entity, Part, Principal, Record
from apps.core.models.fields import Digest, Markdown, choices
from apps.core.provenance import envelope
from apps.core.refusals import Withheld
from apps.org.models.shared import Priority

# The record whose readers may read a message; NULL in the company's own channel.
READERS = """CASE WHEN {0}channel_id IS NULL THEN {0}thread_id
    ELSE (SELECT c.id FROM org_channel c WHERE c.id = {0}channel_id AND c.kind <> 'COMPANY') END"""


class Channel(Entity):
    """Its members are those who hold the `reader` grant on it."""

    Kind = choices("Kind", "COMPANY DEPARTMENT DESK TEAM MISSION")
    Posting = choices("Posting", "MEMBERS MANAGERS NOBODY")

    kind = models.TextField(choices=Kind)
    name = models.TextField()
    about = models.OneToOneField(Record, models.PROTECT, null=True, related_name="channel")
    retention_days = models.PositiveIntegerField("days until a message is hidden", null=True)
    posting = models.TextField("who may post", choices=Posting, default=Posting.MEMBERS)

    prefix, title_sql, known_as = "CHN", "name", "name"

    class Meta:
        constraints = [
            check("retention_keeps_a_day", Q(retention_days__gt=0), "Keep at least a day.")
        ]
        triggers = [
            points_at("about", "org.department", "org.desk", "org.team", "missions.mission")
        ]

    def __str__(self) -> str:
        return self.name

    def has_member(self, principal: Principal) -> bool:
        return self.kind == self.Kind.COMPANY or principal.has_perm("reader", self)

    def lets_post(self, principal: Principal) -> bool:
        ((may,),) = prepared("SELECT mc_may_post(%s::bigint, %s::bigint)", [principal.pk, self.pk])
        return may and self.has_member(principal)


class Message(Entity):
    Type = choices(
        "Type",
        "OBSERVATION QUESTION ANSWER REQUEST PROPOSAL CRITIQUE EVIDENCE WARNING DECISION "
        "ESCALATION APPROVAL REJECTION MEETING_INVITE MEETING_SUMMARY HANDOFF",
    )

    channel = models.ForeignKey(Channel, models.PROTECT, null=True, related_name="messages")
    type = models.TextField(choices=Type)
    priority = models.TextField(choices=Priority, default=Priority.NORMAL)
    subject = models.TextField()
    body = Markdown()
    content_hash = Digest(db_default="")
    claims = models.JSONField(default=list)
    requires_response = models.BooleanField(default=False)
    respond_by = models.DateTimeField(null=True)
    in_reply_to = models.ForeignKey("self", models.PROTECT, null=True, related_name="replies")
    thread = models.ForeignKey("self", models.PROTECT, db_default=0, related_name="in_thread")
    hidden_at = models.DateTimeField("hidden by retention", null=True)

    prefix, title_sql = "MSG", "subject"
    # A hidden message's audience is the runtime that hid it, which leaves it to auditors.
    audience_sql = (
        f"CASE WHEN hidden_at IS NOT NULL THEN updated_by_id ELSE {READERS.format('')} END"
    )

    class Meta:
        constraints = [
            check(
                "deadline_needs_a_request",
                Q(respond_by=None) | Q(requires_response=True),
                "A deadline goes with a message that requires a response.",
            )
        ]
        triggers = [
            Derive(
                "thread",
                thread_id="""coalesce(
                    (SELECT thread_id FROM org_message WHERE id = NEW.in_reply_to_id), NEW.id)""",
                channel_id="""CASE WHEN NEW.in_reply_to_id IS NULL THEN NEW.channel_id
                    ELSE (SELECT channel_id FROM org_message WHERE id = NEW.in_reply_to_id) END""",
                hidden_at="NULL",
                content_hash="mc_digest(NEW.body)",
            ),
            Rule(
                "sender_is_a_member",
                require=f"""SELECT readers IS NULL OR readers = NEW.id
                        OR mc_granted(NEW.created_by_id, 'reader', readers)
                    FROM (SELECT {READERS.format("NEW.")} AS readers) audience""",
                code="OUT_OF_SCOPE",
                message="Only its members write in a channel or a private thread.",
            ),
            Rule(
                "sender_may_post",
                only_if="NEW.channel_id IS NOT NULL",
                require="mc_may_post(NEW.created_by_id, NEW.channel_id)",
                code="OUT_OF_SCOPE",
                message="This channel is closed, or only managers post in it.",
            ),
            Rule(
                "request_names_who_must_respond",
                at_commit=True,
                only_if="NEW.requires_response OR NEW.channel_id IS NULL AND NEW.in_reply_to_id IS NULL",
                require="EXISTS (SELECT FROM org_recipient WHERE message_id = NEW.id AND NOT copied)",
                code="INVALID_VALUE",
                message="A private message, or one that requires a response, is addressed to someone.",
            ),
            Rule(
                "hidden_only_by_retention",
                on=UPDATE,
                only_if="NEW.hidden_at IS NOT NULL",
                require="""SELECT OLD.created_at + retention_days * interval '24 hours' <= clock_timestamp()
                    FROM org_channel WHERE id = NEW.channel_id""",
                code="TOO_EARLY",
                message="A message is hidden only once its channel's retention has passed.",
            ),
        ]

    def check_intact(self) -> None:
        if envelope.digest(self.body) != self.content_hash:
            raise Withheld("DAMAGED", f"{self.ref} does not match its digest. Run `verify`.")

    def unanswered_by(self) -> list[Principal]:
        asked = (
            self.recipients.filter(copied=False)
            if self.requires_response
            else Recipient.objects.none()
        )
        silent = asked.exclude(member__in=self.replies.values("created_by")).values("member")
        members = Principal.objects.filter(pk__in=silent, is_active=True).order_by("name")
        return [each for each in members if not self.channel or self.channel.lets_post(each)]

    def waits_for(self) -> str:
        if not (names := ", ".join(map(str, self.unanswered_by()))):
            return ""
        if self.respond_by is None:
            return f"{names} to respond"
        late = "; that is overdue" if self.respond_by < timezone.now() else ""
        return f"{names} to respond by {self.respond_by:%Y-%m-%d %H:%M} UTC{late}"


class Recipient(Part):
    message = models.ForeignKey(Message, models.PROTECT, related_name="recipients")
    member = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    copied = models.BooleanField("only copied", default=False)

    part_of = "message"

    class Meta:
        constraints = [unique("addressed_once", "message member", "They are named already.")]
        triggers = [
            written_with("message", "org_message"),
            Rule(
                "recipient_can_read_it",
                require="""SELECT mc_kind(NEW.member_id) <> 'SOFTWARE'
                        AND (audience_id IS NULL OR mc_granted(NEW.member_id, 'reader', audience_id))
                    FROM core_record WHERE id = NEW.message_id""",
                code="NOT_A_MEMBER",
                message="Address only agents and people who are members of the channel or thread.",
            ),
            Rule(
                "recipient_can_respond",
                only_if="NOT NEW.copied",
                require="""SELECT NOT requires_response OR mc_is_at_work(NEW.member_id)
                    FROM org_message WHERE id = NEW.message_id""",
                code="INACTIVE_RECIPIENT",
                message="Someone who is suspended, retired or removed cannot respond. "
                "Ask another, or require no response.",
            ),
        ]


class Receipt(models.Model):
    """Who has opened a message. It is not part of the record."""

    message = models.ForeignKey(Message, models.PROTECT, related_name="receipts", db_index=False)
    reader = models.ForeignKey(Principal, models.PROTECT, related_name="+")
    read_at = models.DateTimeField(db_default=Now())

    class Meta:
        constraints = [models.UniqueConstraint(fields=["message", "reader"], name="read_once")]
