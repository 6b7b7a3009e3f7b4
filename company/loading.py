import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def for_good() -> Iterator[None]:
    """What is loaded here lives as long as the process. Sparing it the garbage collector shortens
    the start, and lets forked workers share its memory."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
