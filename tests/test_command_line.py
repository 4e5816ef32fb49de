"""The commands that train and predict, run as a user runs them."""

import json
import os
import re
import signal
import subprocess
import sys

import pytest

from adaboost_ref import load_model
from adaboost_ref.cli import main
from adaboost_ref.examples import EXAMPLES
from tests.in_process import call
from tests.support import ENVIRONMENT, PROGRAM, refusal, run

PETS = "size,age,kind\n1,5,cat\n2,3,cat\n3,1,dog\n4,5,dog\n5,6,cat\n6,4,dog\n"
KINDS = ["cat", "cat", "dog", "dog", "cat", "dog"]
on_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


@pytest.fixture(autouse=True)
def pets(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "pets.csv").write_text(PETS)
    return tmp_path / "pets.csv"


def test_with_no_command_it_works_the_ten_points():
    done = run()
    assert (done.returncode, done.stderr) == (0, "")
    assert all(alpha in done.stdout for alpha in (" 0.424 ", " 0.650 ", " 0.923 "))
    assert "10 of the 10 rows come out right" in done.stdout


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_demo(name):
    done = call("demo", name)
    assert done.returncode == 0 and done.stdout.startswith(EXAMPLES[name].title)


@pytest.mark.parametrize(
    "command", ["demo", "fit", "predict", "explain", "check", "test", "vectors"]
)
def test_help_shows_examples(command):
    assert f"  adaboost-ref {command}" in run(command, "--help").stdout


@pytest.mark.parametrize(
    "rows",
    [
        PETS,
        "Age;SIZE\n5;1\n3;2\n1;3\n5;4\n6;5\n4;6\n",
        "1 5\n2 3\n3 1\n4 5\n5 6\n6 4\n",
        PETS.partition("\n")[2],
        re.sub("cat|dog", "", PETS),
        re.sub("cat|dog", "?", PETS).partition("\n")[2],
    ],
    ids=["as trained", "reordered", "bare", "no header", "blank", "unknown"],
)
def test_fit_save_predict(rows):
    assert call("fit", "pets.csv", "--save", "m.json").returncode == 0
    assert call("predict", "m.json", "-", stdin=rows).stdout.split() == KINDS


def test_a_label_in_the_first_column_is_not_taken_for_a_feature():
    rows = "1,0\n1,1\n0,2\n0,3\n"
    call("fit", "-", "--label", 1, "--save", "m.json", stdin=rows)
    assert call("predict", "m.json", "-", stdin=rows).stdout.split() == list("1100")


def test_lines_by_column_name():
    done = call("fit", "pets.csv", "--lines", "size=2.5,AGE=5.5", "--exact")
    assert "1/2 ln(5)" in done.stdout and "Stopped after 2 rounds" in done.stdout


@pytest.mark.parametrize(
    "options",
    ["", "--exact --rounds 4", "--digits 30", "--random-feature", "--weight age"],
)
def test_a_printed_record_passes_check(options):
    record = call("fit", "pets.csv", "--json", *options.split()).stdout
    assert len(json.loads(record)["predictions"]) == 6
    assert call("check", "-", stdin=record).returncode == 0


@pytest.mark.parametrize("rows", [PETS, "x,y\n0,a\n1,a\n2,b\n3,b\n4,c\n5,c\n"])
def test_scores_and_probabilities_follow_each_label(rows):
    call("fit - --rounds 4 --save m.json", stdin=rows)
    model = load_model("m.json")
    X = [[*map(float, line.split(",")[:-1])] for line in rows.split()[1:]]
    scores = [f if isinstance(f, list) else [f] for f in model.decision_function(X)]
    both = [f + p for f, p in zip(scores, model.predict_proba(X), strict=True)]
    for options, numbers in ("--scores", scores), ("--scores --probabilities", both):
        done = call(f"predict m.json - {options}", stdin=rows)
        cells = [line.split(",") for line in done.stdout.splitlines()]
        assert [label for label, *_ in cells] == model.predict(X)
        assert [[*map(float, rest)] for _, *rest in cells] == numbers
        assert done.stderr.splitlines()[0].count(",") == len(numbers[0])


def test_a_regression_has_no_scores():
    call("fit pets.csv --variant r2 --label age --save m.json")
    assert "no scores" in refusal(call("predict m.json pets.csv --scores"))


def test_three_classes():
    rows = "0 a\n1 a\n2 b\n3 b\n4 c\n5 c\n"
    record = call("fit", "-", "--json", "--save", "m.json", stdin=rows).stdout
    assert call("predict", "m.json", "-", stdin=rows).stdout.split() == list("aabbcc")
    assert "SAMME with 3 classes" in call("check", "-", stdin=record).stdout


