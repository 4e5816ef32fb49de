"""The default learner: the stump or constant classifier of least weighted error.

A stump's error is the wrong weight on its left plus the wrong weight on its right.
Both are sums of positive terms, never differences, so even a tiny error is accurate.
Leaving out one block's own rows gives a floor under the error of every stump in that
block, and most blocks are dismissed by their floor alone.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from operator import add

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import summable
from adaboost_ref.learners.columns import (
    Column,
    Columns,
    Weighed,
    sums_from_left,
    sums_from_right,
)
from adaboost_ref.learners.many_classes import best_of_many_classes
from adaboost_ref.weak import SIGNS, Stop, Stump, TrainingSet


@dataclass(frozen=True)
class LeastError:
    """Each round, the best stump. The run stops when none beats chance."""

    def start(self, data: TrainingSet) -> "StumpSearch":
        return StumpSearch(data)


class StumpSearch:
    def __init__(self, data: TrainingSet) -> None:
        self._columns = Columns(data)
        self._k = len(data.classes)

    def __call__(self, weights: Sequence[Real]) -> Stump | Stop:
        stumps, beat_chance = self.best(weights)
        return stumps[0] if beat_chance else Stop.CHANCE

    def best(self, weights: Sequence[Real]) -> tuple[list[Stump], bool]:
        """Every stump of least error, and whether that error beats chance.

        The order is the tie rule: by feature, threshold and left label; constants last.
        """
        terms, slack = summable(weights)
        search = _best_of_two_classes if self._k == 2 else best_of_many_classes
        stumps, limit = search(self._columns.weigh(terms), slack)
        return stumps, self._k * limit < (self._k - 1) * sum(terms)


def _best_of_two_classes(
    columns: Weighed, slack: float | Fraction
) -> tuple[list[Stump], float]:
    """The best stumps, and the greatest error that would have tied with them."""
    sweeps = []
    for feature, (column, weights) in enumerate(columns):
        minus, plus = column.block_weights(weights)
        for left, wrong_left, wrong_right in (-1, plus, minus), (+1, minus, plus):
            before, after = sums_from_left(wrong_left), sums_from_right(wrong_right)
            lowest = min(map(add, before, after[1:]))
            sweeps.append((lowest, feature, left, before, after))
    constants = {-1: sum(plus), +1: sum(minus)}

    found = []
    limit = min(constants.values()) * slack
    for lowest, feature, left, before, after in sorted(sweeps):
        if lowest > limit:
            break
        column, weights = columns[feature]
        floors = [(before[b] + after[b + 1], b) for b in column.blocks_with_cuts]
        for floor, b in sorted(floors):
            if floor > limit:
                break
            outside = before[b], after[b + 1]
            for error, place in _cuts_within(limit, column, weights, b, left, *outside):
                found.append((feature, place, left, error))
                limit = min(limit, error * slack)

    stumps = [
        Stump(feature, columns[feature][0].threshold(place), left, -left)
        for feature, place, left, error in sorted(f for f in found if f[3] <= limit)
    ]
    stumps += [Stump.constant(c) for c, error in constants.items() if error <= limit]
    return stumps, limit


def _cuts_within(
    limit: float,
    column: Column,
    weights: Sequence[float],
    block: int,
    left: int,
    wrong_left: float,
    wrong_right: float,
) -> list[tuple[float, int]]:
    """The error and place of each cut in the block whose error is within the limit."""
    classes, left_class = column.class_index, SIGNS.index(left)
    rows, can_cut = column.rows_in(block), column.can_cut
    start, outer_right = block * column.block_size, wrong_right
    # From each end, go only as far as that side's wrong weight allows.
    still_to_the_right = [wrong_right]
    for i in rows[:0:-1]:
        if classes[i] == left_class:
            wrong_right += weights[i]
            if wrong_left + wrong_right > limit:
                break
        still_to_the_right.append(wrong_right)
    cuts, first = [], start + len(rows) - len(still_to_the_right)
    for place, i in enumerate(rows, start):
        if classes[i] != left_class:
            wrong_left += weights[i]
            if wrong_left + outer_right > limit:
                break
        if place >= first:
            error = wrong_left + still_to_the_right.pop()
            if error <= limit and can_cut[place]:
                cuts.append((error, place))
    return cuts
