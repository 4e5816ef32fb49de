"""The estimator that predicts numbers."""

import math
from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Self

from adaboost_ref.engine.regression import (
    Predictor,
    RegressionLearner,
    boost_regression,
    medians,
    staged_medians,
)
from adaboost_ref.estimator.model import Booster, Weights, rounds_of
from adaboost_ref.inputs.features import Rows, as_list
from adaboost_ref.inputs.labels import checked_targets
from adaboost_ref.inputs.problem import Problem, checked_regression
from adaboost_ref.inputs.settings import Number, check_choice, check_whole
from adaboost_ref.inputs.weights import relative_weights
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.protocol import RealValuedStep, Round
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.limits import MAX_SEED, MAX_TARGET
from adaboost_ref.variants.r2 import LOSSES, R2, Loss


class AdaBoostR2(Booster[RealValuedStep[float], float]):
    """AdaBoost.R2. By default each round grows a tree of depth 3 on a resample."""

    learner: Tree | RegressionLearner | None
    rounds_: Sequence[Round[float, Predictor]]

    def __init__(
        self,
        n_estimators: int = 50,
        learning_rate: Number = 1.0,
        *,
        learner: Tree | RegressionLearner | None = None,
        loss: Loss = "linear",
        seed: int = 0,
    ) -> None:
        self.n_estimators = n_estimators
        self.learning_rate = learning_rate
        self.learner = learner
        self.loss: Loss = loss
        self.seed = seed

    @property
    def variant(self) -> R2:
        return R2(self.loss)

    def fit(self, X: Rows, y: Iterable[Number], sample_weight: Weights = None) -> Self:
        return self._fitted(X, y, sample_weight)

    def predict(self, X: Rows) -> list[float]:
        """For each row, the median of the rounds' predictions, weighted by alpha."""
        rows = self._encoded(X)
        return medians(*self.voters(), rows)

    def score(
        self, X: Rows, y: Iterable[Number], sample_weight: Weights = None
    ) -> float:
        """R^2: the share of the variance of y that the predictions account for."""
        return next(_r_squared([self.predict(X)], y, sample_weight))

    def staged_predict(self, X: Rows) -> Iterator[list[float]]:
        rows = self._encoded(X)
        return staged_medians(*self.voters(), rows)

    def staged_score(
        self, X: Rows, y: Iterable[Number], sample_weight: Weights = None
    ) -> Iterator[float]:
        return _r_squared(self.staged_predict(X), y, sample_weight)

    def check_settings(self) -> None:
        super().check_settings()
        check_choice("loss", self.loss, list(LOSSES))
        check_whole("seed", self.seed, 0, MAX_SEED)
        if isinstance(self.learner, (LeastError, FixedLines, Pool, RandomFeature)):
            name = type(self.learner).__name__
            raise ValueError(f"learner must be one that predicts numbers, not {name}")

    def problem(self, X: Rows, y: object, sample_weight: Weights) -> Problem[float]:
        problem = checked_regression(X, y, sample_weight)
        largest = max(problem.data.labels, key=abs)
        if abs(largest) > MAX_TARGET:
            raise ValueError(f"y holds {largest:g}; the limit is {MAX_TARGET:g} from 0")
        return problem

    def run(self, problem: Problem[float]) -> Iterator[RealValuedStep[float]]:
        steps = boost_regression(
            problem.data,
            problem.first_weights(1.0),
            self.learner or Tree(max_depth=3),
            self.n_estimators,
            float(self.learning_rate),
            self.variant,
            Random(int(self.seed)),
        )
        rounds, stop = yield from rounds_of(steps)
        self._check_learned(len(rounds), stop)
        self.set_coding(problem.coding)
        self.rounds_, self.stop_ = rounds, stop

    def voters(self) -> tuple[list[float], list[Predictor]]:
        return [r.alpha for r in self.rounds_], [r.classifier for r in self.rounds_]


def _r_squared(
    stages: Iterable[Sequence[float]], y: object, sample_weight: Weights
) -> Iterator[float]:
    given = as_list(y, "y")  # once, since y and the weights may be generators
    weights = relative_weights(sample_weight, len(given))
    for predictions in stages:
        targets = checked_targets(given, len(predictions))
        rows = list(zip(weights, targets, predictions, strict=True))
        origin = targets[0]  # so that equal targets have a spread of exactly zero
        mean = origin + math.fsum(w * (t - origin) for w, t, _ in rows) / sum(weights)
        missed = math.fsum(w * (t - p) * (t - p) for w, t, p in rows)
        spread = math.fsum(w * (t - mean) * (t - mean) for w, t, _ in rows)
        yield 1 - missed / spread if spread else float(not missed)
