from functools import partial

import pytest
from django.db import connection

from apps.core.actions.people import remove_person
from apps.core.reads.inbox import Inbox
from apps.org.models import Decision
from tests.support.cast import desk_proposal, fresh, invite, refused, vote, who
from tests.support.sql import racing, together


@pytest.fixture
def three(db):
    invite("second", "board")
    invite("third", "board")


def test_a_majority_decides_and_dissent_is_stored(three):
    change = desk_proposal()
    vote("second", change, "AGAINST", "Too thin a market")
    vote("board", change)
    assert fresh(change).status == "PROPOSED"
    assert fresh(change).waits_for() == "the vote of Third"
    decision = vote("third", change).decision
    assert (decision.outcome, decision.votes_for, decision.votes_against) == ("APPROVED", 2, 1)
    assert decision.created_by == who("runtime")
    assert [(d.member, d.reason) for d in decision.dissents.all()] == [
        (who("second"), "Too thin a market")
    ]


def test_a_tie_rejects(three):
    change = desk_proposal(by="board")
    vote("second", change)
    assert vote("third", change, "AGAINST").status == "REJECTED"
    assert fresh(change.desk_plan.desk).status == "PROPOSED"


def test_nobody_votes_on_their_own_proposal_unless_they_are_the_whole_board(db):
    assert vote("board", desk_proposal(by="board")).status == "APPLIED"
    invite("second", "board")
    with refused("OWN_PROPOSAL"):
        vote("board", desk_proposal(by="board", desk="CRYPTO"))


def test_only_members_vote_and_only_once(three):
    change = desk_proposal()
    for outsider in ("viewer", "ceo"):
        with refused("OUT_OF_SCOPE", "board member"):
            vote(outsider, change)
    vote("board", change)
    with refused("ALREADY_EXISTS"):
        vote("board", change)
    vote("second", change)
    assert vote("third", change, "AGAINST").status == "APPLIED"


def test_a_departure_cannot_stall_a_vote(db):
    invite("second", "board")
    change = desk_proposal()
    vote("board", change)
    remove_person(who("board"), person="second")
    assert fresh(change).status == "APPLIED"


def test_a_proposal_waits_in_each_voters_inbox_until_they_vote(three):
    change = desk_proposal(by="third")
    assert [item.record.pk for item in Inbox(who("board"))] == [change.meeting_id]
    assert len(Inbox(who("third"))) == len(Inbox(who("viewer"))) == 0
    vote("board", change)
    assert (len(Inbox(who("board"))), len(Inbox(who("second")))) == (0, 1)


def decide(sql, change, outcome, ayes, noes):
    tally = {"eligible": 3, "votes_for": ayes, "votes_against": noes, "outcome": outcome}
    return sql.insert(
        "org_decision", meeting_id=change.meeting_id, subject="s", rationale="", **tally
    )


def ballot(sql, change, choice):
    sql.insert("org_vote", meeting_id=change.meeting_id, choice=choice, reason="r")


def test_not_even_the_runtime_decides_without_the_votes(three, sql):
    change = desk_proposal()
    vote("board", change)
    with sql.refused("runtime", "decision_follows_the_votes"):
        decide(sql, change, "APPROVED", 2, 0)
    with sql.refused("runtime", "change_follows_its_decision"):
        sql.update(change, status="APPROVED", decision_id=None)
    with sql.refused("runtime", "closed_meeting_was_held"):
        for status in ("SYNTHESISING", "CLOSED"):
            sql.update(change.meeting, status=status)
    with sql.refused("runtime", "change_keeps_its_meeting"):
        sql.update(
            change,
            meeting_id=sql.copy(
                change.meeting, status="SCHEDULED", phase="CONVENE", started_at=None
            ),
        )


def test_dissent_cannot_be_dropped_or_reworded(three, sql):
    change = desk_proposal()
    vote("board", change)
    vote("second", change, "AGAINST", "No")
    with sql.as_("third"):
        ballot(sql, change, "FOR")
    with sql.refused("runtime", "dissent_is_kept"):
        decide(sql, change, "APPROVED", 2, 1)
    with sql.refused("runtime", "dissent_is_in_the_members_words"):
        decision = decide(sql, change, "APPROVED", 2, 1)
        sql.insert("org_dissent", decision_id=decision, member_id=who("second"), reason="Perhaps")


def test_a_vote_racing_the_decision_is_late_and_must_be_kept_as_dissent(three, connect):
    change, first, late = desk_proposal(), connect(), connect()
    vote("board", change)

    def vote_late():
        with late.as_("third"):
            ballot(late, change, "AGAINST")

    with racing(first, "second", vote_late) as outcome:
        ballot(first, change, "FOR")
        first.become("runtime")
        decide(first, change, "APPROVED", 2, 0)
    assert outcome[0].diag.constraint_name == "late_dissent_is_kept"
    assert Decision.objects.filter(meeting=change.meeting).count() == 1


def test_simultaneous_last_votes_decide_once(three):
    invite("fourth", "board")
    invite("fifth", "board")
    for desk in ("FX", "CRYPTO", "OPTIONS"):
        change = desk_proposal(desk=desk)
        vote("board", change)
        vote("second", change)
        together([partial(vote, member, change) for member in ("third", "fourth", "fifth")])
        assert change.meeting.votes.filter(late=True).count() == 2
        assert Decision.objects.filter(meeting=change.meeting).get().votes_for == 3
        assert fresh(change).status == "APPLIED"


def test_the_badge_and_the_list_are_one_query(browse):
    for desk in ("FX", "CRYPTO"):
        desk_proposal(desk=desk)
    client = browse("board")
    asked = []
    with connection.execute_wrapper(lambda run, sql, *rest: asked.append(sql) or run(sql, *rest)):
        page = client.get("/board/").text
    assert sum("UNION ALL" in sql for sql in asked) == 1
    assert 'title="Waiting for you">2<' in page
    assert page.index("Open the FX desk") < page.index("Open the Crypto desk")
