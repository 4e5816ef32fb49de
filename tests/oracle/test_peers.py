"""Real implementations as subjects, and the places where they depart."""

import json
import math
import random
import runpy
import shutil
import subprocess
from pathlib import Path

import pytest

from adaboost_ref import load_example
from adaboost_ref.oracle import (
    assert_conforms,
    assert_estimator_conforms,
    check,
    from_sklearn,
)
from tests.oracle.support import found, having
from tests.oracle.test_variants import spoiled
from tests.support import ENVIRONMENT, ROOT, absent, line, peer, random_data, run

pytestmark = pytest.mark.filterwarnings("ignore:divide by zero")  # scikit-learn's log
EXAMPLES = ROOT / "docs" / "examples"
OTHER_PYTHON = ROOT / ".venv" / "peers" / "bin" / "python"  # from .ci/peers
WEKAS = {
    "3.6": Path("/usr/share/java/weka.jar"),
    "3.9": ROOT / ".venv" / "weka-3.9" / "weka" / "lib" / "weka.jar",
}


def data_set(name):
    X, y = getattr(peer("sklearn.datasets"), f"load_{name}")(return_X_y=True)
    return X, y


def passes_until_spoiled(record, **declarations):
    assert (report := check(record, **declarations)), report
    assert {"alpha", "update", "vote"} <= set(having("pass", report))
    m = len(record["rounds"]) // 2
    assert check(spoiled(record, m), **declarations).findings[0].round == m + 1
    for planted, steps in [
        ({"learning_rate": 0.9}, ("alpha", "update")),
        (
            {"sample_weight": [1 + i % 3 for i in range(len(record["y"]))]},
            ("error", "alpha"),
        ),
        ({"predictions": record["predictions"][::-1]}, ("vote",)),
    ]:
        assert check(record | planted, **declarations).findings[0].step in steps
    return True


def sklearn(n_rounds, rate=1.0, depth=1, seed=0):
    tree = peer("sklearn.tree").DecisionTreeClassifier(max_depth=depth)
    return peer("sklearn.ensemble").AdaBoostClassifier(
        tree, n_estimators=n_rounds, learning_rate=rate, random_state=seed
    )


def sklearn_fit(X, y, n_rounds):
    return from_sklearn(sklearn(n_rounds).fit(X, y), X, y)


def test_no_false_alarm_on_scikit_learn_runs():
    seed, judged = 0, 0
    while judged < 200:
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
        record = from_sklearn(model, X, y, weights)
        assert (report := check(record)), f"seed {seed}: {report}"
        judged += 1


@pytest.mark.parametrize(
    ("name", "n_rounds", "rate"),
    [
        ("breast_cancer", 400, 1),
        ("breast_cancer", 100, 2),
        ("iris", 500, 2),
        ("wine", 500, 0.1),
    ],
)
def test_long_scikit_learn_runs(name, n_rounds, rate):
    X, y = data_set(name)
    model = sklearn(n_rounds, rate).fit(X, y)
    assert (report := check(from_sklearn(model, X, y))), report


def test_scikit_learn_passes_the_suite_by_gini():
    def fit(X, y, n_rounds, sample_weight=None):
        model = sklearn(n_rounds).fit(X, y, sample_weight)
        return from_sklearn(model, X, y, sample_weight)

    report = assert_conforms(fit, supports=["classes", "sample-weights"])
    assert "each classifier is a best one by gini" in report.checked


def test_scikit_learn_passes_by_its_labels():
    assert assert_estimator_conforms(sklearn)


@pytest.mark.filterwarnings("ignore:A column-vector")
def test_the_forms_in_which_scikit_learn_models_and_data_come():
    X, y = peer("sklearn.datasets").load_iris(return_X_y=True, as_frame=True)
    y = y.map({0: "setosa", 1: "versicolor", 2: "virginica"})
    scaled = peer("sklearn.pipeline").make_pipeline(
        peer("sklearn.preprocessing").StandardScaler(), sklearn(5)
    )
    grid = {"adaboostclassifier__learning_rate": [0.5]}
    search = peer("sklearn.model_selection").GridSearchCV(scaled, grid, cv=2)
    sparse = peer("scipy.sparse").csr_matrix(X)
    for model, *data in (
        (sklearn(5), X, y),
        (search, X, y),
        (sklearn(5), sparse, y.to_frame()),
    ):
        assert check(from_sklearn(model.fit(*data), *data), criterion="gini")


