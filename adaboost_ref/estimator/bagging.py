"""Bagging: the baseline in which stumps are trained apart and vote equally."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import cast

from adaboost_ref.engine.resampling import resample
from adaboost_ref.engine.voting import Ensemble, Stage
from adaboost_ref.estimator.voter import L, NewLabel, Voter
from adaboost_ref.inputs.features import Rows
from adaboost_ref.inputs.problem import checked_problem
from adaboost_ref.inputs.settings import check_whole
from adaboost_ref.learners.least_error import StumpSearch
from adaboost_ref.learners.matrix import Matrix
from adaboost_ref.learners.trees import Hypothesis
from adaboost_ref.limits import MAX_ROUNDS


class Bagging(Voter[L]):
    """Each stump is the best on n rows drawn with replacement, and has alpha = 1."""

    def __init__(self, n_estimators: int = 50, seed: int = 0) -> None:
        self.n_estimators = n_estimators
        self.seed = seed

    def fit(self, X: Rows, y: Iterable[NewLabel]) -> "Bagging[NewLabel]":
        check_whole("n_estimators", self.n_estimators, 1, MAX_ROUNDS)
        problem = checked_problem(X, y)
        search, draw = StumpSearch(problem.data), random.Random(self.seed)
        stumps = [
            next(search.best(resample(draw, len(problem.kept)))[0])
            for _ in range(self.n_estimators)
        ]
        self.set_classes(problem)
        self.ensemble_ = Ensemble([1.0] * len(stumps), stumps, len(self.classes_), 1.0)
        # The cast: fitting changes the type of the labels, which Self cannot say.
        return cast("Bagging[NewLabel]", self)

    def stages(self, rows: Matrix, each_round: bool) -> Iterator[Stage]:
        return self.ensemble_.stages(rows, each_round)

    def _says(self) -> Sequence[tuple[float, Hypothesis]]:
        return [(1.0, h) for h in self.ensemble_.classifiers]
