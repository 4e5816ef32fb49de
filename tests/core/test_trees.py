"""Trees, against a grower that tries every cut in exact fractions."""

import math
import random
from fractions import Fraction
from itertools import pairwise

import pytest

from adaboost_ref import AdaBoost, Branch, RealAdaBoost, Stop, Stump, TrainingSet, Tree
from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.squares import SquaresSearch
from adaboost_ref.learners.trees import outputs_of
from tests.support import line, random_data, stumps


def gini(side):
    return sum(side) - Fraction(sum(w * w for w in side), sum(side))


def entropy(side):
    return round(sum(w * math.log(sum(side) / w) for w in side if w), 7)


IMPURITIES = {"gini": gini, "entropy": entropy, "error": lambda s: sum(s) - max(s)}


def grown(X, rows, cost, leaf, levels, needs_gain=False):
    """Nested tuples: the feature, the threshold and the two sides."""
    splits = []
    for j in range(len(X[0]) if levels and cost(rows) else 0):
        for low, high in pairwise(sorted({X[i][j] for i in rows})):
            parts = [[i for i in rows if (X[i][j] > low) == up] for up in (0, 1)]
            splits.append((round(sum(map(cost, parts)), 6), j, (low + high) / 2, parts))
    if not splits or (needs_gain and min(splits)[0] == cost(rows)):
        return leaf(rows)
    _, j, threshold, parts = min(splits)
    left, right = (grown(X, part, cost, leaf, levels - 1, needs_gain) for part in parts)
    return left if left == right else (j, threshold, left, right)


def nested(node):
    if not isinstance(node, Branch):
        return round(node, 9)
    if node.left == node.right:
        return nested(node.left)
    return node.feature, node.threshold, nested(node.left), nested(node.right)


