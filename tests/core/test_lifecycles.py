"""Every lifecycle, by raw SQL, over all pairs of states and all first states.

The moves are written out again here, so that a change to a model's has to be meant.
"""

import itertools

import pgtrigger
import psycopg
import pytest
from django.apps import apps

from apps.core.database.rules import Lifecycle
from apps.research.actions.data import upload_prices
from tests.support.cast import who

LEVELS = "ACTIVE SENIOR LEAD DIRECTOR"
STEERED = {
    "PLANNING": "ACTIVE CANCELLED",
    "ACTIVE": "PAUSED REVIEWING BUDGET_EXHAUSTED",
    "PAUSED": "ACTIVE CANCELLED",
    "REVIEWING": "CLOSED",
}
# The first key of each is the one state that a row can start in.
MOVES = {
    "org.Agent": {
        "HIRED": "ONBOARDING",
        "ONBOARDING": "ACTIVE",
        "ACTIVE": "SENIOR RETRAINING SUSPENDED",
        "SENIOR": "LEAD RETRAINING SUSPENDED",
        "LEAD": "DIRECTOR RETRAINING SUSPENDED",
        "DIRECTOR": "RETRAINING SUSPENDED",
        "RETRAINING": f"{LEVELS} SUSPENDED",
        "SUSPENDED": f"{LEVELS} RETIRED",
    },
    "org.Desk": {
        "PROPOSED": "OPENING",
        "OPENING": "ACTIVE CLOSED",
        "ACTIVE": "DORMANT CLOSED",
        "DORMANT": "ACTIVE OPENING CLOSED",
        "CLOSED": "OPENING",
    },
    "org.Team": {"ACTIVE": "DISSOLVED"},
    "org.OrgChange": {
        "PROPOSED": "APPROVED REJECTED SENT_BACK WITHDRAWN",
        "APPROVED": "APPLIED FAILED",
        "APPLIED": "MEASURED",
    },
    "org.Meeting": {
        "SCHEDULED": "IN_SESSION ABANDONED",
        "IN_SESSION": "SYNTHESISING ABANDONED",
        "SYNTHESISING": "CLOSED ABANDONED",
    },
    "missions.Mission": {"PROPOSED": "PLANNING CANCELLED", **STEERED},
    "missions.Project": STEERED,
    "missions.Task": {
        "QUEUED": "CLAIMED BLOCKED REFUSED_BUDGET CANCELLED",
        "BLOCKED": "QUEUED CANCELLED",
        "CLAIMED": "IN_PROGRESS DONE FAILED BLOCKED QUEUED CANCELLED",
        "IN_PROGRESS": "DONE FAILED BLOCKED QUEUED CANCELLED",
    },
    "missions.Claim": {"": "DONE FAILED BLOCKED EXPIRED RELEASED"},
    "knowledge.ArchiveImport": {"RUNNING": "DONE FAILED"},
    "research.PriceUpload": {
        "QUEUED": "PREVIEWED IMPORTED UNREADABLE",
        "PREVIEWED": "QUEUED DISCARDED",
    },
    "org.AgentPolicy": {
        "PROVISIONAL": "ACTIVE RETIRED",
        "ACTIVE": "SUSPENDED RETIRED",
        "SUSPENDED": "ACTIVE RETIRED",
    },
    "org.Checkpoint": {"PENDING": "APPROVED REJECTED", "APPROVED": "USED"},
    "org.Objective": {"ACTIVE": "RETIRED"},
    "org.RevisionProposal": {"PROPOSED": "ENDORSED REJECTED", "ENDORSED": "APPLIED REJECTED"},
    "missions.ExecutionPolicy": {"ACTIVE": "PAUSED RETIRED", "PAUSED": "ACTIVE RETIRED"},
    "missions.Participation": {"PENDING": "DISPATCHED SKIPPED", "DISPATCHED": "SATISFIED SKIPPED"},
    "missions.PaymentProfile": {"ACTIVE": "PAUSED ENDED", "PAUSED": "ACTIVE ENDED"},
    "audit.Alert": {"OPEN": "ACKNOWLEDGED CLOSED", "ACKNOWLEDGED": "CLOSED"},
    "audit.DaemonReport": {"OPEN": "ACKNOWLEDGED RESOLVED", "ACKNOWLEDGED": "RESOLVED"},
    "audit.Escalation": {"OPEN": "ACKNOWLEDGED RESOLVED", "ACKNOWLEDGED": "RESOLVED"},
    "portfolio.Order": {"SUBMITTED": "FILLED CANCELLED"},
    "strategy.StrategyVersion": {
        "IDEA": "CANDIDATE RETIRED",
        "CANDIDATE": "RESEARCHING REJECTED RETIRED",
        "RESEARCHING": "PROMISING REJECTED RETIRED",
        "PROMISING": "UNDER_REVIEW REJECTED RETIRED",
        "UNDER_REVIEW": "VALIDATED REJECTED RETIRED",
        "VALIDATED": "PAPER_TRADING SUSPENDED RETIRED",
        "PAPER_TRADING": "MONITORING SUSPENDED RETIRED",
        "MONITORING": "DEGRADED SUSPENDED RETIRED",
        "DEGRADED": "MONITORING SUSPENDED RETIRED",
        "SUSPENDED": "RETIRED",
        "REJECTED": "RETIRED",
    },
    "research.Finding": {"DRAFT": "IN_REVIEW REVIEWED", "IN_REVIEW": "REVIEWED"},
    "research.Objection": {"OPEN": "RESOLVED_UPHELD RESOLVED_REJECTED EXPIRED"},
    "research.Replication": {"": "REPLICATED PARTIALLY FAILED INCONCLUSIVE"},
    "research.Hypothesis": {
        "DRAFT": "SCREENED SHELVED REVISED ABANDONED_BUDGET",
        "SCREENED": "REGISTERED",
        "REGISTERED": "DESIGNED",
        "DESIGNED": "RUNNING",
        "RUNNING": "ANALYZED",
        "ANALYZED": "CONFIRMED REFUTED INCONCLUSIVE",
        "CONFIRMED": "INCONCLUSIVE",
    },
}
OTHER_FIRST_STATES = {"strategy.StrategyVersion": ["UNDER_REVIEW"], "audit.DaemonReport": ["NOTED"]}
LIFECYCLES = {m._meta.label: t for m, t in pgtrigger.registered() if isinstance(t, Lifecycle)}


