"""What AdaBoost takes, gives back and refuses."""

import math
import pickle
from decimal import Decimal
from enum import Enum
from fractions import Fraction

import pytest

from adaboost_ref import AdaBoost, Bagging, LeastError, load_example
from adaboost_ref.inputs.features import Frame
from tests.support import line, random_data, stumps

X, Y = line("+-+")
Colour = Enum("Colour", "BLUE RED")


@pytest.mark.parametrize(
    "labels",
    [(0, 1), ("no", "yes"), (False, True), (2.5, 10), ("-", "+"), ((0,), (1,)), Colour],
)
def test_labels_come_back_as_they_went_in_and_the_greater_is_plus(labels):
    low, high = labels
    model = AdaBoost(3).fit(X, [high, low, high])
    assert list(map(repr, model.predict(X))) == [repr(high), repr(low), repr(high)]
    assert model.classes_ == [low, high]
    assert model.decision_function(X)[0] > 0


def test_any_iterables_of_any_numbers():
    rows = (iter([x]) for x in (Fraction(0), True, Decimal(2)))
    assert AdaBoost(3).fit(rows, iter(Y)).rounds_ == AdaBoost(3).fit(X, Y).rounds_


def test_probabilities_and_stages():
    ten = load_example("ten-points")
    model = AdaBoost(3).fit(ten.X, ten.y)
    plus = [1 / (1 + math.exp(-2 * f)) for f in model.decision_function(ten.X)]
    assert [p for _, p in model.predict_proba(ten.X)] == pytest.approx(plus)
    assert list(model.staged_score(ten.X, ten.y)) == [0.7, 0.7, 1]
    assert next(model.staged_predict_proba(ten.X))[0] == pytest.approx([0.3, 0.7])


def test_staged_scores_take_generators():
    scores = AdaBoost(3).fit(X, Y).staged_score(iter(X), iter(Y), iter([1, 1, 1]))
    assert list(scores) == [2 / 3, 2 / 3, 1]


def test_a_weighted_score():
    assert AdaBoost(1).fit(X, Y).score(X, Y, [1e308, 1e308, 5e307]) == 0.8


def test_a_second_fit_starts_afresh_and_a_failed_one_changes_nothing():
    model = AdaBoost(3).fit(*random_data(0, 9, 2, 9, "abc")).fit(X, Y)
    with pytest.raises(ValueError, match="chance"):
        model.fit([[0, 0], [0, 0]], ["p", "q"])
    assert model.rounds_ == AdaBoost(3).fit(X, Y).rounds_
    assert model.predict(X) == Y


@pytest.mark.parametrize("arithmetic", ["float", "decimal", "exact"])
def test_a_model_pickles_and_keeps_no_rows(arithmetic):
    small, large = (
        AdaBoost(3, arithmetic=arithmetic).fit(X * n, Y * n) for n in (1, 1000)
    )
    assert len(pickle.dumps(large)) < 1.5 * len(pickle.dumps(small))
    assert pickle.loads(pickle.dumps(large)).predict(X) == Y


def test_named_columns_are_found_by_name():
    model = AdaBoost(3).fit(Frame(["a", "b"], [[0, 9], [1, 9], [2, 9]]), Y)
    assert model.predict(Frame(["b", "c", "a"], [[9, 9, x] for x in range(3)])) == Y
    with pytest.raises(ValueError, match="no column 'b'"):
        model.predict(Frame(["a", "c"], [[0, 0]]))
    with pytest.raises(ValueError, match="more than one column is called 'a'"):
        model.predict(Frame(["a", "a", "b"], [[0, 0, 0]]))


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (([], []), "X has no rows"),
        (([[], []], [0, 1]), "X has 0 cells"),
        (([0, 1], [0, 1]), r"row X\[0\] must be a list"),
        (({"a": [0, 1]}, [0, 1]), "X must be a list"),
        (([[0], [1, 2]], [0, 1]), r"X\[1\] has 2 values, but X\[0\] has 1"),
        (([[0], ["1"]], [0, 1]), r"X\[1\]\[0\] is '1', a number as text"),
        (([[0], [math.inf]], [0, 1]), r"X\[1\]\[0\] is inf"),
        (([[0], [10**400]], [0, 1]), r"X\[1\]\[0\]"),
        (([[0] * 5000] * 5000, []), "25,000,000 cells"),
        ((X, [0, 1]), "3 rows, but y has 2"),
        ((X, [1, 1, 1.0]), "every label is 1"),
        ((X, [0, 1, None]), r"y\[2\] is None"),
        ((X, [0, math.nan, 1]), r"y\[1\] is nan"),
        ((X, ["a", " ", "b"]), r"y\[1\] is ' '"),
        ((X, [[0], [1], [0]]), r"y\[0\] is \[0\]"),
        ((X, [0, 1, "1"]), "mixed types"),
        ((X, ["Yes", "no", "yes "]), "differ only in case or spacing"),
        (([[0]] * 30, range(30)), "30 different labels"),
        ((X, Y, [1, 1]), "sample_weight has 2"),
        ((X, Y, [1, -1, 1]), r"sample_weight\[1\] is negative"),
        ((X, Y, [1, math.nan, 1]), r"sample_weight\[1\] is nan"),
        ((X, Y, [0, 0, 0]), "every sample weight is zero"),
        ((X, Y, [1e300, 1, 1e-300]), r"sample_weight\[2\] is too small"),
    ],
)
def test_bad_data(arguments, complaint):
    with pytest.raises(ValueError, match=complaint):
        AdaBoost().fit(*arguments)


@pytest.mark.parametrize(
    ("name", "values"),
    {
        "n_estimators": [0, 2.5, "3", 10**7],
        "learning_rate": [0, -1, math.nan, math.inf, "1"],
        "stop_below": [0, 2],
        "arithmetic": ["double"],
        "precision": [1, 1001],
        "learner": ["stump", LeastError],
    }.items(),
)
def test_bad_settings(name, values):
    for value in values:
        with pytest.raises(ValueError, match=f"^{name} must be"):
            AdaBoost(**{name: value}).fit(X, Y)


def test_bad_predictions():
    with pytest.raises(ValueError, match="not fitted"):
        AdaBoost().predict(X)
    with pytest.raises(ValueError, match="2 values, but the model was fitted on 1"):
        AdaBoost().fit(X, Y).predict([[0, 1]])


def test_bagging_is_a_seeded_vote_of_equals():
    X, y = random_data(0, 30, 3, 10)
    model = Bagging(9, seed=1).fit(X, y)
    voters = [voice.classifier for voice in model.ensemble_.voices]
    on_first = sum(h.feature == 0 for h in voters) / 9
    assert model.feature_importances_[0] == pytest.approx(on_first)
    assert model.decision_function(X) == [sum(h(x) for h in voters) for x in X]
    assert model.ensemble_ == Bagging(9, seed=1).fit(X, y).ensemble_
    assert model.ensemble_ != Bagging(9, seed=2).fit(X, y).ensemble_
    assert len(set(voters) - set(stumps(AdaBoost(1).fit(X, y)))) > 1
