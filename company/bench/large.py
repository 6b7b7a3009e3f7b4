"""The demo, grown large. Its invented results are written in bulk, but through every trigger."""

import random
import subprocess
import tempfile
import time
from collections.abc import Callable
from typing import Any

import psycopg
from django.db import connection

from apps.core.acting import acting_as, software_writes
from apps.core.models import Principal
from apps.knowledge.meaning import store
from apps.knowledge.models import Item
from apps.research.models import Hypothesis, Registration
from company.bench import words
from company.children import python
from company.database import owner_url

HYPOTHESES, ITEMS, BATCH = 100_000, 200_000, 1000
METRICS = ["effect", "sharpe", "annual_return", "volatility", "turnover"]
NEW = "h.id = ANY(%(new)s)"
REGISTERED = (
    f"research_hypothesis h JOIN research_registration r ON r.hypothesis_id = h.id AND {NEW}"
)
RUN = f"{REGISTERED} JOIN research_run run ON run.registration_id = r.id"


def _move(state: str) -> tuple[str, str]:
    return "runtime", f"UPDATE research_hypothesis h SET state = '{state}' WHERE {NEW}"


# Each writer's part in the life of a hypothesis, after the pattern of the registration %(like)s.
LIFE = [
    (
        "runtime",
        f"""INSERT INTO core_grant (user_id, content_object_id, permission_id)
        SELECT h.created_by_id, h.id, p.id FROM research_hypothesis h, auth_permission p
        WHERE {NEW} AND p.codename = 'author'""",
    ),
    (
        "runtime",
        f"""INSERT INTO research_screening (hypothesis_id, novelty)
        SELECT id, 'NOVEL' FROM research_hypothesis h WHERE {NEW}""",
    ),
    _move("SCREENED"),
    (
        "registrar",
        f"""INSERT INTO research_registration (hypothesis_id, author_id, dataset_id, spec, shape,
            analysis_plan, seed_root, declared_cells, pass_criteria, fail_criteria)
        SELECT h.id, h.created_by_id, r.dataset_id, r.spec || jsonb_build_object('grid', '{{}}'::jsonb,
                'primary', '{{}}'::jsonb, 'minimum_effect', h.minimum_effect,
                'signal', 'close > mean(close, ' || 2 + h.id %% 300 || ')'),
            mc_digest(h.ref), '', h.id, 1, '[]', '[]'
        FROM research_hypothesis h, research_registration r WHERE {NEW} AND r.id = %(like)s""",
    ),
    _move("REGISTERED"),
    _move("DESIGNED"),
    (
        "runtime",
        f"""INSERT INTO research_experiment (registration_id, engine_id)
        SELECT r.id, (SELECT id FROM core_principal WHERE username = 'engine') FROM {REGISTERED}""",
    ),
    _move("RUNNING"),
    (
        "engine",
        f"""INSERT INTO research_run (experiment_id, status, note, judged_cell, code_version,
            data_fingerprint, seed, started_at, seconds, artifact_id)
        SELECT e.id, 'COMPLETED', '', '{{}}', 'invented', r.spec->>'data_fingerprint', r.seed_root,
            e.created_at, 0, (SELECT min(artifact_id) FROM research_run WHERE registration_id = %(like)s)
        FROM {REGISTERED} JOIN research_experiment e ON e.registration_id = r.id""",
    ),
    (
        "engine",
        f"""INSERT INTO research_result (run_id, artifact_id, cell, split, metric, value, standard_error)
        SELECT run.id, run.artifact_id, '{{}}', split, metric, round((random() * 1.4 - 1)::numeric, 8), 0.35
        FROM {RUN}, unnest(ARRAY['TRAIN', 'DEV']) split, unnest(%(metrics)s::text[]) metric
        ORDER BY run.id""",
    ),
    (
        "runtime",
        f"""INSERT INTO research_verdict (registration_id, outcome, cause, reason, effect_id)
        SELECT r.id, CASE WHEN e.high < h.minimum_effect THEN 'REFUTED' ELSE 'INCONCLUSIVE' END,
            CASE WHEN e.high < h.minimum_effect THEN 'BELOW_MINIMUM' ELSE 'UNDERPOWERED' END,
            'On DEV the invented effect is ' || round(e.value::numeric, 2), e.id
        FROM {RUN} JOIN research_result e ON (e.run_id, e.metric, e.split) = (run.id, 'effect', 'DEV')""",
    ),
    _move("ANALYZED"),
    (
        "runtime",
        f"""UPDATE research_hypothesis h SET state = v.outcome, verdict_id = v.id, review = 'UNREVIEWED'
        FROM research_registration r JOIN research_verdict v ON v.registration_id = r.id
        WHERE {NEW} AND r.hypothesis_id = h.id""",
    ),
]


def grow(scale: float, say: Callable[[str], None]) -> None:
    """It goes on from wherever it was stopped."""
    while (have := Hypothesis.objects.count()) < (wanted := int(HYPOTHESES * scale)):
        say(f"Hypotheses: {have:,} of {wanted:,}")
        add_hypotheses(min(BATCH, wanted - have), seed=have)
        if have < 3 * BATCH:
            tidy("ANALYZE")
    if (have := Item.objects.count()) < (wanted := int(ITEMS * scale)):
        say(f"Importing {wanted - have:,} archive items")
        import_items(wanted - have)
    say("Embedding the claims")  # Or the worker would, during the measurements.
    while store.embed_a_batch():
        pass
    tidy()


def tidy(command: str = "VACUUM ANALYZE") -> None:
    """What autovacuum would get round to."""
    with psycopg.connect(owner_url(), autocommit=True) as owner:
        owner.execute(command)


def add_hypotheses(count: int, seed: int = 0) -> None:
    dice = random.Random(seed)
    like = Registration.objects.filter(dataset__name="S&P 500").earliest("id")
    author = Principal.objects.get(username="strat")
    with software_writes("bench", "command"), connection.cursor() as cursor:
        with acting_as(author):
            cursor.execute(
                """INSERT INTO research_hypothesis
                    (desk_id, claim, rationale, minimum_effect, derivation, state, review, shelved_reason)
                SELECT %s, claim, why, 0.5, 'ROOT', 'DRAFT', '', ''
                FROM unnest(%s::text[], %s::text[]) given (claim, why) RETURNING id""",
                [
                    like.hypothesis.desk_id,
                    [words.claim(dice) for _ in range(count)],
                    [words.sentence(dice, 12) for _ in range(count)],
                ],
            )
            given: Any = {"new": [pk for (pk,) in cursor], "like": like.pk, "metrics": METRICS}
        for writer, statement in LIFE:
            with acting_as(writer):
                cursor.execute(statement, given)


def import_items(count: int) -> float:
    """Through the real command. Gives the seconds that it took, its start included."""
    first = Item.objects.count()
    with tempfile.NamedTemporaryFile("w", suffix=".jsonl") as file:
        file.writelines(words.archive_lines(range(first, first + count)))
        file.flush()
        began = time.perf_counter()
        command = python("company", "import_archive", file.name)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - began
