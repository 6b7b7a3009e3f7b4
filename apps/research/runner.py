"""The worker's side: run what is queued in a child process, and report it as the software it is."""

import hashlib
import json
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
from django.conf import settings

from apps.core import contained
from apps.core.acting import acting_as
from apps.core.models import Restoration
from apps.core.models.artifacts import Artifact, ArtifactDamaged
from apps.core.refusals import Refused
from apps.research import engine
from apps.research.actions import runs
from apps.research.engine import work
from apps.research.engine.forward import Forward
from apps.research.engine.verdict import clears
from apps.research.engine.work import Given
from apps.research.models import (
    Dataset,
    Experiment,
    Progress,
    Registration,
    Reproduction,
    Run,
    Verdict,
)

CODE_VERSION = f"engine {engine.VERSION}, NumPy {np.__version__}"
LEASE_MINUTES = 1


def step(experiment: Experiment) -> None:
    """The engine's run, or after it the Custodian's."""
    unclaimed = Progress.objects.filter(pk=experiment, started_at=None)
    if not (unclaimed.exists() and experiment.is_a_workers) or experiment.gave_up:
        return
    if Restoration.is_unreviewed():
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


def forward(
    design: Registration,
    dataset: Dataset,
    *,
    since: datetime,
    after: datetime | None,
    until: datetime,
    restating: tuple[Dataset, dict[str, float]] | None,
) -> Forward:
    """For a book. `restating` is the dataset and the scales with which it last marked this design."""
    cell, (earlier, scales) = design.open_run.judged_cell, restating or (dataset, {})
    before = None if earlier == dataset else _given(design, cell, earlier.all_bars)
    given = _given(design, cell, dataset.all_bars)
    return contained.run(
        work.walk_forward, given, before, scales, (since, after, until), limits=limits()
    ).value


def history(designs: list[Registration], weights: list[float] | None = None) -> dict[str, Any]:
    """Of their judged cells, on open bars."""
    given = [_given(each, each.open_run.judged_cell) for each in designs]
    measured = contained.run(work.history, given, weights or [], limits=limits()).value
    return {**measured, "registrations": [each.ref for each in designs]}


def keep_history(measured: dict[str, Any], name: str) -> Artifact:
    with acting_as("engine"):
        return Artifact.store(
            json.dumps(measured, sort_keys=True).encode(), Artifact.Kind.REPORT, name
        )


def _measure(registration: Registration, runner: str, **watch: Any) -> contained.Finished:
    run: Any = partial(contained.run, limits=limits(), **watch)
    if runner == "custodian":
        cell, bars = registration.open_run.judged_cell, registration.dataset.all_bars
        return run(
            work.sealed_run, _given(registration, cell, bars), _answered_before(registration)
        )
    if original := registration.original:
        return run(
            work.comparison, _given(registration), _given(original, original.open_run.judged_cell)
        )
    return run(work.open_run, _given(registration))


def _answered_before(design: Registration) -> list[tuple[Given, bool]]:
    """The queries on its window whose answers its author could have read."""
    window = {"registration__sealed_query__window": design.dataset.window_id}
    answers = Verdict.objects.filter(
        **window, objection=None, created_at__lt=design.locked_at
    ).exclude(effect=None)
    files: dict[int, bytes] = {}
    earlier = []
    for verdict in answers.select_related(
        "registration__dataset__all_bars", "effect__run"
    ).order_by("id"):
        other, effect = verdict.registration, verdict.effect
        assert effect, "The query leaves out those with none."
        if other.dataset_id not in files:
            files[other.dataset_id] = _given(other, bars=other.dataset.all_bars).bars
        cleared = clears(effect.run.metrics("SEALED"), verdict.bar)
        earlier.append(
            (Given(other.spec, files[other.dataset_id], other.seed_root, effect.cell), cleared)
        )
    return earlier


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
