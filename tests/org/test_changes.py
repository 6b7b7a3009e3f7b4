from datetime import timedelta

import pytest

from apps.audit import verification
from apps.audit.actions.records import answer_audit_record, file_audit_record
from apps.missions.actions.claims import claim_task, complete_task
from apps.org.actions import changes
from apps.org.actions.board import cast_vote
from apps.org.actions.desks import propose_desk_closure
from apps.org.actions.messages import send_message
from apps.org.actions.staffing import pause_agent, resume_agent, retrain_agent
from apps.org.models import Agent, Desk, OrgChange, Role, Team
from apps.org.queries import channels_of
from apps.research.actions.data import upload_prices
from tests.org.pages import offered, sent
from tests.org.test_rules_of_structure import approve
from tests.support.cast import (
    active_mission,
    carried,
    desk_proposal,
    draft,
    fresh,
    refused,
    registered,
    task,
    vote,
    waiting,
    who,
)
from tests.support.credentials import problem

WORDS = {"justification": "Why", "predicted_effect": "What"}
RESEARCH = "Quantitative Research"


def agent(name):
    return Agent.objects.get(name=name)


def channels(username):
    return {channel.name for channel in channels_of(who(username))}


def test_a_hire_shares_charters_and_can_work_at_once(db):
    change = carried(
        changes.propose_hire, name="second", charters=["Quant Researcher"], budget_money=5
    )
    hired = agent("SECOND")
    assert (change.status, hired.lifecycle, hired.hired_by, hired.budget_money) == (
        "APPLIED",
        "ACTIVE",
        change,
        5,
    )
    assert hired.onboarded_at
    assert draft(by="second") and draft(by="quant")
    assert RESEARCH in channels("second")


def test_a_fission_hands_over_charters_tasks_channels_and_drafts(db):
    carried(changes.propose_fusion, agent="INTEL", into="QUANT")
    moved, kept = task(assignee="quant", charter="Factor Researcher"), task(assignee="quant")
    claim_task(who("quant"), task=moved)
    hypothesis = draft()
    research = [
        role.name
        for role in Role.objects.filter(group__members=who("quant"), department__name=RESEARCH)
    ]
    carried(changes.propose_fission, agent="QUANT", name="NEW", charters=research)

    with refused("OUT_OF_SCOPE"):
        draft(by="quant")
    assert upload_prices.within_reach_of(who("quant")) and not upload_prices.within_reach_of(
        who("new")
    )
    assert {*waiting("new")} == {(moved.ref, "claim_task"), (hypothesis.ref, "submit_design")}
    assert waiting("quant") == [(kept.ref, "claim_task")]
    with refused("LEASE_EXPIRED"):
        complete_task(who("quant"), task=moved)
    assert channels("new") == {"Company", RESEARCH, "Equities desk"}
    assert channels("quant") == {"Company", "Market Intelligence", "Equities desk"}
    assert verification.run().faults == []


def test_a_fusion_leaves_the_old_agent_nothing_and_no_work_stranded(db):
    mission, work = active_mission(), task(assignee="ceo")
    finding = file_audit_record(who("auditor"), target=mission, severity="MINOR", finding="Why?")
    private = send_message(who("risk"), to=["ceo"], subject="Secret", body="b")
    carried(changes.propose_fusion, agent="CEO", into="RISK")

    old = who("ceo")
    assert (agent("CEO").lifecycle, old.is_active, old.group_names) == ("RETIRED", False, set())
    assert not old.grant_set.exists()
    assert (fresh(mission).owner, fresh(work).assignee) == (who("risk"), who("risk"))
    assert private.is_visible_to(who("risk"))
    answer_audit_record(who("risk"), audit_record=finding, response="Mine now")
    assert all(role.group.members.exists() for role in Role.objects.all())


