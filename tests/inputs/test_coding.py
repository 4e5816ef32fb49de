"""Categories and missing values, from Python."""

import math
import random
from decimal import Decimal

import pytest

from adaboost_ref import AdaBoost, Category, load_example, load_model, save_model
from adaboost_ref.inputs.coding import Categories
from adaboost_ref.inputs.features import Frame
from adaboost_ref.inputs.problem import checked_problem
from adaboost_ref.learners.matrix import Indicator
from tests.support import ROOT, peer, stumps

X = [["red", 4], ["blue", None], [None, 1], ["red", 9], ["green", 2]]
Y = [1, 0, 0, 1, 1]
CODED = [
    (0, 0, 1, 0, 4, 0),
    (1, 0, 0, 0, 2, 1),
    (0, 0, 0, 1, 1, 0),
    (0, 0, 1, 0, 9, 0),
    (0, 1, 0, 0, 2, 0),
]


def coded(X, y=Y, weights=None):
    return list(checked_problem(X, y, weights).data.rows)


def test_each_category_and_each_kind_of_hole_is_a_feature():
    data = checked_problem(Frame(["colour", "age"], X), Y).data
    assert list(data.rows) == CODED
    assert data.names == [
        *(f"colour is {each}" for each in ("blue", "green", "red", "missing")),
        "age",
        "age is missing",
    ]


@pytest.mark.parametrize("hole", [math.nan, "", "?", " NA "])
def test_the_ways_to_leave_a_hole(hole):
    assert coded([[hole if c is None else c for c in row] for row in X]) == CODED


def test_frames_and_arrays():
    pandas, numpy = peer("pandas"), peer("numpy")
    frame = pandas.DataFrame(X, columns=["colour", "age"])
    for same in frame, frame.convert_dtypes(), frame.astype({"colour": "category"}):
        assert coded(same) == CODED
    assert coded(numpy.array(X, dtype=object)) == CODED
    grades = pandas.DataFrame({"grade": pandas.Categorical([1, 3, 2, 1, 1])})
    model = AdaBoost(3).fit(grades, Y)
    assert model.coding_.columns[0].known == ["1", "2", "3"]
    assert model.predict([[3.0], [1]]) == [0, 1]
    with pytest.raises(ValueError, match="less than a float can hold"):
        coded(pandas.DataFrame({"t": [2**53, 2**53 + 1], "u": [0.5, 1]}), [0, 1])


def test_it_is_the_model_of_the_table_coded_by_hand():
    draw = random.Random(0)
    rows = [[draw.choice("pqrs"), draw.random()] for _ in range(60)]
    y = [draw.random() < x + (c == "q") / 2 for c, x in rows]
    by_hand = [[*(c == k for k in "pqrs"), x] for c, x in rows]
    ours, theirs = AdaBoost(20).fit(rows, y), AdaBoost(20).fit(by_hand, y)
    assert stumps(ours) == stumps(theirs)
    scores = theirs.decision_function(by_hand)
    assert ours.decision_function(rows) == pytest.approx(scores)


def test_what_training_never_met_is_no_category_or_the_median():
    coding = AdaBoost(1).fit([["a", 1], ["b", 5], ["a", 7]], [0, 1, 0]).coding_
    assert list(coding.encode([["c", None], [None, 2]])) == [(0, 0, 5), (0, 0, 2)]


def test_rows_of_no_weight_teach_nothing():
    more = [*X, ["pink", 100], ["pink", 100]]
    assert coded(more, [*Y, 0, 0], [1] * 5 + [0, 0]) == CODED


def test_a_thousand_categories_share_one_list():
    rows = [[f"c{i % 1000}"] for i in range(3000)]
    features = checked_problem(rows, [0, 1] * 1500).data.matrix.features
    assert len(features) == 1000 and all(isinstance(f, Indicator) for f in features)
    assert len({id(f.codes) for f in features}) == 1


def test_numbers_are_categories_on_request():
    assert coded([[Category("7")], [Category("8")]], [0, 1]) == [(1, 0), (0, 1)]


