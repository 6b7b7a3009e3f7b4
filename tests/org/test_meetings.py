from datetime import timedelta

import pytest
from django.utils import timezone

from apps.missions.models import Task
from apps.org.actions import changes
from apps.org.actions.decisions import decide_alone, decide_in_meeting
from apps.org.actions.meetings import (
    advance_meeting,
    close_meeting,
    forecast_in_meeting,
    settle_question,
    take_turn,
)
from apps.org.queries import productive
from tests.support.cast import carried, fresh, judged, meeting, refused, waiting, who
from tests.support.sql import racing

TWO = ["quant", "critic"]


def say(speaker, sitting, stance=None, body="Words", **more):
    return take_turn(who(speaker), meeting=sitting, body=body, stance=stance, **more)


def place(sitting):
    return fresh(sitting).phase, fresh(sitting).round


def test_phases_move_on_as_everyone_does_their_part(db):
    sitting = meeting(
        participants=TWO, observers=["risk"], evidence=["DAT-0001"], question="Will it?", rounds=2
    )
    assert waiting("ops") == [(sitting.ref, "take_turn")]
    say("ops", sitting)
    assert waiting("quant") == [(sitting.ref, "forecast_in_meeting")]
    for speaker in TWO:
        forecast_in_meeting(who(speaker), meeting=sitting, probability=0.5)
    for expected in [("OPENING", 1), ("EXCHANGE", 1), ("EXCHANGE", 2), ("CHALLENGE", 2)]:
        for speaker in TWO:
            assert place(sitting) == expected
            say(speaker, sitting)
    say("ops", sitting)
    assert waiting("ops") == [(sitting.ref, "decide_in_meeting")]
    decide_in_meeting(who("ops"), meeting=sitting, rationale="Heard")
    assert (fresh(sitting).status, sitting.absences.count(), waiting("risk")) == ("CLOSED", 0, [])


def test_who_may_speak_and_when(sql):
    sitting = meeting(participants=TWO, observers=["risk"])
    for outsider in ("risk", "strat"):
        with refused("OUT_OF_SCOPE", "participant"):
            say(outsider, sitting)
    turn = say("quant", sitting)
    with sql.refused("strat", "add_turn"):
        sql.copy(turn)
    with refused("ALREADY_EXISTS", "had your turn"):
        say("quant", sitting)
    with sql.refused("quant", "turn_is_immutable"):
        sql.update(turn, body="Better words")
    with sql.refused("ops", "written_with_its_meeting"):
        sql.insert("org_participant", meeting_id=sitting, member_id=who("ceo"), observer=False)
    with sql.refused("runtime", "phases_go_forward"):
        sql.update(sitting, phase="FORECAST")
    with refused("OUT_OF_SCOPE"):
        decide_in_meeting(who("quant"), meeting=sitting, rationale="Mine")
    close_meeting(who("ops"), meeting=sitting)
    with refused("OUT_OF_TURN"):
        say("critic", sitting)
    with sql.refused("critic", "turn_is_in_order"):
        sql.copy(turn)


def test_nobody_convenes_a_board_of_their_own(sql):
    with sql.refused("ceo", "runtime_convenes_the_board"):
        sql.copy(meeting(), type="BOARD", status="SCHEDULED", phase="CONVENE", started_at=None)


def test_a_role_is_kept_as_it_was(db):
    sitting = meeting(participants=["pm"])
    carried(changes.propose_fusion, agent="PM", into="RISK")
    assert (
        sitting.participants.get(member=who("pm")).role
        == "Portfolio Manager, Capital Allocation Analyst"
    )


def test_forecasts_are_private_until_all_are_in_and_then_scored(api, sql):
    sitting, critic = meeting(participants=TWO, question="Will it?"), api("critic")
    head = critic.events(0, 500)["next_after"]
    first = forecast_in_meeting(who("quant"), meeting=sitting, probability=0.8125)
    reads = [critic.page("meetingforecast"), critic.record(sitting.ref), critic.events(head, 500)]
    assert first.ref not in str(reads) and "0.8125" not in str(reads)
    with sql.refused("runtime", "forecast_is_revealed_and_scored_truly"):
        sql.update(first, revealed=True)
    forecast_in_meeting(who("critic"), meeting=sitting, probability=0.25)
    assert critic.record(first.ref)["probability"] == 0.8125
    with refused("OUT_OF_TURN"):
        forecast_in_meeting(who("ops"), meeting=sitting, probability=0.5)

    with refused("CANNOT_SETTLE"):
        settle_question(who("board"), meeting=sitting, came_true=True)
    close_meeting(who("ops"), meeting=sitting)
    assert (sitting.ref, "settle_question") in waiting("board")
    settle_question(who("board"), meeting=sitting, came_true=True)
    assert [f.brier for f in sitting.forecasts.order_by("id")] == [0.1875**2, 0.75**2]
    with sql.refused("runtime", "forecast_is_revealed_and_scored_truly"):
        sql.update(first, brier=0)
    with refused("WRONG_STATE"):
        settle_question(who("board"), meeting=sitting, came_true=False)


def test_an_agent_does_not_settle_its_own_forecast(db):
    sitting = meeting(participants=["gov"], question="Will it?")
    forecast_in_meeting(who("gov"), meeting=sitting, probability=1)
    close_meeting(who("ops"), meeting=sitting)
    with refused("CANNOT_SETTLE"):
        settle_question(who("gov"), meeting=sitting, came_true=True)


