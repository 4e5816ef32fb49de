"""What the suite needs of a subject, and the subject that is a Python function."""

import signal
import threading
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Protocol, TypeAlias

from adaboost_ref.oracle.cases import Case
from adaboost_ref.oracle.conventions import Declared
from adaboost_ref.oracle.report import Finding

Fit: TypeAlias = Callable[[list[list[float]], list[int], int], object]


class Subject(Protocol):
    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        """For each case its reply, or a Finding if the subject gave none."""

    def reproduction(self, cases: Sequence[Case], declared: Declared) -> str:
        """Something to paste that shows the failure on the last of the cases."""


def time_allowed(cases: Sequence[Case], timeout: float) -> float:
    """The timeout, and as much again for every whole thousand rounds."""
    return timeout * (1 + max(case.n_rounds for case in cases) // 1000)


def non_default(declared: Declared) -> dict[str, object]:
    defaults = vars(Declared())
    return {name: v for name, v in vars(declared).items() if v != defaults[name]}


def tail(text: str) -> str:
    return "\n".join(line[:200] for line in text.strip().splitlines()[-8:])


@dataclass(frozen=True)
class Function:
    fit: Fit
    timeout: float

    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        return map(self._answer, cases)

    def _answer(self, case: Case) -> object:
        seconds = time_allowed([case], self.timeout)
        return guarded(
            lambda: self.fit(case.rows(), list(case.y), case.n_rounds), seconds
        )

    def reproduction(self, cases: Sequence[Case], declared: Declared) -> str:
        name = getattr(self.fit, "__name__", "")
        name = name if name.isidentifier() else "my_fit"
        lines = [f"{name}({c.rows()}, {list(c.y)}, {c.n_rounds})" for c in cases[:-1]]
        options = "".join(f", {k}={v!r}" for k, v in non_default(declared).items())
        lines.append(f"case = {cases[-1].as_json()}")
        return "\n".join([*lines, f"assert_conforms({name}, case=case{options})"])


def guarded(call: Callable[[], object], seconds: float) -> object:
    """The call's result, or a Finding that says how it failed."""
    try:
        with _alarm(seconds):
            return call()
    except (Exception, SystemExit, _OutOfTime) as error:
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if frame.filename != __file__]
        output = tail("".join(traceback.format_list(theirs[-2:])))
        if isinstance(error, _OutOfTime):
            return Finding("hang", f"it hung: no reply in {seconds:g} s", output=output)
        # ValueError is how Python declines its input, so it can be a right refusal.
        kind = "refusal" if isinstance(error, ValueError) else "crash"
        message = f"it raised {type(error).__name__}: {str(error)[:300]}"
        return Finding(kind, message, output=output)


class _OutOfTime(BaseException):
    """Not an Exception, so that the subject's own handlers let it through."""


@contextmanager
def _alarm(seconds: float) -> Iterator[None]:
    """Only the main thread can be interrupted, and not on Windows."""
    main = threading.current_thread() is threading.main_thread()
    if not (main and hasattr(signal, "setitimer")):
        yield
        return

    def interrupt(*_: object) -> None:
        raise _OutOfTime

    handler = signal.signal(signal.SIGALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, 1)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)
        signal.signal(signal.SIGALRM, handler)
