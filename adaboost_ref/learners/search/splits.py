"""Finds the splits of least cost, without working out the cost of most of the others.

From each class's weight in each block follows a lower bound on the cost of that block's
splits. Blocks are opened in the order of their bounds, until the next bound is above
the best cost so far.
"""

import math
import sys
from collections.abc import Iterator, Sequence
from fractions import Fraction
from operator import add
from typing import NamedTuple

from adaboost_ref.learners.search.blocks import Block
from adaboost_ref.learners.search.criteria import Criterion, Rows, Side
from adaboost_ref.learners.search.sums import add_up, sums_from_left
from adaboost_ref.learners.search.weighing import Blocks

# A bound's rounding error, for each row and slot. This is generous, and costs little.
_MARGIN = 1024 * sys.float_info.epsilon


class Split(NamedTuple):
    feature: int
    below: float  # the values between which it lies
    above: float
    cost: float
    before: Side  # the weight outside its block
    after: Side
    rows: Rows  # those in its block
    n_left: int  # how many of them are on its left

    def sides(self) -> tuple[Side, Side]:
        members, classes, weights = self.rows
        left: list[float] = [0] * len(self.before)
        right = left.copy()
        for place, i in enumerate(members):
            (left if place < self.n_left else right)[classes[i]] += weights[i]
        return list(map(add, self.before, left)), list(map(add, self.after, right))


class Splits:
    """The splits under one set of weights: floats, or whole numbers of any size.

    If `rows` are given, all others weigh nothing, and a split must part those rows.
    """

    def __init__(
        self,
        blocks: Blocks,
        weights: Sequence[float],
        rows: Sequence[int] | None = None,
    ) -> None:
        self._blocks, self._weights, self._is_part = blocks, weights, rows is not None
        self._sums = blocks.sums(weights, rows)
        self.totals = [-sums[-1] for sums in self._sums]  # as each spare slot has it
        self._rough = dict(blocks.skipped)  # the sums that are only differences so far
        self._margin: float = 0
        if isinstance(whole := sum(self.totals), float):
            self._margin = _MARGIN * (len(weights) + len(self._sums[0])) * whole

    def best(
        self, criterion: Criterion, slack: float | Fraction, limit: float
    ) -> tuple[list[Split], float]:
        """The splits that tie for the least cost, in order, and the most that ties.

        Costs tie within the ratio `slack`. None above `limit` is of interest.
        """
        running = list(map(sums_from_left, self._sums))
        bounds = self._lower_bounds(criterion, running)
        blocks, found = self._blocks.spans + self._blocks.edges, []

        def promising() -> Iterator[Block]:
            """The least bound comes first, and its limit spares sorting most others."""
            yield blocks[first := bounds.index(min(bounds))]
            reach = limit + self._margin
            for bound, b in sorted(
                [(x, b) for b, x in enumerate(bounds) if x <= reach]
            ):
                if bound > limit + self._margin:
                    return
                if b != first:
                    yield blocks[b]

        for block in promising() if blocks else ():
            rows = self._rows_in(block)
            if block.rows:
                left = [sums[block.slot] for sums in running]
                bound = criterion.closer_bound(left, self.totals, rows, self._margin)
                if bound > limit + self._margin:
                    continue
            splits, limit = self._within(block, rows, criterion, slack, limit)
            found += splits
        tied = [split for split in found if split.cost <= limit]
        return sorted(tied, key=lambda split: split[:2]), limit

    def _lower_bounds(
        self, criterion: Criterion, running: Sequence[list[float]]
    ) -> list[float]:
        """Those of the spans, and then those of the edges."""
        blocks, bounds = self._blocks, []
        if blocks.spans:
            least = list(map(blocks.before_spans, running))
            most = list(map(blocks.after_spans, running))
            bounds += criterion.lower_bounds(least, most, self.totals, self._margin)
        if blocks.edges:
            lefts = list(map(blocks.beside_edges, map(add, running, self._sums)))
            bounds += criterion.edge_bounds(lefts, self.totals, self._margin)
        return bounds

    def _rows_in(self, block: Block) -> Rows:
        weights = self._weights
        members = [i for i in block.rows if weights[i]] if self._is_part else block.rows
        return Rows(members, self._blocks.classes, weights)

    def _within(
        self,
        block: Block,
        rows: Rows,
        criterion: Criterion,
        slack: float | Fraction,
        limit: float,
    ) -> tuple[list[Split], float]:
        """The block's splits that lowered the limit or met it, and the limit after."""
        (before, after), members = self._outside(block), rows.members
        column = self._blocks.features[block.feature]
        costs, found = criterion.costs(before, rows, after), []
        for cost, n in sorted([(c, n) for n, c in enumerate(costs) if c <= limit]):
            if cost > limit:
                break
            if block.rows and not n:
                continue  # that split ends the block before
            below = column[members[n - 1]] if n else block.below
            above = column[members[n]] if n < len(members) else block.above
            parts_rows = (n or any(before)) and (n < len(members) or any(after))
            if below < above < math.inf and (parts_rows or not self._is_part):
                split = Split(block.feature, below, above, cost, before, after, rows, n)
                found.append(split)
                limit = min(limit, cost * slack)
        return found, limit

    def _outside(self, block: Block) -> tuple[Side, Side]:
        """The weight on each side of the block's splits, but for the rows it lists."""
        slot, start, stop = block.slot, block.slots.start, block.slots.stop
        if skipped := self._rough.pop(block.slots, None):  # a cost needs the true sum
            for sums, pick in zip(self._sums, skipped[1], strict=True):
                sums[skipped[0]] = sum(pick(self._weights))
        if not block.is_category:
            end = slot if block.rows else slot + 1
            before = [add_up(sums[start:end]) for sums in self._sums]
            return before, [add_up(sums[slot + 1 : stop]) for sums in self._sums]
        others = [
            total - sums[slot]  # a difference is accurate while it is the larger part
            if 2 * sums[slot] <= total
            else add_up(sums[start:slot] + sums[slot + 1 : stop])
            for sums, total in zip(self._sums, self.totals, strict=True)
        ]
        return others, [sums[slot] for sums in self._sums]
