"""Files in an S3-compatible bucket. It needs the `s3` extra."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from storages.backends.s3 import S3Storage


class BucketStorage(S3Storage):
    """Fails as a disk does, with an OSError, so that callers need not know which they have."""

    @contextmanager
    def _reached(self) -> Iterator[None]:
        try:
            yield
        except (Boto3Error, BotoCoreError, ClientError) as error:
            raise ConnectionError(
                f"The bucket {self.bucket_name} cannot be used: {error}"
            ) from error

    def _open(self, name: str, mode: str = "rb") -> Any:
        with self._reached():
            file = super()._open(name, mode)
            file.seek(0)  # Downloads it now.
            return file

    def _save(self, name: str, content: Any) -> str:
        with self._reached():
            return super()._save(name, content)

    def exists(self, name: str) -> bool:
        with self._reached():
            return super().exists(name)

    def listdir(self, name: str) -> tuple[list[str], list[str]]:
        with self._reached():
            return super().listdir(name)
