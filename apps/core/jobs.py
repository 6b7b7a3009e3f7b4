"""Run the job queue, and keep it tidy."""

import logging
from collections.abc import Callable
from typing import Any

from django.core.management import call_command
from procrastinate import JobContext, RetryStrategy
from procrastinate.contrib.django import app
from procrastinate.contrib.django.django_connector import DjangoConnector
from procrastinate.jobs import Status

KEEP_FINISHED_HOURS = 24 * 7
# For a database or disk that is away. A job finds what is left to do, so repeating one is safe.
PATIENTLY = RetryStrategy(max_attempts=12, exponential_wait=2)
# The queue of routine jobs, which work that was asked for does not depend on.
WATCH = "watch"
_duties: list[Callable[[], None]] = []


def defer(task: str, *, after_seconds: int = 0, **arguments: int) -> None:
    """Queue a job in the open transaction. By name, since jobs import the actions that do this."""
    delay: Any = {"schedule_in": {"seconds": after_seconds}} if after_seconds else {}
    app.configure_task(task, allow_unknown=False, **delay).defer(**arguments)


def each_minute(duty: Callable[[], None]) -> Callable[[], None]:
    """Register something that the runtime does when its time has come."""
    _duties.append(duty)
    return duty


@app.periodic(cron="* * * * *")
@app.task(queue=WATCH, queueing_lock="keep_time", lock="keep_time")
def keep_time(timestamp: int = 0) -> None:
    for duty in _duties:
        try:
            duty()
        except Exception:  # One failing duty must not starve the others.
            logging.getLogger(__name__).exception("%s failed", duty.__name__)


def work(**options: Any) -> None:
    """Run jobs until stopped. The options are those of procrastinate's worker."""
    assert isinstance(app.connector, DjangoConnector)
    with app.replace_connector(app.connector.get_worker_connector()) as worker:
        worker.run_worker(**options)


@app.periodic(cron="* * * * *")
@app.task(queueing_lock="retry_stalled", pass_context=True)
async def retry_stalled(context: JobContext, timestamp: int = 0) -> None:
    """Jobs can be repeated safely, so one whose worker died goes back in the queue."""
    jobs, this = app.job_manager, context.job
    # A worker runs one job at a time. Any other of its own ended while the database was away.
    own = await jobs.list_jobs_async(status="doing", worker_id=this.worker_id)
    for job in {job.id: job for job in [*await jobs.get_stalled_jobs(), *own]}.values():
        if job.id == this.id:
            continue
        if job.queueing_lock:  # The clock has queued its successor, and a second may not wait.
            await jobs.finish_job(job, Status.ABORTED, delete_job=False)
        else:
            await jobs.retry_job(job)


@app.periodic(cron="17 3 * * *")
@app.task(queue=WATCH, queueing_lock="forget_old_jobs")
async def forget_old_jobs(timestamp: int) -> None:
    await app.job_manager.delete_old_jobs(nb_hours=KEEP_FINISHED_HOURS)


@app.periodic(cron="23 3 * * *")
@app.task(queue=WATCH, queueing_lock="forget_old_sessions")
def forget_old_sessions(timestamp: int) -> None:
    call_command("clearsessions")
