"""Python's garbage collector, tuned for a process that holds a whole game."""

import atexit
import gc
from functools import cache


@cache
def collect_garbage_less_often() -> None:
    """By default it walks all of a large script's million objects again and again: a third of a run's own time."""
    gc.set_threshold(1_000_000, 20, 20)
    atexit.register(gc.freeze)  # Nor once more on the way out.
