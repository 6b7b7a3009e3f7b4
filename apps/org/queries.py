from datetime import timedelta
from typing import Any

from django.db.models import BooleanField, Exists, F, Func, OuterRef, Q, QuerySet, Value
from django.db.models.expressions import RawSQL
from django.db.models.functions import Now

from apps.core.matrix.who import ENDORSERS
from apps.core.models import Credential, Principal, Refusal
from apps.core.provenance import envelope, trust
from apps.core.reads.derived import derived
from apps.core.reads.inbox import waits
from apps.core.writes.grants import granted, grantees
from apps.org import flow, guidance
from apps.org.actions.board import cast_vote
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import (
    answer_invitation,
    forecast_in_meeting,
    settle_question,
    take_turn,
)
from apps.org.actions.messages import reply_to_message
from apps.org.actions.objectives import report_evaluation
from apps.org.actions.policies import activate_policy, decide_checkpoint
from apps.org.actions.revisions import decide_revision, endorse_revision, reject_revision
from apps.org.actions.staffing import resume_agent
from apps.org.activity import states
from apps.org.metrics import Window, metric, scored_forecasts
from apps.org.models import (
    Agent,
    AgentPolicy,
    Channel,
    Checkpoint,
    Decision,
    Department,
    EvaluationReport,
    Meeting,
    MeetingForecast,
    Message,
    Objective,
    Participant,
    Receipt,
    Recipient,
    RevisionProposal,
    Role,
    Turn,
)
from apps.org.models.meetings import SITTING
from apps.org.models.revisions import OPEN
from apps.org.models.shared import asked_of


def _named_by(function: str, member: Principal) -> QuerySet[Meeting]:
    is_due = RawSQL(f"%s IN (SELECT {function}(org_meeting.id))", [member.pk], BooleanField())
    return Meeting.objects.filter(is_due, status__in=SITTING)


@waits(cast_vote, "Vote")
def votes_owed(member: Principal) -> QuerySet[Meeting]:
    return _named_by("mc_voters", member).exclude(votes__created_by=member)


@waits(answer_invitation, "Say whether you will be there")
def invitations(member: Principal) -> QuerySet[Meeting]:
    unanswered = Participant.objects.filter(member=member, attending=None).values("meeting")
    return Meeting.objects.filter(status="SCHEDULED", pk__in=unanswered)


@waits(take_turn, "Speak")
def turns_owed(member: Principal) -> QuerySet[Meeting]:
    return _named_by("mc_awaited", member).exclude(phase__in=("FORECAST", "DECIDE"))


@waits(forecast_in_meeting, "Forecast")
def forecasts_owed(member: Principal) -> QuerySet[Meeting]:
    return _named_by("mc_awaited", member).filter(phase="FORECAST")


@waits(decide_in_meeting, "Decide, or close it")
def decisions_owed(chair: Principal) -> QuerySet[Meeting]:
    return Meeting.objects.filter(chair=chair, status="SYNTHESISING", phase="DECIDE")


@waits(settle_question, "Settle its question")
def open_questions(judge: Principal) -> QuerySet[Meeting]:
    forecasts = MeetingForecast.objects.filter(meeting=OuterRef("pk"))
    due = Q(question_due=None) | Q(question_due__lte=Now())
    unsettled = Meeting.objects.filter(
        due, Exists(forecasts), came_true=None, ended_at__isnull=False
    )
    return unsettled if judge.kind == "HUMAN" else unsettled.exclude(forecasts__created_by=judge)


@waits(resume_agent, "Let it resume when it is ready")
def in_retraining(_: Principal) -> QuerySet[Agent]:
    return Agent.objects.filter(lifecycle="RETRAINING")


def _addressed_to(member: Principal, **how: Any) -> QuerySet[Message]:
    readable = granted("reader", member)
    return Message.objects.filter(
        Q(channel__kind="COMPANY") | Q(channel__in=readable) | Q(channel=None, thread__in=readable),
        pk__in=Recipient.objects.filter(member=member, **how).values("message"),
        hidden_at=None,
    )


