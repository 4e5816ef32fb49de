"""Finds the cuts of least cost, without pricing most of the others.

From the weight of each class in each block follows a floor under the cost of that
block's cuts, and most blocks are dismissed by their floor alone. A floor comes from
differences, so it is allowed a wide margin. A cost comes from sums of positive terms,
so even a tiny one is accurate.
"""

import sys
from collections.abc import Sequence
from fractions import Fraction
from typing import NamedTuple

from adaboost_ref.learners.search.blocks import Block, Blocks
from adaboost_ref.learners.search.columns import picked_sums, sums_from_left
from adaboost_ref.learners.search.criteria import Criterion, Side, Stretch


class Cut(NamedTuple):
    feature: int
    below: float  # the values between which it lies
    above: float
    cost: float
    stretch: Stretch
    rows_on_the_left: int  # of the stretch

    def sides(self) -> tuple[Side, Side]:
        before, after, classes, weights = self.stretch
        left, right = list(before), list(after)
        for j, c in enumerate(classes):
            (left if j < self.rows_on_the_left else right)[c] += weights[j]
        return left, right


class Cuts:
    """The cuts under one set of weights: floats, or whole numbers of any size."""

    def __init__(self, blocks: Blocks, weights: Sequence[float]) -> None:
        self._blocks = blocks
        self._weights = blocks.columns.with_sums(weights)
        self._by_slot = [picked_sums(each, self._weights) for each in blocks.pickers]
        self.totals = [sum(s[: blocks.slots_by_feature[0].stop]) for s in self._by_slot]
        # The spare slots take the totals back, so that one running sum over all the
        # slots starts each feature from zero.
        for c, sums in enumerate(self._by_slot):
            for slots in blocks.slots_by_feature:
                sums[slots.stop] = -self.totals[c]
        self._margin: float = 0
        if isinstance(whole := sum(self.totals), float):
            cells = len(weights) * len(blocks.columns.sorted)
            self._margin = 64 * cells * sys.float_info.epsilon * whole

    def best(
        self, criterion: Criterion, slack: float | Fraction, limit: float
    ) -> tuple[list[Cut], float]:
        """The cuts that tie for the least cost, in order, and the most that ties.

        Costs tie within the ratio `slack`. None above `limit` is of interest.
        """
        blocks, totals, margin = self._blocks, self.totals, self._margin
        if not blocks.with_cuts:
            return [], limit
        running = list(map(sums_from_left, self._by_slot))
        least = [[sums[j] for j in blocks.first_cuts] for sums in running]
        most = [[sums[j] for j in blocks.last_cuts] for sums in running]
        floors = criterion.floors(least, most, totals, margin)

        first = floors.index(min(floors))  # a good limit spares sorting most floors
        found, limit = self._within(blocks.with_cuts[first], criterion, slack, limit)
        reach, columns = limit + margin, blocks.columns
        for floor, b in sorted([(f, b) for b, f in enumerate(floors) if f <= reach]):
            if floor > reach:
                break
            if b == first:
                continue
            feature, start, end, slot, _ = block = blocks.with_cuts[b]
            if blocks.first_cuts[b] == slot:
                left = [sums[slot] for sums in running]
                rows = columns.sorted[feature].rows[start:end]
                inside = rows, columns.classes, self._weights
                if criterion.closer_floor(left, totals, inside, margin) > reach:
                    continue
            cuts, limit = self._within(block, criterion, slack, limit)
            found += cuts
            reach = limit + margin
        return sorted([cut for cut in found if cut.cost <= limit]), limit

    def _within(
        self, block: Block, criterion: Criterion, slack: float | Fraction, limit: float
    ) -> tuple[list[Cut], float]:
        """The block's cuts that lowered the limit or met it, and the limit after."""
        feature, start, end, _, _ = block
        values, stretch = (
            self._blocks.columns.sorted[feature].values,
            self._stretch(block),
        )
        costs, found = criterion.costs(stretch), []
        for cost, n in sorted([(c, n) for n, c in enumerate(costs, 1) if c <= limit]):
            if cost > limit:
                break
            place = end - len(costs) + n  # of the first row on the right
            if start < place < len(values) and values[place - 1] < values[place]:
                found.append(
                    Cut(feature, values[place - 1], values[place], cost, stretch, n)
                )
                limit = min(limit, cost * slack)
        return found, limit

    def _stretch(self, block: Block) -> Stretch:
        feature, start, end, slot, slots = block
        before = [sum(sums[slots.start : slot]) for sums in self._by_slot]
        after = [sum(sums[slot + 1 : slots.stop]) for sums in self._by_slot]
        columns, weights = self._blocks.columns, self._weights
        rows, values = columns.sorted[feature]
        if values[start] == values[end - 1]:  # one row can stand for each class
            return before, after, range(len(before)), [s[slot] for s in self._by_slot]
        rows, classes = rows[start:end], columns.classes
        return before, after, [classes[i] for i in rows], [weights[i] for i in rows]
