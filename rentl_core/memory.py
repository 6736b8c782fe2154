"""Python's garbage collector, tuned for a process that holds a whole game."""

import atexit
import gc
from collections.abc import Generator
from contextlib import contextmanager
from functools import cache


@cache
def collect_garbage_less_often() -> None:
    """By default it walks all of a large script's million objects again and again: a third of a run's own time."""
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)  # Nor once more on the way out.


def collect_garbage_now() -> None:
    """Between windows, whose drafts and results would otherwise stay for most of the run."""
    gc.collect()
    _keep_what_is_alive()


@cache
def _keep_what_is_alive() -> None:
    """That is mostly the script, which later collections then need not go through."""
    gc.freeze()


@contextmanager
def without_collecting_garbage() -> Generator[None]:
    """For work that keeps all that it makes: a short command, or importing Prefect."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()  # Or the first collection afterwards would catch up on it all.
        gc.enable()