@waits(reply_to_message, "Respond")
def responses_owed(member: Principal) -> QuerySet[Message]:
    asked = _addressed_to(member, copied=False).filter(requires_response=True)
    may_post = Func(
        Value(member.pk), F("channel"), function="mc_may_post", output_field=BooleanField()
    )
    return asked.filter(Q(channel=None) | Q(may_post)).exclude(replies__created_by=member)


@waits(reply_to_message, "Read it, which is enough")
def unread_messages(member: Principal) -> QuerySet[Message]:
    read = Receipt.objects.filter(message=OuterRef("pk"), reader=member)
    return _addressed_to(member).filter(~Exists(read)).exclude(pk__in=responses_owed(member))


@waits(decide_checkpoint, "Decide this checkpoint")
def pending_checkpoints(_: Principal) -> QuerySet[Checkpoint]:
    return Checkpoint.undecided()


@waits(activate_policy, "Put this policy in force, or retire it")
def provisional_policies(_: Principal) -> QuerySet[AgentPolicy]:
    return AgentPolicy.objects.filter(status=AgentPolicy.Status.PROVISIONAL)


@derived(AgentPolicy, shown=False)
def conflicts_with(policy: AgentPolicy) -> list[AgentPolicy]:
    return [
        each for pair in guidance.conflicts() if policy in pair for each in pair if each != policy
    ]


@waits(endorse_revision, "Endorse or reject it, in a request signed with your key")
def to_endorse(reviewer: Principal) -> QuerySet[RevisionProposal]:
    has_key = Credential.objects.filter(principal=reviewer, kind="KEY", revoked_at=None)
    others = RevisionProposal.objects.exclude(created_by=reviewer).exclude(target=reviewer.pk)
    own_guidance = AgentPolicy.objects.filter(agent=reviewer).values("pk")
    return others.filter(Exists(has_key), status="PROPOSED").exclude(target__in=own_guidance)


@waits(decide_revision, "Approve or reject this revision")
def to_approve(_: Principal) -> QuerySet[RevisionProposal]:
    return RevisionProposal.objects.filter(status="ENDORSED")


@waits(reject_revision, "A key that signed it was revoked. Reject it")
def signed_with_a_revoked_key(_: Principal) -> QuerySet[RevisionProposal]:
    still_signed = asked_of("mc_signers_hold_their_keys", answer=BooleanField)
    return RevisionProposal.objects.filter(status__in=OPEN).exclude(still_signed)


@waits(reject_revision, "Nobody has a key to endorse it. Have one registered, or reject it")
def without_an_endorser(member: Principal) -> QuerySet[RevisionProposal]:
    keys = Credential.objects.filter(
        kind="KEY", revoked_at=None, principal__groups__name__in=ENDORSERS.groups
    )
    return RevisionProposal.objects.filter(~Exists(keys), status="PROPOSED").exclude(
        pk__in=signed_with_a_revoked_key(member)
    )


@waits(report_evaluation, "Evaluate yourself against it")
def evaluations_due(agent: Principal) -> QuerySet[Objective]:
    since = Now() - OuterRef("evaluation_days") * Value(timedelta(days=1))
    recent = EvaluationReport.objects.filter(
        objective=OuterRef("pk"), created_by=agent, created_at__gt=since
    )
    own = Objective.objects.filter(pk=RawSQL("mc_objective(%s)", [agent.pk]))
    return own.filter(
        ~Exists(recent), created_at__lt=Now() - F("evaluation_days") * Value(timedelta(days=1))
    )


def channels_of(principal: Principal) -> QuerySet[Channel]:
    mine = Q(kind="COMPANY") | Q(pk__in=granted("reader", principal))
    return Channel.objects.filter(mine).order_by("id")


def changes_something() -> Q:
    """A productive meeting decides something, or changes someone's mind."""
    decided = Decision.objects.filter(meeting=OuterRef("pk"))
    turned = Turn.objects.filter(meeting=OuterRef("pk")).exclude(changed_mind_from="")
    return Q(Exists(decided)) | Q(Exists(turned))


