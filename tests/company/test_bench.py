"""The benchmark's parts that need no peer. Its timings are no business of a test."""

import pytest

from apps.audit import verification
from apps.research.models import Hypothesis, Result
from company.bench import large
from company.bench.figures import Figure


@pytest.mark.company("demo")
def test_the_large_company_is_written_within_every_rule(db):
    before = Hypothesis.objects.filter(verdict__isnull=False).count(), Result.objects.count()
    large.add_hypotheses(20)
    judged = Hypothesis.objects.filter(verdict__isnull=False).count()
    assert (judged, Result.objects.count()) == (before[0] + 20, before[1] + 200)
    assert not verification.run().faults


def test_a_higher_ratio_is_better_for_rates_and_for_times():
    assert (
        Figure("Writes", 600, 300, "writes/s", 2).ratio
        == Figure("Page", 10, 20, "ms", 3).ratio
        == 2
    )


def test_it_refuses_a_company_that_is_not_its_own(command):
    assert "a home of its own" in command.run("bench", fails=True)