def test_from_sklearn_says_what_it_was_given_by_mistake():
    X, y = data_set("wine")
    with pytest.raises(ValueError, match="not this AdaBoostClassifier"):
        from_sklearn(sklearn(3), X, y)
    for fitted_on in (X[::2], y[::2]), (X, y, 1 + y):
        with pytest.raises(ValueError, match="not fitted on these rows"):
            from_sklearn(sklearn(3).fit(*fitted_on), X, y)


def test_scikit_learn_had_no_floor_before_version_1_2(monkeypatch):
    monkeypatch.setattr(peer("sklearn"), "__version__", "1.1.3")
    assert sklearn_fit(*line("+-+"), 2)["weight_floor"] == 0


@pytest.mark.parametrize("loss", ["linear", "square", "exponential"])
def test_scikit_learns_regressor(loss):
    X, y = data_set("diabetes")
    model = peer("sklearn.ensemble").AdaBoostRegressor(loss=loss, random_state=0)
    assert passes_until_spoiled(from_sklearn(model.fit(X, y), X, y))


def test_where_scikit_learn_departs():
    case = {"X": [[2**24], [2**24 + 1]], "y": [-1, 1], "n_rounds": 1}
    with pytest.raises(AssertionError, match=r"worse\s+than\s+random"):
        assert_conforms(sklearn_fit, case=case)
    assert not check(sklearn_fit(*line("----+--+-+"), 1), criterion="error")

    ten = load_example("ten-points")
    record = from_sklearn(sklearn(20, rate=2).fit(X := list(ten.X), ten.y), X, ten.y)
    assert check(record) and check(record, weight_floor=0)
    assert record["rounds"][-1]["error"] == pytest.approx(3 * 2**-52, abs=0, rel=1e-9)

    X, y = [[2, 2], [1, 2], [0, 2], [1, 1], [2, 3]], [1, 1, 0, 0, 1]
    assert "outvoted" in str(check(from_sklearn(sklearn(5, depth=2).fit(X, y), X, y)))


def other_python(*words, stdin=None):
    if not OTHER_PYTHON.exists():
        absent("scikit-learn 1.5 and mlpack are not installed; run .ci/peers")
    words = [OTHER_PYTHON, "-W", "ignore", *words]
    return subprocess.run(
        words,
        input=stdin,
        env=ENVIRONMENT,
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    ).stdout


SAMME_R = """
import json
from sklearn import datasets, ensemble
from adaboost_ref.oracle import assert_estimator_conforms, from_sklearn

assert_estimator_conforms(lambda n: ensemble.AdaBoostClassifier(n_estimators=n))
for name in "breast_cancer", "iris", "wine":
    X, y = getattr(datasets, f"load_{name}")(return_X_y=True)
    model = ensemble.AdaBoostClassifier(n_estimators=10, random_state=0).fit(X, y)
    print(json.dumps(from_sklearn(model, X, y)))
"""


def test_the_default_model_of_scikit_learn_1_5():
    records = list(map(json.loads, other_python("-c", SAMME_R).splitlines()))
    assert [record["variant"] for record in records] == ["real"] * 3
    for record in records:
        assert passes_until_spoiled(record) and check(record, criterion="gini")


@pytest.fixture
def opencv():
    peer("cv2")
    return runpy.run_path(str(EXAMPLES / "opencv_subject.py"))


def cancer():
    data = load_example("breast-cancer")
    return {"X": list(data.X), "y": [1 if c == data.y[0] else -1 for c in data.y]}


@pytest.mark.parametrize("variant", ["discrete", "real"])
def test_opencv_passes_the_suite(opencv, variant):
    report = assert_conforms(
        lambda *case: opencv["fit"](*case, variant), variant=variant
    )
    assert "each classifier is a best one by gini" in report.checked


def test_opencvs_untouched_default_model(opencv):
    data, cv2, np = cancer(), peer("cv2"), peer("numpy")
    model = cv2.ml.Boost_create()
    model.train(np.float32(data["X"]), cv2.ml.ROW_SAMPLE, np.int32(data["y"]))
    record = (
        data | opencv["reply"](model, data["X"]) | {"variant": "real", "clip": 1e-5}
    )
    assert passes_until_spoiled(record, trim=0.95)
    assert found(check(record)) == ["update undeclared-trim"]