def test_none_is_left_out():
    assert LIFECYCLES.keys() == MOVES.keys()


def refused_by_lifecycle(owner, write):
    try:
        with owner.connection.transaction(force_rollback=True):
            write()
    except psycopg.IntegrityError as error:
        return str(error.diag.constraint_name).endswith("_lifecycle")
    return False


@pytest.mark.company("demo")
@pytest.mark.parametrize("label", MOVES)
def test_exactly_the_listed_moves_and_first_state_pass(owner, label):
    """With the table's other rules set aside, since each move has conditions of its own."""
    upload_prices(who("intel"), desk="FX", files=[{"name": "a.csv", "text": "a"}])
    model, lifecycle, moves = apps.get_model(label), LIFECYCLES[label], MOVES[label]
    table, column, row = model._meta.db_table, lifecycle.column, model.objects.earliest("id")
    states = {value for value, _ in model._meta.get_field(column).choices} | moves.keys()
    for (name,) in owner(
        "SELECT conname FROM pg_constraint WHERE conrelid = %s::regclass AND contype = 'c'", table
    ).fetchall():
        owner(f"ALTER TABLE {table} DROP CONSTRAINT {name}")
    owner(f"ALTER TABLE {table} DISABLE TRIGGER USER")
    owner(f"ALTER TABLE {table} ENABLE TRIGGER {lifecycle.get_pgid(model)}")

    def move(old, new):
        owner("SET LOCAL session_replication_role = replica")
        owner.update(row, **{column: old})
        owner("SET LOCAL session_replication_role = origin")
        owner.update(row, **{column: new})

    pairs = itertools.permutations(states, 2)
    passed = {
        pair for pair in pairs if not refused_by_lifecycle(owner, lambda pair=pair: move(*pair))
    }
    assert passed == {(old, new) for old, targets in moves.items() for new in targets.split()}
    first = {
        s
        for s in states
        if not refused_by_lifecycle(owner, lambda s=s: owner.copy(row, **{column: s}))
    }
    assert first == {next(iter(moves)), *OTHER_FIRST_STATES.get(label, ())}
