"""The true costs of some splits, from sums that have only positive terms."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence, Set
from itertools import accumulate, pairwise
from operator import add
from typing import NamedTuple

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.learners.matrix import Item, picker
from adaboost_ref.learners.search.blocks import Column
from adaboost_ref.learners.search.criteria import Side
from adaboost_ref.learners.search.histograms import Histogram, RowsByClass
from adaboost_ref.learners.vocabulary import HALF_WAY

# Adding equal floats rounds the same way each time, so a long sum is made in parts.
_LONGEST_SUM = 128


class Node(NamedTuple):
    """Rows to be split: all of them, or those on one side of a branch."""

    rows: RowsByClass
    weights: Sequence[float]  # of every row. Floats, or whole numbers of any size
    totals: Side
    histogram: Histogram

    @property
    def size(self) -> int:
        return sum(map(len, self.rows))

    def refreshed(self) -> "Node":
        """With a new histogram, if its own is too rough for so little weight."""
        rows, weights, totals, old = self
        if not old.is_rough_for(totals):
            return self
        return self._replace(
            histogram=Histogram.afresh(old.blocks, rows, weights, totals)
        )


class Listing:
    """Each class's rows in some order, with a quick way to their weights."""

    def __init__(self, rows: RowsByClass) -> None:
        self.rows = list(map(tuple, rows))  # a picker shares a tuple, but copies a list
        self._pickers = [picker(own) for own in self.rows]

    def weights(self, by_row: Sequence[float]) -> list[Sequence[float]]:
        return [pick(by_row) for pick in self._pickers]


class Split(NamedTuple):
    feature: int
    place: int  # of the piece that is its category, or the last on its left
    cost: float
    pieces: "Pieces"

    def parted(self) -> tuple[float, Node, Node]:
        """Its threshold, and its two sides."""
        return self.pieces.parted(self.place)


class Pieces:
    """A node's rows in the order of one column, cut after each of some values."""

    def __init__(
        self, node: Node, column: Column, in_order: Listing, values: Set[float]
    ) -> None:
        if column.categories:  # each must be a piece by itself
            values = values | {code - HALF_WAY for code in values}
        self._node, self._column, self._values = node, column, sorted(values)
        self._rows, value_of = in_order.rows, column.values.__getitem__
        self._ends = [
            [0, *[bisect_right(own, x, key=value_of) for x in self._values], len(own)]
            for own in self._rows
        ]
        self._sums = [
            tuple(add_up(own[start:end]) for start, end in pairwise(ends))
            for own, ends in zip(
                in_order.weights(node.weights), self._ends, strict=True
            )
        ]

    def splits(self, impurity: Callable[[Side], float]) -> Iterator[Split]:
        """Those that have rows on both sides."""
        column, pieces = self._column, list(zip(*self._sums, strict=True))
        up_to = list(accumulate(pieces, _together))
        down_to = list(accumulate(reversed(pieces), _together))[::-1]
        ends = list(map(sum, zip(*self._ends, strict=True)))
        for p, value in enumerate(self._values):
            if not column.categories and ends[p] < ends[p + 1] < ends[-1]:
                cost = impurity(up_to[p]) + impurity(down_to[p + 1])
                yield Split(column.feature, p, cost, self)
            elif value in column.categories and 0 < ends[p + 1] - ends[p] < ends[-1]:
                others = _together(up_to[p - 1], down_to[p + 1])
                cost = impurity(others) + impurity(pieces[p])
                yield Split(column.categories[value], p, cost, self)

    def parted(self, p: int) -> tuple[float, Node, Node]:
        left, right = self._side(p, is_right=False), self._side(p, is_right=True)
        if self._column.categories:
            return HALF_WAY, left, right
        values = self._column.values
        below = max(values[own[-1]] for own in left.rows if own)
        above = min(values[own[0]] for own in right.rows if own)
        return midpoint(below, above), left, right

    def _side(self, p: int, is_right: bool) -> Node:
        def part(items: tuple[Item, ...], start: int, end: int) -> tuple[Item, ...]:
            """On that side, if the piece p is from `start` to `end`."""
            if self._column.categories:
                return items[start:end] if is_right else items[:start] + items[end:]
            return items[end:] if is_right else items[:end]

        by_class = zip(self._rows, self._ends, strict=True)
        rows = [part(own, ends[p], ends[p + 1]) for own, ends in by_class]
        totals = [add_up(part(own, p, p + 1)) for own in self._sums]
        return self._node._replace(rows=rows, totals=totals)


def _together(one: Side, other: Side) -> Side:
    return list(map(add, one, other))


def add_up(terms: Sequence[float]) -> float:
    """Nearly as accurate as `math.fsum`, but quicker, and exact on whole numbers."""
    while len(terms) > _LONGEST_SUM:
        starts = range(0, len(terms), _LONGEST_SUM)
        terms = [sum(terms[i : i + _LONGEST_SUM]) for i in starts]
    return sum(terms)
