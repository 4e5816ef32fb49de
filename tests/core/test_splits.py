"""The search and its parts, against working out every split from the definitions.

These are quick, because tests/mutation.py runs them on every mutant of the search.
"""

import math
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import accumulate, count, pairwise, permutations
from operator import mul, sub

import pytest

from adaboost_ref import (
    AdaBoost,
    Exact,
    LeastError,
    Stump,
    TrainingSet,
    Tree,
)
from adaboost_ref.arithmetic.rounding import digits
from adaboost_ref.learners.matrix import Indicator, Matrix
from adaboost_ref.learners.search.criteria import criterion_for
from adaboost_ref.learners.search.pieces import add_up
from adaboost_ref.learners.search.squares import SquaresSearch

IMPURITIES = {
    "error": lambda side: sum(side) - max(side),
    "gini": lambda side: sum(w * (1 - w / sum(side)) for w in side if w) / 2,
    "entropy": lambda side: sum(w * math.log(sum(side) / w) for w in side if w),
}


def cost(name, left, totals):
    return IMPURITIES[name](left) + IMPURITIES[name](list(map(sub, totals, left)))


def stump_errors(left, totals):
    labels = permutations(range(len(totals)), 2)
    return {(a, b): sum(totals) - left[a] - totals[b] + left[b] for a, b in labels}


def with_row(side, row):
    c, w = row
    return [x + w * (i == c) for i, x in enumerate(side)]


@cache
def blocks(name, k):
    """Some rows; each class's weight left of each split and in all; and the costs."""
    draw, found = random.Random(k), []
    for _ in range(900 if k == 2 else 300):
        *outside, unit = draw.choices([2**-30, 2**-6, 2**-6, 1.0], k=3)
        before, after = (
            [size * draw.choice([0, 0, 1, 3, 20]) for _ in range(k)] for size in outside
        )
        n = draw.choice([1, 1, 2, 5])
        classes = draw.choices(range(k), k=n)
        weights = [unit * draw.choice([1, 2, 30]) for _ in classes]
        rows = zip(classes, weights, strict=True)
        lefts = list(accumulate(rows, with_row, initial=before))
        totals = [x + y for x, y in zip(lefts[-1], after, strict=True)]
        costs = [cost(name, left, totals) for left in lefts]
        errors = [min(stump_errors(left, totals).values()) for left in lefts]
        rows = classes, weights
        found.append((rows, lefts, totals, costs, errors if name == "error" else costs))
    return found


@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("name", IMPURITIES)
def test_each_split_in_a_block_has_its_cost_and_no_bound_is_above_it(name, k):
    for rows, lefts, totals, costs, two_label_costs in blocks(name, k):
        margin, places = 1e-10 * sum(totals), range(len(lefts) - 1)
        criterion = criterion_for(name, k)(totals, *rows, margin)
        least, most = ([[w] for w in side] for side in (lefts[0], lefts[-1]))
        assert criterion.lower_bounds(least, most)[0] <= min(two_label_costs) + margin

        scanned = criterion.scan(places, lefts[0], lefts[-1], math.inf)
        rough = [criterion.costs(least)[0], *(cost for cost, _ in scanned)]
        for got, *allowed in zip(rough, costs, two_label_costs, strict=True):
            assert min(allowed) - margin <= got <= max(allowed) + margin
        limit = rough[-1] + margin
        within = [(cost, place) for cost, place in scanned if cost <= limit]
        assert criterion.scan(places, lefts[0], lefts[-1], limit) == within
        impurity = IMPURITIES[name](lefts[-1])
        assert criterion.impurity(lefts[-1]) == pytest.approx(impurity, abs=margin)


def column(draw, kind, n):
    if kind == "fine":
        return [[float(draw.randrange(3 * n)) for _ in range(n)]]
    if kind == "mostly one value":
        return [[draw.choice([0.0, float(draw.randrange(-9, 30))]) for _ in range(n)]]
    if kind == "categories":
        codes = draw.choices(range(4), [6, 2, 1, 1], k=n)
        return [Indicator(codes, code) for code in range(draw.choice([1, 3, 5]))]
    return [[float(draw.randrange(kind)) for _ in range(n)]]


