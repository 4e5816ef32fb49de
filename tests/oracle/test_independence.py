"""The oracle shares no search with the engine, and its types catch mistakes."""

import os
import re
import subprocess
import sys

from adaboost_ref import AdaBoost
from adaboost_ref.oracle import assert_conforms, check, to_record
from adaboost_ref.oracle.suite.cases import ordinary_cases
from adaboost_ref.oracle.suite.vectors import vectors
from tests.oracle.support import failure
from tests.support import ROOT, random_data


def test_no_code_of_the_engine_runs_for_a_verdict_or_a_vector():
    X, y = random_data(0, 30, 2, 5)
    record, files = to_record(AdaBoost(4).fit(X, y), X, y), set()
    sys.setprofile(lambda frame, *_: files.add(frame.f_code.co_filename))
    try:
        check(record, criterion="error")
        ordinary_cases.__wrapped__()
        next(vectors())
    finally:
        sys.setprofile(None)
    assert any(f"{os.sep}judging{os.sep}" in name for name in files)
    machinery = [
        name
        for name in files
        if re.search(r"adaboost_ref.(engine|variants|learners)", name)
    ]
    assert [name for name in machinery if not name.endswith("matrix.py")] == []


def test_a_bug_planted_in_the_engines_search_is_caught(monkeypatch):
    from adaboost_ref.learners.search.criteria import TwoClassError

    right_scan = TwoClassError.scan

    def overlooks_a_cut(*arguments):
        return [(cost, place) for cost, place in right_scan(*arguments) if place % 2]

    def fit(X, y, n_rounds):
        return to_record(AdaBoost(n_rounds).fit(X, y), X, y)

    X, y = random_data(0, 200, 3, 1000)
    assert check(fit(X, y, 20), criterion="error")
    monkeypatch.setattr(TwoClassError, "scan", overlooks_a_cut)
    assert check(fit(X, y, 20), criterion="error").findings[0].step == "search"
    assert failure(assert_conforms, fit).findings[0].step == "search"


TYPED = """
from adaboost_ref import AdaBoost, RealAdaBoost
from adaboost_ref.oracle import *

Table = list[list[float]]

class Mine:
    def __init__(self, n_rounds: int) -> None: ...
    def fit(self, X: Table, y: list[int]) -> "Mine": return self
    def predict(self, X: Table) -> list[int]: return []

def as_in_the_manual(X: Table, y: list[int], n_rounds: int) -> Reply:
    rounds = [{"alpha": 0.5, "votes": y} for _ in range(n_rounds)]
    return {"rounds": rounds, "predictions": y}

def plain(X: Table, y: list[int], n: int, unseen: object = None) -> dict[str, object]:
    return to_record(RealAdaBoost().fit(X, y), X, y)

def misspelt(X: Table, y: list[int], n_rounds: int) -> Reply:
    rounds: list[RoundReply] = [{"alpah": 0.5}]  # error
    return {"rounds": rounds, "prediction": y}  # error

assert_estimator_conforms(Mine, labels=(0, 1))
assert_estimator_conforms(AdaBoost)
assert_conforms(as_in_the_manual, criterion="gini", supports=["refit"])
assert_conforms(plain, variant="real")
assert_conforms(lambda X, y, n: to_record(AdaBoost(n).fit(X, y), X, y))
assert_conforms(lambda X, y, n: {"rounds": [], "prediction": y})  # error
assert_conforms(plain, criterion="gnii")  # error
assert check({}, learning_rate=0.5).steps["zero-error"] == "pass"
check({}, criterion="gnii")  # error
check({}).steps["serach"]  # error
"""


def test_mypy_takes_ordinary_uses_and_catches_misspellings(tmp_path):
    (tmp_path / "uses.py").write_text(TYPED)
    done = subprocess.run(
        [
            sys.executable,
            "-m",
            "mypy",
            "--strict",
            "--follow-imports=silent",
            "uses.py",
        ],
        cwd=tmp_path,
        env=os.environ | {"MYPYPATH": str(ROOT)},
        capture_output=True,
        text=True,
    )
    marked = {
        str(n) for n, line in enumerate(TYPED.splitlines(), 1) if "# error" in line
    }
    assert set(re.findall(r"uses.py:(\d+): error", done.stdout)) == marked, done.stdout
