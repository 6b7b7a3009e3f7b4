"""Take an experiment one step on: the engine's run, or after it the Custodian's."""

import logging
import time
from typing import Any

import numpy as np
from django.db import connection

from apps.core.models.artifacts import ArtifactDamaged
from apps.research import engine
from apps.research.actions.runs import count_sealed_query, record_run, start_experiment
from apps.research.engine.backtest import Backtest, Measured
from apps.research.models import Experiment, Registration, Run
from apps.research.prices import bars

logger = logging.getLogger(__name__)


def step(experiment: Experiment) -> None:
    registration = experiment.registration
    if hasattr(registration, "verdict") or experiment.gave_up:
        return
    open_run = registration.runs.filter(computed_by="ENGINE", status="COMPLETED").first()
    if open_run:
        count_sealed_query("custodian", experiment=experiment)
    else:
        start_experiment("engine", experiment=experiment)
    started_at, clock = _database_time(), time.perf_counter()
    try:
        report = _report(_measure(registration, open_run))
    except Exception as error:
        logger.exception("%s failed", experiment.ref)
        # Any other error's text could quote a sealed price, so it goes to the log alone.
        said = str(error) if isinstance(error, ArtifactDamaged) else type(error).__name__
        report = {"status": Run.Status.INFRA_FAILURE, "note": said}
    record_run(
        "custodian" if open_run else "engine",
        experiment=experiment,
        code_version=f"engine {engine.VERSION}, NumPy {np.__version__}",
        started_at=started_at,
        seconds=round(time.perf_counter() - clock, 3),
        **report,
    )


def _measure(registration: Registration, open_run: Run | None) -> Measured:
    dataset = registration.dataset
    # The engine is handed a file in which the sealed bars do not exist.
    file = dataset.all_bars if open_run else dataset.open_bars
    assert file, "A registered dataset has open bars."
    backtest = Backtest(registration.spec, bars.load(file.read()), registration.seed_root)
    return backtest.sealed_run(open_run.judged_cell) if open_run else backtest.open_run()


def _report(measured: Measured) -> dict[str, Any]:
    return {
        "status": Run.Status.SCIENTIFIC_FAILURE if measured.failure else Run.Status.COMPLETED,
        "note": measured.failure or None,
        "judged_cell": measured.cell,
        "details": measured.details,
        "results": [
            {"split": split, "metric": metric, **estimate._asdict()}
            for split, metrics in measured.splits.items()
            for metric, estimate in metrics.items()
        ],
    }


def _database_time() -> Any:
    """The clock that locked the registration. A worker's own may be behind it."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT clock_timestamp()")
        return cursor.fetchone()[0]
