"""What software reports, and the verdict that the runtime derives from it."""

from typing import Annotated, Any

import rfc8785
from pydantic import AwareDatetime, Field

from apps.core.acting import acting_as
from apps.core.actions.notices import notify
from apps.core.jobs import defer
from apps.core.models import Artifact, Principal
from apps.core.writes.actions import action, after
from apps.core.writes.inputs import Input, Line, Number, Prose
from apps.research.actions.designs import advance, queue_experiment
from apps.research.engine.verdict import Judgement, confirming_bar, earns_sealed_query, judge
from apps.research.models import Experiment, Registration, Result, Run, SealedQuery, Verdict

RETRY_SECONDS = 5


class ChooseExperiment(Input):
    experiment: Experiment


@action("Start an experiment", needs="research.Run:add")
def start_experiment(actor: Principal, data: ChooseExperiment) -> Experiment:
    """Say that an engine has taken up this experiment."""
    with acting_as("runtime"):
        advance(data.experiment.registration, "DESIGNED", "RUNNING")
    return data.experiment


@action("Query the sealed window", needs="research.SealedQuery:add")
def count_sealed_query(actor: Principal, data: ChooseExperiment) -> SealedQuery:
    """Spend the one look at the sealed bars that this design has earned."""
    return SealedQuery.objects.get_or_create(registration=data.experiment.registration)[0]


class Measurement(Input):
    split: Result.Split
    metric: Line
    value: Number
    standard_error: Number | None = None


class RecordRun(Input):
    experiment: Experiment
    status: Run.Status
    note: Prose | None = None
    judged_cell: dict[str, Number] = {}
    code_version: Line
    started_at: AwareDatetime
    seconds: Number
    results: Annotated[list[Measurement], Field(max_length=1000)] = []
    details: dict[str, Any] = {}


@action("Record a run", needs="research.Run:add")
def record_run(actor: Principal, data: RecordRun) -> Run:
    """Report one run with its results. Only an engine or the Custodian can."""
    registration = data.experiment.registration
    report = None
    if data.results:
        # Nothing about time or machine goes in, so the same work gives the same hash.
        content = data.model_dump(include={"judged_cell", "code_version", "results", "details"})
        content.update(spec=registration.spec, seed=registration.seed_root)
        name = f"{registration.ref}-{actor.username}.json"
        report = Artifact.store(rfc8785.dumps(content), Artifact.Kind.REPORT, name)
    run = Run.objects.create(
        **data.model_dump(
            include={"status", "judged_cell", "code_version", "started_at", "seconds"}
        ),
        experiment=data.experiment,
        note=data.note or "",
        data_fingerprint=registration.spec["data_fingerprint"],
        seed=registration.seed_root,
        artifact=report,
    )
    if report:
        Result.objects.bulk_create(
            Result(run=run, artifact=report, **dict(r)) for r in data.results
        )
    return run


@after(record_run)
def follow_up(run: Run) -> None:
    registration = run.registration
    if run.status == Run.Status.INFRA_FAILURE:
        if not run.experiment.gave_up:
            defer("run_experiment", experiment=run.experiment_id, after_seconds=RETRY_SECONDS)
        return
    if run.status == Run.Status.SCIENTIFIC_FAILURE:
        return _conclude(registration, Judgement("INCONCLUSIVE", run.status, run.note))
    query = SealedQuery.objects.filter(registration=registration).first()
    split, bar = ("SEALED", confirming_bar(query.number)) if query else ("DEV", None)
    metrics = run.metrics(split)
    if not query and earns_sealed_query(registration.terms, metrics):
        return defer("run_experiment", experiment=run.experiment_id)
    effect = run.results.get(split=split, metric="effect")
    _conclude(registration, judge(registration.terms, split, metrics, bar), effect=effect, bar=bar)


def _conclude(registration: Registration, judgement: Judgement, **evidence: Any) -> None:
    verdict = Verdict.objects.create(registration=registration, **judgement._asdict(), **evidence)
    news = f"{verdict.get_outcome_display()}: {registration.hypothesis.claim}"
    notify(registration.author_id, verdict, news)
    if registration.attempt == 1:
        advance(registration, "RUNNING", "ANALYZED")
        registration.hypothesis.update(state=verdict.outcome, verdict=verdict)


@action(
    "Retry",
    needs="research.Experiment:retry",
    on="experiment",
    offered=lambda _, experiment: experiment.gave_up and bool(experiment.waits_for()),
)
def retry_experiment(actor: Principal, data: ChooseExperiment) -> Experiment:
    """Try again after repeated infrastructure failures. The registration stays as it is."""
    with acting_as("runtime"):
        return queue_experiment(data.experiment.registration)
