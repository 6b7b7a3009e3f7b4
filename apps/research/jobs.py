"""Each job imports its work when it runs, which keeps NumPy and pandas out of the web process."""

from procrastinate import RetryStrategy
from procrastinate.contrib.django import app

from apps.research.models import Experiment, PriceUpload

# For a database or disk that is away. A job finds what is left to do, so repeating one is safe.
PATIENTLY = RetryStrategy(max_attempts=12, exponential_wait=2)


@app.task(name="run_experiment", retry=PATIENTLY)
def run_experiment(experiment: int) -> None:
    from apps.research import runner

    runner.step(Experiment.objects.get(pk=experiment))


@app.task(name="read_upload", retry=PATIENTLY)
def read_upload(upload: int) -> None:
    from apps.research import importer

    for queued in PriceUpload.objects.filter(pk=upload, status=PriceUpload.Status.QUEUED):
        importer.read_upload(queued)
