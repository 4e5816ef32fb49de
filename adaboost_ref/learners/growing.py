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
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.criteria import CriterionName, Side, criterion_for
from adaboost_ref.learners.search.splits import Splits
from adaboost_ref.learners.trees import Branch, Leaf, parted

# A branch gets a search of its own if it has under this share of the search's rows,
# for each level that is still to grow.
_FEW = 1 / 32


class _Node(NamedTuple):
    splits: Splits
    unit: float  # what a weight or an impurity of 1 in the search stands for


class Grower(ABC, Generic[Leaf]):
    """A row of no weight is absent: it reaches no leaf, and offers no threshold."""

    def __init__(self, matrix: Matrix, blocks: Blocks, name: CriterionName) -> None:
        self._matrix, self._blocks, self._name = matrix, blocks, name
        self._criterion = criterion_for(name, blocks.n_classes)

    def grow(self, weights: Sequence[float], levels: int) -> Branch[Leaf] | Leaf:
        rows: Sequence[int] = range(len(weights))
        if not all(weights):
            rows = list(compress(rows, weights))
        return self._grown(rows, weights, levels)

    def _grown(
        self, rows: Sequence[int], weights: Sequence[float], levels: int
    ) -> Branch[Leaf] | Leaf:
        if len(rows) < min(_FEW * levels, 1 / 2) * len(weights):
            return self._on(rows).grow([weights[i] for i in rows], levels)
        splits, unit = self._weighed(rows, weights)
        uncut, slack = (
            self._criterion.impurity(splits.totals),
            1 + noise(1.0, len(rows)),
        )
        # A split that gains no purity can prepare one that does, as for exclusive or.
        # By error most splits gain nothing, and there is no telling which to take.
        limit = uncut / slack**2 if self._name == "error" else math.inf
        tied, _ = splits.best(self._criterion, slack, limit)
        if not tied:
            return self._leaf(rows, weights, [w * unit for w in splits.totals])

        split, parts = tied[0], (rows, rows)
        below, above = split.below, split.above
        if levels > 1 or len(rows) < len(weights) or self._leaf_needs_rows:
            values = self._matrix.features[split.feature]
            parts = parted(rows, values, below)
            below = max(map(values.__getitem__, parts[0]))
            above = min(map(values.__getitem__, parts[1]))
        left, right = (
            self._grown(part, weights, levels - 1)
            if levels > 1 and self._is_mixed(part, side)
            else self._leaf(part, weights, [w * unit for w in side])
            for part, side in zip(parts, split.sides(), strict=True)
        )
        gain = max(0.0, uncut - split.cost) * unit
        return Branch(split.feature, midpoint(below, above), left, right, gain)

    _leaf_needs_rows = False

    @abstractmethod
    def _on(self, rows: Sequence[int]) -> "Grower[Leaf]":
        """A grower that has only these rows."""

    @abstractmethod
    def _weighed(self, rows: Sequence[int], weights: Sequence[float]) -> _Node: ...

    @abstractmethod
    def _is_mixed(self, rows: Sequence[int], side: Side) -> bool: ...

    @abstractmethod
    def _leaf(
        self, rows: Sequence[int], weights: Sequence[float], side: Side
    ) -> Leaf: ...


class ClassGrower(Grower[tuple[float, ...]]):
    """A leaf holds the weight of each class in it."""

    def __init__(
        self, matrix: Matrix, classes: Sequence[int], k: int, name: CriterionName
    ) -> None:
        super().__init__(matrix, Blocks(matrix, classes, k), name)

    def _on(self, rows: Sequence[int]) -> "ClassGrower":
        classes, k = [self._blocks.classes[i] for i in rows], self._blocks.n_classes
        return ClassGrower(self._matrix.take(rows), classes, k, self._name)

    def _weighed(self, rows: Sequence[int], weights: Sequence[float]) -> _Node:
        is_all = len(rows) == len(weights)
        whole = sum(weights if is_all else [weights[i] for i in rows])
        if is_all and whole > 1 / 2:
            return _Node(Splits(self._blocks, weights), 1.0)
        shares = [0.0] * len(weights)  # so that no product of two weights underflows
        for i in rows:
            shares[i] = weights[i] / whole
        return _Node(Splits(self._blocks, shares, rows), whole)

    def _is_mixed(self, rows: Sequence[int], side: Side) -> bool:
        return sum(map(bool, side)) > 1

    def _leaf(
        self, rows: Sequence[int], weights: Sequence[float], side: Side
    ) -> tuple[float, ...]:
        return tuple(side)


class NumberGrower(Grower[float]):
    """A leaf holds its mean target, and splits are by squared error.

    That is Gini impurity, if each row is two rows: one of a low class and one of a high
    class, which share its weight according to how high its target is.
    """

    _leaf_needs_rows = True

    def __init__(self, matrix: Matrix, targets: Sequence[float]) -> None:
        self._targets, n = targets, len(targets)
        twice = matrix.take([*range(n), *range(n)])
        super().__init__(matrix, Blocks(twice, [0] * n + [1] * n, 2), "gini")

    def grow(self, weights: Sequence[float], levels: int) -> Branch[float] | float:
        rows = list(compress(range(len(weights)), weights))
        if not self._is_mixed(rows, []):
            return self._targets[rows[0]]
        return self._grown(rows, weights, levels)

    def _on(self, rows: Sequence[int]) -> "NumberGrower":
        return NumberGrower(self._matrix.take(rows), [self._targets[i] for i in rows])

    def _weighed(self, rows: Sequence[int], weights: Sequence[float]) -> _Node:
        targets, n = [self._targets[i] for i in rows], len(weights)
        low, high = min(targets), max(targets)
        shares, span = [0.0] * (2 * n), high - low
        for i, target in zip(rows, targets, strict=True):
            shares[i] = weights[i] * ((high - target) / span)
            shares[n + i] = weights[i] * ((target - low) / span)
        both = [*rows, *[n + i for i in rows]]
        return _Node(Splits(self._blocks, shares, both), span * span)

    def _is_mixed(self, rows: Sequence[int], side: Side) -> bool:
        return any(self._targets[i] != self._targets[rows[0]] for i in rows)

    def _leaf(self, rows: Sequence[int], weights: Sequence[float], side: Side) -> float:
        # From one of the targets, so that equal targets give just that number.
        origin, own = self._targets[rows[0]], [weights[i] for i in rows]
        offsets = [self._targets[i] - origin for i in rows]
        return origin + math.fsum(map(mul, own, offsets)) / sum(own)
