"""What a member is shown, who may vote, and what they are told came of it."""

from datetime import timedelta
from importlib import import_module

import pytest
from django.utils.html import strip_tags

from apps.core.reads.listings import own_fields
from apps.core.writes.actions import ACTIONS
from apps.org.actions import changes
from apps.org.actions.board import cast_vote, withdraw_proposal
from apps.org.models import DeskPlan, OrgChange
from apps.org.pages.terms import EFFECTS
from tests.org.pages import form_in, offered, sent
from tests.org.test_board import ballot, decide
from tests.support.cast import (
    carried,
    desk_proposal,
    fresh,
    invite,
    meeting,
    refused,
    vote,
    waiting,
    who,
)
from tests.support.credentials import problem
from tests.support.forms import submit
from tests.support.sql import racing

WORDS = {"justification": "Why", "predicted_effect": "What"}
TERMS = {"objective": "Learn", "scope": "All", "rationale": "Why"}


@pytest.fixture
def three(db):
    invite("second", "board")
    invite("third", "board")


def words_on(client, path="/board/"):
    return " ".join(strip_tags(client.get(path).text.replace("</dt>", ": ")).split())


def test_whoever_revises_a_mission_is_the_proposer_of_that_vote(three, browse):
    mission = ACTIONS["propose_mission"](who("board"), budget_money=10, **TERMS)
    first = mission.board_meeting()
    for member in ("second", "third"):
        cast_vote(who(member), meeting=first, choice="SEND_BACK", reason="More")
    sent(browse("second"), "revise_mission", mission, budget_money="99999")
    again = mission.board_meeting()

    shown = words_on(browse("board"))
    assert "revised and proposed by Second" in shown and "$99,999" in shown
    assert "99,999" not in words_on(browse("board"), first.get_absolute_url())
    assert (again.ref, "cast_vote") not in waiting("second")
    with refused("OWN_PROPOSAL"):
        cast_vote(who("second"), meeting=again, choice="FOR", reason="Mine")
    for member in ("board", "third"):
        cast_vote(who(member), meeting=again, choice="FOR", reason="Yes")
    assert fresh(mission).status == "PLANNING"
    assert who("second").notices.filter(text__startswith="Approved").exists()


def test_an_upgrade_finds_the_proposer_of_each_earlier_round(owner):
    mission = ACTIONS["propose_mission"](who("ceo"), **TERMS)
    first = mission.board_meeting()
    cast_vote(who("board"), meeting=first, choice="SEND_BACK", reason="More")
    ACTIONS["revise_mission"](who("cio"), mission=mission, budget_money=5, **TERMS)
    owner("SET session_replication_role = replica; UPDATE org_meeting SET proposer_id = NULL")
    owner(import_module("apps.org.migrations.0002_votes_and_competences").PROPOSERS)
    assert (fresh(first).proposer, mission.board_meeting().proposer) == (who("ceo"), who("cio"))


def test_only_a_board_meeting_has_a_proposer(sql):
    convened = {"status": "SCHEDULED", "phase": "CONVENE", "started_at": None}
    with sql.refused("runtime", "vote_names_its_proposer"):
        sql.copy(desk_proposal().meeting, proposer_id=None, **convened)
    with sql.refused("ops", "vote_names_its_proposer"):
        sql.copy(meeting(), proposer_id=who("ops"), **convened)


def test_a_desks_ballot_shows_its_whole_plan_and_what_it_replaces(browse):
    plan = {"capital": 2e8, "max_participation": 0.35, "dormant_after_days": 777, "cost_bps": 9}
    desk_proposal(desk="EQUITIES", constraints="No **shorts**", liquidity_model="Thin", **plan)
    shown = words_on(browse("board"))
    for field in own_fields(DeskPlan)[1:]:
        assert f"{field.verbose_name.lower()}:" in shown.lower()
    for words in ("200,000,000", "35%", "777", "No shorts", "Thin", "bps: 9Until now: 5"):
        assert words in shown


def test_a_hires_ballot_shows_its_settings_even_where_unset(browse):
    assert EFFECTS.keys() == set(OrgChange.Kind.values)
    changes.propose_hire(
        who("cio"), name="A", charters=["Quant Researcher"], budget_money=50, **WORDS
    )
    shown = words_on(browse("board"))
    for words in (
        "Budget for a day: $50.00",
        "Tokens for a day: no limit",
        "Memory scope: Department",
    ):
        assert words in shown