@derived(Meeting)
def productive(meeting: Meeting) -> bool | None:
    changed = Meeting.objects.filter(changes_something(), pk=meeting.pk)
    return changed.exists() if meeting.ended_at else None


@derived(Meeting)
def minutes_taken(meeting: Meeting) -> int | None:
    if not (meeting.started_at and meeting.ended_at):
        return None
    return round((meeting.ended_at - meeting.started_at).total_seconds() / 60)


@derived(Meeting, shown=False)
def conversation(meeting: Meeting) -> list[dict[str, Any]]:
    """So that an agent can read a meeting in one request."""
    said = ("ref", "phase", "round", "kind", "stance", "changed_mind_from", "body", "unsourced")
    turns = meeting.turns.order_by("id").values(*said, "created_by__name")
    return [{"speaker": turn.pop("created_by__name"), **turn} for turn in map(dict, turns)]


@derived(Decision)
def supporting(decision: Decision) -> list[Principal]:
    ids = [member for member, dissents, *_ in flow.positions(decision) if not dissents]
    return list(Principal.objects.filter(pk__in=ids).order_by("name"))


@derived(Department)
def headed_by(department: Department) -> list[Principal]:
    heading = Role.objects.filter(department=department, heads_department=True)
    return list(Principal.objects.filter(groups__role__in=heading).order_by("id"))


@derived(Role, shown=False)
def competences_lacking(role: Role) -> dict[str, list[str]]:
    """By the name of each agent that holds it and lacks any."""
    holders = Agent.objects.filter(principal__groups=role.group_id).prefetch_related("competences")
    return {
        agent.name: lacks for agent in holders.order_by("id") if (lacks := agent.lacks_for(role))
    }


@derived(Channel)
def members(channel: Channel) -> list[Principal]:
    return list(grantees("reader", channel))


@derived(Message)
def read_by(message: Message) -> list[Principal]:
    """Among those it was addressed to. An auditor's reading is not announced."""
    read = message.receipts.filter(reader__in=message.recipients.values("member"))
    return [receipt.reader for receipt in read.select_related("reader").order_by("read_at")]


@derived(Message, shown=False)
def provenance(message: Message) -> envelope.Envelope:
    """A colleague's words are untrusted too. They are flagged but not quarantined, since asking
    things of a model is what messages here are for."""
    sent, by_agent = message.created_at.isoformat(), message.created_by.kind == "AGENT"
    return {
        "schema": envelope.SCHEMA,
        "schema_version": 1,
        "source": {
            "system": "mission-control",
            "kind": message.type,
            "producer": message.created_by.ref,
        },
        "origin": "agent-session" if by_agent else "operator-input",
        "modality": "model-generated" if by_agent else "human-written",
        "attribution": "observed",
        "repository": {"id": "mission-control", "revision": None},
        "session": {"id": message.thread.ref, "harness": None},
        "collection_id": (message.channel or message.thread).ref,
        "item_id": message.ref,
        "locator": {"kind": "uri", "value": f"urn:mission-control:{message.ref}"},
        "trust": envelope.trust("untrusted", "runtime", sent, trust.scan(message.body)),
        "hashes": envelope.hashes(envelope.MESSAGE_SCOPE, message.content_hash),
        "captured_at": sent,
        "ingested_at": sent,
    }


@derived(Agent)
def state(agent: Agent) -> str:
    return states().get(agent.principal_id, "IDLE")


@metric("refusals", "Refused writes", better="DOWN")
def refusals(window: Window) -> float:
    return window.of(Refusal.objects, "principal").count()


@metric("productive_meetings", "Share of meetings that were productive", better="UP")
def productive_meetings(window: Window) -> float | None:
    held = (
        window.of(Meeting.objects, "participants__member", "ended_at")
        .exclude(type="BOARD")
        .distinct()
    )
    return held.filter(changes_something()).count() / total if (total := held.count()) else None


@scored_forecasts
def forecasts_in_meetings(window: Window) -> list[tuple[float, bool]]:
    scored = window.of(MeetingForecast.objects, at="updated_at").filter(brier__isnull=False)
    return list(scored.values_list("probability", "meeting__came_true"))
