"""The subject that is a program: cases go to its stdin, replies come from stdout."""

import json
import os
import shlex
import signal
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, repeat
from pathlib import Path
from tempfile import TemporaryDirectory

from adaboost_ref.files.text import parse_json
from adaboost_ref.limits import MAX_SUBJECT_BYTES
from adaboost_ref.oracle.cases import Case
from adaboost_ref.oracle.conventions import Declared
from adaboost_ref.oracle.report import Finding
from adaboost_ref.oracle.subjects import non_default, tail, time_allowed

_SECONDS_TO_EXIT = 1.0  # after its last reply


@dataclass(frozen=True)
class Command:
    words: Sequence[str]
    timeout: float

    def answers(self, cases: Sequence[Case]) -> Iterator[object]:
        """The first batches are small, so that a broken program fails at once."""
        for size in chain((2, 30), repeat(130)):
            if not cases:
                return
            yield from self._answers(cases[:size])
            cases = cases[size:]

    def _answers(self, cases: Sequence[Case]) -> Iterator[object]:
        replies, trouble = self._run(cases)
        if trouble is None:
            yield from replies
            return
        done = min(len(replies), len(cases) - 1)
        yield from replies[:done]
        if len(cases) == 1:
            yield trouble
            return
        # A program that buffers loses its earlier replies too, so look for the culprit.
        rest = cases[done:]
        middle = 1 + len(rest) // 2
        parts = [part for part in (rest[:1], rest[1:middle], rest[middle:]) if part]
        retried = chain.from_iterable(map(self._answers, parts))
        answers = []
        for answer in retried:
            answers.append(answer)
            if isinstance(answer, Finding):
                break
        else:
            together = f"only when given several cases at once, {trouble.message}"
            answers[0] = replace(trouble, message=together)
        yield from chain(answers, retried)

    def _run(self, cases: Sequence[Case]) -> tuple[list[object], Finding | None]:
        """Files stand in for pipes: neither side can then block the other."""
        with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            stdin, stdout, stderr = (
                Path(folder, name) for name in ("in", "out", "err")
            )
            stdin.write_text("".join(json.dumps(c.as_json()) + "\n" for c in cases))
            with stdin.open("rb") as i, stdout.open("ab") as o, stderr.open("ab") as e:
                process = subprocess.Popen(
                    self.words, stdin=i, stdout=o, stderr=e, start_new_session=True
                )
            try:
                seconds = time_allowed(cases, self.timeout)
                lines, trouble = _watch(process, stdout, stderr, len(cases), seconds)
            finally:
                _kill(process)
            with stderr.open("rb") as file:
                file.seek(max(0, stderr.stat().st_size - 4000))
                output = tail(file.read(4000).decode(errors="replace"))
        replies, garbled = _parse(lines, len(cases))
        trouble = garbled if garbled and not _is_flood(trouble) else trouble
        return replies, trouble and replace(trouble, output=output)

    def reproduction(self, cases: Sequence[Case], declared: Declared) -> str:
        texts = [json.dumps(case.as_json()) for case in cases]
        if len(cases) > 1:
            return f"printf '%s\\n' {shlex.join(texts)} | {shlex.join(self.words)}"
        words = ["adaboost-ref", "test", "--case", texts[0]]
        for name, value in non_default(declared).items():
            words += ["--" + name.replace("_", "-"), str(value)]
        return shlex.join([*words, "--", *self.words])


def _is_flood(trouble: Finding | None) -> bool:
    return trouble is not None and trouble.kind == "flood"


def _watch(
    process: subprocess.Popen[bytes],
    stdout: Path,
    stderr: Path,
    wanted: int,
    seconds: float,
) -> tuple[list[bytes], Finding | None]:
    """The lines printed, and what went wrong, once the program ends or is ended."""
    lines: list[bytes] = []
    unfinished, deadline = b"", time.monotonic() + seconds
    with stdout.open("rb") as file:
        while True:
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.01)
            status = process.returncode
            if stdout.stat().st_size + stderr.stat().st_size > MAX_SUBJECT_BYTES:
                message = f"it flooded its output with over {MAX_SUBJECT_BYTES:,} bytes"
                return lines, Finding("flood", message)
            *new, unfinished = (unfinished + file.read(MAX_SUBJECT_BYTES)).split(b"\n")
            if new := [line for line in new if line.strip()]:
                lines += new
                patience = seconds if len(lines) < wanted else _SECONDS_TO_EXIT
                deadline = time.monotonic() + patience
            if len(lines) > wanted + 1000:
                return lines, Finding("flood", "it flooded its output with extra lines")
            if status is not None or time.monotonic() > deadline:
                break
    if unfinished.strip() and status in (0, None):
        lines.append(unfinished)
    if status:
        return lines, Finding("crash", f"it crashed, with exit status {status}")
    if len(lines) >= wanted:
        return lines, None
    if status is None:
        return lines, Finding("hang", f"it hung: no reply in {seconds:g} s")
    return lines, Finding("no-reply", "it ended without a reply")


def _parse(lines: Sequence[bytes], wanted: int) -> tuple[list[object], Finding | None]:
    replies: list[object] = []
    for line in lines:
        text, reply = line.decode("utf-8-sig", errors="replace").strip(), None
        with suppress(ValueError):
            reply = parse_json(text)
        if not isinstance(reply, dict) or len(replies) == wanted:
            message = (
                f"it printed something else: {text[:120]!r}. Each case takes one JSON "
                "object on one line; send anything else to stderr"
            )
            return replies, Finding("output", message)
        replies.append(reply)
    return replies, None


def _kill(process: subprocess.Popen[bytes]) -> None:
    """End the program, and whatever it has started."""
    if sys.platform != "win32":
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
    process.wait()