@pytest.mark.parametrize(("last", "outcome"), [("SEND_BACK", "SENT_BACK"), ("FOR", "REJECTED")])
def test_a_vote_stays_open_while_its_outcome_can_change(three, last, outcome):
    change = desk_proposal()
    vote("board", change, "SEND_BACK")
    assert vote("second", change, "AGAINST").status == "PROPOSED"
    assert vote("third", change, last).status == outcome


def test_a_dissent_just_after_the_majority_is_kept(three, browse):
    change, third = desk_proposal(), browse("third")
    form = form_in(third.get("/board/"), "cast_vote")
    vote("board", change)
    vote("second", change)
    assert waiting("third") == []
    assert submit(third, "", form, choice="AGAINST", reason="Too thin").status_code == 302
    shown = words_on(third)
    assert "decided already: approved" in shown and "Dissent of ThirdToo thin" in shown
    decision = fresh(change).decision
    assert (decision.votes_for, decision.votes_against, decision.outcome) == (2, 0, "APPROVED")


def test_a_day_after_the_decision_no_vote_is_taken(three, clock, sql):
    change = desk_proposal()
    vote("board", change)
    vote("second", change)
    with sql.refused("third", "late_dissent_is_kept"):
        ballot(sql, change, "AGAINST")
    clock.advance(timedelta(hours=25))
    with refused("ALREADY_DECIDED"):
        vote("third", change, "AGAINST")
    with sql.refused("third", "vote_is_in_time"):
        ballot(sql, change, "FOR")


def test_votes_that_have_come_to_settle_it_are_counted_within_a_minute(clock, sql):
    change = desk_proposal()
    with sql.as_("board"):
        ballot(sql, change, "FOR")
    clock.advance(timedelta(minutes=1))
    assert fresh(change).status == "APPLIED"


def test_only_its_proposer_withdraws_a_change_and_only_before_the_decision(three, api, sql):
    change, asked = desk_proposal(), {"reason": "Too soon"}
    vote("second", change)
    with problem(403, "OUT_OF_SCOPE"):
        api("ceo").act("withdraw_proposal", meeting=change.meeting.ref, **asked)
    with sql.refused("runtime", "change_is_withdrawn_by_its_proposer"):
        sql.update(change, status="WITHDRAWN")
    withdrawn = api("cio").act("withdraw_proposal", meeting=change.meeting.ref, **asked)
    assert (withdrawn["status"], waiting("board")) == ("WITHDRAWN", [])
    assert who("second").notices.get().text == "Withdrawn by CIO: Open the FX desk"
    with refused("ALREADY_DECIDED"):
        vote("board", change)

    again = desk_proposal()
    vote("board", again)
    vote("second", again)
    with refused("WRONG_STATE"):
        withdraw_proposal(who("cio"), meeting=again.meeting, **asked)


def test_a_withdrawn_mission_can_be_revised(three, browse):
    mission, board = ACTIONS["propose_mission"](who("board"), **TERMS), browse("board")
    assert "/do/withdraw_proposal/" in board.get(mission.get_absolute_url()).text
    sent(board, "withdraw_proposal", mission.board_meeting(), reason="Too vague")
    assert "Withdrawn by BoardToo vague" in words_on(board, mission.get_absolute_url())
    assert waiting("second") == [] and "revise_mission" in offered("board", mission)


def test_a_decision_racing_a_withdrawal_is_refused(three, connect):
    change, proposer, runtime = desk_proposal(), connect(), connect()
    for member in ("board", "second"):
        with runtime.as_(member):
            ballot(runtime, change, "FOR")

    def count():
        with runtime.as_("runtime"):
            decide(runtime, change, "APPROVED", 2, 0)

    with racing(proposer, "cio", count) as outcome:
        proposer.update(change.meeting, withdrawn_because="Too soon")
    assert outcome[0].diag.constraint_name == "decision_follows_the_votes"


def test_a_change_that_could_not_be_applied_does_not_read_approved(browse):
    late, board = changes.propose_promotion(who("cio"), agent="PM", **WORDS), browse("board")
    carried(changes.propose_retirement, agent="PM", successor="RISK")
    sent(board, "cast_vote", late.meeting, choice="FOR", reason="Yes")
    shown = words_on(board)
    assert "The board voted for it, but it could not be applied" in shown
    assert "Approved" not in shown.partition("Decided")[2].partition("Retire PM")[0]
    assert who("cio").notices.latest("id").text.startswith("Failed: Promote PM")
    assert fresh(late).decision.effective_status == "FAILED"
