import pytest

from apps.org.actions.staffing import set_charters
from apps.org.models import Desk, DeskPlan, OrgChange
from tests.org.pages import sent
from tests.support import markets
from tests.support.cast import desk_proposal, fresh, prices, refused, vote, who
from tests.support.forms import forms_in, submit


def fx():
    return Desk.objects.get(code="FX")


def give_data():
    prices("euro", markets.closes(seed=9), desk="FX")


def test_the_runtime_opens_a_ready_desk_on_the_boards_vote(db):
    give_data()
    change = vote("board", desk_proposal(cost_bps=2))
    assert (change.status, fx().status, fx().plan.cost_bps) == ("APPLIED", "ACTIVE", 2)
    assert fx().updated_by == who("runtime")


def test_an_approved_desk_waits_for_what_it_lacks_and_then_opens(db):
    vote("board", desk_proposal(staff=["viewer"]))
    assert (fx().status, fx().waits_for()) == ("OPENING", "its data and staff")
    give_data()
    assert fx().waits_for() == "its staff"
    set_charters(who("board"), person="viewer", charters=["Quant Researcher"])
    assert fx().status == "ACTIVE"


def test_a_better_plan_can_replace_one_that_could_never_open(db):
    give_data()
    vote("board", desk_proposal(max_drawdown=None))
    assert fx().waits_for() == "its risk limits"
    vote("board", desk_proposal())
    assert fx().status == "ACTIVE"


@pytest.mark.parametrize(
    ("lacking", "plan"),
    [("data", {}), ("staff", {"staff": []}), ("risk_limits", {"max_gross_exposure": None})],
)
def test_the_database_refuses_an_active_desk_that_lacks(sql, lacking, plan):
    if lacking != "data":
        give_data()
    vote("board", desk_proposal(**plan))
    with sql.refused("runtime", f"open_desk_has_{lacking}"):
        sql.update(fx(), status="ACTIVE")


def test_the_database_refuses_an_active_desk_without_an_engine(sql):
    give_data()
    with sql.as_("runtime"):
        sql.update(who("engine"), is_active=False)
    vote("board", desk_proposal())
    with sql.refused("runtime", "open_desk_has_engine"):
        sql.update(fx(), status="ACTIVE")


def test_the_database_refuses_a_desk_without_its_own_decision(sql):
    give_data()
    undecided = desk_proposal()
    another_desks = vote("board", desk_proposal(desk="CRYPTO")).desk_plan
    for plan in (None, undecided.desk_plan, another_desks):
        with sql.refused("runtime", "desk_opens_by_board_decision"):
            sql.update(fx(), status="OPENING", plan_id=plan)
    with sql.refused("runtime", "desk_lifecycle"):
        sql.update(fx(), status="ACTIVE")
    with sql.refused("board", "advance_desk"):
        sql.update(fx(), status="OPENING")


def test_what_the_board_votes_on_cannot_change_under_it(sql):
    change = desk_proposal()
    with sql.refused("cio", "orgchange_is_immutable"):
        sql.update(change, predicted_effect="Less")
    with sql.refused("cio", "deskplan_is_immutable"):
        sql.update(change.desk_plan, max_gross_exposure=50)
    with sql.refused("cio", "written_with_its_plan"):
        sql.insert("org_deskstaff", plan_id=change.desk_plan, member_id=who("ceo"))
    assert fresh(change).predicted_effect == "What"


def test_one_opening_at_a_time_by_those_who_may_propose(sql):
    with refused("OUT_OF_SCOPE"):
        desk_proposal(by="quant")
    change = desk_proposal()
    with refused("ALREADY_PROPOSED"):
        desk_proposal()
    with sql.refused("cio", "one_opening_at_a_time"):
        sql.copy(DeskPlan.objects.get(change=change), change_id=sql.copy(change, meeting_id=None))


def test_an_open_desk_changes_its_plan_and_stays_open(browse):
    assert 'value="5.0"' in browse("board").get("/do/propose_desk/?desk=EQUITIES").text
    opened = Desk.objects.get(code="EQUITIES").opened_at
    vote("board", desk_proposal(desk="EQUITIES", cost_bps=9))
    assert fresh(vote("board", desk_proposal(desk="EQUITIES", staff=[]))).status == "FAILED"
    desk = Desk.objects.get(code="EQUITIES")
    assert (desk.status, desk.opened_at, desk.plan.cost_bps) == ("ACTIVE", opened, 9)


def test_a_desk_proposed_from_the_board_opens_on_one_vote(browse):
    give_data()
    board = browse("board")
    chooser = forms_in(board.get("/do/propose_desk/").text)[-1]
    form = forms_in(submit(board, "/do/propose_desk/", chooser, desk=fx().ref).text)[-1]
    assert form.controls["max_drawdown"].values == ["20"]
    words = {"justification": "Why", "predicted_effect": "What"}
    for lacking in ({}, {"staff": [who("quant").ref], "max_drawdown": ""}):
        assert "This field is required" in submit(board, "", form, **words, **lacking).text
    submit(board, "", form, **words, staff=[who("quant").ref], max_drawdown="15")
    vote("board", OrgChange.objects.latest("id"))
    assert (fx().status, fx().plan.max_drawdown, fx().get_code_display()) == ("ACTIVE", 0.15, "FX")


def test_a_plan_that_the_desk_could_not_work_on_says_so(browse):
    board = browse("board")
    sent(
        board,
        "propose_desk",
        fx(),
        justification="Why",
        predicted_effect="What",
        staff=[who("quant").ref],
    )
    assert "cannot work on this plan without its data" in board.get("/board/").text