def test_no_charter_is_ever_unheld(sql):
    with refused("CANNOT_APPLY", "Name a successor"):
        carried(changes.propose_retirement, agent="PM")
    with refused("CANNOT_APPLY", "leave it at least one"):
        carried(changes.propose_fission, agent="CEO", name="X", charters=["Company Manager"])
    with refused("CANNOT_APPLY", "software's"):
        carried(changes.propose_hire, name="X", charters=["Custodian"])
    with sql.refused("runtime", "recharter_takes_an_org_change"):
        sql("DELETE FROM core_membership WHERE principal_id = %s", who("pm"))
    with sql.refused("runtime", "charter_stays_held"):
        sql("DELETE FROM core_membership WHERE principal_id = %s", who("custodian"))
    carried(changes.propose_hire, name="SPARE", charters=["Company Manager"])
    assert carried(changes.propose_retirement, agent="CEO").status == "APPLIED"


def test_a_change_that_the_company_has_outgrown_fails_and_says_why(db):
    late = changes.propose_promotion(who("cio"), agent="PM", **WORDS)
    carried(changes.propose_retirement, agent="PM", successor="RISK")
    assert (vote("board", late).status, "retired" in fresh(late).failure) == ("FAILED", True)


def test_a_career_goes_up_by_decision_and_resumes_where_it_was(sql):
    carried(changes.propose_promotion, agent="QUANT")
    assert carried(changes.propose_suspension, agent="QUANT").status == "APPLIED"
    with refused("INACTIVE_PRINCIPAL"):
        draft()
    with sql.refused("runtime", "promotion_takes_an_org_change"):
        sql.update(agent("QUANT"), lifecycle="DIRECTOR")
    with sql.refused("runtime", "retiring_takes_an_org_change"):
        sql.update(agent("QUANT"), lifecycle="RETIRED")
    with sql.refused("runtime", "access_follows_career"):
        sql.update(who("quant"), is_active=True)
    carried(changes.propose_reinstatement, agent="QUANT")
    assert agent("QUANT").lifecycle == "SENIOR"
    assert agent("QUANT").promoted_at < agent("QUANT").suspended_at


def test_an_agent_in_retraining_takes_no_task_but_can_write(db):
    work = task(assignee="quant")
    retrain_agent(who("board"), agent="QUANT", reason="New model")
    with refused("NOT_CLAIMABLE"):
        claim_task(who("quant"), task=work)
    assert draft()
    assert ("AGT-0006", "resume_agent") in waiting("board")


def test_no_agent_changes_its_own_record(sql):
    with refused("OWN_RECORD"):
        changes.propose_promotion(who("cio"), agent="CIO", **WORDS)
    with refused("OWN_RECORD"):
        changes.propose_fusion(who("cio"), agent="RISK", into="CIO", **WORDS)
    with refused("OUT_OF_SCOPE"):
        pause_agent(who("ceo"), agent="AUDIT", reason="Nosy")
    with sql.refused("ceo", "budget_agent"):
        sql.update(agent("CEO"), budget_money=1000)
    with sql.refused("runtime", "hiring_takes_an_org_change"):
        sql.copy(agent("CEO"), name="TWIN", lifecycle="HIRED")


def test_a_head_proposes_teams_and_nothing_else(sql):
    terms = {
        "department": RESEARCH,
        "name": "Trend",
        "charter": "Trends",
        "lead": "lead-r",
        "members": ["quant"],
    }
    change = carried(changes.propose_team, by="lead-r", **terms)
    assert {place.member.name for place in Team.objects.get().members.all()} == {"LEAD-R", "QUANT"}
    with sql.refused("lead-r", "sponsor_orgchange"):
        sql.copy(change, kind="PROMOTE", agent_id=agent("QUANT"))
    with sql.refused("runtime", "joining_takes_an_org_change"):
        sql.insert("org_teammember", team_id=Team.objects.get(), member_id=who("ceo"))
    with sql.refused("runtime", "dissolving_takes_an_org_change"):
        sql.update(Team.objects.get(), status="DISSOLVED")

    send_message(who("quant"), channel="Trend", subject="s", body="b")
    carried(changes.propose_dissolution, by="lead-r", team="Trend")
    with refused("OUT_OF_SCOPE", "closed"):
        send_message(who("quant"), channel="Trend", subject="s", body="b")


