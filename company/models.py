"""What the company's processes remember for each other. These rows are not part of the record."""

from django.db import models
from django.db.models.functions import Now


class Nonce(models.Model):
    """A signature that has been used, kept for as long as it would still be fresh."""

    digest = models.TextField(primary_key=True, db_collation="C")
    created_at = models.DateTimeField(db_default=Now())


class Reply(models.Model):
    """The first reply to a request with an idempotency key. Encrypted, as it may hold a secret."""

    digest = models.TextField(primary_key=True, db_collation="C")
    request_digest = models.TextField()
    sealed = models.BinaryField(null=True)
    created_at = models.DateTimeField(db_default=Now())


class Shared(models.Model):
    """The digest of a key, or of a storage's marker, that every host must have in common."""

    name = models.TextField(primary_key=True)
    digest = models.TextField()