@pytest.mark.parametrize(("outcome", "dissenter"), [("APPROVED", "critic"), ("REJECTED", "quant")])
def test_the_losing_sides_last_words_are_kept_as_dissent(browse, outcome, dissenter):
    sitting = meeting(participants=[*TWO, "strat"])
    for speaker, stance in {"quant": "OPPOSES", "critic": "OPPOSES", "strat": "SUPPORTS"}.items():
        say(speaker, sitting, stance, f"{speaker} at first")
    assert say("quant", sitting, "SUPPORTS", "quant at last").changed_mind_from == "OPPOSES"
    say("strat", sitting, "UNCERTAIN")
    assert say("critic", sitting, "OPPOSES", "critic at last").changed_mind_from == ""
    decision = decide_in_meeting(who("ops"), meeting=sitting, outcome=outcome, rationale="So")
    assert [(d.member, d.reason) for d in decision.dissents.all()] == [
        (who(dissenter), f"{dissenter} at last")
    ]
    page = browse("viewer").get(sitting.get_absolute_url()).text
    assert f"{dissenter.upper()}</a> disagreed" in page
    assert "changed their mind from “Opposes”" in page


def test_a_chair_cannot_smooth_dissent_away(sql):
    sitting = meeting(participants=["critic"])
    say("critic", sitting, "OPPOSES")
    columns = {"meeting_id": sitting, "subject": "s", "outcome": "APPROVED", "rationale": "r"}
    with sql.refused("ops", "decision_is_the_chairs_or_a_managers"):
        sql.insert("org_decision", **columns)
    while fresh(sitting).phase != "DECIDE":
        advance_meeting(who("ops"), meeting=sitting)
    with sql.refused("ops", "dissent_is_kept"):
        sql.insert("org_decision", **columns)


def test_a_turn_racing_the_decision_is_refused(connect):
    sitting, chair, late = meeting(participants=TWO), connect(), connect()
    turn = say("quant", sitting)

    def speak():
        with late.as_("critic"):
            late.copy(turn, stance="OPPOSES")

    with racing(chair, "runtime", speak) as outcome:
        chair.update(sitting, status="SYNTHESISING", phase="DECIDE")
    assert outcome[0].diag.constraint_name == "turn_is_in_order"


def test_a_phase_that_waits_too_long_moves_on_and_records_who_was_absent(clock):
    sitting = meeting(participants=TWO)
    say("quant", sitting)
    clock.advance(timedelta(minutes=59))
    assert place(sitting) == ("OPENING", 1)
    clock.advance(timedelta(minutes=2))
    for phase in ("EXCHANGE", "CHALLENGE", "SYNTHESIS", "DECIDE"):
        assert (place(sitting), fresh(sitting).ended_at) == ((phase, 1), None)
        clock.advance(timedelta(hours=1))
    first = sitting.absences.earliest("id")
    assert (first.member, first.phase, first.cut_short) == (who("critic"), "OPENING", False)
    assert (fresh(sitting).status, productive(fresh(sitting))) == ("CLOSED", False)


def test_a_scheduled_meeting_starts_by_itself_and_an_empty_one_is_abandoned(clock):
    sitting = meeting(participants=TWO, starts_at=timezone.now() + timedelta(days=1))
    clock.advance(timedelta(hours=23))
    assert fresh(sitting).status == "SCHEDULED"
    clock.advance(timedelta(hours=1))
    assert waiting("quant") == [(sitting.ref, "take_turn")]
    assert fresh(sitting).status == "IN_SESSION"
    assert close_meeting(who("ops"), meeting=sitting).status == "ABANDONED"


def test_action_items_become_tasks(db):
    sitting = meeting()
    with refused("INVALID_INPUT", "a colon"):
        decide_in_meeting(
            who("ops"), meeting=sitting, rationale="So", action_items=["nobody: this"]
        )
    decide_in_meeting(
        who("ops"),
        meeting=sitting,
        rationale="So",
        action_items=["QUANT: test: it", "viewer: read"],
    )
    assert [*Task.objects.order_by("id").values_list("type", "subject", "assignee__username")] == [
        ("MEETING_ACTION", "test: it", "quant"),
        ("MEETING_ACTION", "read", "viewer"),
    ]
    assert waiting("viewer") == [("TSK-0002", "claim_task")]
    assert productive(fresh(sitting))


def test_only_a_manager_decides_alone(sql):
    decision = decide_alone(who("risk"), subject="Tighter limits", rationale="Nerves")
    with sql.refused("quant", "decision_is_the_chairs_or_a_managers"):
        sql.copy(decision)
    with sql.refused("ceo", "decision_follows_the_votes"):
        sql.copy(decision, eligible=1, votes_for=1, votes_against=0)


def test_a_figure_shows_its_stored_value_and_a_typed_one_needs_a_source(browse):
    effect = judged(dataset="edge").verdict.effect
    body = f"It was [[{effect.ref}]], or {effect.value:.1f}, not 99.5% or -7, on 2024-03-01 in HYP-0001."
    turn = say("quant", meeting(participants=["quant"]), body=body, claims=["Twice 1,234"])
    assert turn.unsourced == ["99.5%", "-7", "1,234"]
    for path in (turn.get_absolute_url(), turn.meeting.get_absolute_url()):
        page = browse("viewer").get(path).text
        assert f">{effect.show_value()}</a>" in page
        assert page.count("<small>unsourced</small>") == 3

    assert say("quant", turn.meeting, body="As I said, 99.5%", evidence=[turn]).unsourced == [
        "99.5%"
    ]
    with refused("INVALID_INPUT", "RES-9999"):
        say("quant", turn.meeting, body="[[RES-9999]]")
