"""A submission as a subject: one host process, started anew only if it is lost."""

import json
import os
import shlex
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryDirectory
from threading import Thread
from typing import IO, Self

from adaboost_ref.files.fields import Fields
from adaboost_ref.inputs.settings import check_positive, check_whole
from adaboost_ref.limits import MAX_SUBJECT_BYTES
from adaboost_ref.oracle.declared import Declared
from adaboost_ref.oracle.record import parse_record
from adaboost_ref.oracle.report import Finding, Kind
from adaboost_ref.oracle.suite.case import Case
from adaboost_ref.oracle.suite.examiner import no_answer, time_allowed
from adaboost_ref.oracle.suite.programs import kill, options_for

# The package may be running from a clone, so the host is told where it is.
_HOST = (
    "import sys; sys.path.insert(0, sys.argv[1]); "
    "from adaboost_ref.grading.host import main; del sys.path[0]; "
    "arguments, sys.argv[1:] = sys.argv[2:], []; main(*arguments)"
)
_SETTINGS = {
    "MPLBACKEND": "Agg",  # a plot opens no window
    "OMP_NUM_THREADS": "1",  # the other cores have other submissions
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONDONTWRITEBYTECODE": "1",
}
_GRACE = 3.0  # seconds for the host to report a hang itself, with the place
_KINDS: dict[object, Kind] = {"hang": "hang", "refusal": "refusal"}


class Unloadable(Exception):
    """Nothing in the file can be judged."""


@dataclass(frozen=True)
class Setup:
    adapter: str
    timeout: float
    start_up: float
    megabytes: int

    def __post_init__(self) -> None:
        check_positive("--timeout", self.timeout, 1e6)
        check_positive("--start-up", self.start_up, 1e6)
        check_whole("--memory", self.megabytes, 100, 10**7)

    def check_adapter(self) -> None:
        with Submission(self, "") as nobody:
            try:
                nobody.start()
            except Unloadable as error:
                raise ValueError(f"{self.adapter}: {error}") from None


class Submission:
    def __init__(self, setup: Setup, name: str) -> None:
        self._setup, self._name = setup, name
        self._running = ExitStack()
        self._host: subprocess.Popen[bytes] | None = None
        self._lines: SimpleQueue[bytes] = SimpleQueue()
        self.faults: Sequence[str] = ()
        self.skipped: Sequence[str] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def start(self) -> subprocess.Popen[bytes]:
        """In a folder of its own, so that the files it writes land on nobody's."""
        setup, here = self._setup, Path.cwd()
        folder = self._running.enter_context(
            TemporaryDirectory(ignore_cleanup_errors=True)
        )
        words = [
            Path(__file__).parents[3],
            here / setup.adapter,
            self._name and here / self._name,
        ]
        host = self._host = subprocess.Popen(
            [
                sys.executable,
                "-c",
                _HOST,
                *map(str, [*words, setup.start_up, setup.megabytes]),
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            cwd=folder,
            env=os.environ | _SETTINGS,
            start_new_session=True,
        )
        self._running.callback(kill, host)
        self._lines = SimpleQueue()
        Thread(target=_read, args=(host.stdout, self._lines), daemon=True).start()

        greeting = self._hear(host, 2 * setup.start_up)
        if isinstance(greeting, Finding):
            raise Unloadable(f"while it was being loaded, {greeting.message}")
        if "unloadable" in greeting:
            raise Unloadable(greeting["unloadable"])
        self.faults = [str(each) for each in greeting.items("faults")]
        self.skipped = [str(each) for each in greeting.items("skipped")]
        return host

    def answers(self, cases: Sequence[Case]) -> Iterator[Fields | Finding]:
        return map(self._answer, cases)

    def reproduction(self, cases: Sequence[Case], declared: Declared) -> str:
        setup = self._setup
        options = options_for(cases, declared, setup.timeout, setup.start_up)
        words = ["adaboost-ref", "grade", "--adapter", setup.adapter, *options]
        return shlex.join([*words, "--", self._name])

    def _answer(self, case: Case) -> Fields | Finding:
        host = self._host or self.start()
        seconds = time_allowed([case], self._setup.timeout)
        with suppress(BrokenPipeError):  # the silence that follows is reported
            assert host.stdin
            host.stdin.write(json.dumps([case.as_json(), seconds]).encode() + b"\n")
            host.stdin.flush()
        heard = self._hear(host, seconds)
        if isinstance(heard, Finding):
            return heard
        if "reply" not in heard:
            kind = _KINDS.get(heard["kind"], "crash")
            return no_answer(kind, heard.text("message"), heard.text("output"))
        try:
            return Fields(parse_record(heard.text("reply")), "reply")
        except ValueError as error:
            return no_answer("output", f"its reply is malformed: {error}")

    def _hear(self, host: subprocess.Popen[bytes], seconds: float) -> Fields | Finding:
        """The host's next line. If there is none, the host is ended."""
        try:
            line = self._lines.get(timeout=seconds + _GRACE)
        except Empty:
            self._stop()
            return no_answer("hang", f"it hung for {seconds:g} s; see --timeout")
        with suppress(ValueError):
            return Fields(json.loads(line))
        with suppress(subprocess.TimeoutExpired):
            host.wait(0 if line else _GRACE)
        self._stop()
        if line:
            return no_answer("flood", "its reply is too long")
        return no_answer("crash", f"it exited, with status {host.returncode}")

    def _stop(self) -> None:
        self._running.close()
        self._host = None


def _read(pipe: IO[bytes], lines: SimpleQueue[bytes]) -> None:
    """An empty line marks the end."""
    with pipe:
        while line := pipe.readline(MAX_SUBJECT_BYTES):
            lines.put(line)
    lines.put(b"")
