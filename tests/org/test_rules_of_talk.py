"""Raw SQL against the rules on meetings, decisions and messages."""

from django.utils import timezone

from apps.core.actions.people import remove_person
from apps.org.actions.decisions import decide_alone
from apps.org.actions.meetings import close_meeting, forecast_in_meeting, take_turn
from apps.org.actions.messages import govern_channel, send_message
from apps.org.actions.staffing import set_daily_budget
from apps.org.models import Channel, Desk
from tests.support.cast import fresh, meeting, who

CONVENED = {"status": "SCHEDULED", "phase": "CONVENE", "round": 1, "started_at": None}


def test_a_meeting_starts_at_its_beginning_and_seats_only_active_colleagues(sql):
    sitting, now = fresh(meeting(rounds=2)), timezone.now()
    for head_start in (
        {"phase": "DECIDE"},
        {"round": 2},
        {"came_true": True},
        {"started_at": now},
        {"ended_at": now},
    ):
        with sql.refused("ops", "meeting_starts_at_its_beginning"):
            sql.copy(sitting, **{**CONVENED, **head_start})

    def seat(member):
        new = sql.copy(sitting, **CONVENED)
        sql.insert("org_participant", meeting_id=new, member_id=who(member), observer=False)

    remove_person(who("board"), person="viewer")
    for member in ("engine", "viewer"):
        with sql.refused("ops", "participant_can_take_part"):
            seat(member)
    with sql.as_("ops"):
        seat("quant")


def test_a_question_is_forecast_in_its_phase_and_settled_afterwards_by_a_bystander(sql):
    unasked = meeting(participants=["gov"])
    sitting = meeting(participants=["gov", "quant", "critic"], question="Will it?")

    def forecast(where):
        sql.insert("org_meetingforecast", meeting_id=where, probability=0.5, revealed=False)

    forecast_in_meeting(who("gov"), meeting=sitting, probability=1)
    with sql.as_("quant"):
        forecast(sitting)
    with sql.refused("gov", "forecast_is_made_in_its_phase"):
        forecast(unasked)
    with sql.refused("board", "question_is_settled_afterwards_by_a_bystander"):
        sql.update(sitting, came_true=True)

    for each in (sitting, unasked):
        close_meeting(who("ops"), meeting=each)
    with sql.refused("critic", "forecast_is_made_in_its_phase"):
        forecast(sitting)
    for by, each in (("gov", sitting), ("board", unasked)):
        with sql.refused(by, "question_is_settled_afterwards_by_a_bystander"):
            sql.update(each, came_true=True)
    with sql.as_("board"):
        sql.update(sitting, came_true=True)


def test_only_the_awaited_are_absent_and_only_agents_within_budget_speak(sql):
    speakers = ["quant", "critic", "strat", "viewer"]
    sitting = meeting(participants=speakers, observers=["risk"], budget_tokens=100)
    turn = take_turn(who("quant"), meeting=sitting, body="Words", tokens=50)

    absence = {"meeting_id": sitting, "phase": "OPENING", "round": 1, "cut_short": False}
    # One who has spoken, the chair, an observer and an outsider.
    for member in ("quant", "ops", "risk", "ceo"):
        with sql.refused("runtime", "only_the_awaited_are_absent"):
            sql.insert("org_absence", member_id=who(member), **absence)
    with sql.as_("runtime"):
        sql.insert("org_absence", member_id=who("strat"), **absence)

    set_daily_budget(who("board"), agent="CRITIC", budget_tokens=0)
    with sql.refused("critic", "turn_is_within_budget"):
        sql.copy(turn)
    set_daily_budget(who("board"), agent="CRITIC", budget_tokens=1000)
    with sql.as_("critic"):
        sql.copy(turn)
    # Those two turns have spent the meeting's budget.
    with sql.refused("strat", "turn_is_within_budget"):
        sql.copy(turn)
    with sql.as_("viewer"):
        sql.copy(turn, tokens=None)


def test_action_items_and_recipients_cannot_be_added_afterwards(sql):
    decision = decide_alone(who("risk"), subject="Tighter limits", rationale="Nerves")
    message = fresh(send_message(who("risk"), channel="Company", subject="s", body="b"))
    item = {"owner_id": who("quant"), "text": "Do it"}
    recipient = {"member_id": who("quant"), "copied": False}
    for by in ("risk", "ceo"):
        with sql.refused(by, "written_with_its_decision"):
            sql.insert("org_actionitem", decision_id=decision, **item)
        with sql.refused(by, "written_with_its_message"):
            sql.insert("org_recipient", message_id=message, **recipient)
    with sql.as_("risk"):
        sql.insert("org_actionitem", decision_id=sql.copy(decision), **item)
        sql.insert("org_recipient", message_id=sql.copy(message), **recipient)
    with sql.refused("risk", "owner_can_act"):
        sql.insert(
            "org_actionitem", decision_id=sql.copy(decision), owner_id=who("engine"), text="t"
        )


def test_a_channel_limits_its_subject_who_posts_and_who_is_addressed(sql):
    channel = Channel.objects.get(name="Quantitative Research")
    with sql.refused("runtime", "about_has_allowed_kind"):
        sql.copy(channel, name="Gossip", about_id=who("quant"))
    with sql.as_("runtime"):
        sql.copy(channel, name="FX desk", kind="DESK", about_id=Desk.objects.get(code="FX"))

    words = {"subject": "s", "body": "b"}
    posted = send_message(who("quant"), channel=channel, **words)
    public = send_message(who("quant"), channel="Company", **words)
    private = send_message(who("quant"), to=["lead-r"], **words)

    def reply(message, to):
        new = sql.copy(message, in_reply_to_id=message)
        sql.insert("org_recipient", message_id=new, member_id=who(to), copied=False)

    for message, outsider in ((posted, "risk"), (private, "risk"), (public, "engine")):
        with sql.refused("quant", "recipient_can_read_it"):
            reply(message, outsider)
        with sql.as_("quant"):
            reply(message, "lead-r")

    govern_channel(who("board"), channel=channel, posting="MANAGERS")
    # A reply is in its thread's channel, whatever it claims.
    for disguise in ({}, {"channel_id": None, "in_reply_to_id": posted}):
        with sql.refused("quant", "sender_may_post"):
            sql.copy(posted, **disguise)
    with sql.as_("lead-r"):
        sql.copy(posted)
    govern_channel(who("board"), channel=channel, posting="NOBODY")
    with sql.refused("lead-r", "sender_may_post"):
        sql.copy(posted)
