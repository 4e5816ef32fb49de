"""The few splits whose rough cost is so near the least that they may be the best.

From each class's weight in each block follows a lower bound on the cost of that block's
splits. Blocks are opened in the order of their bounds, until the next is too high.
"""

import math
from collections import defaultdict
from collections.abc import Container, Sequence
from itertools import accumulate

from adaboost_ref.learners.search.blocks import Block, Blocks, Column
from adaboost_ref.learners.search.criteria import Criterion, Lefts, Side


class Shortlist:
    """A split is listed as its category, or as the greatest value on its left."""

    def __init__(self, blocks: Blocks, criterion: Criterion, slack: float) -> None:
        self._blocks, self._criterion, self._slack = blocks, criterion, slack
        self._found: list[tuple[float, Column, float]] = []
        self._limit = math.inf  # a rough cost above this cannot tie with the best
        self._lower_limit(criterion.impurity(criterion.totals))

    def by_column(self) -> dict[Column, set[float]]:
        values = defaultdict(set)
        for cost, column, value in self._found:
            if cost <= self._limit:
                values[column].add(value)
        return values

    def try_rows(self, rows: Sequence[int]) -> None:
        """For a node whose rows are so few that bounds would save no time."""
        totals = self._criterion.totals
        for column in self._blocks.columns:
            value_of = column.values.__getitem__
            if column.categories:  # these go on the list with no rough cost
                self._found += [(0, column, code) for code in set(map(value_of, rows))]
            else:
                in_order = sorted(rows, key=value_of)
                self._scan(column, in_order, [0.0] * len(totals), totals, in_order[-1])

    def try_blocks(self, sums: Lefts, members: Container[int] | None) -> None:
        """`members` are the node's rows, unless it has them all."""
        blocks, running = self._blocks, [list(accumulate(own)) for own in sums]
        self._try_single_splits(blocks.categories, [*map(blocks.at_categories, sums)])
        self._try_single_splits(blocks.runs, [*map(blocks.at_runs, running)])
        if not blocks.spans:
            return
        least = list(map(blocks.before_spans, running))
        most = list(map(blocks.at_spans, running))
        bounds = self._criterion.lower_bounds(least, most)

        def look_inside(b: int) -> None:
            column, _, places, _ = blocks.spans[b]
            rows = column.order[places]
            rows = [i for i in rows if i in members] if members else rows
            sides = [own[b] for own in least], [own[b] for own in most]
            self._scan(column, rows, *sides, last=column.order[-1])

        # The least bound comes first, and the limit then spares sorting most others.
        look_inside(first := bounds.index(min(bounds)))
        limit = self._limit
        for bound, b in sorted([(x, b) for b, x in enumerate(bounds) if x <= limit]):
            if bound <= self._limit and b != first:
                look_inside(b)

    def _try_single_splits(self, blocks: Sequence[Block], lefts: Lefts) -> None:
        if blocks:
            costs = self._criterion.costs(lefts)
            self._lower_limit(min(costs))
            self._found += [
                (cost, block.column, block.greatest)
                for cost, block in zip(costs, blocks, strict=True)
                if cost <= self._limit
            ]

    def _scan(
        self, column: Column, rows: Sequence[int], least: Side, most: Side, last: int
    ) -> None:
        """No split lies between equal values, nor after the value of the row `last`."""
        values = column.values
        if not rows or values[rows[0]] == values[last]:
            return
        for cost, place in sorted(self._criterion.scan(rows, least, most, self._limit)):
            if cost > self._limit:
                break
            following = rows[place + 1] if place + 1 < len(rows) else last
            if values[rows[place]] < values[following]:
                self._found.append((cost, column, values[rows[place]]))
                self._lower_limit(cost)

    def _lower_limit(self, cost: float) -> None:
        margin = self._criterion.margin
        self._limit = min(self._limit, (cost + margin) * self._slack + margin)
