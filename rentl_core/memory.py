"""Python's garbage collector, tuned for a process that holds a whole game."""

import gc


def collect_garbage_less_often() -> None:
    """By default it walks all of a large script's million objects again and again: a third of a run's own time."""
    gc.set_threshold(100_000, 50, 100)
