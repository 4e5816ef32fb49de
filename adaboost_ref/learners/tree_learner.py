"""The weak learner that grows a decision tree each round."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.fits import Fitter, MergedFit, Out
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.learners.search.criteria import CriterionName, Side
from adaboost_ref.learners.search.pieces import Node
from adaboost_ref.learners.search.splits import Search
from adaboost_ref.learners.trees import Branch, as_tree, grown, stump_sides
from adaboost_ref.stumps import Stump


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
    """Each leaf votes for its heaviest class, and on a tie for the least.

    A row of no weight is absent: it reaches no leaf, and offers no threshold.
    """

    def __init__(self, data: TrainingSet, tree: Tree) -> None:
        self._classes, self._depth = data.classes, tree.max_depth
        self._search = Search(data, tree.criterion)
        self._slack = 1 + noise(1.0, len(data.labels))

    def __call__(self, weights: Sequence[Real]) -> Stump | Branch[int] | Stop:
        return self._voting(weights)[0]

    def fit(self, weights: Sequence[Real]) -> MergedFit[Real, int] | Stop:
        h, leaves = self._voting(weights)
        return h if isinstance(h, Stop) else self._search.fit(h, leaves, weights)

    def fit_leaves(
        self, weights: Sequence[float], value: Callable[[Side], Out]
    ) -> MergedFit[float, Out]:
        return self._search.fit(*self.grow(weights, value), weights)

    def grow(
        self, weights: Sequence[float], value: Callable[[Side], Out]
    ) -> tuple[Branch[Out], list[tuple[Out, Node]]]:
        """The tree, and each leaf's output with its rows."""
        root, leaves = self._search.root(weights, keep_weightless=False), []

        def output(leaf: Node) -> Out:
            leaves.append((found := value(leaf.totals), leaf))
            return found

        return as_tree(grown(root, self._depth, self._search.fork, output)), leaves

    def _voting(
        self, weights: Sequence[Real]
    ) -> tuple[Stump | Branch[int] | Stop, list[tuple[int, Node]]]:
        if isinstance(weights[0], float):
            tree, leaves = self.grow(weights, self._heaviest)
        else:
            tree, leaves = self.grow(list(map(float, weights)), self._heaviest)
        right = math.fsum(max(leaf.totals) for _, leaf in leaves)
        if len(self._classes) * right <= self._slack:
            return Stop.CHANCE, leaves
        return Stump(*stump) if (stump := stump_sides(tree)) else tree, leaves

    def _heaviest(self, side: Side) -> int:
        top = max(side)
        return self._classes[[w * self._slack >= top for w in side].index(True)]
