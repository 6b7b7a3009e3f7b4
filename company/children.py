"""Child processes that are started again when they die, and stopped together."""

import logging
import os
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

GRACE_SECONDS, LONGEST_PAUSE_SECONDS = 15, 10


def python(module: str, *arguments: object) -> list[str]:
    """The command that runs a module, and imports nothing from the folder that it starts in."""
    return [sys.executable, "-P", "-m", module, *map(str, arguments)]


class Child:
    def __init__(self, name: str, module: str, *arguments: object, as_owner: bool = False) -> None:
        self.name = name
        self._command = python(module, *arguments)
        self._environment = {
            key: value
            for key, value in os.environ.items()
            if as_owner or key != "DATABASE_OWNER_URL"
        }
        self._process: subprocess.Popen | None = None
        self._started = self._pause = 0.0

    def start(self) -> None:
        self._sweep()
        self._started = time.monotonic()
        self._process = subprocess.Popen(
            self._command, env=self._environment, stdin=subprocess.PIPE, start_new_session=True
        )

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def keep_running(self) -> None:
        """One that keeps dying, as when the database is away, is started ever less often."""
        age = time.monotonic() - self._started
        if self.is_running or age < self._pause:
            return
        if self._process:
            said = "The %s stopped (exit %s), and is started again."
            logging.getLogger(__name__).warning(said, self.name, self._process.returncode)
        self._pause = min(self._pause + 1, LONGEST_PAUSE_SECONDS) if age < 60 else 0
        self.start()

    def ask_to_stop(self) -> None:
        if self._process:
            self._process.terminate()

    def stop(self) -> None:
        if self._process:
            with suppress(subprocess.TimeoutExpired):
                self._process.wait(GRACE_SECONDS)
        self._sweep()

    def _sweep(self) -> None:
        """End whatever is left of its process group."""
        if self._process:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, signal.SIGKILL)
            self._process.communicate()
            self._process = None


@contextmanager
def until_interrupted(*children: Child) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        pass
    finally:
        for child in children:
            child.ask_to_stop()
        for child in children:
            child.stop()
