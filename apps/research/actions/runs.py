"""What engines and the Custodian do: claim an experiment, and report one run of it."""

import json
from datetime import timedelta
from typing import Annotated, Any

from django.db.models.functions import Now
from pydantic import AwareDatetime, Field
from pydantic_core import to_json

from apps.core.acting import acting_as
from apps.core.actions.restores import review_restoration
from apps.core.database.bulk import copy_values
from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.refusals import Invalid, Refused
from apps.core.writes.actions import action, after
from apps.core.writes.conditions import passes, when
from apps.core.writes.inputs import Count, Input, Line, Matching, Number, Prose
from apps.org.actions.inputs import Engine
from apps.research import conclusions, registrar
from apps.research.engine.formula import Cell, label
from apps.research.engine.verdict import METRICS, judged_cell
from apps.research.models import (
    Dataset,
    Experiment,
    Progress,
    Registration,
    Reproduction,
    Result,
    Run,
    SealedQuery,
    Targets,
)

MOST_RESULTS, MOST_POINTS = 20_000, 5000


class ChooseExperiment(Input):
    experiment: Experiment


class ClaimExperiment(ChooseExperiment):
    minutes: Annotated[Count, Field(ge=1, le=10_080)] = 60
    """How long the claim lasts without a report of progress."""


@action("Claim an experiment", needs="research.Run:add")
def claim_experiment(actor: Principal, data: ClaimExperiment) -> Experiment:
    """Take up an experiment from your inbox. The reply has its `spec`, its `seed`, and in `bars`
    the artifact to download. Then report with record_run."""
    experiment = data.experiment
    if _lease(actor, experiment).started_at:
        raise Refused(
            "ALREADY_CLAIMED", "one_claim_at_a_time", "This experiment is being run already."
        )
    ends = Now() + timedelta(minutes=data.minutes)
    Progress.objects.filter(pk=experiment).update(
        started_at=Now(), expires_at=ends, done=0, total=0
    )
    if experiment.registration.open_run:
        SealedQuery.objects.get_or_create(registration=experiment.registration)
    with acting_as("runtime"):
        registrar.advance(experiment.registration, "DESIGNED", "RUNNING")
    return experiment


def _lease(actor: Principal, experiment: Experiment) -> Progress:
    # The hypothesis first, as every other writer of these rows takes it.
    experiment.registration.hypothesis.lock()
    lease = Progress.objects.select_for_update().filter(pk=experiment).annotate(now=Now()).first()
    if lease is None or experiment.gave_up:
        raise Refused("WRONG_STATE", "answered_once", "This experiment is over.")
    if actor.username != experiment.runner_name:
        raise Refused(
            "OUT_OF_SCOPE", "run_is_the_engines_own", "This experiment is not yours to run."
        )
    return lease


class ReportProgress(ClaimExperiment):
    done: Count
    total: Count


@action("Report progress", needs="research.Run:add")
def report_progress(actor: Principal, data: ReportProgress) -> Experiment:
    """Show how far your run has come, and renew your claim."""
    _claimed(actor, data.experiment)
    renew(data.experiment, data.done, data.total, data.minutes)
    return data.experiment


def renew(experiment: Experiment, done: int, total: int, minutes: int) -> None:
    held = Progress.objects.filter(pk=experiment, started_at__isnull=False)
    held.update(done=done, total=total, expires_at=Now() + timedelta(minutes=minutes))


def _claimed(actor: Principal, experiment: Experiment) -> Any:
    if (lease := _lease(actor, experiment)).started_at is None:
        message = "Claim this experiment first. A claim lapses when its time is up."
        raise Refused("NOT_CLAIMED", "run_follows_a_claim", message)
    return lease


class Measurement(Input):
    split: Result.Split
    metric: Line
    value: Annotated[Number, Field(gt=-1e15, lt=1e15)]
    standard_error: Annotated[Number | None, Field(ge=0, lt=1e15)] = None
    cell: dict[str, Number] = {}
    """The parameters' values. Leave it out if the grid has one cell."""


class Curve(Input):
    time: Annotated[
        list[Annotated[str, Matching(r"^\d{4}-[-\d:T .Z+]{5,30}$", "Write a time as 2024-01-31")]],
        Field(min_length=1, max_length=MOST_POINTS),
    ]
    strategy: Annotated[list[Number], Field(max_length=MOST_POINTS)]
    benchmark: Annotated[list[Number], Field(max_length=MOST_POINTS)] = []


class Report(Input):
    results: Annotated[list[Measurement], Field(max_length=MOST_RESULTS)] = []
    """It must hold the judged cell's `effect` on DEV, with its standard error."""
    curve: Curve | None = None
    """The judged cell's equity, as growth of 1."""
    details: dict[str, Any] = {}

    def content(self, registration: Registration) -> bytes:
        """Nothing about time, machine or version goes in, so the same work gives the same hash."""
        figures = self.model_dump(include=set(Report.model_fields))
        whole = {**figures, "spec": registration.spec, "seed": registration.seed_root}
        return json.dumps(whole, sort_keys=True, separators=(",", ":")).encode()


class RecordRun(Report, ChooseExperiment):
    code_version: Line
    status: Run.Status = Run.Status.COMPLETED
    """An INFRA_FAILURE is tried again. A SCIENTIFIC_FAILURE is final."""
    note: Prose | None = None
    """Why it did not complete."""
    peak_megabytes: Count | None = None


