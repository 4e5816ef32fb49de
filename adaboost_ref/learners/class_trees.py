"""Grows classification trees from the root down, with the best cut at each branch."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from adaboost_ref.arithmetic import midpoint
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.protocol import TrainingSet, class_indices
from adaboost_ref.learners.search.blocks import Blocks
from adaboost_ref.learners.search.criteria import CriterionName, Side, criterion_for
from adaboost_ref.learners.search.cuts import Cuts
from adaboost_ref.learners.trees import Branch, Leaf, as_tree, joined

# A branch gets a search of its own if it has under this share of its scope's rows,
# for each level that is still to grow.
_FEW = 1 / 32


class _Scope(NamedTuple):
    """A search on some rows. It serves any part of them, if the rest weigh nothing."""

    rows: Sequence[int]
    blocks: Blocks


class _Split(NamedTuple):
    feature: int
    neighbours: tuple[float, float]
    sides: Sequence[Side]
    gain: float


class ClassTrees:
    def __init__(
        self, data: TrainingSet, max_depth: int, criterion: CriterionName
    ) -> None:
        self._matrix, self._max_depth = data.matrix, max_depth
        self._classes, self._k = class_indices(data), len(data.classes)
        self._criterion = criterion_for(criterion, self._k)
        # A split that gains no purity can prepare one that does, as for exclusive or.
        # By error most splits gain nothing, and there is no telling which to take.
        self._needs_gain = criterion == "error"
        blocks = Blocks(self._matrix, self._classes, self._k)
        self._root = _Scope(range(len(self._classes)), blocks)

    def grow(
        self, weights: Sequence[float], value: Callable[[Side], Leaf]
    ) -> Branch[Leaf]:
        """`value` gives a leaf's value from the weight that each class has in it."""

        def node(
            scope: _Scope, rows: Sequence[int], levels: int
        ) -> Branch[Leaf] | Leaf:
            if len(rows) < _FEW * levels * len(scope.rows):
                scope = self._scope_of(rows)
            side, split = self._best_split(scope, rows, weights)
            if split and not all(map(any, split.sides)):  # it tied with cutting nothing
                side, split = self._best_split(self._scope_of(rows), rows, weights)
            if not split:
                return value(side)

            grows = [levels > 1 and sum(map(bool, each)) > 1 for each in split.sides]
            (below, above), parts = split.neighbours, [rows, rows]
            if any(grows) or len(rows) < len(scope.rows):
                values = self._matrix.features[split.feature]
                parts[0] = [i for i in rows if values[i] <= below]
                parts[1] = [i for i in rows if values[i] > below]
                below = max([values[i] for i in parts[0]])
                above = min([values[i] for i in parts[1]])
            left, right = (
                node(scope, part, levels - 1) if further else value(each)
                for part, each, further in zip(parts, split.sides, grows, strict=True)
            )
            return joined(
                split.feature, midpoint(below, above), left, right, split.gain
            )

        rows = self._root.rows
        if not all(weights):
            rows = [i for i in rows if weights[i]]
        return as_tree(node(self._root, rows, self._max_depth))

    def _scope_of(self, rows: Sequence[int]) -> _Scope:
        classes = [self._classes[i] for i in rows]
        return _Scope(rows, Blocks(self._matrix.take(rows), classes, self._k))

    def _best_split(
        self, scope: _Scope, rows: Sequence[int], weights: Sequence[float]
    ) -> tuple[Side, _Split | None]:
        """The weight of each class among the rows, and their best split if any."""
        whole, shares = 1.0, weights
        if len(rows) < len(weights):  # as shares, so that no product of two underflows
            whole, inside = sum([weights[i] for i in rows]), set(rows)
            shares = [weights[i] / whole if i in inside else 0.0 for i in scope.rows]
        cuts, slack = Cuts(scope.blocks, shares), 1 + noise(1.0, len(rows))
        uncut = self._criterion.impurity(cuts.totals)
        limit = uncut / slack**2 if self._needs_gain else math.inf
        tied, _ = cuts.best(self._criterion, slack, limit)
        sides = [cuts.totals, *(tied[0].sides() if tied else ())]
        side, *halves = ([w * whole for w in each] for each in sides)
        if not tied:
            return side, None
        cut, gain = tied[0], max(0.0, uncut - tied[0].cost) * whole
        return side, _Split(cut.feature, (cut.below, cut.above), halves, gain)