def a_team():
    terms = {"department": RESEARCH, "name": "Trend", "charter": "Trends", "members": ["quant"]}
    carried(changes.propose_team, lead="lead-r", **terms)
    return Team.objects.get()


def test_a_teams_members_lead_and_channel_change_by_decision(db):
    team = a_team()
    for wrong, saying in [
        ({}, "change nothing"),
        ({"leaving": ["lead-r"]}, "lead must be in"),
        ({"lead": "risk"}, "lead must be in"),
        ({"leaving": ["risk"]}, "not in this team"),
        ({"joining": ["quant"]}, "already"),
        ({"joining": ["broker"]}, "active agents and people"),
    ]:
        with refused("CANNOT_APPLY", saying):
            carried(changes.propose_team_change, team=team, **wrong)
    terms = {"joining": ["valid"], "leaving": ["lead-r"], "lead": "valid"}
    carried(changes.propose_team_change, by="lead-r", team=team, **terms)
    assert [each.member.name for each in team.places] == ["QUANT", "VALID"]
    assert fresh(team).lead == who("valid") and not Team.of(who("lead-r"))
    for name, reads in (("valid", True), ("lead-r", False)):
        assert channels_of(who(name)).filter(name="Trend").exists() == reads
    carried(changes.propose_team_change, team=team, joining=["lead-r"])
    assert (team.places.count(), team.members.count()) == (3, 4)


def test_only_those_whom_the_change_names_join_leave_or_lead(sql):
    team = a_team()
    change = changes.propose_team_change(who("cio"), team=team, joining=["risk"], **WORDS)
    for rule, write in {
        "joining": lambda: sql.insert("org_teammember", team_id=team, member_id=who("valid")),
        "leaving": lambda: sql.update(team.places.last(), left_at="2020-01-01"),
        "new_lead": lambda: sql.update(team, lead_id=who("quant")),
    }.items():
        with sql.refused("runtime", f"{rule}_takes_an_org_change"):
            approve(sql, change)
            write()
    with sql.refused("cio", "written_with_its_source"):
        sql.insert("core_citation", source_id=change, role="leaver", cited_id=who("quant"))


def test_competences_and_playbooks_reach_the_agent(api):
    carried(changes.propose_competence, agent="QUANT", competence="Bootstraps")
    for text in ("First", "Second"):
        carried(changes.propose_playbook, charter="Quant Researcher", text=text)
    assert api("quant").me()["playbooks"] == {"Quant Researcher": "Second"}
    assert api("quant").record("AGT-0006")["parts"]["competence"][0]["name"] == "Bootstraps"


def test_a_desk_goes_dormant_wakes_closes_and_can_reopen(clock, sql):
    desk, hypothesis = Desk.objects.get(code="EQUITIES"), draft()
    clock.advance(timedelta(days=89))
    assert fresh(desk).status == "ACTIVE"
    clock.advance(timedelta(days=2))
    assert fresh(desk).status == "DORMANT"
    draft()
    assert fresh(desk).status == "ACTIVE"

    with sql.refused("runtime", "closing_takes_an_org_change"):
        sql.update(desk, status="CLOSED", closure_reason="Whim")
    carried(propose_desk_closure, desk=desk)
    assert (fresh(desk).status, fresh(desk).closure_reason) == ("CLOSED", "Why")
    with refused("DESK_NOT_ACTIVE"):
        registered(hypothesis)
    with sql.refused("runtime", "desk_opens_by_board_decision"):
        sql.update(desk, status="OPENING")
    vote("board", desk_proposal(desk="EQUITIES"))
    assert fresh(desk).status == "ACTIVE"