def mixed_table(seed, n, k):
    """Two fine features, a coarse one, a constant, and some categories' indicators."""
    draw = random.Random(seed)
    codes = [draw.randrange(4) for _ in range(n)]
    features = [
        [float(draw.randrange(values)) for _ in codes] for values in (60, 25, 2, 1)
    ]
    matrix = Matrix([*features, *(Indicator(codes, code) for code in (0, 1, 3, 9))])
    y = [
        (int(x[0]) // 15 + code + (draw.random() < 0.3)) % k
        for x, code in zip(matrix, codes, strict=True)
    ]
    return matrix, y, [draw.choice([0, 1, 1, 2, 9]) for _ in y]


@pytest.mark.parametrize("criterion", IMPURITIES)
@pytest.mark.parametrize(("n", "k", "depth"), [(25, 2, 6), (150, 2, 3), (200, 4, 4)])
def test_a_classification_tree_takes_the_best_cut_at_each_branch(
    n, k, depth, criterion
):
    for seed in range(3):
        X, y, counts = mixed_table(seed, n, k)

        def side(rows, y=y, counts=counts):
            return [sum(counts[i] for i in rows if y[i] == c) for c in range(k)]

        def share(side):
            return round(float(side[0] / sum(side)), 9)

        expected = grown(
            X,
            [i for i in range(n) if counts[i]],
            lambda rows: IMPURITIES[criterion](side(rows)),
            lambda rows: share(side(rows)),
            depth,
            needs_gain=criterion == "error",
        )
        search = Tree(depth, criterion).start(TrainingSet(X, y, range(k)))
        tree, _ = search.grow([count / sum(counts) for count in counts], share)
        assert nested(tree) == expected
        assert outputs_of(tree, X) == [tree(x) for x in X]
        assert outputs_of(tree, X.take([0])) == [tree(X[0])]


@pytest.mark.parametrize(("n", "depth"), [(12, 5), (80, 3)])
def test_a_regression_tree_takes_the_cut_of_least_squared_error(n, depth):
    for seed in range(4):
        X, y, counts = mixed_table(seed, n, k=7)

        def mean(rows, y=y, counts=counts):
            return Fraction(
                sum(counts[i] * y[i] for i in rows), sum(counts[i] for i in rows)
            )

        def cost(rows, y=y, counts=counts):
            centre = mean(rows)
            return sum(counts[i] * (y[i] - centre) ** 2 for i in rows)

        drawn = [i for i in range(n) if counts[i]]
        expected = grown(
            X, drawn, cost, lambda rows: round(float(mean(rows)), 9), depth
        )
        search = SquaresSearch(X, [float(t) for t in y])
        assert nested(search.tree([c / sum(counts) for c in counts], depth)) == expected


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
def test_a_cut_that_gains_nothing_can_prepare_one_that_does(criterion):
    X, y = [[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]
    model = AdaBoost(learner=Tree(2, criterion)).fit(X, y)
    assert (model.stop_, model.predict(X)) == (Stop.PERFECT, y)
    with pytest.raises(ValueError, match="no classifier beats chance"):
        AdaBoost(learner=Tree(1, criterion)).fit(X, y)


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("light", [1e-9, 1e-13, 1e-200])
def test_light_rows_at_the_far_end_are_still_split_off(light, k):
    X, y = [[x] for x in range(103)], [0] * 100 + [1, 1, k - 1]
    model = AdaBoost(1, learner=Tree()).fit(X, y, [1] * 100 + [light] * 3)
    assert stumps(model)[0].threshold == 99.5


@pytest.mark.parametrize("criterion", ["gini", "entropy"])
@pytest.mark.parametrize("k", [2, 3])
def test_very_light_rows_decide_between_splits_that_are_otherwise_perfect(criterion, k):
    X, y = [[x] for x in range(6)], [0, 0, 0, 1, 1, k - 1]
    weights = [1, 1e-200, 1e-200, 1e-200, 1, 1e-250]
    model = AdaBoost(1, learner=Tree(1, criterion)).fit(X, y, weights)
    assert stumps(model)[0].threshold == 2.5


@pytest.mark.parametrize("arithmetic", ["float", "decimal", "exact"])
def test_a_tree_of_one_cut_is_a_stump(arithmetic):
    model = AdaBoost(1, learner=Tree(), arithmetic=arithmetic).fit(*line("----+--+-+"))
    assert stumps(model) == [Stump.constant(-1)]  # Gini cuts at 3.5; -1 leads on both
    model = AdaBoost(1, learner=Tree(1, "error")).fit(*line("----+--+-+"))
    assert stumps(model) == [Stump(0, 6.5, -1, 1)]


def test_importances_are_shares_of_the_alphas():
    X = [
        [7, x, y]
        for x, y in zip(
            [1, 2, 3, 4, 5, 6, 6, 7, 8, 8], [5, 3, 1, 5, 6, 4, 7, 6, 7, 2], strict=True
        )
    ]
    model = AdaBoost(3).fit(X, line("++--+-++--")[1])
    first, second, third = (r.alpha for r in model.rounds_)
    shares = [say / (first + second + third) for say in (0, first + second, third)]
    assert model.feature_importances_ == pytest.approx(shares)
    assert AdaBoost().fit([[0, 0], [0, 1]], [0, 1]).feature_importances_ == [0, 1]
    assert AdaBoost().fit([[0]] * 3, [0, 0, 1]).feature_importances_ == [0]
    assert not hasattr(AdaBoost(), "feature_importances_")
    with pytest.raises(ValueError, match="not fitted yet"):
        _ = AdaBoost().feature_importances_


@pytest.mark.parametrize("tree", [Tree(0), Tree(25), Tree(1.5), Tree(1, "gnii")])
def test_bad_trees(tree):
    with pytest.raises(ValueError, match=r"^(max_depth|criterion) must be"):
        AdaBoost(learner=tree).fit(*random_data(0, 9, 2, 9))


@pytest.mark.parametrize("k", [2, 3])
@pytest.mark.parametrize("light", [1, 1e-9, 1e-200])
def test_a_side_is_split_as_it_would_be_alone_however_light_it_is(light, k):
    X, y = random_data(k, 150, 3, 1000, range(k))
    X = [[1, *row] for row in X]
    alone, _ = Tree(2).start(TrainingSet(X, y, range(k))).grow([1 / 150] * 150, sum)
    X, y = [[0, 500, 500, 500]] * 200 + X, [0] * 200 + y
    weights = [1 / 200] * 200 + [light / 150] * 150
    tree, _ = Tree(3).start(TrainingSet(X, y, range(k))).grow(weights, sum)
    found, expected = list(tree.right.branches()), list(alone.branches())
    for branch, same in zip(found, expected, strict=True):
        assert (branch.feature, branch.threshold) == (same.feature, same.threshold)
        assert branch.gain == pytest.approx(light * same.gain, rel=1e-9, abs=0)


def test_a_branch_gains_the_impurity_that_it_removes():
    (round_,) = RealAdaBoost(1).fit(*line("--+-++++")).rounds_
    removed = gini([3, 5]) - gini([3, 1])
    assert round_.classifier.gain == pytest.approx(removed / 2 / 8)


@pytest.mark.parametrize("absent", [0, 200])
def test_a_regression_tree_learns_exclusive_or_among_any_rows_of_no_weight(absent):
    X, y = [[1, 1], [0, 1], [1, 0], [0, 0]], [5.0, 7.0, 7.0, 5.0]
    search = SquaresSearch(Matrix.of(X + [[0.3, 0.3]] * absent), y + [9.0] * absent)
    tree = search.tree([0.25] * 4 + [0] * absent, 2)
    assert nested(tree) == (0, 0.5, (1, 0.5, 5, 7), (1, 0.5, 7, 5))


def test_a_regression_leaf_outputs_its_weighted_mean():
    search = SquaresSearch(Matrix([[0, 0, 1, 1]]), [1.0, 5.0, 20.0, 30.0])
    assert nested(search.tree([0.1, 0.3, 0.3, 0.3], 1)) == (0, 0.5, 4, 25)
