"""A line of progress on stderr, shown only on a terminal and only for long work."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager


@contextmanager
def progress(unit: str, whole: int) -> Iterator[Callable[[int], None]]:
    next_time, shown = time.monotonic() + 0.5, ""

    def show(done: int) -> None:
        nonlocal next_time, shown
        if time.monotonic() > next_time and sys.stderr.isatty():
            next_time, shown = time.monotonic() + 0.1, f"{unit} {done:,} of {whole:,}"
            print(f"\r{shown}", end="", file=sys.stderr, flush=True)

    try:
        yield show
    finally:
        if shown:
            print("\r" + " " * len(shown) + "\r", end="", file=sys.stderr, flush=True)
