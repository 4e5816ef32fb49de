"""Watches over one running program: its lines, its time, and its end."""

import os
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from tempfile import TemporaryFile
from threading import Thread
from typing import IO

from adaboost_ref.limits import MAX_SUBJECT_BYTES
from adaboost_ref.subjects.clock import TICK, Clock
from adaboost_ref.subjects.subject import Trouble, hang

FLOOD = Trouble(
    "output", f"it flooded its output with over {MAX_SUBJECT_BYTES:,} bytes"
)
_LAST_BYTES, _LAST_LINES, _WIDTH = 4000, 8, 200  # how much of stderr is shown


class Process:
    def __init__(
        self,
        command: Sequence[str],
        stdin: IO[bytes] | int = subprocess.PIPE,
        folder: Path | None = None,
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._stderr = TemporaryFile("a+b")  # noqa: SIM115 (`close` closes it)
        self._child = subprocess.Popen(
            command,
            stdin=stdin,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            cwd=folder,
            env=environment,
            start_new_session=True,
        )

    def tell(self, line: bytes) -> None:
        assert self._child.stdin
        with suppress(OSError):  # it has ended, which `next_line` will report
            self._child.stdin.write(line)
            self._child.stdin.flush()

    def next_line(self, seconds: float) -> bytes | Trouble:
        """Empty if the program has ended well. After any trouble, it is ended."""
        heard: SimpleQueue[bytes] = SimpleQueue()
        Thread(target=lambda: heard.put(self._read()), daemon=True).start()
        with suppress(Empty):  # most lines come before a clock is worth starting
            return self._checked(heard.get(timeout=TICK))
        clock = Clock(seconds, partial(_processor_time, self._child.pid))
        while True:
            with suppress(Empty):
                return self._checked(heard.get(timeout=TICK))
            if self._stderr_size() > MAX_SUBJECT_BYTES:
                return self._ended_by(FLOOD)
            if clock.has_run_out():
                return self._ended_by(hang(seconds, "--timeout"))
            if self._child.poll() is not None:
                self._kill()  # what it started may be holding its stdout open

    def _read(self) -> bytes:
        """The next line that is not blank, or that which the program's end cut off."""
        assert self._child.stdout
        with suppress(ValueError):  # it was closed in the meantime
            while (line := self._child.stdout.readline(MAX_SUBJECT_BYTES)).isspace():
                continue
            if len(line) < MAX_SUBJECT_BYTES and not line.endswith(b"\n"):
                self._child.wait()
            return line
        return b""

    def _checked(self, line: bytes) -> bytes | Trouble:
        if len(line) == MAX_SUBJECT_BYTES:
            return self._ended_by(FLOOD)
        if not line.endswith(b"\n") and (status := self._child.returncode):
            crash = Trouble("crash", f"it crashed, with exit status {status}")
            return self._ended_by(crash)
        return line

    def _ended_by(self, trouble: Trouble) -> Trouble:
        self._kill()
        return trouble._replace(output=self.last_words())

    def _stderr_size(self) -> int:
        return os.fstat(self._stderr.fileno()).st_size

    def last_words(self) -> str:
        self._stderr.seek(max(0, self._stderr_size() - _LAST_BYTES))
        text = self._stderr.read(_LAST_BYTES).decode(errors="replace").strip()
        return "\n".join(line[:_WIDTH] for line in text.splitlines()[-_LAST_LINES:])

    def _kill(self) -> None:
        """End the program, and whatever it has started."""
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self._child.pid, signal.SIGKILL)
        self._child.kill()
        self._child.wait()

    def close(self) -> None:
        self._kill()
        self._stderr.close()
        if self._child.stdin:
            with suppress(OSError):
                self._child.stdin.close()
        assert self._child.stdout
        # This waits for the reader, which a process outside the group can hold up.
        Thread(target=self._child.stdout.close, daemon=True).start()


def _processor_time(pid: int) -> float:
    """Of a process and all below it. Without Linux's /proc, it seems to sleep."""
    try:
        after_name = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
        ticks = sum(map(int, after_name[11:15]))  # utime, stime, cutime and cstime
        lists = Path(f"/proc/{pid}/task").glob("*/children")
        children = [int(child) for each in lists for child in each.read_text().split()]
    except OSError:
        return 0.0
    return ticks / os.sysconf("SC_CLK_TCK") + sum(map(_processor_time, children))
