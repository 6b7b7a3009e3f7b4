"""Start a server on loopback, and see what it takes to start and to idle."""

import os
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from typing import Any, NamedTuple

import psutil
from django.conf import settings

from company.bench.load import Caller, Request
from company.errors import CannotStart

WORKERS, SETTLING_SECONDS, PATIENCE_SECONDS = 2, 8, 180


class Server(NamedTuple):
    port: int
    process: psutil.Process
    seconds_to_start: float

    def idle_megabytes(self) -> float:
        """Of it and all its children. Pages that they share count once."""
        time.sleep(SETTLING_SECONDS)
        family = [self.process, *self.process.children(recursive=True)]
        sizes = (each.memory_full_info() for each in family if each.is_running())
        return sum(getattr(each, "pss", each.uss) for each in sizes) / 2**20


@contextmanager
def running(command: list[Any], port: int, probe: str, environment: Any) -> Iterator[Server]:
    log, began = settings.HOME / "bench.log", time.perf_counter()
    with log.open("a") as out:
        process = subprocess.Popen(
            [*map(str, command)],
            env=environment,
            cwd=settings.HOME,
            stdout=out,
            stderr=out,
            start_new_session=True,
        )
    try:
        while not _answers(port, probe):
            if process.poll() is not None or time.perf_counter() - began > PATIENCE_SECONDS:
                raise CannotStart(f"{command[0]} did not start. See {log}.")
            time.sleep(0.02)
        yield Server(port, psutil.Process(process.pid), time.perf_counter() - began)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGTERM)
        process.wait()


def _answers(port: int, probe: str) -> bool:
    with suppress(OSError, ValueError), closing(Caller(port)) as call:
        return bool(call(Request("GET", probe)))
    return False
