"""The search may skip a block only if its floors are truly under each cut's cost.

Each floor is also held to its own definition, since one that is merely too low would
cost only time, and go unseen.
"""

import math
import random
from itertools import permutations

import pytest

from adaboost_ref.learners.search.criteria import criterion_for

MARGIN = 1e-12


def impurity(name, side):
    whole = sum(side)
    if name == "gini":
        return whole and (whole - sum(w * w for w in side) / whole) / 2
    if name == "entropy":
        return sum(w * math.log(whole / w) for w in side if w > 0)
    return whole - max(side)


def stumps_error(left, right):
    labels = permutations(range(len(left)), 2)
    return sum(left) + sum(right) - max(left[a] + right[b] for a, b in labels)


def chi_squared_floor(name, least, most, totals):
    """Each class's lead at its greatest, over the least product of the two sides."""
    whole, gain = sum(totals), 0
    for low, high, total in zip(least, most, totals, strict=True):
        share = total / whole
        up = high - share * (high + sum(least) - low)
        down = low - share * (low + sum(most) - high)
        gain += max(up, -down) ** 2 * (0.5 if name == "gini" else 1 / share)
    product = min(sum(left) * (whole - sum(left)) for left in (least, most))
    return impurity(name, totals) - whole * gain / product


def defined_floor(name, least, most, totals):
    def rest(left):
        return [t - x for t, x in zip(totals, left, strict=True)]

    if name != "entropy" and len(totals) == 2:
        corners = [least[0], most[1]], [most[0], least[1]]
        if name == "error":
            return min(
                totals[0] + corners[1][1] - corners[1][0],
                totals[1] + corners[0][0] - corners[0][1],
            )
        return min(impurity(name, c) + impurity(name, rest(c)) for c in corners)
    if name == "error":
        k, top = len(totals), totals.index(max(totals))
        pairs = [(a, b) for a in range(k) for b in range(k) if (a, b) != (top, top)]
        return sum(totals) - max(most[a] + rest(least)[b] for a, b in pairs)
    return chi_squared_floor(name, least, most, totals)


@pytest.mark.parametrize("k", [2, 3, 5])
@pytest.mark.parametrize("name", ["error", "gini", "entropy"])
def test_the_costs_and_floors_of_a_block(name, k):
    criterion = criterion_for(name, k)
    for draw in map(random.Random, range(40)):
        before, after = ([draw.random() ** 2 for _ in range(k)] for _ in range(2))
        classes = draw.choices(range(k), k=9)
        weights = [draw.choice([0, 0.02, 0.3]) * draw.random() for _ in classes]
        lefts = [before]
        for c, w in zip(classes, weights, strict=True):
            lefts.append([x + w * (j == c) for j, x in enumerate(lefts[-1])])
        totals = [a + b for a, b in zip(lefts[-1], after, strict=True)]
        cuts = [(x, [t - v for t, v in zip(totals, x, strict=True)]) for x in lefts]
        free = [impurity(name, left) + impurity(name, right) for left, right in cuts]
        costs = [stumps_error(*cut) for cut in cuts] if name == "error" else free

        found = criterion.costs((before, after, classes, weights))
        assert found == pytest.approx((costs if k == 2 else free)[1:])
        least, most = ([[x] for x in left] for left in (before, lefts[-1]))
        (floor,) = criterion.floors(least, most, totals, MARGIN)
        assert floor <= min(costs) + MARGIN
        assert floor == pytest.approx(defined_floor(name, before, lefts[-1], totals))
        rows = range(9), classes, weights
        closer = criterion.closer_floor(before, totals, rows, MARGIN)
        has_pass = name == "gini" or (name, k) == ("error", 2)
        assert closer == (pytest.approx(min(costs)) if has_pass else -math.inf)


def test_a_weight_too_small_to_move_the_heaviest_class_is_not_called_wrong():
    running = criterion_for("error", 3).running([1.0, 1e-200, 0], [0], [1e-100])
    assert running == [1e-200, 1e-200]


@pytest.mark.parametrize("name", ["error", "gini", "entropy"])
def test_an_empty_side_costs_nothing(name):
    assert criterion_for(name, 3).running([0.0] * 3, [1], [0.0]) == [0, 0]


def test_rounding_cannot_lift_a_floor_over_a_cut_with_a_very_light_side():
    gini, margin = criterion_for("gini", 2), 1e-13
    for draw in map(random.Random, range(50)):
        weights = [*(draw.random() / 5 for _ in range(9)), 1e-9]
        rows, totals = (range(10), [0] * 9 + [1], weights), [sum(weights[:9]), 1e-9]
        assert gini.closer_floor([0.0, 0.0], totals, rows, margin) <= margin
