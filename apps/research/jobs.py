"""Each job imports its work when it runs, which keeps NumPy and pandas out of the web process."""

from datetime import timedelta

from django.db.models.functions import Now
from django.utils import timezone
from procrastinate.contrib.django import app

from apps.core.acting import software_writes
from apps.core.actions.notices import notify
from apps.core.jobs import PATIENTLY, each_minute
from apps.org.models import Desk
from apps.research.actions.objections import early_objections, take_up
from apps.research.actions.runs import record_run
from apps.research.conclusions import follow_review
from apps.research.models import (
    Experiment,
    Hypothesis,
    Objection,
    PriceUpload,
    Progress,
    Registration,
    Reproduction,
)


@app.task(name="run_experiment", retry=PATIENTLY)
def run_experiment(experiment: int) -> None:
    from apps.research import runner

    runner.step(Experiment.objects.get(pk=experiment))


@app.task(name="reproduce", retry=PATIENTLY)
def reproduce(reproduction: int) -> None:
    from apps.research import runner

    for queued in Reproduction.objects.filter(pk=reproduction, status=Reproduction.Status.QUEUED):
        runner.reproduce(queued)


@app.task(name="release_targets", retry=PATIENTLY)
def release_targets(registration: int) -> None:
    from apps.research import runner

    runner.release_targets(Registration.objects.get(pk=registration))


@app.task(name="read_upload", retry=PATIENTLY)
def read_upload(upload: int) -> None:
    from apps.research import importer

    for queued in PriceUpload.objects.filter(pk=upload, status=PriceUpload.Status.QUEUED):
        importer.read_upload(queued)


@each_minute
def recover_stalled_runs() -> None:
    """A worker that died counts as a failed attempt. An outside engine only loses its claim."""
    lapsed = Progress.objects.filter(expires_at__lt=Now())
    for experiment in Experiment.objects.filter(progress__in=lapsed):
        if experiment.is_a_workers:
            failure = {"status": "INFRA_FAILURE", "note": "Its worker stopped answering."}
            record_run(
                experiment.runner_name, experiment=experiment, code_version="unknown", **failure
            )
        else:
            lapsed.filter(pk=experiment).update(started_at=None, expires_at=None)


@each_minute
def take_up_early_objections() -> None:
    """Those that their verdict passed over: raised in the same instant, or behind a like one."""
    for objection in early_objections():
        with software_writes("take_up_objection"):
            take_up(objection)


@each_minute
def expire_objections() -> None:
    for objection in Objection.objects.filter(status="OPEN", expires_at__lte=Now()):
        with software_writes("expire_objection"):
            if design := objection.registration:
                design.hypothesis.lock()
            # One that has just been given its design has its time anew.
            if objection.lock().status == "OPEN" and objection.registration == design:
                objection.update(status=Objection.Status.EXPIRED)
                notify(objection.created_by_id, objection, "Your objection expired unsettled.")
                if design:
                    follow_review(design)


@each_minute
def abandon_unfunded_drafts() -> None:
    with software_writes("abandon_hypothesis"):
        drafts = Hypothesis.objects.filter(state="DRAFT", project__status="BUDGET_EXHAUSTED")
        for hypothesis in drafts.select_for_update(no_key=True, of=["self"]):
            hypothesis.update(state=Hypothesis.State.ABANDONED_BUDGET)


@each_minute
def rest_idle_desks() -> None:
    for desk in Desk.objects.filter(status=Desk.Status.ACTIVE).select_related("plan"):
        assert desk.plan, "An active desk has a plan."
        since = timezone.now() - timedelta(days=desk.plan.dormant_after_days)
        with software_writes("rest_desk"):
            # Any work on a hypothesis, its registration included, updates its row.
            studied = desk.lock().hypotheses.filter(updated_at__gt=since).exists()
            if desk.status == Desk.Status.ACTIVE and desk.updated_at < since and not studied:
                desk.update(status=Desk.Status.DORMANT)
