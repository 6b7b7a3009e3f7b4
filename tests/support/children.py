"""Stand-ins for a backtest that goes wrong in its child process."""

import os
import signal
import time


def fail(*_):
    float("the close was 123.45")


def dawdle(*_):
    time.sleep(60)


def hoard(*_):
    kept = []
    while len(kept) < 100:
        kept.append(b"x" * 2**24)
        time.sleep(0.005)


def die(*_):
    os.kill(os.getpid(), signal.SIGKILL)
