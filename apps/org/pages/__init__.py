from django.urls import path

from apps.core.reads.listings import listing
from apps.org.actions.messages import mark_read
from apps.org.models import (
    Agent,
    Channel,
    Decision,
    Department,
    Desk,
    DeskPlan,
    Meeting,
    MeetingForecast,
    Message,
    OrgChange,
    Playbook,
    Role,
    Team,
    Turn,
)
from apps.org.pages import agents, board, governance, meetings, messages, structure

__all__ = ["agents"]

MONEY = "budget_money budget_tokens"

listing(Department, "name purpose", "The ten departments.", featured="name")
listing(
    Role,
    "name department remit",
    "The 76 charters. Each is always held.",
    featured="name group required_competences",
)
listing(Playbook, "role version change created_at", "How charters are to be carried out.")
listing(
    Agent,
    "name department lifecycle budget_money",
    "The company's agents.",
    start="propose_hire",
    featured=f"name {MONEY}",
)
listing(
    Team,
    "name status department lead",
    "Groups formed by decision.",
    start="propose_team",
    featured="name",
)
listing(
    Desk, "name status instruments opened_at", "One desk for each market.", featured="name code"
)
listing(
    DeskPlan,
    "desk change cost_bps max_gross_exposure max_drawdown",
    "The terms on which each desk was proposed.",
)
listing(
    OrgChange,
    "title kind status verdict created_by created_at",
    "Changes to the company's structure, each with its prediction, decision and measurement.",
    featured="title justification predicted_effect metric direction least_change window_days "
    "before after name text settings competences failure",
    absorbs="meeting deskplan",
)
listing(
    Meeting,
    "subject type status chair created_at",
    "Where positions are taken and decisions made.",
    start="convene_meeting",
    featured=f"subject agenda question phase round withdrawn_because {MONEY}",
    absorbs="turn meetingforecast decision participant absence vote grant",
)
listing(Turn, "meeting created_by kind stance changed_mind_from", "What was said in meetings.")
listing(
    MeetingForecast,
    "meeting created_by probability brier",
    "Forecasts made in meetings, private until all are in.",
)
listing(
    Decision,
    "subject outcome created_by created_at",
    "What was decided, and who disagreed.",
    start="decide_alone",
    featured="subject",
)
listing(
    Channel,
    "name kind posting retention_days",
    "Each department, desk, team and mission has one.",
    featured="name",
    absorbs="message grant",
)
listing(
    Message,
    "subject type priority channel created_by created_at",
    "The messages that you may read.",
    start="send_message",
    featured="subject body thread in_reply_to claims content_hash",
    absorbs="message grant",
    before_list=messages.refuse_outsiders,
    when_read=mark_read,
)

urlpatterns = [
    path("board/", board.board, name="board"),
    path("governance/", governance.governance, name="governance"),
    path("meetings/", meetings.room, name="meetings"),
    path("messages/", messages.room, name="messages"),
    path("organisation/", structure.organisation, name="organisation"),
    path("organisation/write-scopes/", structure.write_scopes, name="write_scopes"),
]
