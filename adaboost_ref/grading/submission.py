"""A submission as a subject: one host process, started anew only if it is lost."""

import json
import os
import shlex
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self

from adaboost_ref.files.fields import Fields
from adaboost_ref.inputs.settings import check_positive, check_whole
from adaboost_ref.oracle.record import parse_record
from adaboost_ref.oracle.subjects import Trouble
from adaboost_ref.oracle.subjects.clock import time_allowed
from adaboost_ref.oracle.subjects.process import Process
from adaboost_ref.oracle.subjects.program import as_options, next_reply
from adaboost_ref.oracle.subjects.subject import Question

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
_KINDS: dict[object, Literal["hang", "refusal", "crash"]] = {
    "hang": "hang",
    "refusal": "refusal",
}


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
        self._host: Process | None = None
        self.faults: Sequence[str] = ()
        self.skipped: Sequence[str] = ()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def start(self) -> Process:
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
        arguments = map(str, [*words, setup.start_up, setup.megabytes])
        command = [sys.executable, "-c", _HOST, *arguments]
        host = self._host = Process(
            command, folder=Path(folder), environment=os.environ | _SETTINGS
        )
        self._running.callback(host.close)
        greeting = self._hear(host, 2 * setup.start_up)
        if isinstance(greeting, Trouble):
            raise Unloadable(f"while it was being loaded, {greeting.message}")
        if "unloadable" in greeting:
            raise Unloadable(greeting["unloadable"])
        self.faults = [str(each) for each in greeting.items("faults")]
        self.skipped = [str(each) for each in greeting.items("skipped")]
        return host

    def answers(self, cases: Sequence[Question]) -> Iterator[object]:
        return map(self._answer, cases)

    def reproduction(
        self, cases: Sequence[Question], keywords: Mapping[str, object]
    ) -> str:
        setup = self._setup
        options = as_options(cases, keywords, setup.timeout, setup.start_up)
        words = ["adaboost-ref", "grade", "--adapter", setup.adapter, *options]
        return shlex.join([*words, "--", self._name])

    def _answer(self, case: Question) -> object:
        host = self._host or self.start()
        seconds = time_allowed(case, self._setup.timeout)
        host.tell(json.dumps([case, seconds]).encode() + b"\n")
        heard = self._hear(host, 2 * seconds)
        if isinstance(heard, Trouble):
            return heard
        if "reply" not in heard:
            kind = _KINDS.get(heard["kind"], "crash")
            return Trouble(kind, heard.text("message"), heard.text("output"))
        return parse_record(heard.text("reply"))

    def _hear(self, host: Process, seconds: float) -> Fields | Trouble:
        heard = next_reply(host, seconds + _GRACE)
        if isinstance(heard, Trouble):
            self._stop()
            return heard
        return Fields(heard)

    def _stop(self) -> None:
        self._running.close()
        self._host = None
