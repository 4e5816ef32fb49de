"""Drawing rows with replacement, and fitting a regression to the rows drawn."""

import math
from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from typing import Protocol

from adaboost_ref.engine.booster import check_learner
from adaboost_ref.engine.medians import Predictor
from adaboost_ref.learners.fits import Fit
from adaboost_ref.learners.given import FixedLines, Pool
from adaboost_ref.learners.least_error import LeastError
from adaboost_ref.learners.protocol import Stop, TrainingSet
from adaboost_ref.learners.random_feature import RandomFeature
from adaboost_ref.learners.search.squares import SquaresSearch
from adaboost_ref.learners.tree_learner import Tree
from adaboost_ref.learners.trees import outputs_of

_Choose = Callable[[Sequence[float]], Predictor | Stop]


class RegressionLearner(Protocol):
    def start(self, data: TrainingSet[float], /) -> _Choose:
        """As a `Learner`'s. A row's weight is its share of the round's resample."""


def check_regression_learner(name: str, learner: object) -> None:
    check_learner(name, learner)
    if isinstance(learner, (LeastError, FixedLines, Pool, RandomFeature)):
        kind = type(learner).__name__
        raise ValueError(f"{name} must be one that predicts numbers, not {kind}")


def resample(
    draw: Random, n: int, weights: Sequence[float] | None = None
) -> list[float]:
    """How often each of n rows comes up in n draws."""
    times_drawn = [0.0] * n
    for i in draw.choices(range(n), weights, k=n):
        times_drawn[i] += 1
    return times_drawn


def resampling_fitter(
    learner: Tree | RegressionLearner, data: TrainingSet[float], draw: Random
) -> Callable[[Sequence[float]], Fit[float, float, float] | Stop]:
    """Each h is chosen on a resample, and then applied to all the rows."""
    choose = _trees(learner, data) if isinstance(learner, Tree) else learner.start(data)
    n, rounds = len(data.labels), count(1)

    def fit(weights: Sequence[float]) -> Fit[float, float, float] | Stop:
        m, h = next(rounds), choose([times / n for times in resample(draw, n, weights)])
        if isinstance(h, Stop):
            return h
        outputs = outputs_of(h, data.matrix)
        if not all(map(math.isfinite, outputs)):
            raise ValueError(f"round {m}: the learner must predict finite numbers")
        return Fit(h, weights, data.labels, outputs)

    return fit


def _trees(tree: Tree, data: TrainingSet[float]) -> _Choose:
    grower = SquaresSearch(data.matrix, data.labels)
    return lambda w: grower.tree(w, tree.max_depth)
