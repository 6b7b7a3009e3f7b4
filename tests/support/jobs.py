from django.db import connection
from procrastinate.contrib.django import app

NEXT = """DELETE FROM procrastinate_jobs WHERE id = (
    SELECT min(id) FROM procrastinate_jobs
    WHERE status = 'todo' AND queue_name = 'default' AND (scheduled_at > now()) IS NOT TRUE
        AND NOT args ? 'timestamp')  -- Those are the clock's, queued by a running worker.
    RETURNING task_name, args::json"""


def work():
    """Does the jobs that are due, here and now. So one that fails, fails the test."""
    while True:
        with connection.cursor() as cursor:
            job = cursor.execute(NEXT).fetchone()
        if job is None:
            return
        app.tasks[job[0]](**job[1])
