"""How the search lays out its work. Any layout is right, but not any is as fast."""

import sys

import pytest

from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.columns import Columns
from adaboost_ref.learners.search.criteria import TwoClassError
from adaboost_ref.learners.search.cuts import Cuts
from tests.support import random_data


def runs(*lengths):
    """A feature with one value for each run. A negative length is so many runs of 1."""
    sizes = [size for n in lengths for size in ([n] if n > 0 else [1] * -n)]
    return [value for value, size in enumerate(sizes) for _ in range(size)]


def blocks_of(values, k):
    return Blocks(Matrix([values]), [0] * len(values), k)


@pytest.mark.parametrize(
    ("values", "k", "ends"),
    [
        (runs(-100), 4, [34, 68, 100]),
        (runs(-400), 9, [66, 132, 198, 264, 330, 396, 400]),
        (runs(8, -92), 4, [34, 68, 100]),
        (runs(9, -91), 4, [9, 43, 77, 100]),
        (runs(-30, 38, -32), 4, [68, 100]),
        (runs(-30, 39, -31), 4, [30, 69, 100]),
        (runs(10, -5, 63, -22), 4, [10, 78, 100]),
        (runs(10, -5, 64, -21), 4, [10, 15, 79, 100]),
        (runs(2, -6), 2, [2, 8]),
        (runs(1, 1, 6), 2, [8]),
        (runs(2, 2), 2, [2]),
    ],
)
def test_where_blocks_end(values, k, ends):
    assert [end for _, _, end, _, _ in blocks_of(values, k).with_cuts] == ends


def test_a_block_of_one_value_has_only_the_cut_after_it():
    blocks = blocks_of(runs(10, -5, 64, -21), 4)
    assert (blocks.first_cuts, blocks.last_cuts) == ([1, 1, 3, 3], [1, 2, 3, 4])


def test_a_constant_feature_is_not_weighed():
    blocks = Blocks(Matrix([[7, 7, 7], [0, 0, 1], [0, 1, 1]]), [0, 1, 0], 2)
    assert blocks.slots_by_feature == [range(2), range(3, 5)]


@pytest.mark.parametrize(
    ("counts", "lengths"),
    [
        ([2, 3, 2, 12, 13], [12, 12, 12, 12, 195]),
        ([1, 5, 3, 4, 195, 2], [5, 5, 12, 12, 195, 2]),
        ([12, 1, 7, 2], [12, 12, 7, 2]),
    ],
)
def test_features_share_a_pass_if_their_values_combine_in_few_ways(counts, lengths):
    features, stride = [], 1
    for count in counts:  # neighbours vary independently, as far as 12 combinations
        stride = stride if stride * count <= 12 else 1
        features.append([i // stride % count for i in range(195)])
        stride *= count
    columns = Columns(Matrix(features), [0] * 195, n_classes=2)
    assert [len(column.rows) for column in columns.sorted] == lengths


def test_an_indicator_takes_two_sums_for_each_class():
    codes = [0, 1, 2, 2]
    columns = Columns(
        Matrix([Indicator(codes, 2), Indicator(codes, 0)]), [0, 1, 0, 1], 2
    )
    weights = columns.with_sums([1, 2, 4, 8])
    sums = [[weights[i] for i in column.rows] for column in columns.sorted]
    assert (sums, len(weights)) == ([[1, 2, 4, 8], [4, 10, 1, 0]], 4 + 12 + 1)
    assert columns.sorted[0].values == [0, 0, 1, 1]


def test_two_categories_can_be_cut_and_one_cannot():
    features = [Indicator([0, 0, 1], 1), Indicator([0, 0, 0], 0)]
    two, one = Columns(Matrix(features), [0, 1, 0], 2).sorted
    assert (two.values, one.values) == ([0, 0, 1, 1], [])


def test_few_blocks_are_looked_into_and_fewer_are_priced():
    looked, priced = [], []

    class Counting(TwoClassError):
        def closer_floor(self, *arguments):
            looked.append(floor := super().closer_floor(*arguments))
            return floor

        def costs(self, stretch):
            priced.append(min(costs := super().costs(stretch)))
            return costs

    X, y = random_data(0, 1000, 8, 10**6, (0, 1))
    blocks = Blocks(Matrix.of(X), y, 2)
    for weight in 1, 1e-3:
        Cuts(blocks, [weight] * 1000).best(Counting(), 1, 1000 * weight)
    assert (len(blocks.with_cuts), len(looked)) == (208, 36)
    # From Python 3.12, sum() rounds differently, which spares one block here.
    assert len(priced) == (5 if sys.version_info >= (3, 12) else 6)
