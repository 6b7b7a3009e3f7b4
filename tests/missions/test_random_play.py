"""Random legal, illegal and stale actions on missions, projects, tasks, claims and meetings.

PLAY_EXAMPLES=500 plays for longer, and -s shows how often each action and refusal was reached.
"""

import os
from collections import Counter
from contextlib import suppress
from datetime import timedelta
from decimal import Decimal
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule, run_state_machine_as_test

from apps.core.models import Principal
from apps.core.reads.inbox import Inbox
from apps.core.refusals import Refused
from apps.core.writes import staleness
from apps.core.writes.actions import ACTIONS
from apps.missions.models import Claim, MeetingCost, Mission, Project, Task
from apps.missions.models.undertakings import ENDED
from apps.missions.spend import spend_of
from apps.org.models import Agent, Meeting, Turn
from tests.missions.test_rules import active_project
from tests.support.cast import active_mission, fresh, held, meeting, proposed_mission, task, who

WORKERS = ["quant", "critic"]
CAST = [*WORKERS, "ceo", "ops", "board"]
WHY = {"reason": "Because"}
STEERING = {"start": {}, "review": {}, "close": {}, "pause": WHY, "cancel": WHY}
amounts = st.sampled_from([3, 1, 6, 15, 0, None])
picks = st.integers(0, 999)


def valid_inputs(amount):
    cost, budget = {"money": amount}, {"budget_money": amount}
    both = {**STEERING, "budget": {"budget_money": amount and 3 * amount}}
    vote = {3: "SEND_BACK", 15: "AGAINST"}.get(amount, "FOR")
    return {
        **{f"{verb}_{noun}": both[verb] for verb in both for noun in ("mission", "project")},
        "revise_mission": {"objective": "Less", "scope": "Some", "rationale": "Why", **budget},
        "create_project": {"name": "P", "deliverables": "D", **budget},
        "create_task": {"subject": "Work", **budget},
        "claim_task": {"reserve_money": 0},
        "renew_lease": {},
        "complete_task": {"note": "Done", **cost},
        "fail_task": {**WHY, **cost},
        "block_task": {**WHY, **cost},
        "unblock_task": {"answer": "Go on"},
        "cancel_task": WHY,
        "report_cost": {"note": "So", **cost},
        "cast_vote": {"choice": vote, **WHY},
        "withdraw_proposal": WHY,
        "take_turn": {"body": "So", **cost},
        "report_unheard_turn": {"money": amount or 0},
        "advance_meeting": {},
        "close_meeting": {},
        "decide_in_meeting": {"rationale": "So"},
    }


PLAYED = [ACTIONS[name] for name in valid_inputs(0)]


class Move(NamedTuple):
    actor: object
    action: object
    subject: object

    def today(self):
        return Move(Principal.objects.get(pk=self.actor.pk), self.action, fresh(self.subject))

    def is_offered(self):
        return self.actor.is_active and self.action.is_offered(self.actor, self.subject)

    def mark(self):
        return staleness.mark(self.action.input, self.subject)


def among(choices, pick):
    """Draws never depend on the database, so a seed always plays the same game."""
    choices = list(choices)
    return choices[pick % len(choices)] if choices else None


def moves_on(subject, pick):
    actors = list(Principal.objects.filter(username__in=CAST).order_by("id"))
    moves = [
        Move(actor, action, subject)
        for action in PLAYED
        for actor in actors
        if action.applies_to(subject) and action.within_reach_of(actor)
    ]
    return Random(pick).sample(moves, len(moves))


def offered_on(subject, pick):
    return next((each for each in moves_on(subject, pick) if each.is_offered()), None)


def payers_of(about):
    work = about.entity() if about else None
    above = [work, getattr(work, "project", None), getattr(work, "mission", None)]
    return [each for each in above if isinstance(each, Mission | Project)]


def committed():
    """What each budget has been charged or has reserved, added up here and not by the product."""
    totals, today = {}, timezone.now().date()
    agents = {each.principal_id: each for each in Agent.objects.all()}

    def charge(row, amount, *budgets):
        day = agents.get(row.created_by_id) if row.created_at.date() == today else None
        for each in filter(None, (*budgets, day)):
            totals[each] = totals.get(each, 0) + (amount or 0)

    for claim in Claim.objects.select_related("mission", "project"):
        amount = claim.reserved_money if claim.money is None else claim.money
        charge(claim, amount, claim.mission, claim.project)
    for model in (Turn, MeetingCost):
        for row in model.objects.select_related("meeting__about"):
            charge(row, row.money, row.meeting, *payers_of(row.meeting.about))
    return totals


def room_in(budgets):
    totals = committed()
    limited = [each for each in budgets if each and each.budget_money is not None]
    return min((b.budget_money - totals.get(b, 0) for b in limited), default=Decimal("Infinity"))


