"""What `from_sklearn` records, whatever the learner, the pipeline or the subclass."""

import json

import pytest

from adaboost_ref.oracle import check, from_sklearn
from tests.oracle.test_peers import data_set, other_python, sklearn
from tests.support import peer, random_data


def made(path, *arguments, **settings):
    module, _, name = path.rpartition(".")
    return getattr(peer(module), name)(*arguments, **settings)


def failed_steps(model, X, y):
    report = check(from_sklearn(model.fit(X, y), X, y))
    return [finding.step for finding in report.findings]


@pytest.mark.parametrize("labels", [(0, 1), ("-", "+"), ("a", "b", "c")])
def test_it_records_the_rounds_asked_for_and_the_numbers_of_the_vote(labels):
    X, y = random_data(1, 30, 2, 9, labels)
    model = sklearn(5).fit(X, y)
    record = from_sklearn(model, X, y)
    first = list(model.classes_).index(labels[0])
    assert record["n_rounds"] == 5
    assert record["probabilities"][0][0] == model.predict_proba(X)[0, first]
    assert (report := check(record, criterion="gini")), report
    assert report.steps["stop"] == "pass"
    assert not check(record | {"scores": record["scores"][::-1]})


@pytest.mark.parametrize(
    ("learner", "settings"),
    [
        ("linear_model.LogisticRegression", {}),
        ("naive_bayes.GaussianNB", {}),
        ("tree.DecisionTreeClassifier", {"max_depth": 1, "class_weight": {-1: 3}}),
        ("tree.DecisionTreeClassifier", {"max_depth": 1, "min_samples_leaf": 18}),
    ],
)
def test_any_learner_may_stop_where_it_is_at_chance(learner, settings):
    stops = 0
    for seed in range(4):
        X, y = random_data(seed, 40, 2, 9)
        y = [
            1 if x[0] > 5 else -1 if x[0] < 2 else c for x, c in zip(X, y, strict=True)
        ]
        model = sklearn(40).set_params(estimator=made(f"sklearn.{learner}", **settings))
        assert failed_steps(model, X, y) == []
        stops += len(model.estimators_) < 40
    assert stops


SAMME_R = """
import json
from sklearn import datasets, ensemble, linear_model, naive_bayes, tree
from adaboost_ref.oracle import from_sklearn

X, y = datasets.load_iris(return_X_y=True)
for learner in (
    None,
    tree.DecisionTreeClassifier(max_depth=1, class_weight={"+": 3}),
    linear_model.LogisticRegression(),
    naive_bayes.GaussianNB(),
):
    for labels in "-+-", "-+0":
        c = [labels[k] for k in y]
        model = ensemble.AdaBoostClassifier(learner, n_estimators=5, random_state=0)
        print(json.dumps(from_sklearn(model.fit(X, c), X, c)))
"""


def test_samme_r_with_any_labels_and_any_learner():
    records = list(map(json.loads, other_python("-c", SAMME_R).splitlines()))
    assert len(records) == 8
    for record in records:
        assert (report := check(record)), report
        assert report.steps["update"] == report.steps["vote"] == "pass"
        record["rounds"][-1]["error"] += 0.01
        assert not check(record)


def step_that_draws(name, seed):
    if name == "TargetEncoder":
        folds = made("sklearn.model_selection.KFold", shuffle=True, random_state=seed)
        return made("sklearn.preprocessing.TargetEncoder", cv=folds)
    return made("imblearn.over_sampling.SMOTE", random_state=seed)


@pytest.mark.parametrize("name", ["TargetEncoder", "SMOTE"])
def test_a_step_that_gave_the_booster_other_rows_than_it_gives_now(name):
    X, y = random_data(0, 90, 2, 6, (0, 1))
    y = [label * (x[0] > 1) for x, label in zip(X, y, strict=True)]
    seeded, unseeded = (
        made("imblearn.pipeline.make_pipeline", step_that_draws(name, seed), sklearn(9))
        for seed in (0, None)
    )
    record = from_sklearn(seeded.fit(X, y), X, y)
    assert check(record, criterion="gini")
    with pytest.raises(ValueError, match=f"'{name.lower()}' gives other rows each"):
        from_sklearn(unseeded.fit(X, y), X, y)


def test_rusboost_trains_on_a_subsample_and_is_judged_on_every_row():
    X, y = data_set("wine")
    model = made("imblearn.ensemble.RUSBoostClassifier", n_estimators=9, random_state=0)
    assert failed_steps(model, X, y) == []
    assert not check(from_sklearn(model, X, y) | {"learning_rate": 0.9})


def test_subclasses_that_misbehave():
    right = peer("sklearn.ensemble").AdaBoostClassifier

    class Reversed(right):
        def predict_proba(self, X):
            return super().predict_proba(X)[:, ::-1]

    class Lazy(right):
        def _boost(self, m, *more):
            return super()._boost(m, *more) if m < 2 else (None, None, None)

    X, y = random_data(0, 40, 2, 9)
    assert failed_steps(Reversed(n_estimators=20), X, y) == ["vote"]
    assert failed_steps(Lazy(n_estimators=20), X, y) == ["stop"]
