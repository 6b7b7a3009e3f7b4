import logging
from contextlib import suppress

from django.db import OperationalError
from procrastinate.contrib.django import app
from procrastinate.exceptions import AlreadyEnqueued

from apps.core.jobs import PATIENTLY, WATCH
from apps.knowledge.archiving import Archiving
from apps.knowledge.meaning import store
from apps.knowledge.meaning.line import Unavailable
from apps.knowledge.models import ArchiveImport


@app.task(name="import_archive", retry=PATIENTLY)
def import_archive(run: int) -> None:
    for sent in ArchiveImport.objects.filter(pk=run, status="RUNNING", file__isnull=False):
        assert sent.file
        archiving = Archiving(sent, "job")
        try:
            with sent.file.open() as file:
                archiving.add_file(file, sent.name, f"uploads by {sent.created_by.username}")
        except OperationalError, OSError:
            raise  # The job is tried again, and goes on from its last batch.
        except Exception as error:
            logging.getLogger(__name__).exception("%s failed", sent.ref)
            archiving.finish(
                f"The importer failed on it ({type(error).__name__}). The server's log has more."
            )
        else:
            archiving.finish()


@app.periodic(cron="* * * * *")
@app.task(queue=WATCH, queueing_lock="embed_gists")
def embed_gists(timestamp: int = 0) -> None:
    """A batch at a time, so that other jobs get their turns in between."""
    with suppress(Unavailable, AlreadyEnqueued):
        if store.embed_a_batch():
            embed_gists.defer()
