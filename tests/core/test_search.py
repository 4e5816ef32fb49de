"""The stump search at sizes where it works in blocks."""

import math
import random
import sys
import tracemalloc

import pytest

from adaboost_ref import (
    AdaBoost,
    Exact,
    InexactError,
    LeastError,
    Stump,
    TrainingSet,
    boost,
)
from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.stumps import every_stump
from tests.core.plain import assert_the_engine_is_plain, assert_the_search_is_plain
from tests.support import line, random_data, run_steps, stumps

SHAPES = [(33, 1, 40), (70, 3, 100), (150, 2, 9), (200, 5, 2), (300, 4, 3)]


@pytest.mark.parametrize("classes", [(-1, 1), (0, 1, 2, 3)])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_tied_stump_is_found_in_order(shape, classes):
    for seed in range(6):
        X, y = random_data(seed, *shape, classes)
        X = [[*row, i % 50, 7, row[0]] for i, row in enumerate(X)]
        search, draw = (
            LeastError().start(TrainingSet(X, y, classes)),
            random.Random(seed),
        )
        wrong_rows = {
            h: [i for i, x in enumerate(X) if h(x) != y[i]]
            for h in every_stump(X, classes)
        }
        for choices in [1], [1, 2], [0] * 30 + [1], [1, 10**3, 10**9]:
            weights = [1, *draw.choices(choices, k=len(y) - 1)]
            errors = {h: sum(weights[i] for i in wrong_rows[h]) for h in wrong_rows}
            least, whole, k = min(errors.values()), sum(weights), len(classes)
            tied = [h for h, error in errors.items() if error == least]
            for number in Exact, float:
                found, beat_chance = search.best([number(w) / whole for w in weights])
                assert list(found) == tied
                assert beat_chance == (k * least < (k - 1) * whole)


@pytest.mark.parametrize("k", [3, 4, 8, 10, 16])
def test_many_classes(k):
    X, y = random_data(k, 5 * k + 30, 2, 6, range(k))
    assert_the_search_is_plain(X, y, n_rounds=2)


def test_a_value_with_fewer_rows_than_there_are_classes():
    for seed in range(20):
        assert_the_search_is_plain(*random_data(seed, 12, 1, 4, range(6)), n_rounds=2)


@pytest.mark.parametrize("classes", [(-1, 1), (0, 1, 2)])
@pytest.mark.parametrize("n", [9, 400])
def test_indicators_are_searched_as_the_columns_they_stand_for(n, classes):
    for seed in range(4):
        X, y = random_data(seed, n, 3, 5, classes)
        first, second, number = zip(*X, strict=True)
        features = [
            *(Indicator(first, c) for c in range(6)),
            number,
            Indicator(second, 2),
            Indicator([0] * n, 0),
        ]
        lazy, dense = (
            [
                step.classifier
                for step in boost(
                    TrainingSet(rows, y, classes), [1 / n] * n, LeastError(), 8
                )
            ]
            for rows in (Matrix(features), list(Matrix(features)))
        )
        assert lazy == dense != []


def test_ties_are_made_only_as_they_are_asked_for():
    data = TrainingSet(
        [[i] for i in range(1024)], [i % 256 for i in range(1024)], range(256)
    )
    tied, _ = LeastError().start(data).best([1 / 1024] * 1024)
    assert next(tied) == Stump(0, 0.5, 0, 1)


@pytest.mark.parametrize("k", [2, 3])
def test_every_place_in_a_block_whose_size_follows_from_the_rows(k):
    X = [[x] for x in range(2500)]
    for cut in range(1100, 1140):
        y = [k - 1] + [0] * cut + [1] * (2499 - cut)
        assert stumps(AdaBoost(1).fit(X, y))[0].threshold == cut + 0.5


@pytest.mark.parametrize("shape", SHAPES)
def test_whole_runs(shape):
    assert_the_engine_is_plain(*random_data(1, *shape), n_rounds=5)


