"""This process's line to its helper, which is started when it is first needed."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from multiprocessing import Pipe
from typing import Any

IDLE_SECONDS = 600


class Unavailable(Exception):
    """The model is missing, or the helper did not answer in time."""


class Line:
    def __init__(self) -> None:
        self._socket, theirs = Pipe()
        self.process = subprocess.Popen(
            [
                *(sys.executable, "-P", "-m", "apps.knowledge.meaning.helper"),
                *(str(theirs.fileno()), str(IDLE_SECONDS)),
            ],
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            pass_fds=[theirs.fileno()],
        )
        theirs.close()
        threading.Thread(target=self.process.wait, daemon=True).start()  # Leaves no zombie.
        self._is_owed = False
        self.deadline = 0.0
        # Which store the helper has a copy of, and up to where. `store` keeps these.
        self.copy_of: Any = None
        self.copied_until: Any = None

    def ask(self, method: str, *arguments: Any) -> Any:
        if self._is_owed:
            self._receive()  # The last caller gave up on it.
        self._socket.send((method, arguments))
        self._is_owed = True
        return self._receive()

    def close(self) -> None:
        self.process.kill()
        self.process.wait()
        self._socket.close()

    def _receive(self) -> Any:
        left = self.deadline - time.monotonic()
        if left <= 0 or not self._socket.poll(left):
            raise Unavailable
        self._is_owed = False
        return self._socket.recv()


_turn = threading.Lock()
_line: Line | None = None


@contextmanager
def helper(seconds: float) -> Iterator[Line]:
    """The line to a helper that has the model, for this thread alone and for so long at most."""
    deadline = time.monotonic() + seconds
    if not _turn.acquire(timeout=seconds):
        raise Unavailable
    try:
        yield _ready(deadline)
    except EOFError, OSError:
        _hang_up()
        raise Unavailable from None
    finally:
        _turn.release()


def rest() -> None:
    """End the helper now."""
    with _turn:
        _hang_up()


def _ready(deadline: float) -> Line:
    global _line
    has_model = None
    if _line:
        _line.deadline = deadline
        with suppress(EOFError, OSError):  # It has ended, as it does when idle.
            has_model = _line.ask("has_model")
    if _line is None or has_model is None:
        _hang_up()
        _line = Line()
        _line.deadline = deadline
        has_model = _line.ask("has_model")
    if not has_model:
        raise Unavailable
    return _line


def _hang_up() -> None:
    global _line
    if _line:
        _line.close()
    _line = None
