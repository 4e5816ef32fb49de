"""The search skips a block of sorted rows only if no split in it can be the best.

It skips a block whose lower bound is above the best cost so far by more than `margin`,
a tiny allowance for rounding. These theorems are about real numbers, with two classes
and with three. They show that a bound uses at most half of that allowance.
"""

from itertools import combinations, permutations
from operator import sub
from types import SimpleNamespace
from typing import NamedTuple
from unittest.mock import patch

from adaboost_ref.learners.search import criteria
from adaboost_ref.learners.search.criteria import (
    Error,
    Gini,
    Rows,
    TwoClassError,
    TwoClassGini,
    criterion_for,
)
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


def lower_bound(criterion, least, most, totals, margin):
    by_block = [[w] for w in least], [[w] for w in most]
    (bound,) = criterion.lower_bounds(*by_block, totals, margin)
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
    bound = lower_bound(criterion_for("error", 2), least, most, totals, margin=0)
    assert all(bound <= error for error in stump_errors(left, totals))


@theorem(fails_if=(Error.lower_bounds, ", other_left + other_right)", ")"))
def test_the_error_bound_for_three_classes(proof):
    """No stump that splits inside a block has less error than the block's bound."""
    least, left, most, totals = any_block(proof, 3)
    bound = lower_bound(criterion_for("error", 3), least, most, totals, margin=0)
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

    bound = lower_bound(criterion_for("gini", 2), least, most, totals, margin)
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

    bound = lower_bound(criterion_for("gini", 3), least, most, totals, margin)
    assert bound <= gini_cost(left, totals) + margin / 2


# A block that passes its bound faces a closer one, from a quick pass over its rows.
# A block of one value has just one split, and a bound of its own.


def any_two_rows(proof, n_classes):
    """A block of two rows. Also each class's weight left of it, left of the split
    after either row, and in all.
    """
    pairs = [(0, 0), (0, 1), (1, 0), (1, 1)] if n_classes == 2 else [(0, 0), (2, 1)]
    classes = proof.either(*pairs)
    rows = Rows(range(2), classes, [proof.positive("w0"), proof.positive("w1")])
    lefts = [any_weights(proof, "least", n_classes)]
    totals = any_weights(proof, "total", n_classes)
    for c, w in zip(rows.classes, rows.weights, strict=True):
        lefts.append([x + w if k == c else x for k, x in enumerate(lefts[-1])])
    for first, last, total in zip(lefts[0], lefts[-1], totals, strict=True):
        proof.know_in_order(0, first, last, total)
    return rows, lefts[0], lefts[1:], totals


class Root(NamedTuple):
    """A square root, of which the shipped code needs only the square"""

    square: object

    def __mul__(self, other):
        assert other is self
        return self.square


def hypot(*side):
    return Root(sum(w * w for w in side))


REAL_MATH = SimpleNamespace(
    hypot=hypot,
    dist=lambda one, other: hypot(*map(sub, one, other)),
    ulp=lambda x: 0,  # a real number has no last place
)


def allow_for_the_pads(proof, left, totals, margin):
    for side in left, list(map(sub, totals, left)):
        lemmas.a_pad_adds_little_impurity(proof, *[*side, 0][:3], margin / 4)


@theorem(fails_if=(TwoClassError.closer_bound, "lead < lowest", "lead > lowest"))
def test_the_closer_error_bound(proof):
    """No stump in a block has less error than its closer bound. Shown for two rows."""
    rows, before, lefts, totals = any_two_rows(proof, 2)
    bound = criterion_for("error", 2).closer_bound(before, totals, rows, margin=0)
    assert all(bound <= e for left in lefts for e in stump_errors(left, totals))


@theorem(
    fails_if=(TwoClassGini.closer_bound, ") > most:", ") < most:"),
    special_case=ONE_BLOCK,
)
def test_the_closer_gini_bound_for_two_classes(proof):
    """The closer bound is at most any split's cost, plus margin / 2.

    Shown for a block of two rows, of any classes.
    """
    rows, before, lefts, totals = any_two_rows(proof, 2)
    margin, whole = proof.positive("margin"), sum(totals)
    for left in lefts:
        lemmas.two_classes_gain_by_their_lead(proof, *left, *totals, margin / 4)
    gains = [two_class_gain(*left, *totals, margin / 4) for left in lefts]
    for gain, best in permutations([0, *gains], 2):
        lemmas.division_keeps_order(proof, gain, best, whole)

    bound = criterion_for("gini", 2).closer_bound(before, totals, rows, margin)
    for left in lefts:
        assert sum(left) == whole or bound <= gini_cost(left, totals) + margin / 2


@theorem(
    fails_if=(Gini.closer_bound, "w * (had + has)", "w * had"), special_case=ONE_BLOCK
)
def test_the_closer_gini_bound_for_three_classes(proof):
    """The closer bound is at most any split's cost, plus margin / 2.

    Shown for a block of two rows, both of class 0 or of classes 2 and 1.
    """
    rows, before, lefts, totals = any_two_rows(proof, 3)
    margin, whole = proof.positive("margin"), sum(totals)
    for left in lefts:
        allow_for_the_pads(proof, left, totals, margin)

    with patch.object(criteria, "math", REAL_MATH):
        bound = criterion_for("gini", 3).closer_bound(before, totals, rows, margin)
    for left in lefts:
        assert sum(left) == whole or bound <= gini_cost(left, totals) + margin / 2


@theorem(fails_if=(Gini.edge_bounds, "(far - w)", "far"), special_case=ONE_BLOCK)
def test_the_gini_bound_for_a_block_of_one_split(proof):
    """That bound is at most the split's cost, plus margin / 2."""
    k, margin = proof.either(2, 3), proof.positive("margin")
    _, left, _, totals = any_block(proof, k)
    proof.assume(0 < sum(left) < sum(totals))
    allow_for_the_pads(proof, left, totals, margin)

    with patch.object(criteria, "math", REAL_MATH):
        by_block = [[w] for w in left]
        (bound,) = criterion_for("gini", k).edge_bounds(by_block, totals, margin)
    assert bound <= gini_cost(left, totals) + margin / 2


@theorem(fails_if=(Gini.impurities, "(whole - side[c])", "whole"))
def test_the_search_works_out_the_textbooks_impurity(proof):
    """A side's error is its weight outside its heaviest class, and its Gini impurity
    is as in lemmas.py: as it is, and once it has taken in a row.
    """
    name, k = proof.either("gini", "error"), proof.either(2, 3)
    side, c = [proof.positive("w") for _ in range(k)], proof.either(*range(k))
    row = Rows([0], [c], [proof.positive("w")])
    grown = [w + row.weights[0] if i == c else w for i, w in enumerate(side)]
    impurity = gini if name == "gini" else lambda side: sum(side) - max(side)
    found = criterion_for(name, k).impurities(side, row)
    assert found == [impurity(side), impurity(grown)]
