"""`adaboost-ref grade`, on submissions that behave and submissions that do not."""

import csv
import json
import shlex
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from adaboost_ref.oracle.report import STEPS
from tests.grading import submissions
from tests.support import ENVIRONMENT, PROGRAM, ROOT, peer, refusal, run

RIGHT = (
    (ROOT / "docs/examples/homework.py").read_text().replace("-alpha * label", "-label")
)
ADAPTER = """
def fit(submission, X, y, n_rounds):
    model = submission.Homework(n_rounds).fit(X, y)
    pairs = zip(model.stumps, model.alphas)
    rounds = ({"alpha": a, "votes": submission.votes(h, X)} for h, a in pairs)
    return {"rounds": rounds, "predictions": model.predict(X)}
"""
CASE = json.dumps({"X": [[0], [1], [2]], "y": [1, -1, 1], "n_rounds": 3})
on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")


@pytest.fixture(autouse=True)
def classroom(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("adapter.py").write_text(ADAPTER)


def in_fit(statement):
    return RIGHT.replace(
        "        self.stumps, self", f"        {statement}\n        self.stumps, self"
    )


def notebook(*cells):
    code = [{"cell_type": "code", "source": each.splitlines(True)} for each in cells]
    return json.dumps({"cells": [{"cell_type": "markdown", "source": "# Hi"}, *code]})


def graded(files, *options):
    for name, source in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(source)
    done = run(
        "grade", "--adapter", "adapter.py", "--out", "out", *options, "--", *files
    )
    assert done.stderr == ""
    with Path("out/gradebook.csv").open(newline="") as file:
        rows = dict(zip(files, csv.DictReader(file), strict=True))
    assert done.returncode == any(row["verdict"] == "fail" for row in rows.values())
    return rows


def feedback(row):
    return Path("out", row["feedback"]).read_text()


def test_each_step_has_a_column_and_each_fault_a_witness_that_runs():
    wrong = RIGHT.replace("-label", "-2 * label").replace("f + alpha * h", "f + h")
    row = graded({"ann.py": wrong})["ann.py"]
    steps = [row[step] for step in ("verdict", "search", "alpha", "update", "vote")]
    assert steps == ["fail", "pass", "pass", "fail", "fail"]
    commands = [line for line in feedback(row).splitlines() if "adaboost-ref " in line]
    assert len(commands) == 2
    for command in commands:
        again = run(*shlex.split(command)[1:])
        assert (again.returncode, "FAIL" in again.stdout) == (1, True)


def test_numpy_submissions_fail_at_their_faulty_steps():
    peer("numpy")
    shutil.copy(submissions.ADAPTER, "adapter.py")
    some = dict(list(submissions.CLASS.items())[1:28:5])
    rows = graded({name: source for name, (source, _) in some.items()})
    for name, (_, steps) in some.items():
        assert [step for step in STEPS if rows[name][step] == "fail"] == steps


@on_linux
def test_a_submission_that_misbehaves_fails_alone_with_the_reason():
    deaf = "import signal; signal.signal(signal.SIGALRM, signal.SIG_IGN)\n"
    reasons = {
        "def broken(:\n": "line 1 does not parse",
        "": "has no attribute 'Homework'",
        "raise SystemExit\n" + RIGHT: "line 1 exits the program",
        "import os; os._exit(7)\n": "being loaded, it crashed, with exit status 7",
        "name = input()\n" + RIGHT: "line 1 asks for input",
        "while True: print('x')\nprint(int(1))\n" + RIGHT: "line 1 hung",
        "big = bytearray(10**10)\n" + RIGHT: "line 1 runs out of memory",
        in_fit("sys.exit(3)"): "SystemExit",
        in_fit("import os; os.abort()"): "it crashed, with exit status -6",
        in_fit("input()"): "asks for input",
        in_fit("while True: pass"): "it hung",
        in_fit(deaf + "        while True: pass"): "it hung",
        in_fit("eaten = [bytearray(10**8) for _ in range(99)]"): "MemoryError",
    }
    files = {f"s{j}.py": source for j, source in enumerate(reasons)}
    others = {"essay.txt": "Dear", "torn.ipynb": "{", "right.py": RIGHT}
    limits = "--timeout", 1, "--start-up", 3, "--memory", 300, "--jobs", 4
    *rows, essay, torn, right = graded(files | others, "--case", CASE, *limits).values()
    expected = [*reasons.values(), "neither a .py file", "not JSON"]
    for row, reason in zip([*rows, essay, torn], expected, strict=True):
        assert (row["verdict"], reason in row["reason"]) == ("fail", True), row
    assert right["verdict"] == "pass"
    assert rows[4]["alpha"] == "pass"  # its functions are judged all the same


def test_top_level_code_that_cannot_run_costs_nothing():
    script = (
        "from __future__ import annotations\nimport no_such_plots as plt\n"
        "rows = open('data.csv').read()\nplt.show()\nopen('adapter.py', 'w')\n"
        "try: open('data.csv')\nexcept OSError: raise SystemExit('no data')\n"
        "def unused(x: Unknown): ...\nprint('{}')\n"
    )
    cells = "%matplotlib inline\n!pip install x\nimport math", "%%bash\nls |", "a b c"
    files = {
        "a.py": script + in_fit("print('{}')"),
        "b.ipynb": notebook(*cells, "%%time\n" + RIGHT, "display(n\n% 2)"),
    }
    a, b = graded(files, "--case", CASE).values()
    assert a["verdict"] == b["verdict"] == "pass"
    assert "line 3: FileNotFoundError" in feedback(a)
    assert "cell 4, line 1 does not parse" in feedback(b)
    assert Path("adapter.py").read_text() == ADAPTER


def test_names_stay_text_and_do_not_collide():
    names = [
        "a/hw.py",
        "b/hw.py",
        "a-hw.py",
        "A-HW.py",
        "=1+1.py",
        'x,"y.py',
        "b/random.py",
    ]
    rows = graded(dict.fromkeys(names, RIGHT), "--case", CASE).values()
    assert [row["submission"] for row in rows] == [n.replace("=", "'=") for n in names]
    assert len({row["feedback"].lower() for row in rows}) == len(names)
    for name, row in zip(names, rows, strict=True):
        assert feedback(row).startswith(f"AdaBoost feedback on {name}\n\nPASS")


def test_a_gradebook_that_the_teacher_has_added_to_is_not_replaced():
    for _ in range(2):
        graded({"a.py": RIGHT}, "--case", CASE)
    book = Path("out/gradebook.csv")
    book.write_text(edited := book.read_text().replace("\n", ",mark\n"))
    done = run("grade", "--adapter", "adapter.py", "--out", "out", "a.py")
    assert "left as it is" in refusal(done) and book.read_text() == edited


@pytest.mark.parametrize(
    ("adapter", "words", "complaint"),
    [
        ("def fits(): ...", ["a.py"], "adapter.py: it must define fit"),
        ("import nothing", ["a.py"], "adapter.py: line 1: ModuleNotFoundError"),
        (ADAPTER, ["gone.py"], "gone.py: No such file"),
        (ADAPTER, ["a.py", "--jobs", 0], "--jobs must be"),
        (ADAPTER, ["a.py", "--known", "serach=typo"], "serach"),
    ],
)
def test_the_teachers_own_slips_fail_no_student(adapter, words, complaint):
    Path("adapter.py").write_text(adapter)
    Path("a.py").write_text(RIGHT)
    assert complaint in refusal(run("grade", "--adapter", "adapter.py", *words))


@on_linux
def test_nothing_is_left_running_when_grading_is_ended(tmp_path):
    log = tmp_path / "pid"
    noted = (
        f"import os; open({str(log)!r}, 'w').write(f'{{os.getpid()}} {{os.getcwd()}}')"
    )
    Path("a.py").write_text(f"{noted}\nwhile True: pass\n")
    command = [*PROGRAM, "grade", "--adapter", "adapter.py", "a.py"]
    with subprocess.Popen(command, env=ENVIRONMENT) as process:
        while not (log.exists() and log.read_text()):
            assert process.poll() is None
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
    pid, folder = log.read_text().split()
    assert not Path(f"/proc/{pid}").exists() and not Path(folder).exists()
