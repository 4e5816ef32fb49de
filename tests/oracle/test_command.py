"""`adaboost-ref test`, on programs that behave and programs that do not."""

import json
import shlex
import sys
import time
from pathlib import Path

import pytest

from tests.oracle import subjects
from tests.support import refusal, run

PRELUDE = """
import json, os, subprocess, sys, time
from tests.oracle.subjects import Plain
def answer(text):
    print(json.dumps(Plain().reply(**json.loads(text))))
"""


def judged(source, *options):
    done = run("test", "--json", *options, "--", sys.executable, "-c", PRELUDE + source)
    report = json.loads(done.stdout)
    assert done.returncode == (report["verdict"] == "fail")
    return report


@pytest.mark.parametrize("lines", ["sys.stdin", "sys.stdin.readlines()"])
def test_a_right_program_passes_however_it_reads(lines):
    assert judged(f"for text in {lines}: answer(text)")["verdict"] == "pass"


def test_a_failure_has_a_witness_and_a_command_to_paste():
    done = run("test", "--json", "--", sys.executable, subjects.__file__, "AlphaTwice")
    report = json.loads(done.stdout)
    assert report["witness"] == {"X": [[0], [1], [2]], "y": [1, -1, 1], "n_rounds": 2}
    again = run(*shlex.split(report["reproduction"])[1:])
    assert again.returncode == 1 and "[alpha-twice]" in again.stdout


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("sys.exit(3)", "crash"),
        ("time.sleep(600)", "hang"),
        ("pass", "no-reply"),
        ("print('Training...')", "output"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "output"),
        ("while True: print('x' * 100_000, end='')", "flood"),
        ("while True: print('epoch')", "flood"),
        ("while True: print('my last words' * 9999, file=sys.stderr)", "flood"),
    ],
)
def test_misbehaviour_is_named_with_its_case_and_stderr(source, kind):
    said = "print('my last words', file=sys.stderr, flush=True)\n"
    timeout = 1.5 if kind == "hang" else 30
    (finding,) = judged(said + source, "--timeout", timeout)["findings"]
    assert (finding["kind"], finding["case"]) == (kind, "zero-error")
    assert "words" in finding["output"]


def test_a_crash_is_pinned_on_its_case_though_earlier_replies_are_lost():
    source = """
cases = sys.stdin.readlines()
if any('[9]]' in text and len(json.loads(text)['y']) == 3 for text in cases):
    os._exit(9)
for text in cases: answer(text)
"""
    assert judged(source)["findings"][0]["case"] == "uneven-gaps"


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_nothing_is_left_running(tmp_path):
    def alive(pid):
        try:
            return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
        except (FileNotFoundError, ProcessLookupError):
            return False

    log = tmp_path / "pids"
    script = f"sleep 600 & echo $$ $! >> {shlex.quote(str(log))}; wait"
    assert "hung" in run("test", "--timeout", 0.5, "--", "sh", "-c", script).stdout
    pids = log.read_text().split()
    time.sleep(0.2)
    assert pids and not any(map(alive, pids))


def test_a_program_that_cannot_start_is_bad_usage():
    assert "no-such-program" in refusal(run("test", "--", "no-such-program"))
