"""Bagging: the baseline in which stumps are trained apart and vote equally."""

import random
from typing import Self

from adaboost_ref.estimator.problem import check_whole, checked_problem
from adaboost_ref.estimator.voter import Ensemble, Voter
from adaboost_ref.learners.least_error import StumpSearch
from adaboost_ref.limits import MAX_ROUNDS


class Bagging(Voter):
    """Each stump is the best on n rows drawn with replacement, and has alpha = 1."""

    def __init__(self, n_estimators: int = 50, seed: int = 0) -> None:
        self.n_estimators = n_estimators
        self.seed = seed

    def fit(self, X: object, y: object) -> Self:
        check_whole("n_estimators", self.n_estimators, 1, MAX_ROUNDS)
        problem = checked_problem(X, y)
        search, draw = StumpSearch(problem.data), random.Random(self.seed)
        n = len(problem.kept)
        stumps = []
        for _ in range(self.n_estimators):
            times_drawn = [0.0] * n
            for i in draw.choices(range(n), k=n):
                times_drawn[i] += 1
            tied, _ = search.best(times_drawn)
            stumps.append(tied[0])
        self._remember(problem)
        self.ensemble_ = Ensemble([1.0] * len(stumps), stumps, len(self.classes_), 1.0)
        return self
