"""Call a function in a child process, under limits of time and memory."""

import logging
import multiprocessing
import signal
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

import psutil

WATCH_SECONDS, REPORT_SECONDS = 0.02, 0.5
# A child forks from a server that has the calculations loaded, and so starts in milliseconds.
_processes = multiprocessing.get_context("forkserver")


class Limits(NamedTuple):
    seconds: float
    megabytes: int


class Finished(NamedTuple):
    value: Any
    peak_megabytes: int


class Stopped(Exception):
    """`status` is TIMEOUT, OOM or INFRA_FAILURE."""

    def __init__(self, status: str, note: str) -> None:
        super().__init__(status, note)
        self.status, self.note = status, note


def run(
    function: Callable[..., Any],
    *arguments: Any,
    limits: Limits,
    progress: Callable[[int, int], None] = lambda *_: None,
    passing: tuple[type[Exception], ...] = (),
) -> Finished:
    """The function's first argument is a `progress(done, total)` of its own. Errors of the
    `passing` kinds are raised here as they were, and any other as `Stopped`."""
    _processes.set_forkserver_preload([__name__, function.__module__])
    ours, theirs = _processes.Pipe(duplex=False)
    child = _processes.Process(
        target=_child, args=(theirs, function, arguments, passing), daemon=True
    )
    child.start()
    theirs.close()
    try:
        return _watch(child, ours, limits, progress)
    finally:
        child.kill()
        child.join()
        ours.close()


def rest() -> None:
    """End the server that children fork from, in a process that will run no more of them."""
    for helper in psutil.Process().children():
        with suppress(psutil.Error):
            if "from multiprocessing." in " ".join(helper.cmdline()):
                helper.kill()


def _watch(child: Any, pipe: Connection, limits: Limits, progress: Callable[..., None]) -> Finished:
    began = reported = time.monotonic()
    peak, steps = 0, (0, 0)
    while True:
        with suppress(psutil.Error):
            peak = max(peak, psutil.Process(child.pid).memory_info().rss // 2**20)
        if peak > limits.megabytes:
            raise Stopped("OOM", f"It needed more than the limit of {limits.megabytes:,} MB.")
        if time.monotonic() - began > limits.seconds:
            raise Stopped(
                "TIMEOUT", f"It ran for longer than the limit of {limits.seconds:g} seconds."
            )
        if time.monotonic() - reported > REPORT_SECONDS:
            progress(*steps)
            reported = time.monotonic()
        if not pipe.poll(WATCH_SECONDS):
            continue
        try:
            kind, said = pipe.recv()
        except EOFError, OSError:
            child.join()
            raise Stopped("INFRA_FAILURE", f"Its process died (exit {child.exitcode}).") from None
        if kind == "raised":
            raise said
        if kind == "returned":
            return Finished(said, peak)
        steps = said


def _child(
    pipe: Connection, function: Callable[..., Any], arguments: tuple, passing: tuple
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent decides when it ends.
    try:
        pipe.send(("returned", function(lambda *steps: pipe.send(("steps", steps)), *arguments)))
    except BrokenPipeError:
        pass  # The parent has gone.
    except passing as problem:
        pipe.send(("raised", problem))
    except MemoryError:
        pipe.send(("raised", Stopped("OOM", "The machine ran out of memory.")))
    except Exception as error:
        # An error's text could quote a sealed price, so it goes to the log alone.
        logging.getLogger(__name__).exception("%s failed", function.__name__)
        note = f"It failed with {type(error).__name__}. The worker's log has more."
        pipe.send(("raised", Stopped("INFRA_FAILURE", note)))
