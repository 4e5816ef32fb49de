"""The weak learner that grows a decision tree each round, and real-valued leaves."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import add

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.fits import Fitter, MergedFit, Out, merged_fit
from adaboost_ref.learners.growing import ClassGrower
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.learners.search.criteria import CriterionName, Side
from adaboost_ref.learners.trees import (
    Branch,
    Relabelled,
    as_tree,
    stump_sides,
    with_leaves,
)
from adaboost_ref.stumps import Row, Stump

_Weighed = Branch[tuple[float, ...]] | tuple[float, ...]  # leaves of class weights


@dataclass(frozen=True)
class Tree:
    """Each round, a tree in which each branch has the best split by `criterion`.

    A regression tree splits by squared error, whatever the criterion.
    """

    max_depth: int = 1
    criterion: CriterionName = "gini"

    def start(self, data: TrainingSet) -> "TreeSearch":
        return TreeSearch(data, self)


class TreeSearch(Fitter):
    """Each leaf votes for its heaviest class, and on a tie for the least."""

    def __init__(self, data: TrainingSet, tree: Tree) -> None:
        self._data, self._depth, k = data, tree.max_depth, len(data.classes)
        self._grower = ClassGrower(data.matrix, data.class_indices, k, tree.criterion)
        self._slack = 1 + noise(1.0, len(data.labels))

    def __call__(self, weights: Sequence[Real]) -> Stump | Branch[int] | Stop:
        return self._voting(self._grower.grow(list(map(float, weights)), self._depth))

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        if not isinstance(weights[0], float):
            h = self(weights)
            return h if isinstance(h, Stop) else merged_fit(h, self._data, weights)
        h = self._voting(root := self._grower.grow(weights, self._depth))
        return h if isinstance(h, Stop) else self._fit(h, root, self._heaviest, weights)

    def fit_leaves(
        self, weights: Sequence[float], value: Callable[[Side], Out]
    ) -> MergedFit[float, Out]:
        root = self._grower.grow(weights, self._depth)
        return self._fit(as_tree(with_leaves(root, value)), root, value, weights)

    def _heaviest(self, side: Side) -> int:
        top = max(side)
        return self._data.classes[[w * self._slack >= top for w in side].index(True)]

    def _voting(self, root: _Weighed) -> Stump | Branch[int] | Stop:
        right = math.fsum(map(max, _leaves(root)))
        if len(self._data.classes) * right <= self._slack:
            return Stop.CHANCE
        tree = as_tree(with_leaves(root, self._heaviest))
        return Stump(*stump) if (stump := stump_sides(tree)) else tree

    def _fit(
        self,
        h: Callable[[Row], Out],
        root: _Weighed,
        value: Callable[[Side], Out],
        weights: Sequence[float],
    ) -> MergedFit[float, Out]:
        if self._depth > 1:  # below the root, the search's sums are less accurate
            return merged_fit(h, self._data, weights)
        return MergedFit(h, _by_output(_leaves(root), value), self._data)


def fit_leaves(
    learner: Fitter, weights: Sequence[float], value: Callable[[Side], Out]
) -> MergedFit[float, Out] | Stop:
    """The learner parts the rows into leaves, and `value` gives each leaf's output.

    Any learner will do: the rows that get one vote from it make one leaf.
    """
    if isinstance(learner, TreeSearch):
        return learner.fit_leaves(weights, value)
    if isinstance(fit := learner.fit(weights), Stop):
        return fit
    h, unreached = fit.classifier, [1.0] * fit.n_classes  # which favours no class
    sides = {vote: fit.leaves.get(vote, unreached) for vote in fit.data.classes}
    outputs = {vote: value(side) for vote, side in sides.items()}
    valued: Callable[[Row], Out] = Relabelled(h, outputs)
    if isinstance(h, Stump):
        valued = Branch(h.feature, h.threshold, outputs[h.left], outputs[h.right])
    return merged_fit(valued, fit.data, weights)


def _leaves(root: _Weighed) -> list[Side]:
    return list(root.leaves()) if isinstance(root, Branch) else [root]


def _by_output(leaves: Sequence[Side], value: Callable[[Side], Out]) -> dict[Out, Side]:
    sums: dict[Out, Side] = {}
    for side in leaves:
        out = value(side)
        sums[out] = list(map(add, sums[out], side)) if out in sums else side
    return sums