class Play(RuleBasedStateMachine):
    def __init__(self, clock, reached):
        super().__init__()
        self.reached = reached
        self.clock, self.left_open, self.game = clock, [], transaction.atomic()
        self.game.__enter__()

    def teardown(self):
        transaction.set_rollback(True)
        self.game.__exit__(None, None, None)

    def record(self, pick):
        model = among([Task, Task, Task, Meeting, Meeting, Mission, Project, Claim], pick)
        rows = model.objects.order_by("-id")
        live = rows.filter(ended_at=None) if model is Meeting else rows
        return among(live[:5] or Mission.objects.order_by("id"), pick // 8)

    def play(self, move, amount, opened_on=""):
        actor, action, subject = move
        agent = Agent.objects.filter(principal=actor).first()
        if action.name == "take_turn" and not agent:
            amount = None  # A person can always speak, if it costs nothing.
        expected = move.is_offered() and opened_on in ("", move.mark())
        if action.name == "claim_task":
            room = room_in([subject.mission, subject.project, agent])
        elif action.name == "take_turn":
            room = room_in([subject, *payers_of(subject.about), agent])
        values = {action.on: subject.ref, **valid_inputs(amount)[action.name]}
        try:
            action.perform(actor, values, "session", opened_on=opened_on)
        except Refused as refusal:
            assert not expected, f"{move} was offered, and refused: {refusal}"
            self.reached[refusal.code] += 1
            return
        assert expected, f"{move} was not offered, or was stale, and was accepted"
        self.reached[action.name] += 1
        if action.name == "take_turn" and agent:
            assert room > 0
        if action.name == "claim_task" and subject.open_claim() and subject.budget_money != 0:
            assert room > 0 and room >= subject.open_claim().reserved_money

    @rule(record=picks, pick=picks, amount=amounts)
    def do_what_is_offered(self, record, pick, amount):
        if move := offered_on(self.record(record), pick):
            self.play(move, amount)

    @rule(pick=picks, amount=amounts)
    def work_through_an_inbox(self, pick, amount):
        actor = who(among([*WORKERS, *CAST], pick))
        steps = [each for each in Inbox(actor) if each.step.action in PLAYED]
        if actor.is_active and (step := among(steps, pick // 7)):
            move = Move(actor, step.step.action, step.record.entity())
            assert move.is_offered()
            self.play(move, amount)

    @rule(record=picks, pick=picks, amount=amounts)
    def try_anything(self, record, pick, amount):
        self.play(moves_on(self.record(record), pick)[0], amount)

    @rule(record=picks, pick=picks, amount=amounts)
    def leave_a_form_open_and_send_an_older_one(self, record, pick, amount):
        if self.left_open:
            move, mark = self.left_open.pop()
            self.play(move.today(), amount, mark)
        if move := offered_on(self.record(record), pick):
            self.left_open.append((move, move.mark()))

    @rule(pick=picks, amount=amounts)
    def add_work(self, pick, amount):
        work = among([*Project.objects.order_by("id"), *Mission.objects.order_by("id")], pick)
        with suppress(Refused):
            if work.status in ("PLANNING", "REVIEWING"):
                held("KICKOFF" if work.status == "PLANNING" else "RETROSPECTIVE", work)
            elif pick % 3:
                task(budget_money=amount, **{work._meta.model_name: work})
            else:
                meeting(about=work, participants=WORKERS, budget_money=amount)

    @rule(pick=picks, amount=amounts)
    def let_something_happen(self, pick, amount):
        board, name = who("board"), among(WORKERS, pick // 5)
        match pick % 5:
            case 0:
                proposed_mission(budget_money=amount)
            case 1:
                verb = "pause_agent" if who(name).is_active else "resume_agent"
                ACTIONS[verb](board, agent=name, **WHY)
            case 2:
                ACTIONS["set_daily_budget"](board, agent=name, budget_money=amount)
            case _:
                self.clock.advance(timedelta(minutes=61))

    @invariant()
    def every_cost_is_counted(self):
        for budget, total in committed().items():
            money = spend_of(budget).money
            assert money.charged + money.reserved == total, budget

    @invariant()
    def nothing_waits_for_what_has_ended(self):
        waiting = Task.objects.filter(status__in=("QUEUED", "BLOCKED"))
        assert not waiting.filter(Q(mission__status__in=ENDED) | Q(project__status__in=ENDED))
        assert not Claim.objects.filter(outcome="", created_by__is_active=False)


def test_no_budget_is_passed_and_exactly_what_is_offered_is_accepted(clock):
    mission = active_mission(budget_money=20)
    part = active_project(mission, budget_money=10)
    first = task(project=part, budget_money=6)
    task(mission=mission, budget_money=6, blockers=[first])
    task(mission=mission)
    ACTIONS["claim_task"](who("quant"), task=task(mission=mission, budget_money=8))
    meeting(about=part, participants=WORKERS)
    reached = Counter()

    def game():
        if clock.ahead:
            clock.advance(-clock.ahead)
        return Play(clock, reached)

    run_state_machine_as_test(
        game,
        settings=settings(
            max_examples=int(os.environ.get("PLAY_EXAMPLES", 12)),
            stateful_step_count=30,
            derandomize=True,
            database=None,
            deadline=None,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        ),
    )
    print(dict(reached.most_common()))
    assert {"claim_task", "complete_task", "take_turn", "WRONG_STATE"} <= reached.keys()