@pytest.mark.parametrize(
    ("column", "complaint"),
    [
        ([1, 2, "three", 4], r"X\[2\]\[0\] is 'three', which is not a finite number"),
        (["1", "2", "1", "2"], r"X\[0\]\[0\] is '1', a number as text"),
        (["$1", "$2", "$1", "$2"], r"X\[0\]\[0\] is '\$1'"),
        ([1, None, math.inf, 2], r"X\[2\]\[0\] is inf"),
        (["a", "b", ["c"], "a"], r"X\[2\]\[0\] is \['c'\]"),
        ([1, 2, b"x", 3], r"X\[2\]\[0\] is b'x'"),
        ([2**53, 2**53 + 1, 0, 1], "less than a float can hold"),
        ([Decimal(1), Decimal("1.00000000000000000001"), 0, 2], "less than a float"),
    ],
)
def test_bad_columns(column, complaint):
    with pytest.raises(ValueError, match=complaint):
        AdaBoost().fit([[cell] for cell in column], [0, 1, 0, 1])


def test_a_word_among_new_numbers_is_refused():
    with pytest.raises(ValueError, match=r"X\[0\]\[1\] is 'old'"):
        AdaBoost(1).fit(X, Y).predict([["red", "old"]])


@pytest.mark.parametrize(
    "y", [[25 + 7 * i % 200 for i in range(440)], [i % 15 / 4 for i in range(440)]]
)
def test_a_regression_target_is_refused(y):
    with pytest.raises(ValueError, match=r"like a measurement.*AdaBoostR2"):
        AdaBoost().fit([[i] for i in range(440)], y)


@pytest.mark.parametrize("twin", ["cafe\u0301", "caf\xe9.", "caf\xe9\u200b"])
def test_labels_that_look_alike_are_refused(twin):
    with pytest.raises(ValueError, match="spell them alike"):
        AdaBoost().fit([[0], [1], [2]], ["caf\xe9", twin, "tea"])


def test_a_saved_model_holds_its_coding(tmp_path):
    model = AdaBoost(4).fit(X, Y)
    save_model(model, tmp_path / "m.json")
    loaded, new = load_model(tmp_path / "m.json"), [*X, ["pink", None]]
    assert loaded.coding_ == model.coding_
    assert loaded.decision_function(new) == model.decision_function(new)


def test_a_model_of_version_1_has_no_median_to_offer(tmp_path):
    old = load_model(ROOT / "tests" / "formats" / "model-1-float.json")
    save_model(old, tmp_path / "m.json")
    for model in old, load_model(tmp_path / "m.json"):
        with pytest.raises(ValueError, match="fit it again"):
            model.predict([[None] * model.n_features_in_])


def test_a_category_is_never_taken_for_a_hole():
    X = [[Category("NA")], [Category("EU")], [None]]
    model = AdaBoost(1).fit(X, [1, 0, 0])
    assert model.coding_.columns == [Categories(["EU", "NA"], has_holes=True)]
    assert model.predict([["NA"], ["?"], [None]]) == [1, 0, 0]


def test_pandas_types_are_never_overruled():
    pandas = peer("pandas")
    places = pandas.DataFrame({"place": pandas.Categorical(["NA", "1", None])})
    assert coded(places, [0, 1, 1]) == [(0, 1, 0), (1, 0, 0), (0, 0, 1)]
    times = pandas.DataFrame({"t": [2**53, 2**53 + 1, None]}, dtype="Int64")
    with pytest.raises(ValueError, match="less than a float can hold"):
        coded(times, [0, 1, 1])


def test_an_example_is_an_array_to_numpy():
    numpy = peer("numpy")
    assert numpy.array(load_example("ten-points").X).shape == (10, 2)


def test_an_array_of_floats_is_checked_as_a_list_is():
    numpy = peer("numpy")
    rows = [[1.0, math.nan], [2.0, 5.0]]
    assert coded(numpy.array(rows), [0, 1]) == coded(rows, [0, 1])
    with pytest.raises(ValueError, match=r"X\[1\]\[0\] is inf"):
        coded(numpy.array([[1.0], [math.inf]]), [0, 1])