@action("Record a run", needs="research.Run:add")
def record_run(actor: Principal, data: RecordRun) -> Run:
    """Report the one run of an experiment that you have claimed, with all its results."""
    registration, lease = data.experiment.registration, _claimed(actor, data.experiment)
    cell, report = {}, None
    if data.results or data.status == Run.Status.COMPLETED:
        if data.status not in (Run.Status.COMPLETED, Run.Status.SCIENTIFIC_FAILURE):
            raise Invalid({"results": "A run that will be tried again reports no results."})
        cell = _judged(registration, data)
        name = f"{registration.ref}-{actor.username}.json"
        report = Artifact.store(data.content(registration), Artifact.Kind.REPORT, name)
    run = Run.objects.create(
        **data.model_dump(
            include={"status", "note", "code_version", "peak_megabytes"}, exclude_none=True
        ),
        experiment=data.experiment,
        judged_cell=cell,
        data_fingerprint=registration.spec["data_fingerprint"],
        seed=registration.seed_root,
        started_at=lease.started_at,
        seconds=round((lease.now - lease.started_at).total_seconds(), 3),
        artifact=report,
    )
    if report:
        origin = run.pk, report.pk
        copy_values(
            Result,
            ["run_id", "artifact_id", "cell", "split", "metric", "value", "standard_error"],
            (
                (
                    *origin,
                    to_json(r.cell).decode(),
                    str(r.split),
                    r.metric,
                    r.value,
                    r.standard_error,
                )
                for r in data.results
            ),
        )
    return run


def _judged(registration: Registration, data: RecordRun) -> Cell:
    """The engine has no say in which cell is judged."""
    spec, open_run = registration.design, registration.open_run
    cells = {frozenset(cell.items()) for cell in spec.cells}
    for each in data.results:
        each.cell = each.cell or (spec.cells[0] if len(cells) == 1 else {})
        if frozenset(each.cell.items()) not in cells:
            raise Invalid(
                {"results": f"Each result names a cell of the grid, such as {spec.cells[0]}."}
            )
        if each.metric not in METRICS:
            raise Invalid({"results": f"“{each.metric}” is not one of: {', '.join(METRICS)}."})
    results = [vars(each) for each in data.results]
    cell = open_run.judged_cell if open_run else judged_cell(spec, results)
    needed = ("effect", "SEALED" if open_run else "DEV", cell)
    if data.status == "COMPLETED" and needed not in (
        (r.metric, r.split, r.cell) for r in data.results
    ):
        raise Invalid(
            {"results": f"Give the effect on {needed[1]} of the judged cell: {label(cell)}."}
        )
    return cell


after(record_run)(conclusions.follow_up)


class RetryExperiment(ChooseExperiment):
    engine: Engine | None = None
    """Another engine to run it, as when its own is retired or does not answer."""


@action(
    "Retry",
    needs="research.Experiment:retry",
    on="experiment",
    requires=[
        passes(
            Experiment,
            "only_a_failure_is_retried",
            adding=lambda _, experiment: {"registration_id": experiment.registration_id},
        ),
        when(
            lambda _, experiment: Progress.objects.filter(pk=experiment).exists(),
            "This experiment has been retried already. Go on with the latest of its registration.",
        ),
    ],
    lock=lambda _, experiment: experiment.registration.hypothesis.lock(),
)
def retry_experiment(actor: Principal, data: RetryExperiment) -> Experiment:
    """Try again, once the fault is mended or the limit raised. The registration stays as it is."""
    with acting_as("runtime"):
        engine = data.engine or data.experiment.engine
        return registrar.queue_experiment(data.experiment.registration, engine)


class ReproduceRun(Input):
    run: Run


@action(
    "Reproduce",
    needs="research.Reproduction:add",
    on="run",
    requires=[
        passes(
            Reproduction,
            "run_is_reproduced_by_its_maker",
            adding=lambda _, run: {"run_id": run.pk, "status": "QUEUED"},
        ),
        when(
            lambda _, run: not run.reproductions.filter(status="QUEUED").exists(),
            "This run is being reproduced already.",
            "ALREADY_EXISTS",
            "reproduced_one_at_a_time",
        ),
    ],
)
def reproduce_run(actor: Principal, data: ReproduceRun) -> Reproduction:
    """Run the same spec on the same data with the same seed, and compare the reports' hashes.
    It tells nothing new about sealed bars, so it is not a sealed query."""
    reproduction = Reproduction.objects.create(run=data.run)
    defer("reproduce", reproduction=reproduction.pk)
    return reproduction


class SettleReproduction(Input):
    reproduction: Reproduction
    code_version: Line
    hash: Line | None = None
    note: Line | None = None


@action("Settle a reproduction", needs="research.Reproduction:settle")
def settle_reproduction(actor: Principal, data: SettleReproduction) -> Reproduction:
    """For the built-in engine and the Custodian: give the hash of the new report."""
    return data.reproduction.update(
        hash=data.hash, code_version=data.code_version, note=data.note or ""
    )


class ReleaseTargets(Input):
    registration: Registration
    dataset: Dataset
    as_of: AwareDatetime
    weights: dict[str, Number]


@action("Release targets", needs="research.Targets:add")
def release_targets(actor: Principal, data: ReleaseTargets) -> Targets:
    """Say what a design calls for at a FORWARD close, and nothing of the bars behind that."""
    return Targets.objects.create(**dict(data))


@after(review_restoration)
def run_what_was_held(_: Any) -> None:
    for waiting in Progress.objects.filter(started_at=None):
        defer("run_experiment", experiment=waiting.pk)
