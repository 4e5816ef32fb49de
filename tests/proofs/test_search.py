"""The search leaves a split off its shortlist only if that split cannot be the best.

It skips a block whose lower bound is too high, and a split whose rough cost is. Either
may be out by `margin`, a tiny allowance for rounding. These theorems are about real
numbers, with two classes and with three. They use at most half of that allowance.
"""

from itertools import combinations, permutations
from operator import sub
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from adaboost_ref.learners.fits import Group
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.search import criteria
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.criteria import (
    Error,
    Gini,
    TwoClassError,
    TwoClassGini,
    criterion_for,
)
from adaboost_ref.learners.search.histograms import Histogram
from tests.proofs import lemmas
from tests.proofs.lemmas import gini, gini_cost, sizes, two_class_gain
from tests.proofs.prover import theorem

ONE_BLOCK = {  # a sum over the classes, and then class 0 and class 1
    **{"least": 6, "least0": 2, "least1": 1},
    **{"most": 12, "most0": 4, "most1": 3},
    **{"total": 40, "total0": 20, "total1": 9},
    "margin": 1 / 64,
}


def any_weights(proof, name, n_classes):
    """One for each class. Their sum is a variable, which keeps z3's formulas short."""
    others = [proof.real(f"{name}{c}") for c in range(n_classes - 1)]
    return [*others, proof.real(name) - sum(others)]


def any_block(proof, n_classes):
    """Each class's weight: left of the block, left of a split in it, up to its end,
    and in all. Any of them may be 0, and the block may have any number of rows.
    """
    names = "least", "left", "most", "total"
    block = [any_weights(proof, name, n_classes) for name in names]
    for weights in zip(*block, strict=True):
        proof.know_in_order(0, *weights)
    return block


def lower_bound(name, least, most, totals, margin):
    criterion = criterion_for(name, len(totals))(totals, [], [], margin)
    (bound,) = criterion.lower_bounds([[w] for w in least], [[w] for w in most])
    return bound


def is_mixed(totals):
    """The search is never asked to split rows that are all of one class."""
    if len(totals) == 2:
        return all(totals)
    return sum(x * y for x, y in combinations(totals, 2)) > 0


def stump_errors(left, totals):
    """Of each stump that gives the two sides different labels"""
    labels = permutations(range(len(totals)), 2)
    return [sum(totals) - left[a] - (totals[b] - left[b]) for a, b in labels]


@theorem(fails_if=(TwoClassError.lower_bounds, "plus - all_p", "plus - p"))
def test_the_error_bound_for_two_classes(proof):
    """No stump that splits inside a block has less error than the block's bound."""
    least, left, most, totals = any_block(proof, 2)
    bound = lower_bound("error", least, most, totals, margin=0)
    assert all(bound <= error for error in stump_errors(left, totals))


@theorem(fails_if=(Error.lower_bounds, ", other_left + other_right)", ")"))
def test_the_error_bound_for_three_classes(proof):
    """No stump that splits inside a block has less error than the block's bound."""
    least, left, most, totals = any_block(proof, 3)
    bound = lower_bound("error", least, most, totals, margin=0)
    assert all(bound <= error for error in stump_errors(left, totals))


@theorem(
    fails_if=(TwoClassGini.lower_bounds, "one > other", "one < other"),
    special_case=ONE_BLOCK,
)
def test_the_gini_bound_for_two_classes(proof):
    """A block's bound is at most the cost of any split in it, plus margin / 2."""
    least, left, most, totals = any_block(proof, 2)
    margin, whole = proof.positive("margin"), sum(totals)
    proof.assume(0 < sum(left) < whole and is_mixed(totals))

    pad, best_gains = margin / 4, [0]
    lemmas.two_classes_gain_by_their_lead(proof, *left, *totals, pad)
    for a, b in (0, 1), (1, 0):
        split, corner = (left[a], left[b], totals[a], totals[b]), (least[a], most[b])
        lemmas.the_corner_gains_most(proof, *split, *corner, pad)
        best_gains.append(two_class_gain(*corner, totals[a], totals[b], pad))
    for best in best_gains:
        gain = two_class_gain(*left, *totals, pad)
        lemmas.division_keeps_order(proof, gain, best, whole)

    bound = lower_bound("gini", least, most, totals, margin)
    assert bound <= gini_cost(left, totals) + margin / 2


