"""The fixed cast, and short ways to set state through real actions."""

from contextlib import contextmanager

import pytest

from apps.core.actions.people import found_company, invite_person
from apps.core.models import Company, Principal
from apps.core.reads.inbox import Inbox
from apps.core.refusals import Refused
from apps.core.writes.actions import ACTIONS
from apps.missions.actions.tasks import create_task
from apps.missions.actions.undertakings import propose_mission
from apps.org.actions.board import cast_vote
from apps.org.actions.decisions import decide_in_meeting
from apps.org.actions.desks import DEFAULT_LIMITS, propose_desk
from apps.org.actions.meetings import convene_meeting
from apps.org.models import Desk
from apps.research.actions.designs import submit_design
from apps.research.actions.findings import write_finding
from apps.research.actions.hypotheses import propose_hypothesis
from apps.research.actions.review import raise_objection
from apps.research.importer import import_prices
from apps.research.prices.reader import Hints, read_files
from company.actions import set_up_company
from tests.support import markets
from tests.support.jobs import work

PASSWORD = "correct horse battery"


def build():
    """board (also operator), auditor, viewer, the launch agents, and an active equities desk."""
    found_company(
        "runtime",
        company="Test",
        name="Board",
        username="board",
        password=PASSWORD,
        repeat=PASSWORD,
    )
    invite("auditor", "auditor")
    invite("viewer", "viewer")
    prices("noise", markets.closes())
    prices("edge", markets.closes(seed=2, momentum=0.5))
    set_up_company(
        who("board"), company=Company.objects.get(), desk="EQUITIES", take_charters=False
    )


def who(username):
    return Principal.objects.get(username=username)


def invite(username, *roles):
    return invite_person(who("board"), name=username.title(), username=username, roles=list(roles))


def prices(name, series, desk="EQUITIES"):
    read = read_files([(f"{name}.csv", markets.csv(series))], Hints())
    return import_prices(Desk.objects.get(code=desk), name, read)[0]


def desk_proposal(by="cio", desk="FX", **changes):
    terms = {"justification": "Why", "predicted_effect": "What", "staff": ["quant"]}
    return propose_desk(who(by), desk=desk, **{**terms, **DEFAULT_LIMITS, **changes})


def vote(member, change, choice="FOR", reason="Because"):
    return cast_vote(who(member), meeting=change.meeting, choice=choice, reason=reason)


def draft(by="quant", **changes):
    terms = {"desk": "EQUITIES", "claim": "Prices trend", "rationale": "Slow news"}
    return propose_hypothesis(who(by), **{**terms, **changes})


def registered(hypothesis=None, **changes):
    hypothesis = hypothesis or draft()
    design = {"dataset": "noise", "signal": "close > lag(close, 1)", **changes}
    submit_design(who(hypothesis.created_by.username), hypothesis=hypothesis, **design)
    return hypothesis.registrations.latest("id")


def judged(hypothesis=None, **changes):
    registration = registered(hypothesis, **changes)
    work()
    return type(registration).objects.get(pk=registration.pk)


def finding(hypothesis, by="quant", **changes):
    words = {"statement": "It is so", "interpretation": "As measured", **changes}
    return write_finding(who(by), hypothesis=hypothesis, **words)


def objection(target, defect, by="critic", **changes):
    return raise_objection(who(by), target=target, type=defect, statement="I doubt it", **changes)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


@contextmanager
def refused(code, saying=""):
    with pytest.raises(Refused) as caught:
        yield caught
    assert caught.value.code == code, caught.value.message
    assert saying in caught.value.message


def carried(propose, by="cio", **terms):
    """An org change, proposed and approved."""
    return vote("board", propose(who(by), justification="Why", predicted_effect="What", **terms))


def meeting(by="ops", **changes):
    return convene_meeting(who(by), **{"type": "DEBATE", "subject": "Do it", **changes})


def held(kind, about, by="ops"):
    sitting = meeting(by, type=kind, about=about)
    decide_in_meeting(who(by), meeting=sitting, rationale="Agreed")
    return fresh(sitting)


def proposed_mission(**changes):
    return propose_mission(who("ceo"), objective="Learn", scope="All", rationale="Why", **changes)


def planned_mission(**changes):
    proposal = proposed_mission(**changes)
    return cast_vote(who("board"), meeting=proposal.board_meeting(), choice="FOR", reason="Yes")


def active_mission(**changes):
    mission = planned_mission(**changes)
    held("KICKOFF", mission)
    return ACTIONS["start_mission"](who("ceo"), mission=mission)


def task(**changes):
    return create_task(who("ops"), **{"subject": "Work", **changes})


def waiting(username):
    return [(item.record.ref, item.step.action.name) for item in Inbox(who(username))]


def turn_back(owner, row, **columns):
    """Stands in for time passing. Only the database's owner can do this."""
    with owner.connection.transaction():
        owner("SET LOCAL session_replication_role = replica")
        owner.update(row, **columns)
