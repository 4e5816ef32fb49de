"""Grows a tree from the root down, with the best split at each branch."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import compress
from operator import mul
from typing import Generic, NamedTuple

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.search.criteria import CriterionName, Side, criterion_for
from adaboost_ref.learners.search.splits import Splits
from adaboost_ref.learners.search.squares import SquaresSearch
from adaboost_ref.learners.search.weighing import Blocks
from adaboost_ref.learners.trees import Branch, Leaf, parted

# A branch gets a search of its own if it has under this share of the search's rows,
# for each level that is still to grow.
_FEW = 1 / 32


class _Cut(NamedTuple):
    feature: int
    below: float  # the rows up to this value go left
    gain: float
    sides: Sequence[Side] = ((), ())  # the weight of each class on each
    above: float | None = None  # the next value, if that is all that a leaf needs


class Grower(ABC, Generic[Leaf]):
    """A row of no weight is absent: it reaches no leaf, and offers no threshold."""

    matrix: Matrix

    def grow(self, weights: Sequence[float], levels: int) -> Branch[Leaf] | Leaf:
        rows: Sequence[int] = range(len(weights))
        if not all(weights):
            rows = list(compress(rows, weights))
        return self._grown(rows, weights, levels, ())

    def _grown(
        self, rows: Sequence[int], weights: Sequence[float], levels: int, side: Side
    ) -> Branch[Leaf] | Leaf:
        if not levels or self._is_pure(rows, side):
            return self._leaf(rows, weights, side)
        if len(rows) < min(_FEW * levels, 1 / 2) * len(weights):
            return self._on(rows).grow([weights[i] for i in rows], levels)
        if not (cut := self._best_cut(rows, weights)):
            return self._leaf(rows, weights, side)

        feature, below, gain, sides, above = cut
        parts = rows, rows  # a stump on all the rows is spared a pass over them
        if levels > 1 or above is None:
            values = self.matrix.features[feature]
            parts = low, high = parted(rows, values, below)
            below, above = max([values[i] for i in low]), min([values[i] for i in high])
        left, right = (
            self._grown(part, weights, levels - 1, side)
            for part, side in zip(parts, sides, strict=True)
        )
        return Branch(feature, midpoint(below, above), left, right, gain)

    @abstractmethod
    def _on(self, rows: Sequence[int]) -> "Grower[Leaf]":
        """A grower that has only these rows."""

    @abstractmethod
    def _is_pure(self, rows: Sequence[int], side: Side) -> bool: ...

    @abstractmethod
    def _best_cut(
        self, rows: Sequence[int], weights: Sequence[float]
    ) -> _Cut | None: ...

    @abstractmethod
    def _leaf(
        self, rows: Sequence[int], weights: Sequence[float], side: Side
    ) -> Leaf: ...


class ClassGrower(Grower[tuple[float, ...]]):
    """A leaf holds the weight of each class in it."""

    def __init__(
        self, matrix: Matrix, classes: Sequence[int], k: int, name: CriterionName
    ) -> None:
        self.matrix, self._classes, self._k, self._name = matrix, classes, k, name
        self._blocks, self._criterion = (
            Blocks(matrix, classes, k),
            criterion_for(name, k),
        )

    def _on(self, rows: Sequence[int]) -> "ClassGrower":
        classes = [self._classes[i] for i in rows]
        return ClassGrower(self.matrix.take(rows), classes, self._k, self._name)

    def _is_pure(self, rows: Sequence[int], side: Side) -> bool:
        return sum(map(bool, side)) == 1

    def _best_cut(self, rows: Sequence[int], weights: Sequence[float]) -> _Cut | None:
        is_all = len(rows) == len(weights)
        if is_all and sum(weights) > 1 / 2:
            splits, unit = Splits(self._blocks, weights), 1.0
        else:  # as shares, so that no product of two weights underflows
            shares, unit = [0.0] * len(weights), sum([weights[i] for i in rows])
            for i in rows:
                shares[i] = weights[i] / unit
            splits = Splits(self._blocks, shares, rows)
        uncut, slack = (
            self._criterion.impurity(splits.totals),
            1 + noise(1.0, len(rows)),
        )
        # A split that gains no purity can prepare one that does, as for exclusive or.
        # By error most splits gain nothing, and there is no telling which to take.
        limit = uncut / slack**2 if self._name == "error" else math.inf
        tied, _ = splits.best(self._criterion, slack, limit)
        if not tied:
            return None
        split, gain = tied[0], max(0.0, uncut - tied[0].cost) * unit
        sides = [[w * unit for w in side] for side in split.sides()]
        return _Cut(
            split.feature, split.below, gain, sides, split.above if is_all else None
        )

    def _leaf(
        self, rows: Sequence[int], weights: Sequence[float], side: Side
    ) -> tuple[float, ...]:
        return tuple(side) or tuple(
            math.fsum(weights[i] for i in rows if self._classes[i] == c)
            for c in range(self._k)
        )


class NumberGrower(Grower[float]):
    """A leaf holds its mean target, and splits are by squared error."""

    def __init__(self, matrix: Matrix, targets: Sequence[float]) -> None:
        self.matrix, self._targets, self._search = (
            matrix,
            targets,
            SquaresSearch(matrix),
        )

    def _on(self, rows: Sequence[int]) -> "NumberGrower":
        return NumberGrower(self.matrix.take(rows), [self._targets[i] for i in rows])

    def _is_pure(self, rows: Sequence[int], side: Side) -> bool:
        return all(self._targets[i] == self._targets[rows[0]] for i in rows)

    def _best_cut(self, rows: Sequence[int], weights: Sequence[float]) -> _Cut | None:
        own, offsets, mean = self._centred(rows, weights)
        found = self._search.best(rows, own, [offset - mean for offset in offsets])
        return found and _Cut(*found)

    def _leaf(self, rows: Sequence[int], weights: Sequence[float], side: Side) -> float:
        return self._targets[rows[0]] + self._centred(rows, weights)[2]

    def _centred(
        self, rows: Sequence[int], weights: Sequence[float]
    ) -> tuple[list[float], list[float], float]:
        """The rows' weights, their targets less the first, and the mean of those."""
        targets, origin = self._targets, self._targets[rows[0]]
        own, offsets = [weights[i] for i in rows], [targets[i] - origin for i in rows]
        return own, offsets, math.fsum(map(mul, own, offsets)) / sum(own)