@pytest.mark.parametrize("first_seed", [0, 100, 200, 300])
def test_floats_and_decimals_break_ties_as_exact_numbers_do(first_seed):
    for seed in range(first_seed, first_seed + 100):
        X, y = random_data(seed, 4 + seed % 9, 1 + seed % 3, 2 + seed % 4)
        exact = []
        try:
            for step in AdaBoost(20, arithmetic="exact").fit_steps(X, y):
                exact.append(step.classifier)
        except InexactError:
            pass  # the 120-digit run goes on from here
        except ValueError:
            assert not exact
        fine = run_steps(AdaBoost(20, arithmetic="decimal", precision=120), X, y)
        chosen = [step.classifier for step in fine]
        assert chosen[: len(exact)] == exact[: len(chosen)]
        rounded = [step.classifier for step in run_steps(AdaBoost(20), X, y)]
        assert rounded == chosen[: len(rounded)]
        # Floats may stop sooner, but only once the edge is lost in rounding.
        assert len(rounded) == len(fine) or fine[len(rounded)].alpha < 1e-13


@pytest.mark.parametrize(
    ("low", "high"),
    [
        (1.0, math.nextafter(1.0, 2)),
        (1 + 2**-52, 1 + 2**-51),
        (0.0, 5e-324),
        (5e-324, 1e-323),
        (-5e-324, 0.0),
        (1e308, sys.float_info.max),
        (-sys.float_info.max, sys.float_info.max),
        (2.0**53, 2.0**53 + 2),
    ],
)
def test_a_threshold_separates_its_neighbours(low, high):
    model = AdaBoost().fit([[low], [high]], [0, 1])
    assert low <= stumps(model)[0].threshold < high
    assert model.predict([[low], [high]]) == [0, 1]


def test_a_threshold_is_midway_even_between_huge_values():
    assert stumps(AdaBoost().fit([[1e308], [1.5e308]], [0, 1]))[0].threshold == 1.25e308


def test_a_threshold_is_midway_between_the_values_as_they_are_written():
    model = AdaBoost().fit([[0.1], [0.7]], ["a", "b"])
    assert (stumps(model)[0].threshold, model.predict([[0.4]])) == (0.4, ["a"])


def test_a_value_on_the_threshold_goes_left():
    model = AdaBoost().fit([[0], [2]], ["a", "b"])
    assert (model.predict([[1]]), stumps(model)[0]([1])) == (["a"], -1)


def test_the_tie_rule():
    def first(X, y):
        return stumps(AdaBoost(1).fit(X, y))[0]

    assert first([[0, 0], [1, 1]], [-1, 1]) == Stump(0, 0.5, -1, 1)
    assert first(*line("+-+")) == Stump(0, 0.5, 1, -1)  # before 1.5 and the constant
    assert first(*line("++-++")) == Stump.constant(1)


def test_a_tiny_error_is_neither_lost_nor_taken_for_zero():
    model = AdaBoost(1).fit(*line("-+-"), sample_weight=[1, 1, 1e-200])
    assert model.rounds_[0].error == pytest.approx(5e-201, rel=1e-12, abs=0)


def test_errors_that_differ_by_more_than_rounding_do_not_tie():
    model = AdaBoost(1).fit(*line("+-+"), sample_weight=[1, 2, 1 + 1e-12])
    assert stumps(model) == [Stump(0, 1.5, -1, 1)]


@pytest.mark.parametrize("classes", [(-1, 1), (0, 1, 2)])
def test_a_tiny_weight_on_a_columns_commonest_value_still_counts(classes):
    """That value is first weighed as a difference, in which such a weight is lost."""
    for seed in range(10):
        X, y = random_data(seed, 40, 3, 30, classes)
        X = [[a, b * (b > 18), c * (c > 24)] for a, b, c in X]
        y = [classes[x[1] > 0] if i > 5 else y[i] for i, x in enumerate(X)]
        weights = [1 if x[1] and i > 5 else 10**-30 * (i + 1) for i, x in enumerate(X)]
        exact, rounded = (
            AdaBoost(1, arithmetic=name).fit(X, y, weights).rounds_[0]
            for name in ("exact", "float")
        )
        assert rounded.classifier == exact.classifier
        assert rounded.error == pytest.approx(float(exact.error), rel=1e-12, abs=0)


def test_steps_that_are_kept_hold_nothing_that_grows_with_the_columns():
    X, y = random_data(0, 60, 200, 1000)
    tracemalloc.start()
    steps = list(AdaBoost(20).fit_steps(X, y))
    with_all = tracemalloc.get_traced_memory()[0]
    del steps[1:]
    freed = with_all - tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    assert freed < 19 * 10_000
