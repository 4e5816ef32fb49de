"""`adaboost-ref test`, on programs that behave and programs that do not."""

import json
import shlex
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from textwrap import indent

import pytest

from adaboost_ref.cli import main
from tests.oracle import subjects
from tests.support import (
    ENVIRONMENT,
    PROGRAM,
    ROOT,
    absent,
    is_alive,
    refusal,
    run,
    wait_until,
)

PRELUDE = f"""
import json, os, runpy, sys, time
Plain = runpy.run_path({subjects.__file__!r})["Plain"]
def answer(text):
    print(json.dumps(Plain().reply(**json.loads(text))))
"""
ONE_CASE = "--case", '{"X": [[0], [1], [2]], "y": [1, -1, 1], "n_rounds": 2}'
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")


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
        ("while sys.stdin.readline():\n    while True: pass", "hang"),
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
    timeout = 0.2 if kind == "hang" else 30
    (finding,) = judged("--timeout", timeout, *python(source, said))["findings"]
    assert (finding["step"], finding["kind"]) == ("search", kind)
    if kind == "hang":
        assert "--timeout" in finding["message"]
    else:
        assert "words" in finding["output"]


def working_for(seconds):
    """Processor time, which is the same however busy the machine is."""
    end = f"end = time.process_time() + {seconds}\n"
    return end + "while time.process_time() < end: pass\n"


@on_linux
def test_start_up_has_its_own_allowance(judged):
    slow = python(working_for(0.6) + "for text in sys.stdin: answer(text)")
    assert judged("--timeout", 0.3, *ONE_CASE, *slow)["verdict"] == "pass"
    endless = python("while True: pass")
    report = judged("--timeout", 0.1, "--start-up", 0.1, *ONE_CASE, *endless)
    assert "--start-up" in report["findings"][0]["message"]


@on_linux
def test_a_slow_program_that_keeps_its_replies_back_has_not_hung(judged):
    cases = "--case", f"[{', '.join([ONE_CASE[1]] * 6)}]"
    each = indent(working_for(0.15) + "replies.append(text)\n", "    ")
    source = f"replies = []\nfor text in sys.stdin:\n{each}[*map(answer, replies)]"
    assert judged("--timeout", 0.6, *cases, *python(source))["verdict"] == "pass"


def test_a_program_that_hangs_once_gets_a_second_try(judged, tmp_path):
    flag = f"pathlib.Path({str(tmp_path / 'tried')!r})"
    source = f"""import pathlib
for text in sys.stdin:
    if not {flag}.exists():
        {flag}.touch()
        while True: pass
    answer(text)
"""
    assert judged("--timeout", 0.7, *ONE_CASE, *python(source))["verdict"] == "pass"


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


def test_the_adapter_in_c(judged, tmp_path):
    if not shutil.which("cc"):
        absent("there is no C compiler")
    source, program = ROOT / "docs" / "examples" / "subject.c", tmp_path / "subject"
    subprocess.run(["cc", "-Wall", "-Werror", source, "-o", program, "-lm"], check=True)
    report = judged("--", program)
    assert (
        report["verdict"] == "pass" and "arithmetic in float32" in report["conventions"]
    )


@on_linux
@pytest.mark.parametrize("ending", ["timeout", "SIGTERM", "SIGHUP"])
def test_nothing_is_left_behind(tmp_path, ending):
    log, scratch = tmp_path / "pids", tmp_path / "scratch"
    scratch.mkdir()
    script = f"sleep 600 & echo $$ $! >> {shlex.quote(str(log))}; wait"
    wait = "0.2" if ending == "timeout" else "60"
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
    heed = partial(signal.signal, signal.SIGHUP, signal.SIG_DFL)  # even under nohup
    with subprocess.Popen(
        words, env=environment, stdout=subprocess.DEVNULL, preexec_fn=heed
    ) as oracle:
        if ending != "timeout":
            wait_until(lambda: log.exists() and log.read_text())
            threads = Path(f"/proc/{oracle.pid}/task")  # a second one awaits the reply
            wait_until(lambda: len(list(threads.iterdir())) > 1)
            oracle.send_signal(getattr(signal, ending))
    pids = log.read_text().split()
    wait_until(lambda: not any(map(is_alive, pids)))
    assert pids and not any(scratch.iterdir())


def test_a_program_that_cannot_start_is_bad_usage():
    assert "no-such-program" in refusal(run("test", "--", "no-such-program"))


def test_a_script_that_is_given_as_a_command_is_told_how_to_run(tmp_path):
    (script := tmp_path / "mine.py").touch()
    assert "as in -- python" in refusal(run("test", script))


def test_a_table_given_as_a_record_is_told_of_the_option_for_answers(tmp_path):
    (answer := tmp_path / "answer.csv").write_text("round,alpha\n1,0.42\n")
    assert "--data" in refusal(run("check", str(answer)))
