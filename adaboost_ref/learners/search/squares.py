"""Regression trees, whose splits have the least squared error.

With the targets measured from their mean, a split lowers the squared error by
W S^2 / (W_left W_right), where S is the sum of weight times target on its left.

Every split is tried. Squared error is a kind of Gini impurity, so histograms could
serve here too, but each round has a new resample, and they cost more than they save.
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import compress
from operator import mul

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.matrix import Matrix, picker
from adaboost_ref.learners.search.blocks import Column, columns_in
from adaboost_ref.learners.trees import Branch, Fork, as_tree, grown, parted

_Term = tuple[float, float, int]  # a row's weight, that times its residual, and the row
_FEW = 1 / 16  # of all the rows. It was found by timing, and changes no result


class SquaresSearch:
    """Each leaf outputs its mean target. A row of no weight is absent."""

    def __init__(self, matrix: Matrix, targets: Sequence[float]) -> None:
        self._features, self._targets = matrix.features, targets
        self._pickers = {column: picker(column.order) for column in columns_in(matrix)}

    def tree(self, weights: Sequence[float], levels: int) -> Branch[float]:
        def fork(rows: list[int], levels: int) -> Fork[list[int]] | None:
            return self._fork(rows, [weights[i] for i in rows])

        def mean(rows: list[int]) -> float:
            _, offset = self._offsets(rows, [weights[i] for i in rows])
            return self._targets[rows[0]] + offset

        root = list(compress(range(len(weights)), weights))
        return as_tree(grown(root, levels, fork, mean))

    def _offsets(self, rows: list[int], own: list[float]) -> tuple[list[float], float]:
        """The rows' targets less the first, and their mean under their own weights."""
        targets, origin = self._targets, self._targets[rows[0]]
        offsets = [targets[i] - origin for i in rows]
        return offsets, math.fsum(map(mul, own, offsets)) / sum(own)

    def _fork(self, rows: list[int], own: list[float]) -> Fork[list[int]] | None:
        offsets, mean = self._offsets(rows, own)
        if not (unit := max(map(abs, offsets))):  # in this unit, no square underflows
            return None
        residuals = [(offset - mean) / unit for offset in offsets]
        products, whole = list(map(mul, own, residuals)), sum(own)
        tie = noise(1.0, len(rows)) * sum(map(mul, products, residuals)) / whole
        terms = list(zip(own, products, rows, strict=True))
        if not (best := self._best(terms, whole, tie)):
            return None
        feature, below, gain = best
        low, high = parted(rows, values := self._features[feature], below)
        threshold = midpoint(below, min([values[i] for i in high]))
        return Fork(feature, threshold, low, high, gain * whole * unit * unit)

    def _best(
        self, terms: list[_Term], whole: float, tie: float
    ) -> tuple[int, float, float] | None:
        """The first best split: its feature, the value below it, and its gain / W."""
        best, to_beat, by_row = None, -1.0, self._by_row(terms)
        for column, pick in self._pickers.items():
            if column.categories:
                for feature, right, s in _by_category(column, terms):
                    if (gain := s * s / (right * (whole - right))) > to_beat:
                        best, to_beat = (feature, 0.0, gain), gain + tie
                continue
            values = column.values
            in_order = filter(None, pick(by_row) if by_row else _sorted(terms, values))
            left, s, last = next(in_order)
            for w, product, i in in_order:
                gain = s * s / (left * (whole - left))
                if gain > to_beat and values[last] < values[i]:
                    best, to_beat = (column.feature, values[last], gain), gain + tie
                left += w
                s += product
                last = i
        return best

    def _by_row(self, terms: list[_Term]) -> list[_Term | None] | None:
        """None if the terms are so few that it is quicker to sort than to pick them."""
        if len(terms) < _FEW * len(self._targets):
            return None
        by_row: list[_Term | None] = [None] * len(self._targets)
        for term in terms:
            by_row[term[2]] = term
        return by_row


def _sorted(terms: list[_Term], values: Sequence[float]) -> list[_Term]:
    return sorted(terms, key=lambda term: values[term[2]])


def _by_category(column: Column, terms: list[_Term]) -> list[tuple[int, float, float]]:
    """The feature, W and S of each category that has some of the rows, but not all."""
    sums: dict[float, list[float]] = defaultdict(lambda: [0.0, 0.0])
    for w, product, i in terms:
        own = sums[column.values[i]]
        own[0] += w
        own[1] += product
    known = sorted(sums.keys() & column.categories.keys()) if len(sums) > 1 else []
    return [(column.categories[code], sums[code][0], sums[code][1]) for code in known]
