import logging

from django.db import OperationalError
from procrastinate.contrib.django import app

from apps.core.jobs import PATIENTLY
from apps.knowledge.archiving import Archiving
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
