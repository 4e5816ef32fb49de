"""Real implementations as subjects, and the places where they depart."""

import json
import random
import runpy
import shutil
import sys
from pathlib import Path

import pytest

from adaboost_ref import load_example
from adaboost_ref.oracle import (
    assert_conforms,
    assert_estimator_conforms,
    check,
    from_sklearn,
)
from tests.support import ROOT, absent, line, peer, random_data, run

pytestmark = pytest.mark.filterwarnings("ignore:divide by zero")  # scikit-learn's log
EXAMPLES = ROOT / "docs" / "examples"
WEKA = Path("/usr/share/java/weka.jar")


def sklearn(n_rounds, rate=1.0, depth=1, seed=0):
    tree = peer("sklearn.tree").DecisionTreeClassifier(max_depth=depth)
    return peer("sklearn.ensemble").AdaBoostClassifier(
        tree, n_estimators=n_rounds, learning_rate=rate, random_state=seed
    )


def sklearn_fit(X, y, n_rounds):
    return from_sklearn(sklearn(n_rounds).fit(X, y), X, y)


@pytest.fixture
def opencv():
    peer("cv2")
    return runpy.run_path(str(EXAMPLES / "opencv_subject.py"))


def weka(*options):
    if not (WEKA.exists() and shutil.which("javac")):
        absent("Weka or a JDK is not installed")
    java = ["java", "-cp", WEKA, EXAMPLES / "WekaSubject.java"]
    return json.loads(run("test", "--json", *options, "--", *java).stdout)


@pytest.mark.parametrize("first_seed", range(0, 1000, 250))
def test_no_false_alarm_on_a_thousand_scikit_learn_runs(first_seed):
    seed, judged = first_seed * 10, 0
    while judged < 250:
        draw = random.Random(seed := seed + 1)
        n, classes = draw.randint(5, 40), range(draw.choice([2, 2, 3, 4]))
        X, y = random_data(
            seed, n, draw.randint(1, 4), draw.choice([2, 5, 99]), classes
        )
        weights = draw.choice([None, draw.choices([0, 0.1, 1, 1, 7], k=n)])
        rate, depth = draw.choice([0.1, 0.5, 1, 1, 1.5, 2]), draw.choice([1, 1, 2, 3])
        model = sklearn(12, rate, depth, seed)
        try:
            model.fit(X, y, weights)
        except ValueError:  # round 1 is at chance
            continue
        assert (report := check(from_sklearn(model, X, y, weights))), (
            seed,
            str(report),
        )
        judged += 1


@pytest.mark.parametrize(
    ("name", "n_rounds", "rate"),
    [("breast_cancer", 1000, 1), ("breast_cancer", 100, 2)]
    + [(name, 1000, rate) for name in ("iris", "wine") for rate in (0.1, 2)],
)
def test_long_scikit_learn_runs(name, n_rounds, rate):
    X, y = getattr(peer("sklearn.datasets"), f"load_{name}")(return_X_y=True)
    assert (report := check(from_sklearn(sklearn(n_rounds, rate).fit(X, y), X, y))), (
        report
    )


def test_scikit_learn_passes_the_suite_by_gini():
    assert (
        "each classifier is a best one by gini" in assert_conforms(sklearn_fit).checked
    )


def test_scikit_learn_passes_by_its_labels():
    assert assert_estimator_conforms(sklearn)


def test_scikit_learn_with_a_frame_and_text_labels():
    X, y = peer("sklearn.datasets").load_iris(return_X_y=True, as_frame=True)
    y = y.map({0: "setosa", 1: "versicolor", 2: "virginica"})
    assert check(from_sklearn(sklearn(20).fit(X, y), X, y), criterion="gini")


def test_where_scikit_learn_departs():
    case = {"X": [[2**24], [2**24 + 1]], "y": [-1, 1], "n_rounds": 1}
    with pytest.raises(AssertionError, match="worse than random"):
        assert_conforms(sklearn_fit, case=case)
    assert not check(sklearn_fit(*line("----+--+-+"), 1), criterion="error")

    ten = load_example("ten-points")
    record = from_sklearn(sklearn(20, rate=2).fit(X := list(ten.X), ten.y), X, ten.y)
    assert check(record) and "--weight-floor" in str(check(record, weight_floor=0))

    X, y = [[2, 2], [1, 2], [0, 2], [1, 1], [2, 3]], [1, 1, 0, 0, 1]
    assert "outvoted" in str(check(from_sklearn(sklearn(5, depth=2).fit(X, y), X, y)))


def test_opencv_passes_the_suite(opencv):
    done = run("test", "--", sys.executable, EXAMPLES / "opencv_subject.py")
    assert done.returncode == 0 and "by gini" in done.stdout


def test_where_opencv_departs(opencv):
    case = {"X": [[2**23], [2**23 + 1]], "y": [-1, 1], "n_rounds": 1}
    X, y = case["X"], case["y"]
    assert not check({"X": X, "y": y} | opencv["fit"](**case), criterion="gini")

    cancer = load_example("breast-cancer")
    data = {"X": list(cancer.X), "y": [1 if c == cancer.y[0] else -1 for c in cancer.y]}
    for trim_rate, kinds in (0, []), (0.95, ["choice"]):
        model = opencv["train"](**data, n_rounds=30, trim_rate=trim_rate)
        report = check(data | opencv["reply"](model, data["X"]), criterion="gini")
        assert [finding.kind for finding in report.findings] == kinds


def test_weka_passes_the_suite():
    assert "each classifier is a best one by entropy" in weka()["checked"]


def test_where_weka_departs():
    case = {"X": [[1 + 2**-52], [1 + 2**-51]], "y": [-1, 1], "n_rounds": 1}
    assert weka("--case", json.dumps(case))["findings"][0]["kind"] == "refusal"