@pytest.mark.parametrize(
    ("words", "stdin", "complaint"),
    [
        ("boost", "", "invalid choice"),
        ("fit", "", "required: DATA"),
        ("fit gone.csv", "", "gone.csv: No such file"),
        ("fit -", "", "stdin: there are no rows"),
        ("fit -", "1 1\n2 1\n", "every label is 1"),
        ("fit -", "1 a\n2 A\n3 b\n", "only in case or spacing; say --ignore-case"),
        ("fit -", "1 1 a\n2 x b\n", "line 2, column 2"),
        ("fit - --weight 2", "1 1 a\n2 -1 b\n", "line 2, column 2: '-1' is a negative"),
        ("fit pets.csv --rounds 0", "", "--rounds must be"),
        ("fit pets.csv --learning-rate nan", "", "--learning-rate must be"),
        ("fit pets.csv --exact --digits 9", "", "not allowed with"),
        ("fit pets.csv --label colour", "", "no column 'colour'"),
        ("fit pets.csv --lines weight=1", "", "no feature is called 'weight'"),
        ("fit pets.csv --save gone/m.json", "", "gone/m.json: No such file"),
        ("fit pets.csv --save ./pets.csv", "", "so it is left as it is"),
        ("explain pets.csv --html pets.csv", "", "so it is left as it is"),
        ("fit breast-cancer --exact", "", "use decimal or float"),
        ("predict pets.csv pets.csv", "", "pets.csv: not JSON"),
    ],
)
def test_bad_input_gets_one_line(words, stdin, complaint, pets):
    assert complaint in refusal(call(words, stdin=stdin))
    assert pets.read_text() == PETS


@pytest.mark.parametrize(
    ("rows", "complaint"),
    [
        ("1\n2\n", "1 columns, but the model takes 2"),
        ("1 2 3\n", "does not hold the model's labels"),
        ("size,weight\n1,2\n", "no column 'age'"),
    ],
)
def test_rows_that_do_not_fit_the_model(rows, complaint):
    call("fit", "pets.csv", "--save", "m.json")
    assert complaint in refusal(call("predict", "m.json", "-", stdin=rows))


@pytest.mark.parametrize("stream", ["stdin", "stdout"])
def test_a_closed_stream_gets_one_line(stream, monkeypatch, capsys):
    monkeypatch.setattr(sys, stream, None)
    assert main(["fit", "-"]) == 2
    (message,) = capsys.readouterr().err.splitlines()
    assert stream in message and "closed" in message


@on_posix
def test_a_closed_pipe_is_quiet():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*PROGRAM, "vectors"], env=ENVIRONMENT, **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 141)


@on_posix
def test_progress_shows_on_a_terminal_and_ctrl_c_is_quiet(tmp_path):
    screen, terminal = os.openpty()
    words = ["fit", "breast-cancer", "--rounds", "1000000", "--save", "m.json"]
    process = subprocess.Popen(
        [*PROGRAM, *words],
        env=ENVIRONMENT,
        stderr=terminal,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    assert b" of 1,000,000" in os.read(screen, 1000)
    process.send_signal(signal.SIGINT)
    assert process.wait() == 130
    assert b"Traceback" not in os.read(screen, 10_000)
    assert not (tmp_path / "m.json").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's resource limits")
@pytest.mark.parametrize(
    ("command", "piece", "times", "complaint"),
    [
        ("fit", "1", 256_000_001, "256,000,000 bytes"),
        ("fit", "1,", 21_000_000, "20,000,000 cells"),
        ("fit", "1 ", 21_000_000, "20,000,000 cells"),
        ("fit", "1 1 1\n", 7_000_000, "20,000,000 cells"),
        ("fit", "1,1,1\n", 7_000_000, "20,000,000 cells"),
        ("fit", "1e999999999 1\n1 0\n", 2, "too large"),
        ("fit", "9" * 400 + " 1\n1 0\n", 2, "too large"),
        ("check", "[", 1_000_000, "nested over 32 deep"),
        ("check", "[1,", 11_000_000, "20,000,000 values"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_limits_hold_under_a_cap(command, piece, times, complaint, pets):
    def cap():
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (800 << 20, 800 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))

    pets.write_text(piece * times)
    done = run(command, pets, preexec_fn=cap)
    pets.unlink()
    assert complaint in refusal(done)
