"""The worker's side: run what is queued in a child process, and report it as the software it is."""

import hashlib
from functools import partial
from typing import Any

import numpy as np
from django.conf import settings

from apps.core.models.artifacts import ArtifactDamaged
from apps.core.refusals import Refused
from apps.research import contained, engine
from apps.research.actions import runs
from apps.research.engine import work
from apps.research.engine.work import Given
from apps.research.models import Experiment, Progress, Registration, Reproduction, Run

CODE_VERSION = f"engine {engine.VERSION}, NumPy {np.__version__}"
LEASE_MINUTES = 1


def step(experiment: Experiment) -> None:
    """The engine's run, or after it the Custodian's."""
    unclaimed = Progress.objects.filter(pk=experiment, started_at=None)
    if not (unclaimed.exists() and experiment.is_a_workers) or experiment.gave_up:
        return
    runner = experiment.runner_name
    runs.claim_experiment(runner, experiment=experiment, minutes=LEASE_MINUTES)
    outcome: dict[str, Any]
    try:
        progress = partial(runs.renew, experiment, minutes=LEASE_MINUTES)
        measured, peak = _measure(experiment.registration, runner, progress=progress)
        status = Run.Status.SCIENTIFIC_FAILURE if measured.failure else Run.Status.COMPLETED
        outcome = {
            **measured.report,
            "status": status,
            "note": measured.failure or None,
            "peak_megabytes": peak,
        }
    except contained.Stopped as stop:
        outcome = {"status": stop.status, "note": stop.note}
    try:
        runs.record_run(runner, experiment=experiment, code_version=CODE_VERSION, **outcome)
    except Refused as refusal:
        if refusal.code not in (
            "NOT_CLAIMED",
            "WRONG_STATE",
        ):  # It was taken for stalled meanwhile.
            raise


def reproduce(reproduction: Reproduction) -> None:
    registration, runner = reproduction.run.registration, reproduction.run.created_by.username
    try:
        report = runs.Report(**_measure(registration, runner).value.report)
        outcome = {"hash": hashlib.sha256(report.content(registration)).hexdigest()}
    except contained.Stopped as stop:
        outcome = {"note": stop.note}
    runs.settle_reproduction(
        runner, reproduction=reproduction, code_version=CODE_VERSION, **outcome
    )


def release_targets(registration: Registration) -> None:
    dataset = registration.dataset.latest_version()
    if not dataset.calendar["FORWARD"] or registration.targets.filter(as_of=dataset.last).exists():
        return
    given = _given(registration, registration.open_run.judged_cell, dataset.all_bars)
    latest = contained.run(work.latest_targets, given, limits=limits()).value
    if latest and not registration.targets.filter(as_of=latest[0]).exists():
        terms = {"registration": registration, "dataset": dataset}
        runs.release_targets("custodian", **terms, as_of=latest[0], weights=latest[1])


def _measure(registration: Registration, runner: str, **watch: Any) -> contained.Finished:
    run: Any = partial(contained.run, limits=limits(), **watch)
    if runner == "custodian":
        cell, bars = registration.open_run.judged_cell, registration.dataset.all_bars
        return run(work.sealed_run, _given(registration, cell, bars))
    if original := registration.original:
        return run(
            work.comparison, _given(registration), _given(original, original.open_run.judged_cell)
        )
    return run(work.open_run, _given(registration))


def _given(registration: Registration, cell: Any = None, bars: Any = None) -> Given:
    """Unless it is the Custodian's, a file in which the sealed bars do not exist."""
    try:
        file: Any = bars or registration.dataset.open_bars
        content = file.read()
    except ArtifactDamaged as damage:
        raise contained.Stopped(Run.Status.INFRA_FAILURE, str(damage)) from damage
    return Given(registration.spec, content, registration.seed_root, cell)


def limits() -> contained.Limits:
    return contained.Limits(settings.RUN_SECONDS, settings.RUN_MEGABYTES)
