"""The subject that is a program: cases go to its stdin, replies come from stdout."""

import json
import shlex
import subprocess
import sys
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from tempfile import TemporaryFile

from adaboost_ref.files.text import parse_record
from adaboost_ref.subjects.clock import (
    START_UP,
    TIMEOUT,
    check_seconds,
    time_allowed,
)
from adaboost_ref.subjects.process import Process
from adaboost_ref.subjects.subject import Question, Trouble, one_or_all

_SECONDS_TO_EXIT = 0.5  # after its last reply
_CASES_AT_A_TIME = 250
_NO_REPLY = "it ended without a reply"


class Program:
    def __init__(
        self,
        command: Sequence[str],
        timeout: float = TIMEOUT,
        start_up: float = START_UP,
    ) -> None:
        check_seconds("--timeout", timeout)
        check_seconds("--start-up", start_up)
        self.command, self.timeout, self.start_up = command, timeout, start_up
        self._seconds_to_start = 0.0  # measured when first in doubt

    def answers(self, cases: Sequence[Question]) -> Iterator[object | Trouble]:
        while cases:
            answers = self._some_answers(cases[:_CASES_AT_A_TIME])
            yield from answers
            cases = cases[len(answers) :]

    def _some_answers(self, cases: Sequence[Question]) -> list[object | Trouble]:
        """The replies, as far as the first case that gets none.

        A first hang may be only a slow start, so the start is then timed, and allowed
        for. After any trouble, the cases with no reply are tried one by one.
        """
        replies, trouble = self._run(cases)
        if trouble is None:
            return replies
        replies = replies[: len(cases) - 1]
        if trouble.kind == "hang" and not self._seconds_to_start:
            if not self._time_its_start():
                more = f", and with no cases it ran for over {self.start_up:g} s"
                message = f"{trouble.message}{more} (--start-up)"
                return [*replies, trouble._replace(message=message)]
            if self._seconds_to_start > self.timeout / 2 and len(cases) > 1:
                return self._some_answers(cases)
        if trouble.kind != "hang" and len(cases) == 1:
            return [trouble]
        return [*replies, *self._one_by_one(cases[len(replies) :], trouble)]

    def _one_by_one(self, cases: Sequence[Question], met: Trouble) -> list[object]:
        """A second try. It finds the culprit, though earlier replies were lost."""
        alone: list[object] = []
        has_lost_none = met.kind == "output" or met.message == _NO_REPLY
        for case in cases[:1] if has_lost_none else cases:
            reply, trouble = self._run([case])
            if trouble:
                return [*alone, trouble]
            alone += reply
        if met.kind == "hang":  # it was only slow, and kept its replies back
            return alone
        together = f"only when given several cases at once, {met.message}"
        return [met._replace(message=together), *alone[1:]]

    def _time_its_start(self) -> bool:
        """With no cases, it has only to start and end. False if it does not."""
        began = time.monotonic()
        with closing(self._started([])) as process:
            ending = process.next_line(self.start_up)
        if isinstance(ending, Trouble) and ending.kind == "hang":
            return False
        self._seconds_to_start = 2 * (time.monotonic() - began)
        return True

    def _started(self, cases: Sequence[Question]) -> Process:
        """A file stands in for a pipe, so that the program can never block us."""
        with TemporaryFile() as stdin:
            stdin.writelines(json.dumps(case).encode() + b"\n" for case in cases)
            stdin.seek(0)
            return Process(self.command, stdin)

    def _run(self, cases: Sequence[Question]) -> tuple[list[object], Trouble | None]:
        seconds = max(time_allowed(case, self.timeout) for case in cases)
        replies: list[object] = []
        with closing(self._started(cases)) as process:
            for _ in cases:
                grace = 0 if replies else self._seconds_to_start
                answer = next_reply(process, seconds + grace)
                if isinstance(answer, Trouble):
                    return replies, answer
                replies.append(answer)
            ending = process.next_line(_SECONDS_TO_EXIT)
            if isinstance(ending, Trouble):
                return replies, None if ending.kind == "hang" else ending
            return replies, _stray(ending, process) if ending else None

    def reproduction(
        self, cases: Sequence[Question], keywords: Mapping[str, object]
    ) -> str:
        options = as_options(cases, keywords, self.timeout, self.start_up)
        return command_line(["adaboost-ref", "test", *options, "--", *self.command])


def next_reply(process: Process, seconds: float) -> Mapping[str, object] | Trouble:
    line = process.next_line(seconds)
    if isinstance(line, Trouble):
        return line
    if not line:
        return Trouble("crash", _NO_REPLY, process.last_words())
    with suppress(ValueError):
        reply = parse_record(line.decode("utf-8-sig", errors="replace"))
        if isinstance(reply, Mapping):
            return reply
    return _stray(line, process)


def _stray(line: bytes, process: Process) -> Trouble:
    message = (
        f"it printed something else: {line.decode(errors='replace').strip()[:120]!r}. "
        "Each case takes one JSON object on one line; send anything else to stderr"
    )
    return Trouble("output", message, process.last_words())


def as_options(
    cases: Sequence[Question],
    keywords: Mapping[str, object],
    timeout: float,
    start_up: float,
) -> list[str]:
    """The options that run these cases again; if there are none, the whole suite."""
    words = ["--case", json.dumps(one_or_all(cases))] if cases else []
    waits = ("timeout", timeout, TIMEOUT), ("start_up", start_up, START_UP)
    changed = {name: f"{value:g}" for name, value, usual in waits if value != usual}
    for name, value in {**keywords, **changed}.items():
        if isinstance(value, Collection) and not isinstance(value, str):
            value = ",".join(value)
        option = "--" + name.replace("_", "-")
        words += [option] if value is True else [option, str(value)]
    return words


def command_line(words: Sequence[str]) -> str:
    """Quoted for this system's shell: cmd.exe takes no single quotes."""
    is_windows = sys.platform == "win32"
    return subprocess.list2cmdline(words) if is_windows else shlex.join(words)
