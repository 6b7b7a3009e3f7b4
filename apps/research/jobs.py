"""Each job imports its work when it runs, which keeps NumPy and pandas out of the web process."""

from datetime import timedelta

from django.utils import timezone
from procrastinate.contrib.django import app

from apps.core.acting import software_writes
from apps.core.jobs import PATIENTLY, each_minute
from apps.org.models import Desk
from apps.research.models import Experiment, PriceUpload


@app.task(name="run_experiment", retry=PATIENTLY)
def run_experiment(experiment: int) -> None:
    from apps.research import runner

    runner.step(Experiment.objects.get(pk=experiment))


@app.task(name="read_upload", retry=PATIENTLY)
def read_upload(upload: int) -> None:
    from apps.research import importer

    for queued in PriceUpload.objects.filter(pk=upload, status=PriceUpload.Status.QUEUED):
        importer.read_upload(queued)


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
