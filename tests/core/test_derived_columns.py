"""Columns that the database computes, whatever the writer sent."""

import pytest

from apps.missions.models import Task
from apps.org.models import Decision, EvaluationReport, Objective
from apps.portfolio.models import Allocation
from apps.research.models import MarketObservation
from tests.support.cast import fresh

pytestmark = pytest.mark.company("demo")


def rewritten(owner, row, **lies):
    """A copy of the row, past every trigger but those that stamp and derive."""
    table = row._meta.db_table
    others = "SELECT tgname FROM pg_trigger WHERE tgrelid = %s::regclass AND tgname ~ '^pgtrigger_[^12i]'"
    for (name,) in owner(others, table).fetchall():
        owner(f"ALTER TABLE {table} DISABLE TRIGGER {name}")
    with owner.as_(row.created_by.username):
        return type(row)(pk=owner.copy(row, **lies))


def test_a_writer_cannot_state_what_follows_from_the_record(owner):
    known = MarketObservation.objects.get()
    early = fresh(rewritten(owner, known, observed_at=known.as_of))
    assert early.observed_at == early.created_at

    report = EvaluationReport.objects.get()
    assert (
        fresh(rewritten(owner, report, overall_score=0.001)).overall_score == report.overall_score
    )

    aim = Objective.objects.get(level="AGENT")
    assert fresh(rewritten(owner, aim, agent_id=aim.created_by, version=9)).version == 1

    task = Task.objects.filter(project__isnull=False).first()
    assert fresh(rewritten(owner, task, mission_id=None)).mission == task.project.mission

    allocation = Allocation.objects.filter(capacity__isnull=False).first()
    assert (
        fresh(
            rewritten(
                owner, allocation, capacity=10**12, decision_id=Decision.objects.earliest("id")
            )
        ).capacity
        == allocation.capacity
    )