@theorem(
    fails_if=(criteria._by_leads, "if up > down", "if up < down"),
    special_case=ONE_BLOCK,
)
def test_the_gini_bound_for_three_classes(proof):
    """A block's bound is at most the cost of any split in it, plus margin / 2."""
    least, left, most, totals = any_block(proof, 3)
    margin, whole, w = proof.positive("margin"), sum(totals), sum(left)
    proof.assume(0 < w < whole and is_mixed(totals))

    pad, light, heavy = margin / 4, sum(least), sum(most)
    lemmas.gini_counts_unlike_pairs(proof, *totals)
    lemmas.sizes_are_least_at_an_end(proof, light, w, heavy, whole, pad)
    size = sizes(w, whole, pad)
    least_size = min(sizes(light, whole, pad), sizes(heavy, whole, pad))
    for low, own, high, total in zip(least, left, most, totals, strict=True):
        # The class's weight and the others': at the split, and at the two extremes.
        points = (own, w - own), (low, heavy - high), (high, light - low)
        here, lowest, highest = points
        leads = [x - total / whole * (x + others) for x, others in points]
        lemmas.a_class_gains_by_its_lead(proof, own, total, w, whole, pad)
        lemmas.the_lead_grows_with_its_own_class(proof, *lowest, *here, total, whole)
        lemmas.the_lead_grows_with_its_own_class(proof, *here, *highest, total, whole)
        lemmas.a_wider_lead_gains_more(proof, *leads, size, least_size, whole)

    bound = lower_bound("gini", least, most, totals, margin)
    assert bound <= gini_cost(left, totals) + margin / 2


# The splits in a block that is opened get rough costs, which set the limit. So those
# must be neither too high nor too low. So must that of a block with just one split.


def any_two_rows(proof, name, margin):
    """The criterion for a block of two rows. Also each class's weight left of the
    block, and left of the split after either row.
    """
    classes = proof.either((0, 0), (0, 1), (1, 0), (1, 1))
    weights = [proof.positive("w0"), proof.positive("w1")]
    lefts, totals = [any_weights(proof, "least", 2)], any_weights(proof, "total", 2)
    for c, w in zip(classes, weights, strict=True):
        lefts.append([x + w if k == c else x for k, x in enumerate(lefts[-1])])
    for first, last, total in zip(lefts[0], lefts[-1], totals, strict=True):
        proof.know_in_order(0, first, last, total)
    criterion = criterion_for(name, 2)(totals, classes, weights, margin)
    return criterion, lefts[0], lefts[1:]


def within(limit, costs):
    return [(cost, place) for place, cost in enumerate(costs) if cost <= limit]


class Root(NamedTuple):
    """A square root, of which the shipped code needs only the square"""

    square: object

    def __mul__(self, other):
        assert other is self
        return self.square


def hypot(*side):
    return Root(sum(w * w for w in side))


REAL_MATH = SimpleNamespace(
    hypot=hypot, dist=lambda one, other: hypot(*map(sub, one, other))
)


@theorem(fails_if=(TwoClassError.scan, "lead <= low", "lead < low"))
def test_a_scan_by_error_for_two_classes(proof):
    """It gives just the splits whose best stump is within the limit, with its error.

    Shown for a block of two rows, of any classes.
    """
    criterion, least, lefts = any_two_rows(proof, "error", margin=0)
    errors = [min(stump_errors(left, criterion.totals)) for left in lefts]
    limit = proof.real("limit")
    assert criterion.scan([0, 1], least, lefts[-1], limit) == within(limit, errors)


@theorem(fails_if=(TwoClassGini.scan, ">= enough", "<= enough"), special_case=ONE_BLOCK)
def test_a_scan_by_gini_for_two_classes(proof):
    """It gives just the splits whose rough cost is within the limit. That is no less
    than the true cost, and at most margin / 2 more. Shown for two rows of any classes.
    """
    margin, limit = proof.positive("margin"), proof.real("limit")
    criterion, least, lefts = any_two_rows(proof, "gini", margin)
    (minus, plus), whole = criterion.totals, sum(criterion.totals)
    proof.assume(sum(lefts[-1]) < whole)

    for left in lefts:
        lemmas.two_classes_gain_by_their_lead(proof, *left, minus, plus, margin / 4)
    costs = []
    for left in lefts:
        spare = minus * plus - two_class_gain(*left, minus, plus, margin / 4)
        lemmas.a_pad_lowers_the_gain(proof, *left, minus, plus, margin / 4)
        lemmas.a_quotient_is_within_a_limit(proof, spare, whole, limit)
        cost = gini_cost(left, criterion.totals)
        assert cost <= spare / whole <= cost + margin / 2
        costs.append(spare / whole)
    assert criterion.scan([0, 1], least, lefts[-1], limit) == within(limit, costs)


