"""The costs here are scripted along with the words: the demo calls no model."""

from typing import Any

from apps.missions.actions import steering
from apps.missions.actions.claims import block_task, claim_task, complete_task, fail_task
from apps.missions.actions.meetings import report_unheard_turn
from apps.missions.actions.tasks import cancel_task, create_task
from apps.missions.actions.undertakings import create_project, propose_mission
from apps.missions.models import Mission, Task, Undertaking
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.meetings import convene_meeting, take_turn
from apps.research.models import Hypothesis
from company.demo.cast import approve, who


def run_missions() -> None:
    _close_one()
    _exhaust_one()
    _leave_one_under_way()


def _close_one() -> None:
    mission = _begin(
        "Find out whether simple timing rules pay in crude oil",
        "Trend, breakout and reversal rules on daily spot prices. No futures curve.",
        "They are the cheapest ideas to test, and the baseline for any later one.",
        budget_money=20,
        desks=["COMMODITIES"],
    )
    tested = Hypothesis.objects.filter(desk__code="COMMODITIES", verdict__isnull=False).order_by(
        "id"
    )
    for hypothesis, cost in zip(tested, ("3.10", "2.45", "4.60"), strict=True):
        author = hypothesis.created_by.username
        task = _task(mission, f"Test: {hypothesis.claim}", author, 4, expects="hypothesis")
        claim_task(who(author), task=task)
        complete_task(who(author), task=task, result=hypothesis, money=cost, tokens=180_000)
    steering.review[Mission](who("ceo"), mission=mission)
    _meet(
        mission,
        "RETROSPECTIVE",
        "The oil mission is complete",
        "No simple rule survived. We stop here until we have futures prices.",
    )
    steering.close[Mission](who("ceo"), mission=mission)


def _exhaust_one() -> None:
    mission = _begin(
        "Read every central bank statement for a tradable tone",
        "Statements since the start of our price history.",
        "Language may move before rates do.",
        budget_money=5,
    )
    first = _task(mission, "Collect and date the statements", "intel", 4)
    _task(mission, "Score each statement's tone", "intel", 1)
    claim_task(who("intel"), task=first)
    fail_task(
        who("intel"),
        task=first,
        reason="The early statements have no reliable release time.",
        money="6.20",
    )


def _leave_one_under_way() -> None:
    mission = _begin(
        "Decide whether volatility timing deserves more data",
        "Rules that hold the S&P 500 only while it is calm.",
        "It is the one idea whose sealed interval still reaches the minimum by a clear margin.",
        budget_money=40,
        budget_tokens=3_000_000,
        desks=["EQUITIES"],
    )
    project = create_project(
        who("ops"),
        mission=mission,
        name="Power of a second test",
        deliverables="How many years of new data would settle the question.",
        owner="lead-r",
        team="Simple rules",
        budget_money=15,
    )
    _meet(
        project,
        "KICKOFF",
        "Start with the power calculation",
        "It decides whether the rest is worth doing.",
    )
    steering.start[type(project)](who("lead-r"), project=project)
    tokens = {"budget_tokens": 400_000}
    survey = _task(mission, "List the markets with a long enough history", "intel", 5, **tokens)
    claim_task(who("intel"), task=survey)
    complete_task(
        who("intel"), task=survey, note="NASDAQ is already imported. I kept no count of my cost."
    )
    power = _task(mission, "Work out the years needed", "quant", 6, project=project, **tokens)
    claim_task(who("quant"), task=power, minutes=24 * 60)
    _task(
        mission, "Attack the calculation", "critic", 3, project=project, blockers=[power], **tokens
    )
    older = _task(mission, "Find prices from before 1999", "intel", 2, **tokens)
    claim_task(who("intel"), task=older)
    block_task(
        who("intel"), task=older, reason="The only source needs a licence.", money=1, tokens=50_000
    )
    dropped = _task(mission, "Price a second data vendor", "intel", 4, **tokens)
    claim_task(who("intel"), task=dropped)
    cancel_task(who("ops"), task=dropped, reason="We will not buy data before the calculation.")
    fail_task(
        who("intel"), task=dropped, reason="Stopped after one quote.", money="0.40", tokens=20_000
    )
    _meet_beyond_the_budget(mission)


def _meet_beyond_the_budget(mission: Mission) -> None:
    meeting = convene_meeting(
        who("ops"),
        type="STANDUP",
        subject="Go on without prices from before 1999",
        about=mission,
        participants=["intel", "critic"],
        budget_money="0.50",
    )
    take_turn(
        who("intel"),
        meeting=meeting,
        body="The licence would cost more than this whole mission.",
        stance="SUPPORTS",
        money="0.55",
        tokens=30_000,
    )
    report_unheard_turn(who("critic"), meeting=meeting, money="0.20", tokens=12_000)
    decide_in_meeting(who("ops"), meeting=meeting, rationale="The calculation does not need them.")


def _begin(objective: str, scope: str, rationale: str, **terms: Any) -> Mission:
    mission = propose_mission(
        who("ceo"), objective=objective, scope=scope, rationale=rationale, **terms
    )
    approve(mission, "The budget is small enough to lose.")
    _meet(
        mission,
        "KICKOFF",
        f"Start {mission.ref} as planned",
        "The scope is clear and the data is here.",
    )
    return steering.start[Mission](who("ceo"), mission=mission)


def _meet(work: Undertaking, kind: str, subject: str, rationale: str) -> None:
    meeting = convene_meeting(who("ops"), type=kind, subject=subject, about=work)
    decide_in_meeting(who("ops"), meeting=meeting, rationale=rationale)


def _task(mission: Mission, subject: str, assignee: str, allowance: int, **more: Any) -> Task:
    return create_task(
        who("ops"),
        mission=mission,
        subject=subject,
        assignee=assignee,
        budget_money=allowance,
        **more,
    )
