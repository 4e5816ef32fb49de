"""The weak learner that grows a decision tree each round."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from adaboost_ref.arithmetic import Real
from adaboost_ref.arithmetic.rounding import noise
from adaboost_ref.learners.class_trees import ClassTrees
from adaboost_ref.learners.protocol import Chooser, Stop, TrainingSet
from adaboost_ref.learners.search.criteria import CriterionName, Side
from adaboost_ref.learners.trees import Branch
from adaboost_ref.stumps import Stump


@dataclass(frozen=True)
class Tree:
    """Each round, a tree in which each branch has the cut that is best by `criterion`.

    A regression tree cuts by squared error, whatever the criterion.
    """

    max_depth: int = 1
    criterion: CriterionName = "gini"

    def start(self, data: TrainingSet) -> Chooser[Stump | Branch[int]]:
        """Each leaf votes for its heaviest class, and on a tie for the least."""
        trees = ClassTrees(data, self.max_depth, self.criterion)
        k, slack = len(data.classes), 1 + noise(1.0, len(data.labels))

        def choose(weights: Sequence[Real]) -> Stump | Branch[int] | Stop:
            right = []

            def heaviest(side: Side) -> int:
                right.append(top := max(side))
                return data.classes[[w * slack >= top for w in side].index(True)]

            tree = trees.grow(list(map(float, weights)), heaviest)
            if k * math.fsum(right) <= slack:
                return Stop.CHANCE
            if isinstance(tree.left, Branch) or isinstance(tree.right, Branch):
                return tree
            return Stump(tree.feature, tree.threshold, tree.left, tree.right)

        return choose
