"""The process that holds the sentence model and a copy of the stored vectors. Imports no Django.

It answers its parent over a socket, in plain Python values. It ends with its parent, or when idle.
"""

import logging
import signal
import sys
import threading
import time
from contextlib import suppress
from functools import lru_cache
from multiprocessing.connection import Connection

import numpy as np

from apps.core import sentence_model
from apps.core.sentence_model import DIMENSIONS, SentenceModel

# A vector is stored as one byte for each dimension. Few of them pass 127 / SCALE.
SCALE = 400
ROWS_AT_A_TIME, TEXTS_REMEMBERED = 512, 2000
SECONDS_BETWEEN_DOWNLOADS = 3600


class Helper:
    def __init__(self) -> None:
        self._model: SentenceModel | None = None
        self._download: threading.Thread | None = None
        self._vector_of = lru_cache(TEXTS_REMEMBERED)(self._embed)
        self.forget()

    def has_model(self) -> bool:
        """It never waits for a download."""
        if self._model is None:
            try:
                self._model = SentenceModel(may_download=False)
            except Exception:  # Whatever keeps it from loading, words still match.
                if not (self._download and self._download.is_alive()):
                    self._download = threading.Thread(target=_download, daemon=True)
                    self._download.start()
        return self._model is not None

    def embed(self, texts: list[str]) -> list[bytes]:
        return [self._vector_of(text).tobytes() for text in texts]

    def forget(self) -> None:
        self._ids: list[int] = []
        self._rows: dict[int, int] = {}
        self._vectors = bytearray()

    def keep(self, vectors: list[tuple[int, bytes]]) -> None:
        for pk, vector in vectors:
            row = self._rows.setdefault(pk, len(self._ids))
            self._ids[row : row + 1] = [pk]
            self._vectors[row * DIMENSIONS : (row + 1) * DIMENSIONS] = vector

    def compare(
        self, wordings: dict[str, float], unstored: dict[int, str], wanted: list[int], nearest: int
    ) -> dict[int, float]:
        """The cosines of the `nearest` records and of those `wanted`, with a blend of the wordings."""
        asked = np.sum([self._vector_of(text) * share for text, share in wordings.items()], axis=0)
        asked = (asked / np.linalg.norm(asked) / SCALE).astype(np.float32)
        stored = np.frombuffer(self._vectors, np.int8).reshape(-1, DIMENSIONS)
        cosines = np.empty(len(stored), np.float32)
        for start in range(0, len(stored), ROWS_AT_A_TIME):
            part = slice(start, start + ROWS_AT_A_TIME)
            cosines[part] = stored[part].astype(np.float32) @ asked
        best = np.argpartition(-cosines, nearest) if len(stored) > nearest else range(len(stored))
        rows = [*best[:nearest], *(self._rows[pk] for pk in wanted if pk in self._rows)]
        found = {self._ids[row]: float(cosines[row]) for row in rows}
        found |= {pk: float(self._vector_of(text) @ asked) for pk, text in unstored.items()}
        kept = [*sorted(found, key=found.__getitem__)[-nearest:], *wanted]
        return {pk: found[pk] for pk in kept if pk in found}

    def _embed(self, text: str) -> np.ndarray:
        assert self._model
        return np.clip(np.rint(self._model.embed(text) * SCALE), -127, 127).astype(np.int8)


def _download() -> None:
    try:
        sentence_model.files(may_download=True)
    except Exception as error:
        said = "%s cannot be downloaded (%s), so prior art is matched by words only."
        logging.getLogger(__name__).warning(said, sentence_model.NAME, type(error).__name__)
    time.sleep(SECONDS_BETWEEN_DOWNLOADS)


def serve(parent: Connection, idle_seconds: float) -> None:
    helper = Helper()
    with suppress(EOFError, ConnectionError):
        while parent.poll(idle_seconds):
            method, arguments = parent.recv()
            parent.send(getattr(helper, method)(*arguments))


if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when it ends.
    serve(Connection(int(sys.argv[1])), float(sys.argv[2]))