@theorem(fails_if=(Gini.impurities, "(whole - side[c])", "whole"))
def test_a_scan_for_three_classes_works_out_the_textbooks_impurity(proof):
    """Of a side as it is, and once it has taken in a row."""
    name, c = proof.either("gini", "error"), proof.either(0, 1, 2)
    side, row = [proof.positive("w") for _ in range(3)], proof.positive("w")
    grown = [w + row if i == c else w for i, w in enumerate(side)]
    impurity = gini if name == "gini" else lambda side: sum(side) - max(side)
    expected = [impurity(side), impurity(grown)]
    assert criterion_for(name, 3)([], [c], [row], 0).impurities(side, [0]) == expected


@theorem(fails_if=(Gini.costs, "(far - w)", "far"), special_case=ONE_BLOCK)
def test_the_rough_gini_cost_of_a_block_of_one_split(proof):
    """It is no less than the split's true cost, and at most margin / 2 more."""
    k, margin = proof.either(2, 3), proof.positive("margin")
    _, left, _, totals = any_block(proof, k)
    proof.assume(0 < sum(left) < sum(totals))
    for side in left, list(map(sub, totals, left)):
        lemmas.a_pad_adds_little_impurity(proof, *[*side, 0][:3], margin / 4)

    with patch.object(criteria, "math", REAL_MATH):
        criterion = criterion_for("gini", k)(totals, [], [], margin)
        (rough,) = criterion.costs([[w] for w in left])
    assert gini_cost(left, totals) <= rough <= gini_cost(left, totals) + margin / 2


@theorem(fails_if=(Gini.impurity, "before += w", "before = w"))
def test_the_true_costs_are_the_textbooks(proof):
    """A side's error is its weight outside its heaviest class, and its Gini impurity
    is as in lemmas.py.
    """
    side = [proof.positive("w") for _ in range(proof.either(2, 3))]
    assert Error.impurity(side) == sum(side) - max(side)
    assert Gini.impurity(side) == gini(side)


# The rough costs come from histograms, most of which are not added up from the rows.

CLASSES = [[0, 2, 3, 5], [1, 4]]


def any_histogram(proof):
    """Of six rows in two columns, with any weights."""
    blocks = Blocks(Matrix([[0, 1, 2, 3, 4, 5], [7, 7, 7, 8, 9, 8]]), 2)
    blocks.few_rows, weights = 0, [proof.positive("w") for _ in range(6)]
    totals = [sum(weights[i] for i in rows) for rows in CLASSES]
    return Histogram.afresh(blocks, CLASSES, weights, totals), weights


def is_right(histogram, rows_by_class, weights):
    slots_by_row = histogram.blocks.slots_by_row
    return all(
        found * histogram.unit
        == sum(weights[i] for i in rows if slot in slots_by_row[i])
        for sums, rows in zip(histogram.sums, rows_by_class, strict=True)
        for slot, found in enumerate(sums)
    )


@theorem(fails_if=(Histogram.reweighed, "(factor - usual[c])", "factor"))
def test_a_histogram_follows_the_weights(proof):
    """Each group of rows may have any factor. Shown on six rows in four groups."""
    histogram, weights = any_histogram(proof)
    members = [(0, [0, 2, 3]), (0, [5]), (1, [1]), (1, [4])]
    groups = [Group(0, c, rows, sum(weights[i] for i in rows)) for c, rows in members]
    factors = [proof.positive("factor") for _ in groups]
    after = list(weights)
    for group, factor in zip(groups, factors, strict=True):
        for i in group.rows:
            after[i] *= factor
    assert is_right(histogram.reweighed(groups, factors, after), CLASSES, after)


@theorem(fails_if=(Histogram.parted, "[::-1]", ""))
def test_each_side_of_a_branch_gets_its_own_histogram(proof):
    """Whichever is the larger. Shown on six rows."""
    histogram, weights = any_histogram(proof)
    sides = proof.either(*permutations([[[0], [4]], [[2, 3, 5], [1]]]))
    for found, rows in zip(histogram.parted(*sides), sides, strict=True):
        assert is_right(found, rows, weights)