@cache
def tables(n, k):
    """Columns of every kind, with labels that depend on one of them, and weights."""
    draw, found = random.Random(n + k), []
    kinds = ["fine", "mostly one value", "categories", 1, 2, 2, 3, 12]
    for _ in range(4000 // (n + 60)):
        chosen = draw.sample(kinds, draw.choice([1, 2, 4]))
        features = [each for kind in chosen for each in column(draw, kind, n)]
        values = list(draw.choice(features))
        cut = draw.choice(values)
        y = [draw.choice([int(x > cut), draw.randrange(k)]) for x in values]
        choices = draw.choice([[1], [1, 2, 9], [0, 1], [0] * 6 + [1, 5]])
        weights = [1, 1, *draw.choices(choices, k=n - 2)]
        found.append((Matrix(features), [0, 1, *y[2:]], weights))
    return found + [uninformative(*table, k) for table in found[: 300 // (n + 20)]]


def uninformative(matrix, y, weights, k):
    """Each row once with each label, so that all the splits tie."""
    rows = [i for i in reversed(range(len(y))) for _ in range(k)]
    return matrix.take(rows), [*range(k)] * len(y), [weights[i] for i in rows]


def every_split(matrix, y, weights, k, of_weightless_rows):
    """Its feature and threshold, and each class's weight on its left and in all"""
    for j, values in enumerate(matrix.features):
        by_value = {}
        for x, c, w in zip(values, y, weights, strict=True):
            if w or of_weightless_rows:
                by_value.setdefault(x, [0] * k)[c] += w
        totals, left = list(map(sum, zip(*by_value.values(), strict=True))), [0] * k
        for low, high in pairwise(sorted(by_value)):
            left = [a + b for a, b in zip(left, by_value[low], strict=True)]
            yield j, (low + high) / 2, left, totals


@cache
def best_stumps(n, k):
    found = []
    for matrix, y, weights in tables(n, k):
        errors = {
            Stump(j, threshold, *labels): error
            for j, threshold, *sides in every_split(matrix, y, weights, k, True)
            for labels, error in stump_errors(*sides).items()
        }
        for c in range(k):
            rows = zip(weights, y, strict=True)
            errors[Stump.constant(c)] = sum(w for w, label in rows if label != c)
        least = min(errors.values())
        found.append([h for h, error in errors.items() if error == least])
    return found


@cache
def best_splits(n, k, name):
    found = []
    for table in tables(n, k):
        splits = [
            (round(cost(name, left, totals), 7), j, threshold, left)
            for j, threshold, left, totals in every_split(*table, k, False)
        ]
        found.append(min(splits, default=None))
    return found


SIZES = [(5, 2), (70, 2), (70, 3), (330, 2), (330, 3)]


@pytest.mark.parametrize(("n", "k"), SIZES)
def test_the_stumps_of_least_error_on_columns_of_every_kind(n, k):
    for (X, y, weights), tied in zip(tables(n, k), best_stumps(n, k), strict=True):
        search = LeastError().start(TrainingSet(X, y, range(k)))
        assert list(search.best([w / 1000 for w in weights])[0]) == tied
        if n < 100:
            assert list(search.best(list(map(Exact, weights)))[0]) == tied


def test_exact_weights_that_no_float_tells_apart_do_not_tie():
    X, y = [[x] for x in range(60)], [1] * 20 + [-1] * 20 + [1] * 20
    weights = [Exact(1)] * 59 + [Exact(1 + Fraction(1, 10**400))]
    found, _ = LeastError().start(TrainingSet(X, y)).best(weights)
    assert list(found) == [Stump(0, 39.5, -1, 1), Stump.constant(1)]


def first_split(X, y, k, name, weights):
    """Its feature and threshold, and each class's weight on its two sides; or None."""
    search = Tree(1, name).start(TrainingSet(X, y, range(k)))
    numbers = count()  # which keep alike leaves apart
    root, leaves = search.grow(weights, lambda side: (*side, next(numbers)))
    if len(leaves) == 1:
        return None
    return root.feature, root.threshold, root.left[:-1], root.right[:-1]


@pytest.mark.parametrize("name", ["gini", "entropy"])
@pytest.mark.parametrize(("n", "k"), SIZES)
def test_the_purest_split_on_columns_of_every_kind(n, k, name):
    for (X, y, weights), best in zip(
        tables(n, k), best_splits(n, k, name), strict=True
    ):
        whole = sum(weights)
        found = first_split(X, y, k, name, [w / whole for w in weights])
        if best is None:
            assert found is None
        else:
            assert (*found[:2], [round(w * whole, 7) for w in found[2]]) == best[1:]


@pytest.mark.parametrize("copies", [1, 30])
@pytest.mark.parametrize("weightless", [[0], [2], [0, 2], [0, 2, 3]])
def test_rows_of_no_weight_offer_no_split(weightless, copies):
    values, y = [1, 1, *weightless] * copies, [0, 1, *[0] * len(weightless)] * copies
    weights = [(x == 1) / 2 / copies for x in values]
    assert first_split(Matrix([values]), y, 2, "gini", weights) is None


@pytest.mark.parametrize("unit", [1e-100, 0.1, 1e100])
@pytest.mark.parametrize(("n", "k"), SIZES[:2])
def test_the_split_of_least_squared_error(n, k, unit):
    """On targets that take two values, squared error is Gini impurity."""
    splits = best_splits(n, k, "gini")
    for (X, y, weights), best in zip(tables(n, k), splits, strict=True):
        root = SquaresSearch(X, [unit * (3 + c) for c in y]).tree(weights, 1)
        if root.left == root.right:  # then no split could gain anything
            plus = sum(map(mul, y, weights))
            uncut = IMPURITIES["gini"]([sum(weights) - plus, plus])
            assert best is None or best[0] == pytest.approx(uncut)
        else:
            assert (root.feature, root.threshold) == best[1:3]
            plus = sum(map(mul, y, weights))
            gain = IMPURITIES["gini"]([sum(weights) - plus, plus]) - best[0]
            assert root.gain / unit**2 == pytest.approx(gain, abs=1e-6)


@pytest.mark.parametrize(("n", "k"), SIZES[:3])
def test_a_class_is_weighed_accurately_in_a_leaf_however_light_it_is_there(n, k):
    for X, y, _ in tables(n, k):
        weights = [
            0.1 if x == c else 1e-30 for x, c in zip(X.features[0], y, strict=True)
        ]
        if found := first_split(X, y, k, "gini", weights):
            feature, threshold, low, high = found
            left, right = [0] * k, [0] * k
            for x, c, w in zip(X.features[feature], y, weights, strict=True):
                (left if x <= threshold else right)[c] += w
            expected = pytest.approx(left + right, rel=1e-12, abs=0)
            assert low + high == expected


@pytest.mark.parametrize("n", [0, 1, 2, 128, 129, 300, 20_000])
def test_sums_take_each_term_once_and_do_not_drift(n):
    assert add_up(range(1, 2 * n, 2)) == n * n
    assert add_up([0.1] * n) == pytest.approx(n / 10, rel=1e-14, abs=0)


@pytest.mark.parametrize("rate", [1, 1.9])
@pytest.mark.parametrize("learner", [LeastError(), Tree(2)])
@pytest.mark.parametrize(("n", "k"), SIZES[1:3])
def test_sums_that_are_carried_from_round_to_round_choose_as_new_ones(
    n, k, learner, rate
):
    """At the higher rate the weights swing so far that old sums are mostly rounding."""
    for X, y, _ in tables(n, k)[:3]:
        data = TrainingSet(X, y, range(k))
        run = AdaBoost(15, rate, learner=learner).boost(data, [1 / n] * n)
        for step in run:
            h = learner.start(data)(step.weights)
            assert list(map(h, X)) == step.votes


@pytest.mark.parametrize("learner", [LeastError(), Tree()])
def test_weights_may_be_changed_in_place_between_searches(learner):
    X, y = [[x] for x in range(90)], [1] * 30 + [-1] * 30 + [1] * 30
    choose, weights = learner.start(TrainingSet(X, y)), [0.0] * 90
    for heavy, threshold in (range(60), 29.5), (range(30, 90), 59.5):
        weights[:] = [(1 + 2 * (i in heavy)) / 210 for i in range(90)]
        assert choose(weights).threshold == threshold


@pytest.mark.parametrize("name", IMPURITIES)
def test_rough_sums_may_fall_a_little_below_zero_or_pass_the_totals(name):
    criterion = criterion_for(name, 3)([0.5, 0.5, 2e-30], [2, 2], [1e-30] * 2, 1e-12)
    found = criterion.scan([0, 1], [0.5, 0, -1e-17], [0.5, 0, 1e-17], limit=1)
    assert found == [(pytest.approx(0), 0), (pytest.approx(0), 1)]


def test_sums_are_carried_only_to_the_weights_that_they_were_made_for():
    X, y = [[x] for x in range(90)], [1] * 30 + [-1] * 30 + [1] * 30
    search = LeastError().start(TrainingSet(X, y))
    for heavy, threshold in 2 * [(range(60), 29.5), (range(30, 90), 59.5)]:
        weights = [(1 + 2 * (i in heavy)) / 210 for i in range(90)]
        fit = search.fit(weights)
        assert fit.classifier.threshold == threshold
        fit.reweigh(weights, [1.0] * len(fit.weights))


def test_errors_tie_within_the_digits_of_a_decimal_run():
    X, y = [[x] for x in range(90)], [1] * 30 + [-1] * 30 + [1] * 30
    weights = [Decimal(1)] * 89 + [Decimal("1.001")]
    with digits(6):
        found, _ = LeastError().start(TrainingSet(X, y)).best(weights)
    assert [h.threshold for h in found][:2] == [29.5, 59.5]


def test_a_category_whose_rows_have_no_weight_offers_no_split():
    codes, y = [1, 1, 0, 2] * 30, [0, 1, 0, 1] * 30
    X = Matrix([Indicator(codes, code) for code in range(3)])
    assert first_split(X, y, 2, "gini", [(code == 1) / 60 for code in codes]) is None