@pytest.mark.parametrize(
    ("before", "after", "least", "verdict"),
    [
        (1, 2, 0, "IMPROVED"),
        (1, 2, 5, "NO_IMPROVEMENT"),
        (1, 1, 0, "NO_IMPROVEMENT"),
        (2, 1, 0, "WORSE"),
    ],
)
def test_a_change_is_measured_after_its_window_whatever_the_result(
    clock, sql, before, after, least, verdict
):
    def finish_tasks(by, count):
        for _ in range(count):
            complete_task(who(by), task=claim_task(who(by), task=task(assignee=by)))

    finish_tasks("quant", before)
    change = carried(changes.propose_promotion, agent="QUANT", least_change=least, window_days=1)
    finish_tasks("quant", after)
    finish_tasks("risk", 3)
    with sql.refused("runtime", "measured_once_after_its_window"):
        sql.update(change, status="MEASURED", before=0, after=9)

    clock.advance(timedelta(hours=23))
    assert fresh(change).status == "APPLIED"
    clock.advance(timedelta(hours=2))
    change = fresh(change)
    assert (change.before, change.after, change.verdict) == (before, after, verdict)
    assert who("cio").notices.filter(text__startswith=change.get_verdict_display()).exists()
    with sql.refused("runtime", "measured_once_after_its_window"):
        sql.update(change, after=99)


def test_a_metric_with_nothing_to_measure_says_so(clock):
    change = carried(changes.propose_promotion, agent="QUANT", metric="brier")
    clock.advance(timedelta(days=30))
    assert fresh(change).verdict == "NO_DATA"


def test_a_proposal_that_is_sent_back_returns_to_its_proposer_with_the_reason(api):
    first = changes.propose_promotion(who("cio"), agent="QUANT", **WORDS)
    cast_vote(who("board"), meeting=first.meeting, choice="SEND_BACK", reason="Show the numbers")
    cio = api("cio")
    (step,) = cio.me()["inbox"]
    assert step["title"] == "Sent back: Promote QUANT"
    assert (
        cio.record(cio.record(first.ref)["decision"])["parts"]["dissent"][0]["reason"]
        == "Show the numbers"
    )
    assert agent("QUANT").lifecycle == "ACTIVE"
    assert carried(changes.propose_promotion, agent="QUANT", revises=first).revises == first


def test_a_team_is_not_left_with_a_retired_lead(db):
    carried(changes.propose_hire, name="TEMP", charters=["Quant Researcher"])
    carried(
        changes.propose_team,
        name="Pair",
        charter="Work",
        department="Quantitative Research",
        lead="temp",
        members=["quant"],
    )
    carried(changes.propose_retirement, agent="TEMP")
    assert Team.objects.get().lead == who("quant")


def test_the_drafts_of_an_agent_with_no_successor_are_shelved(db):
    carried(changes.propose_hire, name="TEMP", charters=["Quant Researcher"])
    orphan, anothers, under_way = draft("temp"), draft(), registered(draft("temp")).hypothesis
    carried(changes.propose_retirement, agent="TEMP")
    assert (fresh(orphan).state, fresh(orphan).waits_for()) == ("SHELVED", "")
    assert fresh(orphan).shelved_reason == "Its author, TEMP, was retired."
    assert (fresh(anothers).state, fresh(under_way).state) == ("DRAFT", "DESIGNED")


def test_a_team_cannot_take_the_name_of_a_channel_in_use(db):
    team = a_team()
    terms = {"department": RESEARCH, "charter": "Work", "lead": "lead-r", "members": ["quant"]}
    for name in ("Company", RESEARCH.lower(), team.name):
        with refused("CANNOT_APPLY", "is taken"):
            carried(changes.propose_team, name=name, **terms)
    carried(changes.propose_dissolution, team=team)
    carried(changes.propose_team, name=team.name, **terms)
    assert Team.objects.get(status="ACTIVE").name == team.name


