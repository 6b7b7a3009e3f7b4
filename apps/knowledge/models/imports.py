from django.db import models

from apps.core.database.rules import Lifecycle, unique
from apps.core.models import Artifact, Entity, Part
from apps.core.models.base import InProgress
from apps.core.models.fields import Digest, choices


class ArchiveImport(Entity):
    Status = choices("Status", "RUNNING DONE FAILED")

    name = models.TextField()
    file = models.ForeignKey(Artifact, models.PROTECT, null=True, related_name="+")
    status = models.TextField(choices=Status, default=Status.RUNNING)
    added = models.PositiveBigIntegerField(default=0)
    unchanged = models.PositiveBigIntegerField(default=0)
    warnings = models.JSONField(default=list)
    problem = models.TextField(blank=True)

    prefix, title_sql = "IMP", "'Import of ' || name"

    class Meta:
        verbose_name = "archive import"
        triggers = [Lifecycle("status", "RUNNING", {"RUNNING": "DONE FAILED"})]

    def waits_for(self) -> str:
        if self.status != self.Status.RUNNING:
            return ""
        who = "a worker" if self.file_id else "its command"
        return InProgress(f"{who} to finish: {self.added:,} added so far")


class Scan(Entity):
    """How far one file's exact bytes have been read, so that they are not read again."""

    name = models.TextField()
    hash = Digest("SHA-256")
    size = models.PositiveBigIntegerField("size in bytes")
    lines_done = models.PositiveBigIntegerField(default=0)
    items = models.PositiveBigIntegerField(default=0)
    complete = models.BooleanField(default=False)

    prefix, title_sql, found_sql = "SCN", "name", "false"

    class Meta:
        verbose_name = "scan manifest"
        constraints = [unique("scanned_once", "hash name", "That file has its manifest.")]


class ScanWarning(Part):
    scan = models.ForeignKey(Scan, models.PROTECT, related_name="warnings")
    line = models.PositiveBigIntegerField()
    problem = models.TextField()

    part_of = "scan"

    class Meta:
        verbose_name = "warning"
