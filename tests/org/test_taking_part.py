"""A meeting's forms, and who it waits for."""

from datetime import timedelta

import pytest
from django.utils import timezone

from apps.core.actions.people import invite_person, remove_person
from apps.org.actions import changes
from apps.org.actions.decisions import decide_alone
from apps.org.actions.meetings import (
    advance_meeting,
    answer_invitation,
    close_meeting,
    forecast_in_meeting,
)
from apps.org.actions.staffing import pause_agent
from tests.org.pages import form_in, form_of, offered, sent
from tests.org.test_meetings import TWO, place, say
from tests.support.cast import (
    carried,
    finding,
    fresh,
    judged,
    meeting,
    objection,
    refused,
    waiting,
    who,
)
from tests.support.credentials import problem
from tests.support.forms import submit
from tests.support.sql import racing


def test_a_form_opened_in_one_phase_does_not_act_on_the_next(browse):
    sitting, board = meeting("board", participants=TWO), browse("board")
    move_on, speak = (form_of(board, name, sitting) for name in ("advance_meeting", "take_turn"))
    for speaker in TWO:
        say(speaker, sitting)
    assert "Exchange, round 1" in submit(board, "", move_on).text
    stale = submit(board, "", speak, body="My opening")
    assert (stale.status_code, place(sitting), sitting.turns.count()) == (409, ("EXCHANGE", 1), 2)

    again = form_in(stale, "take_turn")
    assert again.controls["body"].values == ["My opening"]
    assert submit(board, "", again).url == sitting.get_absolute_url()


def test_a_program_can_say_which_phase_and_round_it_means(api):
    sitting = meeting(participants=["quant"], rounds=2)
    quant, ops, here = api("quant"), api("ops"), {"meeting": sitting.ref}
    quant.act("take_turn", body="First", expected_phase="OPENING", **here)
    with problem(409, "STALE_FORM"):
        ops.act("advance_meeting", expected_phase="OPENING", **here)
    ops.act("advance_meeting", expected_phase="EXCHANGE", expected_round=1, **here)
    with problem(409, "STALE_FORM"):
        quant.act("take_turn", body="Late", expected_phase="EXCHANGE", expected_round=1, **here)
    assert (place(sitting), sitting.turns.count()) == (("EXCHANGE", 2), 1)


def test_deciding_and_settling_are_required_choices(browse):
    sitting, board = meeting("board", participants=["quant"], question="Will it?"), browse("board")
    assert (
        sent(board, "forecast_in_meeting", sitting, probability="99.6").url
        == sitting.get_absolute_url()
    )
    assert "99.6%" in board.get(sitting.get_absolute_url()).text
    assert sent(board, "decide_in_meeting", sitting, rationale="So").status_code == 422
    sent(board, "decide_in_meeting", sitting, rationale="So", outcome="REJECTED")
    assert sent(board, "settle_question", sitting).status_code == 422
    assert fresh(sitting).came_true is None
    sent(board, "settle_question", sitting, came_true="no")
    assert (fresh(sitting).came_true, sitting.decisions.get().outcome) == (False, "REJECTED")


def test_a_question_waits_to_be_settled_once_its_answer_is_due(clock):
    due = timezone.now() + timedelta(days=7)
    sitting = meeting(participants=["quant"], question="Will it?", question_due=due)
    forecast_in_meeting(who("quant"), meeting=sitting, probability=0.5)
    close_meeting(who("ops"), meeting=sitting)
    assert (sitting.ref, "settle_question") not in waiting("board")
    clock.advance(timedelta(days=8))
    assert (sitting.ref, "settle_question") in waiting("board")


def test_no_agent_is_asked_to_speak_in_a_spent_meeting(db):
    sitting = meeting(participants=[*TWO, "viewer"], budget_money=1)
    say("quant", sitting, money=1)
    assert "take_turn" not in offered("critic", sitting) and waiting("critic") == []
    assert "take_turn" in offered("viewer", sitting)