def test_opencvs_gentle(opencv):
    data = cancer()
    record = data | opencv["fit"](**data, n_rounds=30, variant="gentle")
    assert passes_until_spoiled(record, variant="gentle")
    assert check(record, variant="gentle", criterion="gini")


def test_where_opencv_departs(opencv):
    case = {"X": [[2**23], [2**23 + 1]], "y": [-1, 1], "n_rounds": 1}
    assert not check(case | opencv["fit"](**case), criterion="gini")

    data = cancer()
    model = opencv["train"](**data, n_rounds=30, trim_rate=0.95)
    record = data | opencv["reply"](model, data["X"])
    assert not check(record, criterion="gini") and check(
        record, criterion="gini", trim=0.95
    )

    stalled = data | opencv["fit"](**data, n_rounds=400)
    assert "the search stalls" in check(stalled).findings[0].message

    # Feature j is wrong on row j alone, so the error halves each round.
    X, y = [[(i % 2) ^ (i == j) for j in range(16)] for i in range(18)], [-1, 1] * 9
    clamped = check({"X": X, "y": y} | opencv["fit"](X, y, 16))
    assert found(clamped) == ["alpha clamped-error"] and "1e-05" in str(clamped)


@pytest.fixture(scope="module", params=WEKAS)
def weka(request, tmp_path_factory):
    jar, folder = WEKAS[request.param], tmp_path_factory.mktemp("weka")
    if not (jar.exists() and shutil.which("javac")):
        absent(f"Weka {request.param} or a JDK is not installed; see .ci/run")
    source = EXAMPLES / "WekaSubject.java"
    subprocess.run(["javac", "-cp", jar, "-d", folder, source], check=True)
    quick = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", f"-Duser.home={folder}"]
    return ["java", *quick, "-cp", f"{jar}:{folder}", "WekaSubject"]


def judged(*words):
    return json.loads(run("test", "--json", *words).stdout)


def test_weka_passes_the_suite(weka):
    report = judged("--variant", "m1", "--supports", "classes", "--", *weka)
    assert report["verdict"] == report["steps"]["classes"] == "pass"
    assert "each classifier is a best one by entropy" in report["checked"]


def test_wekas_m1_on_three_classes(weka):
    cases = [
        {"X": X.tolist(), "y": y.tolist(), "n_rounds": 20}
        for X, y in map(data_set, ("iris", "wine"))
    ]
    text = "\n".join(map(json.dumps, cases))
    done = subprocess.run(weka, input=text, capture_output=True, text=True, check=True)
    for case, reply in zip(
        cases, map(json.loads, done.stdout.splitlines()), strict=True
    ):
        assert passes_until_spoiled(case | reply, variant="m1")
        assert "--variant m1" in str(check(case | reply))


def test_where_weka_departs(weka):
    case = {"X": [[1 + 2**-52], [1 + 2**-51]], "y": [-1, 1], "n_rounds": 1}
    assert (
        judged("--case", json.dumps(case), "--", *weka)["findings"][0]["kind"]
        == "refusal"
    )


def test_mlpack_has_the_formulas_of_m1_and_stops_of_its_own():
    (X, y), (few, signs) = data_set("wine"), line("---+--+-")
    cases = [
        {"X": X.tolist(), "y": y.tolist(), "n_rounds": 10},
        {"X": few * 16, "y": signs * 16, "n_rounds": 2},
        {"X": few, "y": signs, "n_rounds": 1},
        {"X": [[x] for x in range(50)], "y": sorted([*range(5)] * 10), "n_rounds": 2},
    ]
    text = other_python(
        EXAMPLES / "mlpack_subject.py", stdin="\n".join(map(json.dumps, cases))
    )
    wine, equal, small, five = (
        case | json.loads(reply)
        for case, reply in zip(cases, text.splitlines(), strict=True)
    )
    assert check(wine, variant="m1")
    assert five["rounds"][0]["alpha"] == pytest.approx(math.log(0.4 / 0.6) / 2)
    assert having("fail", check(five, variant="m1")) == ["stop"]
    assert found(check(equal)) == ["stop stop-at-equal-errors"]
    assert len({small["rounds"][0]["stump"][side] for side in ("left", "right")}) == 1
