import hashlib
from typing import Any, cast

from django.core.files.base import ContentFile, File
from django.core.files.storage import default_storage
from django.db import models

from apps.core.database.rules import Rule, unique
from apps.core.models.base import Entity
from apps.core.models.fields import Digest, choices


class ArtifactDamaged(Exception):
    pass


class Artifact(Entity):
    """Bytes kept under their own SHA-256."""

    Kind = choices("Kind", "UPLOAD PRICES REPORT")

    hash = Digest("SHA-256")
    kind = models.TextField(choices=Kind)
    name = models.TextField()
    size = models.PositiveBigIntegerField("size in bytes")
    sealed = models.BooleanField(default=False, help_text="A sealed file is served to nobody.")

    prefix = "ART"
    # The record that a sealed upload belongs to has its name, and may be private.
    title_sql = "CASE WHEN sealed AND kind = 'UPLOAD' THEN 'A sealed upload' ELSE name END"
    withheld_columns = {"name": models.Q(sealed=True, kind="UPLOAD")}

    class Meta:
        constraints = [unique("stored_once", "hash kind sealed", "Those bytes are stored already.")]
        triggers = [
            Rule(
                "only_software_stores_facts",
                require="NEW.kind = 'UPLOAD' OR mc_kind(NEW.created_by_id) = 'SOFTWARE'",
                code="OUT_OF_SCOPE",
                message="Prices and reports are written by software. Store yours as an upload.",
            )
        ]

    @classmethod
    def store(cls, content: bytes, kind: str, name: str, *, sealed: bool = False) -> Artifact:
        digest = hashlib.sha256(content).hexdigest()
        artifact, _ = cls.objects.get_or_create(
            hash=digest, kind=kind, sealed=sealed, defaults={"name": name, "size": len(content)}
        )
        if not default_storage.exists(artifact.path):
            default_storage.save(artifact.path, ContentFile(content))
        return artifact

    @property
    def path(self) -> str:
        # Apart, so that a second row with a sealed file's hash does not lead to its bytes.
        return f"{'sealed' if self.sealed else self.hash[:2]}/{self.hash}"

    def open(self) -> File:
        """Only ever the bytes that were stored."""
        try:
            file = default_storage.open(self.path)
        except FileNotFoundError as error:
            raise ArtifactDamaged(f"The file of {self.ref} is missing.") from error
        if hashlib.file_digest(cast(Any, file), "sha256").hexdigest() != self.hash:
            file.close()
            raise ArtifactDamaged(f"The file of {self.ref} does not match its hash.")
        file.seek(0)
        return file

    def read(self) -> bytes:
        with self.open() as file:
            return file.read()
