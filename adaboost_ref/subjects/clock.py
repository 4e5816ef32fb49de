"""When a subject is out of time. Waiting for a busy core is not held against it."""

import time
from collections.abc import Callable

from adaboost_ref.inputs.settings import check_positive
from adaboost_ref.subjects.subject import Question

TIMEOUT, START_UP = 10.0, 30.0  # the default seconds for a reply, and for starting
TICK = 0.05  # seconds between two looks at the clock
_MOST_SECONDS = 1e6
_ROUNDS_PER_TIMEOUT = 1000
_PATIENCE = 3  # a subject may sleep for this many timeouts on end
_LEAST_SHARE = 0.01  # of a core; with less than this, a subject is taken to sleep


class Clock:
    """A subject has `seconds` of processor time, unless it falls asleep first."""

    def __init__(self, seconds: float, processor_time: Callable[[], float]) -> None:
        self._seconds, self._processor_time = seconds, processor_time
        self._began = self._awake_at = time.monotonic()
        self._used_before = self._used_when_awake = processor_time()

    def has_run_out(self) -> bool:
        now, used = time.monotonic(), self._processor_time()
        longest_sleep = _PATIENCE * self._seconds
        if used - self._used_when_awake > _LEAST_SHARE * longest_sleep:
            self._awake_at, self._used_when_awake = now, used
        # A subject that uses many cores at once pays for one.
        worked = min(used - self._used_before, now - self._began)
        return worked > self._seconds or now - self._awake_at > longest_sleep


def time_allowed(case: Question, timeout: float) -> float:
    """The timeout, and as much again for every whole thousand rounds."""
    return timeout * (1 + int(str(case["n_rounds"])) // _ROUNDS_PER_TIMEOUT)


def check_seconds(name: str, seconds: float) -> None:
    check_positive(name, seconds, _MOST_SECONDS)
