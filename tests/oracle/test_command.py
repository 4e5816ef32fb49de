"""`adaboost-ref test`, on programs that behave and programs that do not."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from adaboost_ref.cli import main
from tests.oracle import subjects
from tests.support import ENVIRONMENT, PROGRAM, ROOT, absent, refusal, run

PRELUDE = f"""
import json, os, runpy, sys, time
Plain = runpy.run_path({subjects.__file__!r})["Plain"]
def answer(text):
    print(json.dumps(Plain().reply(**json.loads(text))))
"""
ONE_CASE = "--case", '{"X": [[0], [1], [2]], "y": [1, -1, 1], "n_rounds": 2}'


@pytest.fixture
def judged(capsys):
    def judged(*words):
        status = main(["test", "--json", *map(str, words)])
        report = json.loads(capsys.readouterr().out)
        assert status == (report["verdict"] == "fail")
        return report

    return judged


def python(source, prelude=PRELUDE):
    return "--", sys.executable, "-S", "-c", prelude + source


def test_a_right_program_passes_though_it_reads_everything_first(judged):
    program = python("for text in sys.stdin.readlines(): answer(text)")
    report = judged("--supports", "sample-weights,refit", *program)
    assert report["verdict"] == report["steps"]["sample-weights"] == "pass"


def test_a_failure_has_a_witness_and_a_command_to_paste(judged):
    options = "--timeout", 20, "--class-balanced", "--supports", "labels"
    report = judged(*options, "--", sys.executable, subjects.__file__, "AlphaTwice")
    assert len(report["witness"]["y"]) == 3
    assert "--class-balanced --timeout 20 --" in report["reproduction"]
    again = judged(*shlex.split(report["reproduction"])[2:])
    assert again["findings"][0]["got"] == report["findings"][0]["got"]


def test_a_second_fit_is_reproduced_by_two_cases(judged):
    report = judged("--", sys.executable, subjects.__file__, "KeepsOldStumps")
    assert judged(*shlex.split(report["reproduction"])[2:])["verdict"] == "fail"


@pytest.mark.parametrize(
    ("source", "kind"),
    [
        ("sys.exit(3)", "crash"),
        ("sys.stdin.readline() and time.sleep(600)", "hang"),
        ("pass", "crash"),
        ("print('Training...')", "output"),
        ("sys.stdout.buffer.write(b'\\xff\\n')", "output"),
        ("while True: print('x' * 100_000, end='')", "output"),
        ("while True: print('epoch')", "output"),
        ("while True: print('my last words' * 9999, file=sys.stderr)", "output"),
    ],
)
def test_misbehaviour_is_named_with_its_case_and_stderr(judged, source, kind):
    said = "import sys, time\nprint('my last words', file=sys.stderr, flush=True)\n"
    timeout = 0.5 if kind == "hang" else 30
    (finding,) = judged("--timeout", timeout, *python(source, said))["findings"]
    assert (finding["step"], finding["kind"]) == ("search", kind)
    assert "words" in finding["output"]
    assert kind != "hang" or "--timeout" in finding["message"]


def test_start_up_has_its_own_allowance(judged):
    slow = python("time.sleep(2)\nfor text in sys.stdin: answer(text)")
    assert judged("--timeout", 0.5, *ONE_CASE, *slow)["verdict"] == "pass"
    report = judged("--timeout", 0.3, "--start-up", 0.3, *ONE_CASE, *slow)
    assert "--start-up" in report["findings"][0]["message"]


def test_a_slow_program_that_keeps_its_replies_back_has_not_hung(judged):
    cases = "--case", f"[{', '.join([ONE_CASE[1]] * 5)}]"
    slow = python("for text in sys.stdin: time.sleep(0.4); answer(text)")
    assert judged("--timeout", 1.8, *cases, *slow)["verdict"] == "pass"


def test_a_program_that_takes_only_one_case(judged):
    report = judged(*python("answer(input())"))
    assert "only when given several cases" in report["findings"][0]["message"]


def test_a_crash_is_pinned_on_its_case_though_earlier_replies_are_lost(judged):
    source = """
cases = sys.stdin.readlines()
if any(len(json.loads(text)['y']) == 2 and '[[0], [0]]' in text for text in cases):
    os._exit(9)
for text in cases: answer(text)
"""
    (finding,) = judged(*python(source))["findings"]
    assert (finding["step"], finding["case"]) == (
        "constant-features",
        "chance-constant-feature",
    )


def test_nan_as_c_prints_it_is_the_subjects_fault(judged):
    reply = '{"rounds": [{"alpha": -nan, "error": -inf, "votes": [1, 1, 1]}]}'
    report = judged(*ONE_CASE, "--", "echo", reply)
    assert [finding["got"] for finding in report["findings"]] == ["-inf"]


def test_the_adapter_in_c(judged, tmp_path, long_run, small_cases):
    if not shutil.which("cc"):
        absent("there is no C compiler")
    source, program = ROOT / "docs" / "examples" / "subject.c", tmp_path / "subject"
    subprocess.run(["cc", "-Wall", "-Werror", source, "-o", program, "-lm"], check=True)
    report = judged("--", program)
    assert (
        report["verdict"] == "pass" and "arithmetic in float32" in report["conventions"]
    )


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().split()[2] != "Z"
    except (FileNotFoundError, ProcessLookupError):
        return False


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize("ending", ["timeout", "SIGTERM", "SIGHUP"])
def test_nothing_is_left_behind(tmp_path, ending):
    log, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    script = f"sleep 600 & echo $$ $! >> {shlex.quote(str(log))}; wait"
    wait = "0.3" if ending == "timeout" else "60"
    words = [
        *PROGRAM,
        "test",
        "--timeout",
        wait,
        "--start-up",
        wait,
        "--",
        "sh",
        "-c",
        script,
    ]
    environment = ENVIRONMENT | {"TMPDIR": str(scratch)}
    with subprocess.Popen(words, env=environment, stdout=subprocess.DEVNULL) as oracle:
        while ending != "timeout" and oracle.poll() is None:
            time.sleep(0.1)
            if log.exists() and log.read_text():
                time.sleep(0.1)
                oracle.send_signal(getattr(signal, ending))
                break
    pids = log.read_text().split()
    time.sleep(0.2)
    assert pids and not any(map(is_alive, pids)) and not any(scratch.iterdir())


def test_a_program_that_cannot_start_is_bad_usage():
    assert "no-such-program" in refusal(run("test", "--", "no-such-program"))
