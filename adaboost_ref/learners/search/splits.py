"""The best splits of rows that have classes, under each round's weights in turn."""

import math
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from itertools import chain

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.fits import Group, MergedFit, Out, merged_fit
from adaboost_ref.learners.protocol import TrainingSet
from adaboost_ref.learners.search.blocks import Blocks, Column
from adaboost_ref.learners.search.criteria import CriterionName, criterion_for
from adaboost_ref.learners.search.histograms import Histogram
from adaboost_ref.learners.search.pieces import Listing, Node, Pieces, Split, add_up
from adaboost_ref.learners.search.shortlist import Shortlist
from adaboost_ref.learners.trees import Fork
from adaboost_ref.stumps import Row


class Search:
    def __init__(self, data: TrainingSet, name: CriterionName) -> None:
        self._data, self._blocks = data, Blocks(data.matrix, len(data.classes))
        self._name, self._criterion = name, criterion_for(name, len(data.classes))
        self._all = self._by_class(range(len(data.labels)))
        self._all_in_order: dict[Column, Listing] = {}
        self._root: Node  # the latest that was asked for
        self._foreseen: Node | None = None  # the next, as the last round left it

    def root(self, weights: Sequence[float], keep_weightless: bool) -> Node:
        """All the rows. One of no weight offers a threshold only if it is kept."""
        if self._foreseen and self._foreseen.weights is weights:
            self._root = self._foreseen.refreshed()
            return self._root
        rows, totals = self._all.rows, self._totals(weights)
        if not (keep_weightless or all(weights)):
            rows = [tuple(i for i in own if weights[i]) for own in rows]
        histogram = Histogram.afresh(self._blocks, rows, weights, totals)
        self._root = Node(rows, weights, totals, histogram)
        return self._root

    def best(
        self, node: Node, slack: float | Fraction, limit: float
    ) -> tuple[list[Split], float]:
        """The splits that tie for the least cost, in order, and the most that ties.

        Costs tie within the ratio `slack`. None above `limit` is of interest.
        """
        splits: list[Split] = []
        for column, values in self._shortlist(node, float(slack)).by_column().items():
            pieces = Pieces(node, column, self._in_order(node, column), values)
            splits += pieces.splits(self._criterion.impurity)
        limit = min([limit, *(split.cost * slack for split in splits)])
        return sorted(split for split in splits if split.cost <= limit), limit

    def fork(self, node: Node, levels: int) -> Fork[Node] | None:
        """The first best split, for a tree that has so many levels still to grow."""
        if sum(map(bool, node.totals)) == 1:
            return None
        uncut, slack = self._criterion.impurity(node.totals), 1 + noise(1.0, node.size)
        # A split that gains no purity can prepare one that does, as for exclusive or.
        # By error most splits gain nothing, and there is no telling which to take.
        limit = uncut / slack**2 if self._name == "error" else math.inf
        node = node.refreshed()
        tied, _ = self.best(node, slack, limit)
        if not tied:
            return None
        split = tied[0]
        threshold, left, right = split.parted()
        if levels > 1:
            low, high = node.histogram.parted(left.rows, right.rows)
            left, right = left._replace(histogram=low), right._replace(histogram=high)
        return Fork(split.feature, threshold, left, right, max(0.0, uncut - split.cost))

    def fit(
        self,
        h: Callable[[Row], Out],
        leaves: Sequence[tuple[Out, Node]],
        weights: Sequence[Real],
    ) -> MergedFit[Real, Out]:
        """From leaves of the latest root. Its update gives the search the next root."""
        if not isinstance(weights[0], float):  # the leaves' sums are only to scale
            return merged_fit(h, self._data, weights)
        root = self._root
        groups = [
            Group(output, c, leaf.rows[c], weight)
            for output, leaf in leaves
            for c, weight in enumerate(leaf.totals)
            if weight
        ]

        def foresee(factors: Sequence[float], after: Sequence[float]) -> None:
            histogram = root.histogram.reweighed(groups, factors, after)
            totals = [0.0] * len(root.totals)
            for group, factor in zip(groups, factors, strict=True):
                totals[group.class_index] += group.weight * factor
            if len(leaves) == 1:  # nothing was added afresh, so rounding could pile up
                totals = self._totals(after)
            self._foreseen = Node(root.rows, after, totals, histogram)

        listener = foresee if root.histogram.sums else None
        return MergedFit(h, groups, self._data, listener)

    def _totals(self, weights: Sequence[float]) -> list[float]:
        return list(map(add_up, self._all.weights(weights)))

    def _shortlist(self, node: Node, slack: float) -> Shortlist:
        rough, classes = node.histogram, self._data.class_indices
        totals = [total / rough.unit for total in node.totals]
        criterion = self._criterion(totals, classes, rough.shares, rough.margin)
        shortlist = Shortlist(self._blocks, criterion, slack)
        if node.size <= self._blocks.few_rows:
            shortlist.try_rows(list(chain(*node.rows)))
        else:
            members = None if node.rows is self._all.rows else set(chain(*node.rows))
            shortlist.try_blocks(rough.completed(totals), members)
        return shortlist

    def _in_order(self, node: Node, column: Column) -> Listing:
        if node.rows is not self._all.rows:
            value_of = column.values.__getitem__
            return Listing([sorted(own, key=value_of) for own in node.rows])
        if column not in self._all_in_order:
            self._all_in_order[column] = self._by_class(column.order)
        return self._all_in_order[column]

    def _by_class(self, rows: Iterable[int]) -> Listing:
        by_class: list[list[int]] = [[] for _ in self._data.classes]
        classes = self._data.class_indices
        for i in rows:
            by_class[classes[i]].append(i)
        return Listing(by_class)