@pytest.mark.parametrize("how", ["paused", "suspended", "retired", "removed"])
def test_a_meeting_goes_on_without_someone_who_can_no_longer_speak(db, how):
    sitting = meeting(participants=["quant", "viewer" if how == "removed" else "critic"])
    say("quant", sitting)
    {
        "paused": lambda: pause_agent(who("board"), agent="CRITIC", reason="Looping"),
        "suspended": lambda: carried(changes.propose_suspension, agent="CRITIC"),
        "retired": lambda: carried(changes.propose_fusion, agent="CRITIC", into="STRAT"),
        "removed": lambda: remove_person(who("board"), person="viewer"),
    }[how]()
    assert fresh(sitting).waits_for().startswith("QUANT in the exchange phase")


def test_a_meeting_whose_chair_is_suspended_ends_when_the_others_have_spoken(db):
    sitting, alone = meeting(participants=["quant"]), meeting()
    pause_agent(who("board"), agent="OPS", reason="Looping")
    assert (fresh(sitting).status, fresh(alone).status) == ("IN_SESSION", "ABANDONED")
    for _ in range(3):
        say("quant", sitting)
    assert fresh(sitting).status == "CLOSED"


def test_a_scheduled_meeting_is_in_the_inboxes_of_those_invited(browse, sql):
    tomorrow = timezone.now() + timedelta(days=1)
    sitting = meeting(participants=[*TWO, "viewer"], observers=["risk"], starts_at=tomorrow)
    for invited in (*TWO, "viewer", "risk"):
        assert waiting(invited) == [(sitting.ref, "answer_invitation")]
    assert waiting("ops") == waiting("ceo") == []
    with refused("OUT_OF_SCOPE", "not invited"):
        answer_invitation(who("ceo"), meeting=sitting, attending=True)
    sent(browse("viewer"), "answer_invitation", sitting, attending="no")
    answer_invitation(who("quant"), meeting=sitting, attending=True)
    assert waiting("viewer") == waiting("quant") == []

    advance_meeting(who("ops"), meeting=sitting)
    assert fresh(sitting).waits_for().startswith("CRITIC, QUANT in the opening")
    with sql.refused("critic", "invitation_is_answered_beforehand"):
        sql.update(sitting.participants.get(member=who("critic")), attending=False)


def test_apologies_racing_the_start_are_refused(connect):
    sitting = meeting(participants=["quant"], starts_at=timezone.now() + timedelta(days=1))
    runtime, quant, seat = connect(), connect(), sitting.participants.get(member=who("quant"))

    def apologise():
        with quant.as_("quant"):
            quant.update(seat, attending=False)

    with racing(runtime, "runtime", apologise) as outcome:
        runtime.update(sitting, status="IN_SESSION", phase="OPENING")
    assert outcome[0].diag.constraint_name == "invitation_is_answered_beforehand"


def test_an_action_item_takes_the_name_that_pages_show(db):
    def decide(line):
        return decide_alone(who("risk"), subject="s", rationale="r", action_items=[line])

    invite_person(who("board"), name="Ada Okafor", username="ada", roles=["viewer"])
    assert decide("ada okafor: read it").action_items.get().owner == who("ada")
    invite_person(who("board"), name="Ada Okafor", username="ada2", roles=["viewer"])
    with refused("INVALID_INPUT", "Write ada or ada2 instead"):
        decide("Ada Okafor: read it")


def test_a_meeting_lists_its_objections_on_its_page_and_by_api(browse, api):
    sitting = meeting(participants=TWO)
    target = finding(judged(dataset="edge").hypothesis)
    raised = objection(target, "COST_UNDERSTATED", meeting=sitting)
    assert raised.get_absolute_url() in browse("viewer").get(sitting.get_absolute_url()).text
    assert api("quant").record(sitting.ref)["related"]["objection.meeting"] == [raised.ref]
