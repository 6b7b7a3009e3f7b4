"""The sealed bars reach nobody, and every look at them is counted."""

import re

import numpy as np
import pytest

from apps.core.models import Artifact, Record
from apps.research.engine.verdict import confirming_bar
from apps.research.models import Dataset, Targets
from company.client import Problem
from tests.support import markets
from tests.support.cast import draft, finding, judged, objection, prices
from tests.support.jobs import work
from tests.support.sql import racing

LONGER = markets.closes(1510, seed=2, momentum=0.5)


def test_no_page_record_event_or_file_holds_a_sealed_price(browse, api):
    design = judged(dataset="edge")
    objection(finding(design.hypothesis), "REGIME_SPECIFIC")
    prices("edge", LONGER)
    work()
    auditor, client = browse("auditor"), api("auditor")
    read = [str(client.events(after, 500)) for after in (0, 500, 1000)]
    for record in Record.objects.filter(kind__startswith="research.").exclude(
        kind="research.result"
    ):
        read += [auditor.get(record.get_absolute_url()).text, str(client.record(record.ref))]
    for artifact in Artifact.objects.all():
        if artifact.sealed:
            with pytest.raises(Problem, match="sealed"):
                client.download(artifact.ref)
        else:
            read.append(client.download(artifact.ref).decode())
    numbers = {float(each) for each in re.findall(r"\b\d+\.\d{4}\b", " ".join(read))}
    assert LONGER.iloc[898] in numbers
    assert len(numbers & set(LONGER.iloc[900:1500])) <= 2  # An open bar may close the same.


def test_forward_bars_release_targets_that_are_warmed_up_on_sealed_ones(db, sql):
    design, dead = (
        judged(dataset="edge", signal="close > mean(close, 2)", otherwise="SHORT"),
        judged(),
    )
    assert not Targets.objects.exists()
    prices("edge", LONGER[:1501])
    work()
    targets = Targets.objects.get()
    assert targets.as_of.date() == LONGER.index[1500].date()
    assert targets.weights == {"EDGE": 1 if LONGER.iloc[1500] > LONGER.iloc[1499] else -1}
    with sql.refused("custodian", "targets_are_for_forward_bars"):
        sql.copy(targets, as_of=design.dataset.window.sealed_end)
    noise = prices("noise", markets.closes(1510))
    with sql.refused("custodian", "targets_are_earned"):
        sql.copy(targets, registration_id=dead, dataset_id=noise)


def test_the_database_counts_queries_and_raises_the_bar(db, owner, sql, browse):
    first = judged(dataset="edge").sealed_query
    with owner.connection.transaction():
        owner("SET LOCAL session_replication_role = replica")
        owner(
            """INSERT INTO research_sealedquery (id, ref, registration_id, window_id, number, bar)
            SELECT -n, n, -n, %s, n, 3 FROM generate_series(2, 30) n""",
            first.window,
        )
    verdict = judged(dataset="edge").verdict
    assert verdict.bar == pytest.approx(confirming_bar(31)) and verdict.bar > 3.4
    with sql.refused("runtime", "verdict_follows_the_results"):
        sql.copy(verdict, bar=3)
    assert (
        "31 made" in browse("viewer").get(Dataset.objects.get(name="edge").get_absolute_url()).text
    )


def test_two_queries_at_once_get_two_numbers(connect, owner):
    designs = [judged(dataset="edge") for _ in range(2)]
    with owner.connection.transaction():
        owner("SET LOCAL session_replication_role = replica")
        owner("DELETE FROM research_sealedquery")
    first, second = connect(), connect()

    def rival():
        with second.as_("custodian"):
            second.insert("research_sealedquery", registration_id=designs[1])

    with racing(first, "custodian", rival) as outcome:
        first.insert("research_sealedquery", registration_id=designs[0])
    assert outcome == [None]
    assert first.one("SELECT array_agg(number ORDER BY id) FROM research_sealedquery") == [1, 2]


def test_a_design_assembled_from_earlier_answers_is_not_confirmed(db, sql):
    """Nine assets with no edge, each of which happens to have a good DEV and a fair SEALED."""
    rng = np.random.default_rng(1)
    returns = rng.normal(0, 0.01, (9, 1500))
    for bar in range(601, 1500):
        returns[:, bar] += np.sign(returns[:, bar - 1]) * (0.003 if bar < 900 else 0.0012)
    prices("nine", markets.table(returns))
    firsts = [
        judged(dataset="nine", symbols=[f"S{n}"], otherwise="SHORT").verdict for n in range(9)
    ]
    missed = [f"S{n}" for n, each in enumerate(firsts) if each.bar and each.outcome != "CONFIRMED"]
    verdict = judged(dataset="nine", symbols=missed, otherwise="SHORT").verdict
    assert (
        verdict.effect.value > 3 * verdict.effect.standard_error and verdict.cause == "ALREADY_SEEN"
    )
    with sql.refused("runtime", "verdict_follows_the_results"):
        sql.copy(verdict, outcome="CONFIRMED", cause="CLEARED_BAR")


def test_a_design_that_picks_out_one_sealed_bar_learns_nothing(db):
    best_day = LONGER[600:900].pct_change().shift(-1).idxmax()
    picks = f"close == {LONGER[best_day]} or close == {LONGER.iloc[1200]}"
    design = judged(
        draft(minimum_effect=0.01), dataset="edge", signal=picks, sizing="close / 10000"
    )
    assert design.sealed_query and not design.judged_results().filter(split="SEALED").exists()