def test_a_retired_agent_leaves_its_teams_and_one_that_it_was_alone_in_ends(browse):
    team = a_team()
    carried(changes.propose_fusion, agent="QUANT", into="STRAT")
    assert [each.member.name for each in team.places] == ["LEAD-R", "STRAT"]
    assert team.members.get(member=who("quant")).left_at
    assert browse("viewer").get(team.get_absolute_url()).text.count("still in it") == 2

    carried(changes.propose_hire, name="TEMP", charters=["Quant Researcher"])
    carried(changes.propose_team, name="Solo", charter="Work", department=RESEARCH, lead="temp")
    carried(changes.propose_retirement, agent="TEMP")
    assert Team.objects.get(name="Solo").status == "DISSOLVED"
    carried(changes.propose_dissolution, team=team)
    assert "still in it" not in browse("viewer").get(team.get_absolute_url()).text


def test_a_teams_members_change_from_its_page_and_by_api(browse, api):
    team = a_team()
    words = {**WORDS, "joining": [who("valid").ref], "leaving": [who("quant").ref]}
    sent(browse("board"), "propose_team_change", team, **words)
    vote("board", OrgChange.objects.latest("id"))
    api("lead-r").act("propose_team_change", team=team.ref, joining=["risk"], **WORDS)
    vote("board", OrgChange.objects.latest("id"))
    assert [each.member.name for each in team.places] == ["LEAD-R", "VALID", "RISK"]


def test_a_suspension_that_the_board_voted_ends_only_by_its_vote(browse, api, sql):
    pending = changes.propose_suspension(who("cio"), agent="QUANT", **WORDS)
    pause_agent(who("board"), agent="QUANT", reason="At once")
    assert "resume_agent" in offered("board", agent("QUANT"))
    assert vote("board", pending).status == "APPLIED"

    assert offered("board", agent("QUANT")) >= {"propose_reinstatement"}
    assert not offered("board", agent("QUANT")) & {"resume_agent", "propose_suspension"}
    with refused("NOT_DECIDED", "Propose reinstating"):
        resume_agent(who("board"), agent="QUANT", reason="I disagree")
    with sql.refused("runtime", "voted_suspension_ends_by_vote"):
        sql.update(agent("QUANT"), lifecycle="ACTIVE")
    with problem(409, "CANNOT_APPLY"):
        api("cio").act("propose_suspension", agent="QUANT", **WORDS)

    sent(browse("board"), "propose_reinstatement", agent("QUANT"), **WORDS)
    vote("board", OrgChange.objects.latest("id"))
    assert draft()
    pause_agent(who("board"), agent="QUANT", reason="Again")
    assert resume_agent(who("board"), agent="QUANT", reason="Mended").lifecycle == "ACTIVE"


def test_a_charter_requires_competences_and_shows_who_lacks_them(browse, api, sql):
    role, board = Role.objects.get(name="Quant Researcher"), browse("board")
    sent(board, "propose_required_competences", role, competences="Bootstraps\nCosts", **WORDS)
    assert "Bootstraps, Costs" in board.get("/board/").text
    with sql.refused("runtime", "requirement_takes_an_org_change"):
        approve(sql, OrgChange.objects.latest("id"))
        sql.update(role, required_competences=["Other"])
    vote("board", OrgChange.objects.latest("id"))
    carried(changes.propose_competence, agent="QUANT", competence="bootstraps")
    with refused("CANNOT_APPLY", "has that competence"):
        carried(changes.propose_competence, agent="QUANT", competence="Bootstraps")

    read = api("quant").record(role.ref)
    assert read["required_competences"] == ["Bootstraps", "Costs"]
    assert read["competences_lacking"] == {"QUANT": ["Costs"]}
    for record in (role, agent("QUANT")):
        assert "Lacks Costs" in board.get(record.get_absolute_url()).text
    sent(board, "propose_required_competences", role, competences="", **WORDS)
    vote("board", OrgChange.objects.latest("id"))
    assert fresh(role).required_competences == []
